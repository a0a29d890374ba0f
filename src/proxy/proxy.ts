import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { Exchange, type ExchangeServices } from '../exchange/exchange.ts';
import { Problem } from '../http/errors.ts';
import { editHeaders, pairsOf } from '../http/headers.ts';
import { refuseSocket, sendProblem } from '../http/reply.ts';
import { parseTarget } from '../http/target.ts';
import { Access, type OwnerSecret } from './access.ts';
import { type Listener, type ListenerLimits, type Listeners, urlOf } from './listeners.ts';
import { type OwnRouteOptions, serveOwn } from './own-routes.ts';
import { awaitTurn } from './pipelining.ts';
import { Router } from './router.ts';
import { Tunnel, type TunnelOptions } from './tunnel.ts';

export interface ProxySettings extends ListenerLimits {
  host?: string | undefined;
  port: number;
  mount: { port: number; url: string }[];
  publicUrl?: string | undefined;
  serverName: string[];
  token?: string | undefined;
}

export interface ProxyServerOptions
  extends Pick<TunnelOptions, 'ca' | 'trustAdvice'>,
    Pick<OwnRouteOptions, 'version' | 'mcp' | 'dashboard'> {
  services: ExchangeServices;
  listeners: Listeners;
  settings: ProxySettings;
  secret: OwnerSecret;
  signInCode?: string | undefined;
}

async function until(done: () => boolean, withinMs: number): Promise<void> {
  const deadline = performance.now() + withinMs;
  while (!done() && performance.now() < deadline) await setTimeout(10);
}

/** Accepts connections, and gives each request, CONNECT and upgrade to what deals with it. */
export class ProxyServer {
  readonly #options: ProxyServerOptions & TunnelOptions & OwnRouteOptions;
  readonly #tunnels = new Set<Tunnel>();
  /** Requests, upgrades and tunnels under way. */
  #active = 0;
  #draining = false;

  constructor(options: ProxyServerOptions) {
    const { settings, listeners, services } = options;
    const access = new Access(settings, options.secret, options.signInCode);
    const router = new Router(listeners, access, settings.publicUrl, services.upstream.dialler.via);
    this.#options = {
      ...options,
      access,
      router,
      clientTimeout: settings.clientTimeout,
      rejections: new LRUCache({ max: 1000 }),
      isDraining: () => this.#draining,
    };
  }

  /** Returns our URL, and that of each mount. */
  async listen(): Promise<{ url: string; mounts: string[] }> {
    const { settings, listeners } = this.#options;
    const serve = (listener: Listener): void => {
      listener.server
        .on('request', (request, response) => this.#track(this.#onRequest(listener, request, response)))
        .on('upgrade', (request, socket, head) =>
          this.#track(this.#onUpgrade(listener, request, socket as Socket, head)),
        )
        .on('connect', (request, socket, head) =>
          this.#track(this.#onConnect(listener, request, socket as Socket, head)),
        );
    };
    const url = urlOf(await listeners.listen(settings.host, settings.port, undefined, settings, serve));
    const mounts: string[] = [];
    for (const mount of settings.mount) {
      mounts.push(urlOf(await listeners.listen(settings.host, mount.port, parseTarget(mount.url), settings, serve)));
    }
    return { url, mounts };
  }

  /** Stops listening, gives what is under way `drainMs` to finish, and then ends every connection. */
  async close(drainMs: number): Promise<void> {
    this.#draining = true;
    this.#options.listeners.stop();
    const tunnels = this.#tunnels;
    await until(() => this.#active === tunnels.size && ![...tunnels].some((tunnel) => tunnel.inUse), drainMs);
    this.#options.listeners.destroyConnections();
    // What was cut off still has its log line to write.
    await until(() => this.#active === 0, 200);
  }

  #track(work: Promise<void>): void {
    this.#active++;
    const done = (): void => void this.#active--;
    work.then(done, (error) => {
      done();
      this.#options.services.reporter.warn(`A request failed unexpectedly: ${error.stack}`);
    });
  }

  async #onRequest(listener: Listener, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!response.socket && !(await awaitTurn(request, response))) return;
    if (this.#draining) response.shouldKeepAlive = false;
    try {
      const route = this.#options.router.route(request, listener);
      if ('target' in route) await new Exchange(this.#options.services, route, response).run();
      else await serveOwn(this.#options, route, request, response);
    } catch (error) {
      sendProblem(response, this.#refused(request, error));
    }
  }

  #onConnect(listener: Listener, request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    socket.on('error', () => {});
    if (head.length > 0) socket.unshift(head);
    if (listener.mount || this.#options.router.tunnels.has(socket)) {
      refuseSocket(socket, this.#refused(request, new Problem('method-not-allowed', 'CONNECT is not served here.')));
      return Promise.resolve();
    }
    const tunnel = new Tunnel(this.#options, request, socket);
    this.#tunnels.add(tunnel);
    return tunnel.run(listener).finally(() => this.#tunnels.delete(tunnel));
  }

  async #onUpgrade(listener: Listener, request: IncomingMessage, socket: Socket, head: Buffer): Promise<void> {
    if (socket.listenerCount('error') === 0) socket.on('error', () => {});
    if (request.method !== 'GET' || request.headers.upgrade?.toLowerCase() !== 'websocket') {
      // Any other upgrade, such as h2c, is an offer that we may decline: the request is read again without it.
      const headers = pairsOf(
        editHeaders(request.rawHeaders, (name, value) => (name === 'upgrade' ? undefined : value)),
      );
      const lines = [
        `${request.method} ${request.url} HTTP/${request.httpVersion}`,
        ...headers.map((pair) => pair.join(': ')),
      ];
      socket.unshift(Buffer.concat([Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1'), head]));
      listener.server.emit('connection', socket);
      return;
    }
    try {
      const route = this.#options.router.route(request, listener);
      if (!('target' in route)) throw new Problem('not-found', 'There is no WebSocket here.');
      const { relayWebSocket } = await import('./websocket.ts');
      await relayWebSocket(this.#options.services, route, socket, head);
    } catch (error) {
      refuseSocket(socket, this.#refused(request, error));
    }
  }

  /** Reports a request that never became an exchange. Its path is left out, since it may hold a handle. */
  #refused({ method = '', url = '', headers }: IncomingMessage, error: unknown): Problem {
    const problem = Problem.from(error);
    const { status, code: reason, message } = problem;
    // A filter's message quotes the filter, which is a query value, and may quote the body.
    const detail = reason === 'bad-filter' ? undefined : message;
    const { reporter } = this.#options.services;
    const entry = { way: 'own', method, host: '', status, outcome: 'failed', reason, detail, ms: 0 } as const;
    // What the dashboard itself asks for is no traffic, and must not push any out of its list.
    if (/^\/_prunewire\/(?!o\/)/.test(url)) reporter.log(entry);
    else reporter.record(entry, { userAgent: headers['user-agent'] });
    return problem;
  }
}
