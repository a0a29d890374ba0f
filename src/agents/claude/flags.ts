// The arguments of Claude Code that bring hooks.
import { valuesAfter } from '../args.ts';

const VALUED = [
  'settings',
  'managed-settings',
  'plugin-dir',
  'plugin-url',
  'add-dir',
  'agents',
  'input-format',
] as const;
export type Flag = (typeof VALUED)[number];

export const valuesOf = (args: string[], flag: Flag): string[] => valuesAfter(args, [`--${flag}`], flag === 'add-dir');

export const argsThatMatter = (args: string[]): string[] =>
  VALUED.flatMap((flag) => valuesOf(args, flag).map((value) => `--${flag}=${value}`));
