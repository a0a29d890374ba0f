// The arguments of Claude Code that bring hooks, or switch them off.
import { parseArgs } from 'node:util';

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
/** It takes every word up to the next option. */
const VARIADIC: Flag = 'add-dir';
const SWITCHES = ['bare', 'safe-mode'];

const OPTIONS = Object.fromEntries(VALUED.map((name) => [name, { type: 'string' } as const]));

function optionsIn(args: string[]): { name: string; values: string[] }[] {
  const options: { name: string; values: string[] }[] = [];
  for (const token of parseArgs({ args, options: OPTIONS, strict: false, tokens: true }).tokens) {
    if (token.kind === 'option') options.push({ name: token.name, values: token.value ? [token.value] : [] });
    else if (token.kind === 'option-terminator') break;
    else if (token.value && options.at(-1)?.name === VARIADIC) options.at(-1)?.values.push(token.value);
  }
  return options;
}

export const valuesOf = (args: string[], flag: Flag): string[] =>
  optionsIn(args).flatMap(({ name, values }) => (name === flag ? values : []));

export const switchesIn = (args: string[]): string[] =>
  optionsIn(args).flatMap(({ name }) => (SWITCHES.includes(name) ? name : []));

export const argsThatMatter = (args: string[]): string[] =>
  VALUED.flatMap((flag) => valuesOf(args, flag).map((value) => `--${flag}=${value}`));
