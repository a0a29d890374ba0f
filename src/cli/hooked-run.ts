// Adds the hook to the agent that `run` starts.
import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import type { Hooking } from '../agents/agent.ts';
import { AGENTS } from '../agents/agents.ts';
import type { AgentName } from '../agents/names.ts';
import { totalsFolderOf } from '../app/home.ts';
import { flagOf, SETTING_ENTRIES } from '../app/settings.ts';
import { type Row, readTotals } from '../report/totals.ts';
import { INSTALLED_HOOK_OFF, launchOf, placeOf } from './agents.ts';
import { HOOK_SETTINGS, type Invocation } from './define.ts';

export interface HookedRun {
  command: string[];
  env: Record<string, string>;
  /** Whether the agent's settings turn on its sandbox at this moment. */
  sandboxed(): boolean;
  warnings: string[];
  /** What the hook has saved so far. */
  rows(): Row[];
}

/** The flags of `run` that the hook's process needs too. It reads the variables and the settings file itself. */
function flagsForHook(flags: Record<string, unknown>): string[] {
  const settings = SETTING_ENTRIES.filter(([name, { group }]) =>
    HOOK_SETTINGS.some((each) => each === name || each === group),
  );
  const all = [...settings, ['config', { argument: 'FILE' }], ['maxTokens', { argument: 'N' }]] as const;
  return all.flatMap(([name, { argument }]) =>
    [flags[name] ?? []]
      .flat()
      .map(String)
      .map((value) => {
        const whole = ['FILE', 'DIR'].includes(argument) ? resolve(value) : value;
        return argument ? `--${flagOf(name)}=${whole}` : `--${flagOf(name)}`;
      }),
  );
}

/** `folder` lasts as long as the run. */
export function hookedRun(
  { settings, env, home, flags, args }: Invocation<{ hook?: boolean }>,
  agent: AgentName,
  folder: string,
): HookedRun {
  const installedOff = { [INSTALLED_HOOK_OFF]: agent };
  const hooking = AGENTS[agent].hooking as Hooking;
  const [program = '', ...agentArgs] = args;
  const place = placeOf(env, agentArgs);
  const sandboxed = (): boolean => hooking.sandboxed?.(place) ?? false;
  if (flags.hook === false) return { command: args, env: installedOff, sandboxed, warnings: [], rows: () => [] };
  const obstacles = hooking.obstacles({ ...place, harmlessHooks: settings.harmlessHook });
  const tag = randomBytes(6).toString('hex');
  const hookArgs = ['hook', `--run=${tag}`, ...flagsForHook(flags), '--', agent, ...hooking.argsThatMatter(agentArgs)];
  const attached = hooking.attach(launchOf(env, hookArgs), folder, place);
  return {
    command: [program, ...attached.args],
    env: { ...installedOff, ...attached.env },
    sandboxed,
    warnings: obstacles.map(({ why }) => why),
    rows: () => readTotals(totalsFolderOf(home), (name) => name.includes(tag)).rows,
  };
}
