import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isIP } from 'node:net';
import { Problem } from '../http/errors.ts';
import { headerOf } from '../http/headers.ts';
import { parseOrigin } from '../http/target.ts';
import { readCredential } from './credential.ts';

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

const matches = (offered: string | undefined, wanted: string | undefined): boolean =>
  Boolean(offered && wanted) && timingSafeEqual(digestOf(offered as string), digestOf(wanted as string));

const tokenIn = (credential: string | undefined): string => readCredential(credential).token;

/** The page holds no data and acts on nothing, so a link anywhere may lead to it, as the file that signs in does. */
const opensPage = ({ url, headers }: IncomingMessage): boolean =>
  url === '/_prunewire/' && headers['sec-fetch-mode'] === 'navigate' && headers['sec-fetch-dest'] === 'document';

/** The owner's secret, or undefined while they have none. */
export type OwnerSecret = () => string | undefined;

/**
 * Who may do what. Proxying needs the token, if there is one. The owner's data and tools always need that or the
 * owner's secret, since every account on a machine can reach its loopback. A web page may do nothing.
 */
export class Access {
  readonly #token: string | undefined;
  readonly #secret: OwnerSecret;
  /**
   * What the page sends in place of the secret, once it has signed in. A tab goes on asking after we have stopped, and
   * any account may then take the port, so what it holds must end with us.
   */
  readonly #session = randomBytes(24).toString('hex');
  /** It gets the page a session, once. Unlike the secret, it may be printed into a log. */
  #signInCode: string | undefined;
  readonly #names: string[];
  readonly #publicOrigin: string | undefined;

  constructor(
    {
      token,
      serverName,
      publicUrl,
    }: { token?: string | undefined; serverName: string[]; publicUrl?: string | undefined },
    secret: OwnerSecret,
    signInCode?: string,
  ) {
    const url = publicUrl ? new URL(publicUrl) : undefined;
    this.#token = token;
    this.#secret = secret;
    this.#signInCode = signInCode;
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

  requireOwner({ headers, rawHeaders }: IncomingMessage): void {
    const offered = [tokenIn(headers.authorization), headerOf(rawHeaders, 'prunewire-token')];
    if (offered.some((each) => each && (this.#holds(each) || matches(each, this.#secret())))) return;
    const wanted = this.#token ? 'the token' : 'the secret that "prunewire token" prints';
    throw new Problem('unauthorized', `This route needs ${wanted}, as "Authorization: Bearer TOKEN".`);
  }

  /** For a route below `/_prunewire/`. The page's files and the metrics name no request, so only a token closes them. */
  admitToRoute(request: IncomingMessage, response: ServerResponse, pathname: string): void {
    if (this.#token) this.requireOwner(request);
    else if (pathname.startsWith('/_prunewire/api/')) {
      const offered = tokenIn(request.headers.authorization);
      if (matches(offered, this.#signInCode)) this.#signInCode = undefined;
      else if (!matches(offered, this.#session)) this.requireOwner(request);
      response.setHeader('Prunewire-Session', this.#session);
    }
  }

  /**
   * Refuses what a web page sent: by a name that it has rebound to us, or from another origin.
   * Our own page, the dashboard, is let through where `ownPage` says so.
   */
  refuseBrowsers(request: IncomingMessage, authority: string | undefined, ownPage: boolean): void {
    const host = authority && parseOrigin('http', authority).host;
    if (host && !isIP(host) && !this.#names.includes(host)) {
      throw new Problem(
        'browser-refused',
        `This server is not called ${host}. If it is, start it with --server-name ${host}.`,
      );
    }
    if (ownPage && opensPage(request)) return;
    const { origin, 'sec-fetch-site': site = 'none' } = request.headers;
    const ownOrigin = origin === `http://${authority}` || origin === this.#publicOrigin;
    if ((origin === undefined || (ownPage && ownOrigin)) && (site === 'none' || (ownPage && site === 'same-origin')))
      return;
    throw new Problem('browser-refused', 'Web pages may not use this proxy. Type its address into the address bar.');
  }

  #holds(offered: string | undefined): boolean {
    return matches(offered, this.#token);
  }
}
