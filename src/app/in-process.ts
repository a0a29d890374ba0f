// What the library runs on, inside the caller's process.
import type { Environment } from '../client-setup/environment.ts';
import type { Pruner } from '../engine/pruner.ts';
import { loadRules } from '../rules/load.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { objectLayer, settingsFrom } from './resolve-settings.ts';
import type { Settings } from './settings.ts';

/** The defaults, with a program's options on top. No variable and no settings file is read. */
export const settingsOf = (options: object): Settings => settingsFrom(objectLayer({ ...options }, String));

const loaded = new Map<string, Promise<RuleSet>>();

/** The built-in packs and those in some folders, read once. */
export function rulesOf(folders: string[]): Promise<RuleSet> {
  const key = JSON.stringify(folders);
  const rules = loaded.get(key) ?? loadRules({ extra: folders });
  loaded.set(key, rules);
  rules.catch(() => loaded.delete(key));
  return rules;
}

/** A pruner with a store of its own. Its savings are not counted. */
export async function openPruner(settings: Settings, env: Environment): Promise<Pruner> {
  const rules = await rulesOf(settings.rules);
  const { openStoringPruner } = await import('./store.ts');
  return openStoringPruner({ settings, env, home: undefined, rules: () => rules, warn: () => {} });
}
