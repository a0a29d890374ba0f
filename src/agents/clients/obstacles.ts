// Why a server is left as it is.

import { isTable } from '../settings-files/rewrite.ts';
import { listOf, recordOf } from '../user-files.ts';
import type { Client, Server } from './clients.ts';
import { SET_BY_WRAP } from './names.ts';

export const OUR_OWN = "it is Prunewire's own";
export const WRAPPED_ALREADY = 'it is wrapped already';

export const ADDRESS_KEYS = ['command', 'httpUrl', 'url'];
const STREAMABLE = /^(http|streamable[-_]?http)$/i;

const areTexts = (values: unknown[]): boolean => values.every((value) => typeof value === 'string');

function remoteObstacle({ keys }: Client, server: Server, url: string): string | undefined {
  const type = String(server.type ?? server.transport ?? 'http');
  if (/^sse$/i.test(type) || /^[^?#]*\/sse\/?([?#]|$)/i.test(url)) return 'it uses SSE, which mcp wrap does not speak';
  if (!STREAMABLE.test(type) || server.transport !== undefined) return 'its transport is not known to setup';
  if (!/^https?:\/\//i.test(url)) return 'its URL does not start with http or https';
  if (/^https?:\/\/[^/?#]*@/i.test(url)) return 'its URL holds a user name';
  if (server.args !== undefined) return 'it has both a URL and arguments';
  const headers = Object.entries(recordOf(server[keys.headers]));
  const names = headers.map(([name]) => name.toLowerCase().replace(/\W/g, '_'));
  const isPlain = ([name, value]: [string, unknown]): boolean =>
    /^[\w.-]+$/.test(name) && !SET_BY_WRAP.test(name) && typeof value === 'string' && /^[\t -~]+$/.test(value);
  const variables = [...listOf(server.bearer_token_env_var), ...Object.values(recordOf(server.env_http_headers))];
  const arePlain = headers.every(isPlain) && variables.every((name) => /^\w+$/.test(String(name)));
  return arePlain && new Set(names).size === names.length ? undefined : 'mcp wrap cannot send one of its headers';
}

/** `ownSignIn` says whether a URL's host admits only the client's own sign-in. */
export function obstacleTo(
  client: Client,
  name: string,
  server: unknown,
  ownSignIn: (url: string) => boolean,
): string | undefined {
  if (!isTable(server)) return 'it is not a server';
  const line = [server.command, ...listOf(server.args)].join(' ');
  const [, isOurs, isWrap] = /(\bprunewire(?:\.\w+|@\S+)?["']? mcp\b)( wrap\b)?/.exec(line) ?? [];
  if (isWrap) return WRAPPED_ALREADY;
  if (isOurs || name === 'prunewire') return OUR_OWN;

  const [key, ...others] = ADDRESS_KEYS.filter((each) => server[each] !== undefined);
  const address = key && server[key];
  if (typeof address !== 'string' || address === '') return 'it has no command and no URL';
  if (others.length > 0) return `it has both ${key} and ${others[0]}`;
  const { allowed = '', denied = '', headers } = client.keys;
  const badList = ['args', allowed].find((each) => {
    const list = server[each];
    return list !== undefined && !(Array.isArray(list) && areTexts(list));
  });
  if (badList) return `its ${badList} is not a list of strings`;
  const badTable = ['env', headers].find((each) => server[each] !== undefined && !isTable(server[each]));
  if (badTable) return `its ${badTable} is not an object`;

  const own = client.obstacle(server);
  if (own) return own;
  if (listOf(server[denied]).some((tool) => /^(prunewire_)?expand$/.test(String(tool)))) {
    return `its ${denied} would hide expand`;
  }
  if (/(^|\s)(-r|--(require|import|(experimental-)?loader|inspect))\b/.test(`${recordOf(server.env).NODE_OPTIONS}`)) {
    return 'its NODE_OPTIONS would act on Prunewire too';
  }
  if (key === 'command') return (server.type ?? 'stdio') === 'stdio' ? undefined : 'its type does not suit a command';
  const signsIn = !Object.keys(recordOf(server[headers])).some((each) => /^authorization$/i.test(each));
  if (signsIn && ownSignIn(address)) return "its host admits only the client's own sign-in, or an Authorization header";
  return remoteObstacle(client, server, address);
}
