import type { PackDefinition, RuleDefinition, WrittenPack } from './schema.ts';
import type { WrittenDefaults } from './schema-values.ts';
import { spellOut } from './spelled-out.ts';

type Settings = [path: string, value: unknown][];
type Fail = (where: PropertyKey[], message: string) => never;

/** Named defaults may use each other, so a short file could otherwise stand for millions. */
const MAX_SETTINGS = 10_000;

/** A pack whose every `dropDefault` is a plain map: `spec.<pod>` becomes each path of the defaults `pod`, below `spec`. */
export function spellOutDefaults({ defaults = {}, ...pack }: WrittenPack, fail: Fail): PackDefinition {
  const named = new Map<string, Settings>();
  const spell = (entries: WrittenDefaults, where: PropertyKey[]): Settings => {
    const all = new Map<string, unknown>();
    for (const entry of entries) {
      const [, prefix = '', name = ''] = typeof entry === 'string' ? (/^(.*)<([\w-]+)>$/.exec(entry) ?? []) : [];
      const settings = typeof entry === 'string' ? named.get(name) : Object.entries(entry);
      if (!settings) fail(where, `there are no defaults <${name}> to use here; write them first, under \`defaults\``);
      for (const [written, value] of settings) {
        for (const { path } of spellOut(prefix + written, pack.shapes)) all.set(path, value);
      }
      if (all.size > MAX_SETTINGS) fail(where, `this stands for more than ${MAX_SETTINGS} paths; use fewer`);
    }
    return [...all];
  };
  for (const [name, entries] of Object.entries(defaults)) named.set(name, spell(entries, ['defaults', name]));
  const rules = pack.rules.map(({ dropDefault, ...rule }, index): RuleDefinition => {
    if (!dropDefault) return rule;
    return { ...rule, dropDefault: Object.fromEntries(spell(dropDefault, ['rules', index, 'dropDefault'])) };
  });
  return { ...pack, rules };
}
