// The way to the server of `mcp wrap URL`. No message here quotes a header's value, or more of the URL than its host.

import { isIP } from 'node:net';
import { SET_BY_WRAP, URL_VARIABLE } from '../agents/clients/names.ts';
import type { Environment } from '../client-setup/environment.ts';
import { UsageError } from '../http/errors.ts';
import { requestsTo, type SendRequest } from '../mcp/remote/requests.ts';
import { targetOf } from '../tools/urls.ts';
import { type Network, SYSTEM } from '../upstream/dialler.ts';
import { type Reach, refusalOf } from '../upstream/guard.ts';
import type { Context } from './home.ts';
import { beforeConnecting } from './sidecar.ts';
import { openUpstream } from './upstream.ts';
import { USER_AGENT } from './version.ts';

export interface RemoteWay {
  url: URL;
  network: Network;
  /** The user has given an `Authorization` header. */
  hasAuthorization: boolean;
  send: SendRequest;
  /** Where the server may send us, once it has answered: only a private one may name private addresses. */
  reach(): Reach;
  close(): Promise<void>;
}

const HEADER = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/s;
/** A name in braces, or a whole word in capitals: a `$` inside a token is not a variable. */
const VARIABLE = /\$\{(\w+)\}|(?<!\S)\$([A-Z_][A-Z\d_]*)(?!\S)/g;

function parseHeader(typed: string, where: string, env: Environment): [string, string] {
  const [, name, template] = HEADER.exec(typed) ?? [];
  if (name === undefined || template === undefined)
    throw new UsageError(`${where}: write each header as "Name: value".`);
  if (SET_BY_WRAP.test(name)) throw new UsageError(`${where}: ${name} is set for you. Leave it out.`);
  const value = template.replace(VARIABLE, (_, braced, bare) => {
    const found = env[braced ?? bare];
    if (!found) throw new UsageError(`${where}: ${name} needs the variable ${braced ?? bare}, which is not set.`);
    return found;
  });
  if (/[^\t -~]/.test(value.trim())) throw new UsageError(`${where}: the value of ${name} must be one line of ASCII.`);
  return [name.toLowerCase(), value.trim()];
}

export function parseServerUrl(typed: string): URL {
  const url = URL.parse(typed);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError('The URL is not valid. Write it as in https://mcp.acme.test/mcp.');
  }
  if (url.username || url.password) {
    throw new UsageError("The URL has a user name in it. Give credentials with --header 'Authorization: …' instead.");
  }
  return url;
}

/** `typedHeaders` are the flags', which win over those in PRUNEWIRE_HEADERS. */
export function openRemote(
  { settings, env }: Context,
  typedUrl: string,
  typedHeaders: string[],
  network = SYSTEM,
): RemoteWay {
  const url = parseServerUrl(typedUrl === `$${URL_VARIABLE}` ? (env[URL_VARIABLE] ?? '') : typedUrl);
  const inherited = (env.PRUNEWIRE_HEADERS ?? '').split('\n').filter((line) => line.trim() !== '');
  const headers = Object.fromEntries([
    ['user-agent', USER_AGENT],
    ...inherited.map((line) => parseHeader(line, 'PRUNEWIRE_HEADERS', env)),
    ...typedHeaders.map((line) => parseHeader(line, '--header', env)),
  ]);
  const { host } = targetOf(url);
  // Every address that we have had for it. A look-up made afterwards could be given a private one on purpose.
  const addresses = new Set(isIP(host) ? [host] : []);
  const resolve = async (name: string): Promise<string[]> => {
    const found = await network.resolve(name);
    if (name === host) for (const address of found) addresses.add(address);
    return found;
  };
  beforeConnecting();
  // The user typed this URL, and no model chose it, so it may be a private one.
  const upstream = openUpstream(settings, env, { reach: 'local', network: { ...network, resolve } });
  return {
    url,
    network,
    hasAuthorization: 'authorization' in headers,
    send: requestsTo(upstream, url, headers),
    reach: () => (addresses.size > 0 && [...addresses].every((one) => refusalOf(one, 'public')) ? 'local' : 'public'),
    close: () => upstream.close(),
  };
}
