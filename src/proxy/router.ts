import type { IncomingMessage } from 'node:http';
import type { Inbound } from '../exchange/exchange.ts';
import { Problem } from '../http/errors.ts';
import { headerOf } from '../http/headers.ts';
import { type HostAndPort, type Origin, parseTarget, targetAt } from '../http/target.ts';
import type { Level } from '../rules/packs.ts';
import type { Access } from './access.ts';
import { byBaseUrl, byMount, isSiteFile } from './base-url.ts';
import { levelIn } from './credential.ts';
import { type Listener, type Listeners, urlOf } from './listeners.ts';

/** A request for one of our own routes. */
export interface OwnRequest {
  path: string;
  /** What the client called us. */
  authority: string | undefined;
}

/** Works out which way a request came in and where it is going, and whether it may. */
export class Router {
  /** Connections inside a tunnel that we opened: where that tunnel leads, and the level that its CONNECT named. */
  readonly tunnels = new WeakMap<object, { origin: Origin; level: Level | undefined }>();
  readonly #listeners: Listeners;
  readonly #access: Access;
  readonly #publicUrl: string | undefined;
  readonly #public: Origin | undefined;
  readonly #via: string;

  constructor(listeners: Listeners, access: Access, publicUrl: string | undefined, via: string) {
    this.#listeners = listeners;
    this.#access = access;
    this.#publicUrl = publicUrl;
    this.#public = publicUrl ? parseTarget(publicUrl) : undefined;
    this.#via = via;
  }

  /** The listener that a client means by this destination, if it means us: it may be following a marker's URL. */
  ownListener(destination: HostAndPort): Listener | undefined {
    const named =
      this.#public?.scheme === 'http' &&
      this.#public.host === destination.host &&
      this.#public.port === destination.port;
    return this.#listeners.find(destination) ?? (named ? this.#listeners.all[0] : undefined);
  }

  /** Checks a request to be proxied, a CONNECT included. */
  admit(request: IncomingMessage): void {
    this.#access.requireProxyToken(request);
    if (headerOf(request.rawHeaders, 'via')?.includes(this.#via)) {
      throw new Problem(
        'loop',
        'This request has been through this proxy already. Check --upstream-proxy and HTTPS_PROXY.',
      );
    }
  }

  route(request: IncomingMessage, listener: Listener): Inbound | OwnRequest {
    const url = request.url as string;
    const ownUrl = this.#publicUrl ?? urlOf(this.#listeners.all[0] as Listener, request.socket);
    const tunnel = this.tunnels.get(request.socket);
    // Whatever a request inside a tunnel says of its host, it goes where the CONNECT was allowed to.
    if (tunnel)
      return {
        request,
        ownUrl,
        way: 'tunnel',
        level: tunnel.level,
        target: targetAt(tunnel.origin, url.startsWith('/') ? url : parseTarget(url).path),
      };
    if (url.startsWith('/'))
      return this.#direct(request, listener, { path: url, authority: request.headers.host }, ownUrl);

    const target = parseTarget(url);
    const own = this.ownListener(target);
    if (own) return this.#direct(request, own, target, ownUrl);
    this.admit(request);
    return { request, ownUrl, way: 'proxy', target, level: levelIn(request) };
  }

  /** A request addressed to us: an own route, a base URL or a mount. */
  #direct(
    request: IncomingMessage,
    { mount }: Listener,
    { path, authority }: OwnRequest,
    ownUrl: string,
  ): Inbound | OwnRequest {
    const own = mount
      ? path.startsWith('/_prunewire/')
      : /^\/(_prunewire|mcp)([/?]|$)|^\/(\?|$)/.test(path) || isSiteFile(path);
    if (own) return { path, authority };
    this.#access.refuseBrowsers(request, authority, false);
    this.#access.requireBaseUrlToken(request);
    // Links go back by the name that the client used, since some SDKs insist on that.
    const called = authority ? `http://${authority}` : ownUrl;
    if (mount) return { request, ownUrl, way: 'mount', ...byMount(path, called, mount) };
    return { request, ownUrl, way: 'base-url', ...byBaseUrl(path, this.#publicUrl ?? called) };
  }
}
