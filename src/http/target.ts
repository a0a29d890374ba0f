import { Problem } from './errors.ts';
import { memoised } from './memo.ts';

export interface HostAndPort {
  /** Lower case, ASCII, without a final dot or the brackets of an IPv6 address. */
  host: string;
  port: number;
}

export interface Origin extends HostAndPort {
  scheme: 'http' | 'https';
  /** As a `Host` header has it. */
  authority: string;
  /** `scheme://authority` */
  origin: string;
}

export interface Target extends Origin {
  /** The path and query, byte for byte as the client sent them. */
  path: string;
}

const originParser = (scheme: Origin['scheme']): ((authority: string) => Origin) =>
  memoised((authority) => {
    const text = `${scheme}://${authority}`;
    if (/[\s/\\?#@]/.test(authority) || !URL.canParse(text)) {
      // Not quoted, since it may hold a password.
      throw new Problem('bad-request', 'The request does not name a valid host. Write it as host or host:port.');
    }
    const url = new URL(text);
    const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
    const port = Number(url.port || (scheme === 'https' ? 443 : 80));
    return { scheme, host, port, authority: url.host, origin: url.origin };
  });

const ORIGIN_PARSERS = { http: originParser('http'), https: originParser('https') };

export const parseOrigin = (scheme: Origin['scheme'], authority: string): Origin => ORIGIN_PARSERS[scheme](authority);

export function targetAt({ scheme, host, port, authority, origin }: Origin, path: string): Target {
  return { scheme, host, port, authority, origin, path: path.startsWith('/') ? path : `/${path}` };
}

/** Parses an absolute URL without normalising its path, which `URL` would. User information is left out. */
export function parseTarget(url: string): Target {
  const [, scheme, authority = '', path = ''] = /^(https?|wss?):\/\/(?:[^/?#]*@)?([^/?#]*)([^#]*)/i.exec(url) ?? [];
  if (!scheme) throw new Problem('bad-request', 'The URL must start with http:// or https://.');
  return targetAt(parseOrigin(/^(https|wss)$/i.test(scheme) ? 'https' : 'http', authority), path);
}

export const formatHostAndPort = ({ host, port }: HostAndPort): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;

export function pathnameOf(path: string): string {
  const query = path.indexOf('?');
  return query < 0 ? path : path.slice(0, query);
}

export const queryOf = (path: string): URLSearchParams => new URLSearchParams(path.slice(pathnameOf(path).length));

/** The names that a host answers to in a list: itself, then `*.` and each parent domain. Whole labels only. */
export function hostPatternsOf(host: string): string[] {
  const patterns = [host];
  for (let dot = host.indexOf('.'); dot >= 0; dot = host.indexOf('.', dot + 1)) patterns.push(`*${host.slice(dot)}`);
  return patterns;
}

/** A repository or a package may be called graphql too, so the endpoint is known by its place or by its query. */
export function isGraphqlPath(path: string): boolean {
  const before = /^(.*)\/graphql(\.json)?\/?$/i.exec(pathnameOf(path))?.[1];
  return before !== undefined && (/^(\/(admin|api|v\d+|[\d-]+))*$/.test(before) || queryOf(path).has('query'));
}
