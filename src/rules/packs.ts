import type { PackFile } from './files.ts';
import { parseRoute, segmentsOf } from './route.ts';
import { type OtherRules, type Pack, Rule, type RuleContext } from './rule.ts';
import type { PackDefinition, RuleDefinition } from './schema.ts';

export type { Pack, Rule };

export const LEVELS = ['off', 'safe', 'lean', 'dense'] as const;
export type Level = (typeof LEVELS)[number];

/** Whether `lean` rules act at this level. */
export const cutsHard = (level: Level): boolean => level === 'lean' || level === 'dense';

const FALLBACK_PACK = 'fallback';
const FALLBACK_RULE = `${FALLBACK_PACK}/noise`;

/** A file of a pack, with its place among all the files. */
type Part = PackFile & { order: number };

/** A file opens its own hosts. If it has `openTls`, that decides for them and for those of the files before it. */
function openHostsOf(definitions: PackDefinition[]): string[] {
  const open = new Map<string, boolean>();
  for (const { hosts, openTls } of definitions) {
    for (const host of openTls === undefined ? hosts : [...open.keys(), ...hosts]) open.set(host, openTls ?? true);
  }
  return [...open.keys()].filter((host) => open.get(host));
}

type RuleMaker = (definition: RuleDefinition, context: RuleContext) => Rule;

function mergePack(parts: Part[], notices: string[], make: RuleMaker): Pack {
  const definitions = parts.map(({ definition }) => definition);
  const all = (key: 'hosts' | 'basePaths' | 'links' | 'alwaysKeep' | 'fieldParams' | 'sortParams'): string[] => [
    ...new Set(definitions.flatMap((definition) => definition[key])),
  ];
  const aliases = definitions.flatMap(({ pathAliases }) => Object.entries(pathAliases));
  const keyed = definitions.findLast(({ credential }) => credential);
  const pack: Pack = {
    name: definitions[0]?.name as string,
    hosts: all('hosts'),
    openHosts: openHostsOf(definitions),
    basePaths: all('basePaths').map(segmentsOf),
    pathAliases: aliases.map(([alias, usual]) => [parseRoute(alias), parseRoute(usual)]),
    namedBy: {
      words: definitions.flatMap(({ namedBy }) => namedBy?.words ?? []),
      paths: definitions.flatMap(({ namedBy }) => namedBy?.paths ?? []),
    },
    links: all('links'),
    alwaysKeep: all('alwaysKeep'),
    fieldParams: all('fieldParams'),
    ignoreNoTransform: parts.flatMap(({ definition }) => definition.ignoreNoTransform ?? []).at(-1) ?? false,
    sortParams: all('sortParams'),
    sortFields: definitions.toReversed().flatMap(({ sortFields }) => Object.entries(sortFields)),
    credential: keyed?.credential && { ...keyed.credential, hosts: keyed.hosts },
    rules: [],
  };
  const revision = parts.map(({ digest }) => digest).join('');
  const rules = new Map<string, Rule>();
  for (const { file, layer, order, definition: part } of parts) {
    const builtIn = layer === 'built-in';
    // A user's pack of the same name may have a shape of the same name, and mean something else by it.
    const known = builtIn ? parts.filter((each) => each.layer === layer) : parts;
    const shapes = Object.assign({}, ...known.map(({ definition }) => definition.shapes));
    const context = { pack, file, order, builtIn, shapes, revision };
    for (const definition of part.rules) {
      const { id, disabled } = definition;
      if (!disabled) rules.set(id, make(definition, context));
      else if (!rules.delete(id)) notices.push(`${file} disables ${pack.name}/${id}, which no earlier file defines.`);
    }
  }
  pack.rules = [...rules.values()];
  return pack;
}

/** Merges files into packs. A later file adds hosts, links and shapes, and replaces or disables rules by id. */
export function mergePacks(files: PackFile[], notices: string[]): { packs: Pack[]; fallback: Rule | undefined } {
  const parts = new Map<string, Part[]>();
  for (const [order, file] of files.entries()) {
    parts.set(file.definition.name, [...(parts.get(file.definition.name) ?? []), { ...file, order }]);
  }
  // Replaced and disabled rules stay in this list, since another rule may extend them.
  const made: Rule[] = [];
  const others: OtherRules = {
    fallback: () => fallback,
    before: (later, name) =>
      made.findLast((rule, at) => rule.name === name && (rule.order - later.order || at - made.indexOf(later)) < 0),
  };
  const make: RuleMaker = (definition, context) => {
    const rule = new Rule(definition, context, others);
    made.push(rule);
    return rule;
  };
  const packs = [...parts.values()].map((ofPack) => mergePack(ofPack, notices, make));
  const fallback = packs.find(({ name }) => name === FALLBACK_PACK)?.rules.find(({ name }) => name === FALLBACK_RULE);
  return { packs, fallback };
}
