// The three kinds of file that `setup` writes to. A user's own text keeps its comments and layout.
import { isDeepStrictEqual } from 'node:util';
import type { Entry, Launch } from './agent.ts';
import { withMember, withoutMember } from './settings-files/json-members.ts';
import { jsonText } from './settings-files/json-text.ts';
import { rewritten, valueAt } from './settings-files/rewrite.ts';
import { type Format, lineEndOf } from './settings-files/settings-text.ts';
import { tomlText } from './settings-files/toml-text.ts';
import { listOf, recordOf } from './user-files.ts';

/** Marks a file as ours to replace or delete. */
export const SIGNATURE = 'Written by prunewire; `prunewire setup --remove` deletes it.';

const SERVER = 'prunewire';

export const wholeFile = (file: string, content: string): Entry => ({
  file,
  stateIn: (text) =>
    text === '' ? 'absent' : text === content ? 'current' : text.includes(SIGNATURE) ? 'stale' : 'foreign',
  add: () => content,
  remove: () => '',
});

/** The variables that an existing entry takes over. Another home would part its conversations from their originals. */
export const updatedIn = ({ env = {} }: Launch): [string, string][] =>
  Object.entries(env).filter(([name]) => name !== 'PRUNEWIRE_HOME' && name !== 'XDG_DATA_HOME');

/** A server is ours if it has the arguments that `setup` writes. What the user has added to it makes no difference. */
function stateOf(server: unknown, launch: Launch): ReturnType<Entry['stateIn']> {
  if (server === undefined) return 'absent';
  const { command, args, env } = recordOf(server);
  const [script, ...rest] = listOf(args);
  if (!String(script).endsWith('prunewire.js') || !isDeepStrictEqual(rest, launch.args.slice(1))) return 'foreign';
  const hasVariables = updatedIn(launch).every(([variable, value]) => recordOf(env)[variable] === value);
  return command === launch.command && script === launch.args[0] && hasVariables ? 'current' : 'stale';
}

/** Our server, at `path` in a file of the user's. `addNew` is for a text that lacks it. */
function serverEntry(
  format: Format,
  path: string[],
  launch: Launch,
  addNew: Entry['add'],
): Pick<Entry, 'stateIn' | 'add'> {
  const serverIn = (text: string): unknown => valueAt(format(text).value, path);
  return {
    stateIn: (text) => stateOf(serverIn(text), launch),
    add(text) {
      if (serverIn(text) === undefined) return addNew(text);
      // It gets the paths and the variables of this installation.
      const server = recordOf(serverIn(text));
      const variables = updatedIn(launch);
      const env = variables.length > 0 ? { ...recordOf(server.env), ...Object.fromEntries(variables) } : server.env;
      const value = { ...server, command: launch.command, args: launch.args, env };
      return rewritten(text, format, [{ path, value, renames: [] }]);
    },
  };
}

/** An MCP server under `mcpServers`, in JSON that may have comments. */
export function jsonServer(file: string, launch: Launch, server = SERVER): Entry {
  const path = ['mcpServers', server];
  const entry = serverEntry(jsonText, path, launch, (text) => withMember(text, path, launch));
  return { file, ...entry, remove: (text) => withoutMember(text, path) };
}

/** An MCP server under `mcp_servers`, in TOML. */
export function tomlServer(file: string, launch: Launch): Entry {
  const path = ['mcp_servers', SERVER];
  // A string or a list of strings in JSON is TOML too.
  const pairsOf = (values: object): string[] =>
    Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  const { env, ...started } = launch;
  const lines = [
    `[mcp_servers.${SERVER}]`,
    // Codex hands its servers no variable that their entry does not name.
    ...pairsOf({ ...started, env_vars: ['PRUNEWIRE_STORE'] }),
    ...(env ? [`env = { ${pairsOf(env).join(', ')} }`] : []),
  ];
  const addNew: Entry['add'] = (text) => [...(text ? [text] : []), ...lines, ''].join(lineEndOf(text));
  const remove: Entry['remove'] = (text) => rewritten(text, tomlText, [{ path, value: undefined, renames: [] }]);
  return { file, ...serverEntry(tomlText, path, launch, addNew), remove };
}
