import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UsageError } from '../http/errors.ts';
import { findHome, type Home } from './home.ts';
import { flagOf, SETTING_ENTRIES, SETTINGS, type SettingName, type Settings, variableOf } from './settings.ts';

/** What one place says of a setting, if anything, and how to name that place in a message. */
export type Source = (name: SettingName) => { typed: string[]; where: string } | undefined;

/** Each setting comes whole from the first source that has it. */
export function settingsFrom(...sources: Source[]): Settings {
  const entries = SETTING_ENTRIES.map(([name, setting]) => {
    const found = sources.map((source) => source(name)).find(Boolean);
    try {
      return [name, setting.read(found?.typed ?? [])];
    } catch (error) {
      throw new UsageError(`${found?.where} ${(error as Error).message}`);
    }
  });
  return Object.fromEntries(entries) as Settings;
}

export function objectSource(values: Record<string, unknown>, label: (name: string) => string): Source {
  return (name) =>
    values[name] === undefined ? undefined : { typed: [values[name]].flat().map(String), where: `${label(name)}:` };
}

const environment: Source = (name) => {
  const value = process.env[variableOf(name)]?.trim();
  if (!value) return undefined;
  const { list, argument } = SETTINGS[name];
  const separator = ['FILE', 'DIR'].includes(argument) ? delimiter : ',';
  return {
    typed: list
      ? value
          .split(separator)
          .map((item) => item.trim())
          .filter(Boolean)
      : [value],
    where: `${variableOf(name)}:`,
  };
};

export interface Context {
  settings: Settings;
  home: Home;
}

/** Flags, then `PRUNEWIRE_*` variables, then the settings file. */
export async function resolveSettings(flags: Record<string, unknown>): Promise<Context> {
  const home = findHome();
  const named = (flags.config as string | undefined) || process.env.PRUNEWIRE_CONFIG;
  if (named && !existsSync(named)) throw new UsageError(`The settings file ${named} does not exist. Check the path.`);
  const file = named || ['config.yaml', 'config.yml'].map((name) => join(home.config, name)).find(existsSync);
  const sources = [objectSource(flags, (name) => `--${flagOf(name)}`), environment];
  if (file) sources.push((await import('./settings-file.ts')).readSettingsFile(file));
  return { settings: settingsFrom(...sources), home };
}
