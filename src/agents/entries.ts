// The three kinds of file that `setup` writes to. A user's own text keeps its comments and layout.
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import type { Entry, Launch } from './agent.ts';
import { lineEndOf, withMember, withoutMember } from './json-members.ts';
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
const updatedIn = ({ env = {} }: Launch): [string, string][] =>
  Object.entries(env).filter(([name]) => name !== 'PRUNEWIRE_HOME' && name !== 'XDG_DATA_HOME');

/** A server is ours if it has the arguments that `setup` writes. What the user has added to it makes no difference. */
function stateOf(servers: unknown, launch: Launch, name = SERVER): ReturnType<Entry['stateIn']> {
  const server = recordOf(servers)[name];
  if (server === undefined) return 'absent';
  const { command, args, env } = recordOf(server);
  const [script, ...rest] = listOf(args);
  if (!String(script).endsWith('prunewire.js') || !isDeepStrictEqual(rest, launch.args.slice(1))) return 'foreign';
  const hasVariables = updatedIn(launch).every(([variable, value]) => recordOf(env)[variable] === value);
  return command === launch.command && script === launch.args[0] && hasVariables ? 'current' : 'stale';
}

/** An MCP server under `mcpServers`, in JSON that may have comments. */
export function jsonServer(file: string, launch: Launch, server = SERVER): Entry {
  const path = ['mcpServers', server];
  const stateIn: Entry['stateIn'] = (text) => {
    const errors: ParseError[] = [];
    const settings = parse(text, errors, { allowEmptyContent: true });
    if (errors[0]) {
      const line = text.slice(0, errors[0].offset).split('\n').length;
      throw new Error(`it is not valid JSON on line ${line} (${printParseErrorCode(errors[0].error)})`);
    }
    return stateOf(recordOf(settings).mcpServers, launch, server);
  };
  const replaced = (text: string, below: (string | number)[], value: unknown): string =>
    applyEdits(text, modify(text, [...path, ...below], value, {}));
  return {
    file,
    stateIn,
    add: (text) =>
      stateIn(text) === 'absent'
        ? withMember(text, path, launch)
        : updatedIn(launch).reduce(
            (left, [name, value]) => replaced(left, ['env', name], value),
            replaced(replaced(text, ['command'], launch.command), ['args', 0], launch.args[0]),
          ),
    remove: (text) => withoutMember(text, path),
  };
}

/** Our table, and those that the agent has added below it. */
const ourTables = (text: string): AST.TOMLTable[] =>
  parseTOML(text).body[0].body.filter(
    (node): node is AST.TOMLTable =>
      node.type === 'TOMLTable' && node.resolvedKey[0] === 'mcp_servers' && node.resolvedKey[1] === SERVER,
  );

const valueAt = (pairs: AST.TOMLKeyValue[] | undefined, name: string): AST.TOMLContentNode | undefined =>
  pairs?.find(({ key }) => getStaticTOMLValue(key).join('.') === name)?.value;

/** Gives these keys of our table new values. */
function withValues(text: string, values: Record<string, unknown>): string {
  const pairs = ourTables(text).find(({ resolvedKey }) => resolvedKey.length === 2)?.body ?? [];
  return pairs.reduceRight((left, { key, value: { range } }) => {
    const value = values[getStaticTOMLValue(key).join('.')];
    return value === undefined ? left : left.slice(0, range[0]) + JSON.stringify(value) + left.slice(range[1]);
  }, text);
}

/** Sets a variable of our server, in whichever of TOML's three ways its `env` is written. */
function withVariable(text: string, [name, value]: [string, string]): string {
  const tables = ourTables(text);
  const server = tables.find(({ resolvedKey }) => resolvedKey.length === 2);
  const table = tables.find(({ resolvedKey }) => resolvedKey[2] === 'env');
  const inline = valueAt(server?.body, 'env');
  const key = table || inline ? name : `env.${name}`;
  const written = JSON.stringify(value);
  const spliced = (start: number, end: number, part: string): string => text.slice(0, start) + part + text.slice(end);

  const pairs = inline?.type === 'TOMLInlineTable' ? inline.body : (table ?? server)?.body;
  const known = valueAt(pairs, key);
  if (known) return spliced(...known.range, written);
  if (inline) return spliced(inline.range[0], inline.range[0] + 1, `{ ${key} = ${written}${pairs?.length ? ',' : ''}`);
  const heading = (table ?? server)?.key.range[1] ?? 0;
  const lineEnd = heading + text.slice(heading).search(/\r?\n|$/);
  return spliced(lineEnd, lineEnd, `${lineEndOf(text)}${key} = ${written}`);
}

/** An MCP server under `mcp_servers`, in TOML. */
export function tomlServer(file: string, launch: Launch): Entry {
  const stateIn: Entry['stateIn'] = (text) =>
    stateOf(recordOf(getStaticTOMLValue(parseTOML(text))).mcp_servers, launch);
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
  return {
    file,
    stateIn,
    add: (text) =>
      stateIn(text) === 'absent'
        ? [...(text ? [text] : []), ...lines, ''].join(lineEndOf(text))
        : updatedIn(launch).reduce(withVariable, withValues(text, started)),
    remove: (text) =>
      ourTables(text).reduceRight(
        (left, { range: [start, end] }) =>
          left.slice(0, start).replace(/(?<=\n)\r?\n$/, '') + left.slice(end).replace(/^\r?\n/, ''),
        text,
      ),
  };
}
