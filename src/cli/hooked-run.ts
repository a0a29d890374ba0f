// Adds the hook to the agent that `run` starts.
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Hooking } from '../agents/agent.ts';
import { AGENTS } from '../agents/agents.ts';
import type { AgentName } from '../agents/names.ts';
import { totalsFolderOf } from '../app/home.ts';
import { type Row, readTotals } from '../report/totals.ts';
import { INSTALLED_HOOK_OFF, launchOf, placeOf } from './agents.ts';
import { flagsOf, HOOK_SETTINGS, type Invocation } from './define.ts';

export interface HookedRun {
  command: string[];
  env: Record<string, string>;
  /** Whether the agent's settings turn on its sandbox at this moment. */
  sandboxed(): boolean;
  warnings: string[];
  /** What the hook has saved so far. */
  rows(): Row[];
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
  const hookArgs = [
    'hook',
    `--run=${tag}`,
    ...flagsOf(flags, HOOK_SETTINGS, { maxTokens: 'N' }),
    '--',
    agent,
    ...(hooking.argsThatMatter?.(agentArgs) ?? []),
  ];
  const attached = hooking.attach(launchOf(env, hookArgs), folder, place);
  for (const [file, text] of Object.entries(attached.files)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return {
    command: [program, ...attached.args],
    env: { ...installedOff, ...attached.env },
    sandboxed,
    warnings: obstacles.map(({ why }) => why),
    rows: () => readTotals(totalsFolderOf(home), (name) => name.includes(tag)).rows,
  };
}
