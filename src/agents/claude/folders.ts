// The folders in which Claude Code looks for settings, skills, commands and subagents.
import { basename, dirname, join, resolve } from 'node:path';
import type { Place } from '../agent.ts';
import { foldersUpFrom, textAt } from '../user-files.ts';
import { valuesOf } from './flags.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export const configFolderOf = ({ env, home }: Place): string => env.CLAUDE_CONFIG_DIR || join(home, '.claude');

export const managedFolderOf = ({ env }: Place): string =>
  env.CLAUDE_CODE_MANAGED_SETTINGS_PATH || (MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code');

export const addedFoldersOf = ({ args, cwd }: Place): string[] =>
  valuesOf(args, 'add-dir').map((folder) => resolve(cwd, folder));

/** A worktree's `.git` is a file that names `MAIN/.git/worktrees/NAME`. */
function mainCheckoutOf(root: string): string[] {
  const [, own] = /^gitdir: (.*)/.exec(textAt(join(root, '.git'))) ?? [];
  const worktrees = own && dirname(resolve(root, own));
  if (!worktrees || basename(worktrees) !== 'worktrees') return [];
  const common = dirname(worktrees);
  return [basename(common) === '.git' ? dirname(common) : common];
}

/** Where Claude Code started, and where it is now, each with the folders above it that `pick` takes. */
function projectFoldersOf({ cwd, env, now }: Place, pick: (upwards: string[]) => string[]): string[] {
  const starts = new Set([env.CLAUDE_PROJECT_DIR, cwd, now?.cwd].flatMap((folder) => folder || []));
  return [...starts].flatMap((start) => {
    const upwards = foldersUpFrom(start);
    return [...mainCheckoutOf(upwards.at(-1) as string), ...pick(upwards)];
  });
}

const dotFoldersOf = (place: Place, folders: string[]): string[] => [
  ...new Set([configFolderOf(place), ...folders.map((folder) => join(folder, '.claude'))]),
];

/** Those that win come last. */
export const settingsFoldersOf = (place: Place): string[] =>
  dotFoldersOf(
    place,
    projectFoldersOf(place, (upwards) => [upwards.at(-1), upwards[0]] as string[]),
  );

/** Those that may hold `skills`, `commands` and `agents`. */
export const extensionFoldersOf = (place: Place): string[] =>
  dotFoldersOf(place, [
    ...projectFoldersOf(place, (upwards) => upwards),
    ...addedFoldersOf(place),
    managedFolderOf(place),
  ]);
