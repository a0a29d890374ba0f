import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { expandHome } from '../client-setup/configured-roots.ts';
import { parseYamlFile, suggesting } from '../rules/yaml-file.ts';
import type { SettingsLayer } from './resolve-settings.ts';
import { flagOf, SETTING_ENTRIES, SETTINGS } from './settings.ts';

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const alone = scalar.transform((value) => [value]);
const shape = Object.fromEntries(
  SETTING_ENTRIES.map(([name, { list }]) => [
    flagOf(name),
    (list ? z.union([z.array(scalar), alone]) : alone).nullish(),
  ]),
);
const schema = z.strictObject(shape, suggesting(Object.keys(shape)));

/** The settings file as a layer. Its keys are the flags' names, and its paths are relative to itself. */
export function readSettingsFile(file: string): SettingsLayer {
  const parsed = parseYamlFile(file, readFileSync(file), schema);
  const anchor = (path: string): string => resolve(dirname(file), expandHome(path));
  return (name) => {
    const typed = parsed?.value[flagOf(name)];
    if (!parsed || !typed) return undefined;
    const isPath = ['FILE', 'DIR'].includes(SETTINGS[name].argument);
    return { typed: isPath ? typed.map(anchor) : typed, where: parsed.locate([flagOf(name)]) };
  };
}
