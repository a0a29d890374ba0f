// Reads the caps that a user has set in an MCP client's own settings. rules.d/mcp-clients.yaml says where those are.
import { isAbsolute, join } from 'node:path';
import { workingFolder } from '../client-setup/configured-roots.ts';
import type { Budget } from '../engine/engine.ts';
import type { McpClient } from '../rules/schema.ts';
import type { Place } from './agent.ts';
import { foldersUpFrom, recordOf, settingsIn, textAt } from './user-files.ts';

type Surroundings = Pick<Place, 'env' | 'home'>;

/** The texts of one source of settings, the nearest last. */
function textsAt(source: string, { env, home }: Surroundings): string[] {
  const [, variable, rest = ''] = /^\$(\w+)(.*)/.exec(source) ?? [];
  const value = variable && env[variable]?.trim();
  if (variable && !value) return [];
  if (value?.startsWith('{')) return [value];
  const path = value ? value + rest : source.replace(/^~(?=\/)/, () => home);
  if (value || isAbsolute(path)) return [textAt(path)];
  return foldersUpFrom(workingFolder())
    .map((folder) => textAt(join(folder, path)))
    .reverse();
}

/** It holds only the limits that are set. We share the client's environment and working folder, since it started us. */
export function capsSetFor({ setBy = {}, settings = [] }: McpClient, place: Surroundings): Budget {
  const layers = settings.flatMap((source) => textsAt(source, place)).map(settingsIn);
  const limitAt = (name: string): number | undefined => {
    const values = name.startsWith('$')
      ? [place.env[name.slice(1)]]
      : layers.map((layer) => name.split('.').reduce((value: unknown, key) => recordOf(value)[key], layer));
    return values.map(Number).findLast((value) => value >= 1 && Number.isFinite(value));
  };
  return Object.fromEntries(Object.entries(setBy).map(([unit, name]) => [unit, name && limitAt(name)]));
}
