import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { Problem } from '../http/errors.ts';
import { headerOf } from '../http/headers.ts';
import { parseOrigin } from '../http/target.ts';

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

/** What a Bearer or Basic credential offers as the token: of Basic, the password, or else the user name. */
function tokenIn(credential: string | undefined): string | undefined {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(\S+)$/i.exec(credential ?? '') ?? [];
  if (scheme.toLowerCase() !== 'basic') return value;
  const pair = Buffer.from(value, 'base64').toString();
  return pair.slice(pair.indexOf(':') + 1) || pair.slice(0, -1);
}

/** Who may use the proxy: holders of the token, if there is one, and never a web page. */
export class Access {
  readonly #token: Buffer | undefined;
  readonly #names: string[];
  readonly #publicOrigin: string | undefined;

  constructor({
    token,
    serverName,
    publicUrl,
  }: { token?: string | undefined; serverName: string[]; publicUrl?: string | undefined }) {
    const url = publicUrl ? new URL(publicUrl) : undefined;
    this.#token = token ? digestOf(token) : undefined;
    this.#names = ['localhost', ...serverName.map((name) => name.toLowerCase()), ...(url ? [url.hostname] : [])];
    this.#publicOrigin = url?.origin;
  }

  requireProxyToken({ rawHeaders }: IncomingMessage): void {
    if (!this.#token || this.#holds(tokenIn(headerOf(rawHeaders, 'proxy-authorization')))) return;
    throw new Problem('proxy-unauthorized', 'This proxy needs its token, as in http://prunewire:TOKEN@host:port.');
  }

  /** By base URL, Authorization belongs to the upstream. */
  requireBaseUrlToken({ headers, rawHeaders }: IncomingMessage): void {
    if (
      !this.#token ||
      this.#holds(headerOf(rawHeaders, 'prunewire-token')) ||
      this.#holds(tokenIn(headers['proxy-authorization']))
    )
      return;
    throw new Problem('unauthorized', 'This proxy needs its token, in the header Prunewire-Token.');
  }

  requireOwnToken({ headers, rawHeaders }: IncomingMessage): void {
    if (
      !this.#token ||
      this.#holds(tokenIn(headers.authorization)) ||
      this.#holds(headerOf(rawHeaders, 'prunewire-token'))
    )
      return;
    throw new Problem(
      'unauthorized',
      'This route needs the token, as "Authorization: Bearer TOKEN" or, in a browser, as the password.',
    );
  }

  /**
   * Refuses what a web page sent: by a name that it has rebound to us, or from another origin.
   * Our own page, the dashboard, is let through where `ownPage` says so.
   */
  refuseBrowsers({ headers }: IncomingMessage, authority: string | undefined, ownPage: boolean): void {
    const host = authority && parseOrigin('http', authority).host;
    if (host && !isIP(host) && !this.#names.includes(host)) {
      throw new Problem(
        'browser-refused',
        `This server is not called ${host}. If it is, start it with --server-name ${host}.`,
      );
    }
    const { origin, 'sec-fetch-site': site = 'none' } = headers;
    const ownOrigin = origin === `http://${authority}` || origin === this.#publicOrigin;
    if ((origin === undefined || (ownPage && ownOrigin)) && (site === 'none' || (ownPage && site === 'same-origin')))
      return;
    throw new Problem('browser-refused', 'Web pages may not use this proxy. Type its address into the address bar.');
  }

  #holds(offered: string | undefined): boolean {
    return this.#token !== undefined && timingSafeEqual(digestOf(offered ?? ''), this.#token);
  }
}
