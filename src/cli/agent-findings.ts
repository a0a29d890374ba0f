// What `doctor` says of each agent. No agent is started.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Entry } from '../agents/agent.ts';
import { AGENTS } from '../agents/agents.ts';
import { stateOf } from '../agents/install.ts';
import { AGENT_NAMES, type AgentName } from '../agents/names.ts';
import type { Environment } from '../client-setup/environment.ts';
import { entriesOf, placeOf } from './agents.ts';

export interface Finding {
  name: string;
  /** `note` is no fault, but worth acting on. */
  state: 'ok' | 'FAIL' | 'note' | 'skip';
  says: string;
  fix?: string[];
}

export const isOnPath = (program: string, { PATH = '' }: Environment): boolean =>
  PATH.split(delimiter).some((folder) =>
    ['', '.exe', '.cmd'].some((ending) => existsSync(join(folder, program + ending))),
  );

/** An agent that an IDE has installed is not on the PATH, but it has made a folder of its own. */
function hasFolderFor(file: string, env: Environment): boolean {
  const [folder, { home }] = [dirname(file), placeOf(env)];
  if ([home, join(home, '.config'), env.XDG_CONFIG_HOME, dirname(folder)].includes(folder)) return false;
  return existsSync(folder) || hasFolderFor(folder, env);
}

function checkAgent(name: AgentName, env: Environment, harmlessHooks: string[]): Omit<Finding, 'name'> {
  const { hooking } = AGENTS[name];
  const entries = entriesOf(name, env);
  const entry = entries.find((each) => stateOf(each) !== 'current') ?? (entries[0] as Entry);
  const state = stateOf(entry);
  const fix = [`prunewire setup ${name}`];
  if (state === 'absent' && !isOnPath(name, env) && !hasFolderFor(entry.file, env))
    return { state: 'skip', says: 'not installed' };
  if (state === 'foreign')
    return { state: 'note', says: `${entry.file} has a prunewire entry that setup did not write` };
  if (state === 'stale')
    return {
      state: 'note',
      says: `${entry.file} names another Node, Prunewire or home folder, or is out of date`,
      fix,
    };
  const [obstacle] = hooking?.obstacles({ ...placeOf(env), harmlessHooks }) ?? [];
  if (obstacle) return { state: 'note', says: `not covered in full: ${obstacle.why}` };
  if (state === 'absent') {
    return { state: 'note', says: `not covered${hooking ? `, except under prunewire run -- ${name}` : ''}`, fix };
  }
  return { state: 'ok', says: `covered by the ${hooking ? 'hook' : 'sidecar'}, in ${entry.file}` };
}

/** What `check` finds of an agent or a client, unless its settings are broken. */
export function findingOf(name: string, check: () => Omit<Finding, 'name'>): Finding {
  try {
    return { name, ...check() };
  } catch (error) {
    return { name, state: 'note', says: `not covered: its settings cannot be read: ${(error as Error).message}` };
  }
}

export const checkAgents = (env: Environment, harmlessHooks: string[]): Finding[] =>
  AGENT_NAMES.map((name) => findingOf(name, () => checkAgent(name, env, harmlessHooks)));
