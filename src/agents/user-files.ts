// Reads an agent's own settings. A file that cannot be read is empty, as it is for the agent.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { textsAt } from '../client-setup/files.ts';
import { withoutBom } from '../engine/document.ts';

export const textAt = (file: string): string => withoutBom(textsAt(file, true)[0] ?? '');

/** The paths in a folder. */
export function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The same at any depth, but for what a package manager or git has put there. Links are followed, so the depth is bounded. */
export const pathsBelow = (folder: string, depth = 8): string[] =>
  pathsIn(folder)
    .filter((path) => depth > 0 && !/[\\/](node_modules|\.git)$/.test(path))
    .flatMap((path) => [path, ...(path.endsWith('.md') ? [] : pathsBelow(path, depth - 1))]);

/** A value of a user's as an object, whatever it turns out to be. */
export const recordOf = (value: unknown): Record<string, unknown> => ({ ...(typeof value === 'object' && value) });

/** The same as a list. A lone value is a list of one. */
export const listOf = (value: unknown): unknown[] => [value ?? []].flat();

/** JSON that may have comments. */
export const settingsIn = (text: string): Record<string, unknown> => recordOf(parse(text));

/** A folder and those above it, up to the root of its repository or else of the disk. */
export function foldersUpFrom(folder: string): string[] {
  const last = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return last ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}
