// Carries a remote server's URL and headers over to `mcp wrap`, and back. What may be secret goes in the environment,
// where a client fills in variables and prompts just as it does in a header. Other users can read a command line.

import { valuesAfter } from '../args.ts';
import type { Rewrite } from '../settings-files/rewrite.ts';
import { listOf, recordOf } from '../user-files.ts';
import type { Client, Server } from './clients.ts';
import { namesUrl, URL_VARIABLE } from './names.ts';

/** What Codex would keep from `mcp wrap`, which needs it to reach the server and to open a browser. */
const NETWORK_VARIABLES = [
  ...['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY', 'https_proxy', 'http_proxy', 'no_proxy', 'NODE_EXTRA_CA_CERTS'],
  ...['BROWSER', 'DISPLAY', 'WAYLAND_DISPLAY'],
];

/** A query, a variable, or a part of the path that is too long to be a word. */
const mayHoldSecret = (url: string): boolean => /[?#$]/.test(url) || /[^/]{16}/.test(url.replace(/^.*?\/\/[^/]*/, ''));

const variableFor = (header: string): string => `PRUNEWIRE_HEADER_${header.toUpperCase().replace(/\W/g, '_')}`;
const isEmpty = (table: object): boolean => Object.keys(table).length === 0;

/** The server without its headers, and the arguments of `mcp wrap` that stand for them and for the URL. */
export function carriedOver(
  { keys, variable }: Client,
  server: Server,
  url: string,
): { server: Server; args: string[]; renames: Rewrite['renames'] } {
  const { [keys.headers]: given, bearer_token_env_var: token, env_http_headers: named, ...rest } = server;
  const headers = Object.entries(recordOf(given));
  const env = {
    ...recordOf(server.env),
    ...Object.fromEntries(headers.map(([name, value]) => [variableFor(name), value])),
    ...(mayHoldSecret(url) && { [URL_VARIABLE]: url }),
  };
  const inherited = Object.entries(recordOf(named));
  const needed = [...listOf(token), ...inherited.map(([, name]) => name), ...NETWORK_VARIABLES];
  const sources = [...headers.map(([name]) => [name, variableFor(name)]), ...inherited];
  const moves = headers.length > 0 && server.env === undefined;
  return {
    server: { ...rest, ...(!isEmpty(env) && { env }), ...(!variable && { env_vars: [...new Set(needed)] }) },
    args: [
      ...sources.map(([name, source]) => `--env-header=${name}=${source}`),
      ...(token === undefined ? [] : [`--header=Authorization: Bearer \${${token}}`]),
      mayHoldSecret(url) ? `$${URL_VARIABLE}` : url,
    ],
    renames: moves
      ? [
          [[keys.headers], 'env'],
          ...headers.map(([name]): [string[], string] => [[keys.headers, name], variableFor(name)]),
        ]
      : [],
  };
}

/** The reverse, from the arguments after `mcp wrap`. It also takes back the headers that the user has added since. */
export function carriedBack(
  { keys, variable }: Client,
  server: Server,
  args: string[],
): { server: Server; url: unknown; renames: Rewrite['renames'] } {
  const own = recordOf(server.env);
  const address = args.findLast(namesUrl);
  const url = address?.startsWith('$') ? own[URL_VARIABLE] : address;
  if (url === undefined) throw new Error('has no URL');

  const [headers, named, byKeys]: [Server, Server, Server] = [{}, {}, {}];
  const renames: Rewrite['renames'] = [];
  const used = new Set([URL_VARIABLE, 'PRUNEWIRE_HEADERS']);
  const lines = [
    ...String(own.PRUNEWIRE_HEADERS ?? '').split('\n'),
    ...valuesAfter(args, ['--env-header']).map((pair) => pair.replace(/=(.*)/, (_, source) => `: \${${source}}`)),
    ...valuesAfter(args, ['--header', '-H']),
  ];
  for (const line of lines.filter((each) => each.trim() !== '')) {
    const [, name = '', typed = ''] = /^\s*(.*?)\s*:\s*(.*?)\s*$/s.exec(line) ?? [];
    const template = typed.replace(/(?<!\S)\$([A-Z_][A-Z\d_]*)(?!\S)/g, (_, source) => `\${${source}}`);
    const [, scheme, source = ''] = /^(Bearer )?\$\{(\w+)\}$/.exec(template) ?? [];
    if (source && !(source in own) && !variable) {
      if (!scheme) named[name] = source;
      else if (/^authorization$/i.test(name)) byKeys.bearer_token_env_var = source;
      else throw new Error(`has a header, ${name}, that Codex could not fill in`);
      continue;
    }
    if (source in own && !scheme && !used.has(source) && !(name in own)) renames.push([['env', source], name]);
    headers[name] = template.replace(/\$\{(\w+)\}/g, (_, each: string) => {
      used.add(each);
      if (each in own) return String(own[each]);
      if (variable) return variable(each);
      throw new Error(`has a header, ${name}, that Codex could not fill in`);
    });
  }

  // Codex refuses to start if a remote server has a key that is for a command.
  const left = variable ? Object.entries(own).filter(([name]) => !used.has(name)) : [];
  const { env: _env, env_vars: _names, args: _args, command: _command, ...rest } = server;
  const moves = left.length === 0 && renames.length > 0 && server[keys.headers] === undefined;
  return {
    url,
    server: {
      ...rest,
      ...byKeys,
      ...(!variable && { cwd: undefined }),
      ...(!isEmpty(headers) && { [keys.headers]: { ...recordOf(server[keys.headers]), ...headers } }),
      ...(!isEmpty(named) && { env_http_headers: named }),
      ...(left.length > 0 && { env: Object.fromEntries(left) }),
    },
    renames: moves ? [[['env'], keys.headers], ...renames] : [],
  };
}
