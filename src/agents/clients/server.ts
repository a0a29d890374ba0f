// One server's entry, put behind `mcp wrap` and taken out again. The flag `--setup` marks the entry as ours to undo, and
// notes what the entry itself no longer shows. So undoing needs no record elsewhere, and survives the user's edits.
import type { Launch } from '../agent.ts';
import { updatedIn } from '../entries.ts';
import type { Rewrite } from '../settings-files/rewrite.ts';
import { listOf, recordOf } from '../user-files.ts';
import type { Client, Server } from './clients.ts';
import { SETUP_FLAG } from './names.ts';
import { ADDRESS_KEYS } from './obstacles.ts';
import { carriedBack, carriedOver } from './remote-server.ts';

export type Rewritten = Omit<Rewrite, 'path'>;

/** The parts of an entry that `setup` wrapped, if it is one. */
export function wrappingOf(server: unknown): { before: string[]; after: string[]; notes: string[] } | undefined {
  const args = listOf(recordOf(server).args).map(String);
  const at = args.findIndex((arg, index) => arg === 'mcp' && args[index + 1] === 'wrap');
  const after = args.slice(at + 2);
  const flag = after.find((arg) => arg === '--' || arg.startsWith(SETUP_FLAG));
  if (at < 0 || !flag?.startsWith(SETUP_FLAG)) return undefined;
  return { before: args.slice(0, at), after, notes: flag.slice(SETUP_FLAG.length).split(',') };
}

/** `launch` starts `prunewire mcp wrap`. The server must have no obstacle. */
export function wrapped(client: Client, server: Server, launch: Launch): Rewritten {
  const key = ADDRESS_KEYS.find((each) => server[each] !== undefined) as string;
  const remote = key === 'command' ? undefined : carriedOver(client, server, server[key] as string);
  const value: Server = { ...(remote?.server ?? server), [key]: undefined, command: launch.command };
  const notes = [key];
  const flags: string[] = [];
  if (!remote && server.args === undefined) notes.push('args');
  if (remote && server.type !== undefined) {
    notes.push(`type:${server.type}`);
    value.type = 'stdio';
  }

  const allowed = client.keys.allowed && (server[client.keys.allowed] as string[] | undefined);
  if (allowed && !allowed.includes('prunewire_expand')) {
    const tool = allowed.some((each) => /^expand(\(|$)/.test(each)) ? 'prunewire_expand' : 'expand';
    // Otherwise the list would now admit a tool of the server's that has the same name.
    flags.push(`--hide-tool=${tool}`);
    notes.push(tool);
    value[client.keys.allowed as string] = [...allowed, tool];
  }

  const variables = Object.entries(launch.env ?? {}).filter(([name]) => !(name in recordOf(server.env)));
  if (variables.length > 0 && server.env === undefined) notes.push('env');
  notes.push(...variables.map(([name]) => name));
  const target = remote?.args ?? ['--', server.command, ...listOf(server.args)];
  const { env, ...rest } = value;
  return {
    value: {
      ...{ command: undefined, args: undefined, ...rest },
      args: [...launch.args, SETUP_FLAG + notes.join(','), ...flags, ...target],
      env: variables.length > 0 ? { ...recordOf(env), ...Object.fromEntries(variables) } : env,
    },
    renames: remote ? [[[key], 'command'], ...remote.renames] : [],
  };
}

/** A wrapped entry, with the paths of this installation. One that no longer names our script is the user's choice. */
export function moved(server: Server, launch: Launch): Rewritten | undefined {
  const { before = [], notes = [] } = wrappingOf(server) ?? {};
  if (!before.at(-1)?.endsWith('prunewire.js')) return undefined;
  const variables = updatedIn(launch).filter(([name]) => notes.includes(name));
  const value = {
    ...server,
    command: launch.command,
    args: listOf(server.args).with(before.length - 1, launch.args[0]),
    ...(variables.length > 0 && { env: { ...recordOf(server.env), ...Object.fromEntries(variables) } }),
  };
  return JSON.stringify(value) === JSON.stringify(server) ? undefined : { value, renames: [] };
}

/** Throws, with the end of a sentence about the server, if the user's edits have left no way back. */
export function unwrapped(client: Client, server: Server): Rewritten {
  const { after = [], notes = [] } = wrappingOf(server) ?? {};
  const value = { ...server };
  const { allowed = '' } = client.keys;
  const tools = server[allowed];
  const added = notes.find((note) => note.endsWith('expand'));
  if (Array.isArray(tools)) value[allowed] = tools.filter((tool) => tool !== added);
  if (server.env !== undefined) {
    const isOurs = (name: string): boolean => /^[A-Z]/.test(name) && notes.includes(name);
    const left = Object.entries(recordOf(server.env)).filter(([name]) => !isOurs(name));
    value.env = left.length === 0 && notes.includes('env') ? undefined : Object.fromEntries(left);
  }

  if (after.includes('--')) {
    const [command, ...args] = after.slice(after.indexOf('--') + 1);
    if (command === undefined) throw new Error('has no command');
    const hadNone = args.length === 0 && notes.includes('args');
    return { value: { ...value, command, args: hadNone ? undefined : args }, renames: [] };
  }
  const remote = carriedBack(client, value, after);
  const key = notes[0] === 'httpUrl' ? 'httpUrl' : 'url';
  const type = notes.find((note) => note.startsWith('type:'))?.slice('type:'.length);
  return { value: { ...remote.server, [key]: remote.url, type }, renames: [[['command'], key], ...remote.renames] };
}
