// What `run`, `setup`, `doctor` and the hook's process share.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Entry, Launch, Place } from '../agents/agent.ts';
import { AGENTS } from '../agents/agents.ts';
import type { AgentName } from '../agents/names.ts';
import { SCRIPT } from '../app/version.ts';
import type { Environment } from '../client-setup/environment.ts';

/** `run` sets it to an agent's name, so that a hook which `setup` installed leaves that run to `run`'s own, or to none. */
export const INSTALLED_HOOK_OFF = 'PRUNEWIRE_INSTALLED_HOOK_OFF';

export const placeOf = (env: Environment, args: string[] = []): Place => ({
  env,
  home: homedir(),
  cwd: process.cwd(),
  args,
});

/** The variables that name our folders and files. */
const PATH_VARIABLES = ['PRUNEWIRE_HOME', 'PRUNEWIRE_CONFIG', 'PRUNEWIRE_STORE_DIR'];
/** Without `PRUNEWIRE_HOME`, these say where the settings file and the state are. */
const FOLDER_VARIABLES = ['XDG_CONFIG_HOME', 'XDG_DATA_HOME'];
const STORE_VARIABLES = ['PRUNEWIRE_STORE', 'PRUNEWIRE_STORE_SIZE', 'PRUNEWIRE_STORE_TTL'];

/** What decides where originals go. An IDE lacks the shell's variables, and Codex keeps them from its servers. */
function variablesOf(env: Environment): Record<string, string> {
  const given = (names: string[], write: (value: string) => string): string[][] =>
    names.flatMap((name) => (env[name] ? [[name, write(env[name])]] : []));
  return Object.fromEntries([
    ...given([...PATH_VARIABLES, ...(env.PRUNEWIRE_HOME ? [] : FOLDER_VARIABLES)], resolve),
    // A store's URL is left to the environment if it holds a password.
    ...given(STORE_VARIABLES, String).filter(([, value]) => !value?.includes('@')),
  ]);
}

/** By whole paths, since an IDE does not have the shell's PATH. */
export function launchOf(env: Environment, args: string[]): Launch {
  const variables = variablesOf(env);
  return {
    command: process.execPath,
    args: [SCRIPT, ...args],
    ...(Object.keys(variables).length > 0 && { env: variables }),
  };
}

/** What `setup` writes for an agent. */
export function entriesOf(name: AgentName, env: Environment): Entry[] {
  const { hooking, entries } = AGENTS[name];
  return entries(launchOf(env, hooking ? ['hook', name] : ['mcp', '--level', 'dense']), placeOf(env));
}
