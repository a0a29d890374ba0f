// The way to the server of `mcp wrap URL`. No message here quotes a header's value, or more of the URL than its host.
import type { Environment } from '../client-setup/environment.ts';
import { UsageError } from '../http/errors.ts';
import type { RemoteServer } from '../mcp/remote/endpoint.ts';
import { requestsTo } from '../mcp/remote/requests.ts';
import type { Context } from './home.ts';
import { beforeConnecting } from './sidecar.ts';
import { openUpstream } from './upstream.ts';
import { VERSION } from './version.ts';

const HEADER = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/s;
/** A name in braces, or a whole word in capitals: a `$` inside a token is not a variable. */
const VARIABLE = /\$\{(\w+)\}|(?<!\S)\$([A-Z_][A-Z\d_]*)(?!\S)/g;
const SET_BY_US = /^(?:host|connection|keep-alive|upgrade|expect|transfer-encoding|content-length|mcp-session-id)$/;

function parseHeader(typed: string, where: string, env: Environment): [string, string] {
  const [, name, template] = HEADER.exec(typed) ?? [];
  if (name === undefined || template === undefined)
    throw new UsageError(`${where}: write each header as "Name: value".`);
  if (SET_BY_US.test(name.toLowerCase())) throw new UsageError(`${where}: ${name} is set for you. Leave it out.`);
  const value = template.replace(VARIABLE, (_, braced, bare) => {
    const found = env[braced ?? bare];
    if (!found) throw new UsageError(`${where}: ${name} needs the variable ${braced ?? bare}, which is not set.`);
    return found;
  });
  if (/[^\t -~]/.test(value.trim())) throw new UsageError(`${where}: the value of ${name} must be one line of ASCII.`);
  return [name.toLowerCase(), value.trim()];
}

/** `typedHeaders` are the flags', which win over those in PRUNEWIRE_HEADERS. */
export function openRemote(
  { settings, env }: Context,
  typedUrl: string,
  typedHeaders: string[],
): RemoteServer & { close(): Promise<void> } {
  if (!URL.canParse(typedUrl)) throw new UsageError('The URL is not valid. Write it as in https://mcp.acme.test/mcp.');
  const url = new URL(typedUrl);
  if (url.username || url.password) {
    throw new UsageError("The URL has a user name in it. Give credentials with --header 'Authorization: …' instead.");
  }
  const inherited = (env.PRUNEWIRE_HEADERS ?? '').split('\n').filter((line) => line.trim() !== '');
  const headers = Object.fromEntries([
    ['user-agent', `prunewire/${VERSION}`],
    ...inherited.map((line) => parseHeader(line, 'PRUNEWIRE_HEADERS', env)),
    ...typedHeaders.map((line) => parseHeader(line, '--header', env)),
  ]);
  beforeConnecting();
  // The user typed this URL, and no model chose it, so it may be a private one.
  const upstream = openUpstream(settings, env, { reach: 'local' });
  return { host: url.host, send: requestsTo(upstream, url, headers), close: () => upstream.close() };
}
