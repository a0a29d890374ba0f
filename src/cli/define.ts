import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import type { Context } from '../app/home.ts';
import { flagOf, type Group, SETTING_ENTRIES, type SettingName, type Settings } from '../app/settings.ts';
import { wholeNumber } from '../app/values.ts';
import { UsageError } from '../http/errors.ts';
import { readContext } from './context.ts';
import { vetIfReleased } from './released-state.ts';

/** A command's own flags and its arguments. The settings among its flags arrive in the context. */
export interface Invocation<Flags = object> extends Context {
  flags: Flags;
  args: string[];
}

type WithLevel = Pick<Invocation<{ level?: string }>, 'settings' | 'flags'>;

/** The level of a command other than `serve`. Only its own flag counts: the `level` setting is the proxy's. */
export const flagLevel = ({ settings, flags }: WithLevel, otherwise: Settings['level']): Settings['level'] =>
  flags.level ? settings.level : otherwise;

/** The level of `run` and `env`, which reach programs that nobody chose. So only their own flag makes them cut. */
export const wireLevel = (invocation: WithLevel): Settings['level'] => flagLevel(invocation, 'off');

/** The settings that `serve` and `run` share. */
export const PROXY_SETTINGS: (Group | SettingName)[] = [
  'rules',
  'dryRun',
  'openTls',
  'upstream',
  'proxy',
  'originals',
  'tools',
  'log',
];

/** The settings that an agent's hook goes by. `run` hands it those that it was given as flags. */
export const HOOK_SETTINGS: (Group | SettingName)[] = [
  'hook',
  'rules',
  'originals',
  'log',
  'dryRun',
  'maxBody',
  'maxWriteCheck',
  'workTimeout',
];

/**
 * Our flags for these settings, written out for another process of ours, which reads the variables and the settings
 * file itself. `others` has the argument of each flag that is not a setting.
 */
export function flagsOf(
  flags: object,
  settings: (Group | SettingName)[],
  others: Record<string, string> = {},
): string[] {
  const wanted = SETTING_ENTRIES.filter(([name, { group }]) => settings.includes(name) || settings.includes(group));
  const all = {
    ...Object.fromEntries(wanted.map(([name, { argument }]) => [name, argument])),
    config: 'FILE',
    ...others,
  };
  return Object.entries(all).flatMap(([name, argument]) =>
    [(flags as Record<string, unknown>)[name] ?? []]
      .flat()
      .map(String)
      .map((value) => {
        const whole = ['FILE', 'DIR'].includes(argument) ? resolve(value) : value;
        return argument ? `--${flagOf(name)}=${whole}` : `--${flagOf(name)}`;
      }),
  );
}

/** The parser of a flag that may be given several times. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const maxTokensOption = (about: string, least = 100): Option =>
  new Option('--max-tokens <N>', about).argParser((typed) => {
    try {
      return wholeNumber(least)(typed);
    } catch (error) {
      throw new UsageError(`--max-tokens: ${(error as Error).message}`);
    }
  });

/** Returns the exit code, if it is not 0. */
type Action = (invocation: Invocation<never>) => Promise<number | undefined>;

const HEADINGS: Partial<Record<Group, string>> = {
  address: 'Listening:',
  listen: 'Listening:',
  upstream: 'Reaching upstreams:',
  proxy: 'Limits:',
  originals: 'Originals:',
  tools: 'Tools:',
  log: 'Log:',
};

/** Gives a command the flags of some settings, or groups of them, its examples, and an action whose code loads only when it runs. */
export function define(
  command: Command,
  settings: (Group | SettingName)[],
  examples: string[],
  load: () => Promise<Action>,
): void {
  for (const [name, { group, argument, about, initial, list }] of SETTING_ENTRIES) {
    if (!settings.includes(group) && !settings.includes(name)) continue;
    const note = list ? ' (repeatable)' : initial && argument ? ` (default: ${initial})` : '';
    const option = new Option(`--${flagOf(name)}${argument && ` <${argument}>`}`, about + note);
    if (list) option.argParser(repeatable);
    command.addOption(option.helpGroup(HEADINGS[group] ?? 'Options:'));
  }
  command
    .option('--config <FILE>', 'The settings file, instead of config.yaml in the config folder')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`)
    .action(async () => {
      const flags = command.optsWithGlobals();
      const [context, action] = await Promise.all([readContext(flags), load()]);
      // A command that keeps originals vets them as it opens its store, where a credential's handle can go on working.
      if (!settings.includes('originals')) await vetIfReleased(context);
      process.exitCode = await action({ ...context, flags: flags as never, args: command.args });
    });
}
