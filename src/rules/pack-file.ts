import { hash } from 'node:crypto';
import { closest } from 'fastest-levenshtein';
import { UsageError } from '../http/errors.ts';
import { parsePath } from '../prune/paths.ts';
import { spellOutDefaults } from './defaults.ts';
import type { PackFile, RuleFile } from './files.ts';
import { DROPS } from './rule.ts';
import { packSchema } from './schema.ts';
import { parseYamlFile } from './yaml-file.ts';

/** Checks one file against the schema and against the files before it. An empty file gives undefined. */
export function parsePackFile(ruleFile: RuleFile, earlier: PackFile[]): PackFile | undefined {
  const parsed = parseYamlFile(ruleFile.file, ruleFile.bytes, packSchema, ['dropDefault', 'defaults', 'body']);
  if (!parsed) return undefined;
  const { value: written, locate } = parsed;
  const fail = (path: PropertyKey[], message: string): never => {
    throw new UsageError(`${locate(path)} ${message}`);
  };
  const pack = spellOutDefaults(written, fail);

  const parts = [...earlier.map(({ definition }) => definition).filter(({ name }) => name === pack.name), pack];
  const shapes = parts.flatMap((part) => Object.keys(part.shapes));
  const checkPaths = (where: PropertyKey[], paths: string[] = [], known = shapes): void => {
    for (const path of paths) {
      if (/<[\w-]+>\./.test(path)) fail(where, `a shape must end its path, and in ${path} it does not`);
      const last = parsePath(path).at(-1);
      if (last?.kind !== 'shape' || known.includes(last.name)) continue;
      const remedy = known.length > 0 ? `did you mean <${closest(last.name, known)}>?` : 'write the paths out';
      fail(where, `there is no shape <${last.name}> to use here; ${remedy}`);
    }
  };

  if (pack.credential && ruleFile.layer === 'project') {
    fail(['credential'], "a project's rules cannot declare a credential; move it to your own rules folder");
  }
  checkPaths(['links'], pack.links, []);
  checkPaths(['sortFields'], Object.values(pack.sortFields).flat(), []);
  for (const [name, paths] of Object.entries(pack.shapes)) checkPaths(['shapes', name], paths);
  for (const [index, rule] of pack.rules.entries()) {
    if (pack.rules.findIndex(({ id }) => id === rule.id) < index) {
      fail(['rules', index, 'id'], `another rule in this file is called "${rule.id}"; rename one`);
    }
    if (rule.extends !== undefined) {
      const before = [...earlier.map(({ definition }) => definition), { ...pack, rules: pack.rules.slice(0, index) }];
      const names = before.flatMap(({ name, rules }) => rules.map(({ id }) => `${name}/${id}`));
      const remedy = names.length > 0 ? `; did you mean ${closest(rule.extends, names)}?` : '';
      if (!names.includes(rule.extends))
        fail(['rules', index, 'extends'], `no earlier rule is called ${rule.extends}${remedy}`);
    }
    if (rule.keep?.length === 0)
      fail(['rules', index, 'keep'], 'an empty keep list would cut everything; list some paths');
    for (const key of ['keep', ...DROPS, 'except', 'expect'] as const) {
      checkPaths(['rules', index, key], rule[key]);
    }
    checkPaths(['rules', index, 'narrow'], Object.values(rule.narrow ?? {}).flat());
    for (const key of ['dropDefault', 'narrow', 'rename', 'limit', 'truncate'] as const) {
      checkPaths(['rules', index, key], Object.keys(rule[key] ?? {}), []);
    }
    checkPaths(['rules', index, 'match', 'shape'], rule.match.shape?.flatMap(Object.keys), []);
  }
  for (const [index, example] of pack.examples?.entries() ?? []) {
    for (const level of ['safe', 'lean'] as const) {
      checkPaths(['examples', index, level], [...(example[level]?.keeps ?? []), ...(example[level]?.cuts ?? [])], []);
    }
  }
  const digest = hash('sha256', JSON.stringify({ ...pack, examples: undefined }), 'base64url').slice(0, 8);
  return { file: ruleFile.file, layer: ruleFile.layer, definition: pack, digest };
}
