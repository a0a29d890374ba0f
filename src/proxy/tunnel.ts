import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { LRUCache } from 'lru-cache';
import type { Reason } from '../engine/reasons.ts';
import { type ExchangeServices, levelFor } from '../exchange/exchange.ts';
import { Problem } from '../http/errors.ts';
import { breakOff, refuseSocket } from '../http/reply.ts';
import { formatHostAndPort, type Origin, parseOrigin } from '../http/target.ts';
import type { Entry } from '../report/entry.ts';
import type { Sighting } from '../report/reporter.ts';
import type { Client } from '../rules/clients.ts';
import { failOnReset } from '../upstream/resets.ts';
import type { CertificateAuthority } from './certificate-authority.ts';
import { peek, protocolsOffered, startsTls } from './client-hello.ts';
import { levelIn } from './credential.ts';
import type { Listener } from './listeners.ts';
import type { Router } from './router.ts';

export interface TunnelOptions {
  services: ExchangeServices;
  router: Router;
  ca: CertificateAuthority;
  clientTimeout: number;
  /** The clients that have rejected our certificate, each with the host that it was for. */
  rejections: LRUCache<string, true>;
  /** How to make a client trust our CA, given the setting that it reads, if that is known. */
  trustAdvice(setting: string | undefined): string;
}

type Result = Pick<Entry, 'status' | 'outcome' | 'reason' | 'hasPack' | 'detail' | 'from'>;

const ESTABLISHED = 'HTTP/1.1 200 Connection Established\r\n\r\n';
const PROTOCOLS = ['http/1.1', 'http/1.0'];
/** On a port that is not the web's, a client that says nothing for this long is waiting for the server to speak. */
const SERVER_FIRST_MS = 500;

/** One CONNECT. TLS is opened only for a host whose pack allows it; every other tunnel is carried blind. */
export class Tunnel {
  readonly #options: TunnelOptions;
  readonly #request: IncomingMessage;
  readonly #socket: Socket;
  readonly #client: Client;
  readonly #seen: Sighting;
  readonly #started = performance.now();
  #host = '';
  #established = false;
  #far: Socket | undefined;
  /** What it took to get through a company proxy. */
  #farBytesAtStart = 0;

  constructor(options: TunnelOptions, request: IncomingMessage, socket: Socket) {
    this.#options = options;
    this.#request = request;
    this.#socket = socket;
    this.#seen = { userAgent: request.headers['user-agent'] };
    this.#client = options.services.pruner.rules.clients.identify(request.headers['user-agent'], request.rawHeaders);
  }

  /** Whether closing it now could cut off an exchange. One inside an opened tunnel is the listener's to count. */
  get inUse(): boolean {
    return this.#far !== undefined && this.#far.bytesRead + this.#far.bytesWritten > this.#farBytesAtStart;
  }

  /** Settles when a blind tunnel has closed, or an opened one has been handed to `listener`. It never rejects. */
  async run(listener: Listener): Promise<void> {
    const { router, clientTimeout } = this.#options;
    try {
      const secure = parseOrigin('https', this.#request.url as string);
      this.#host = secure.authority;
      router.admit(this.#request);
      this.#seen.level = levelFor(levelIn(this.#request), this.#options.services.settings);
      const own = router.ownListener(secure);
      const reason = own ? undefined : this.#whyBlind(secure);
      if (reason) return await this.#relay(secure, reason);

      const web = own !== undefined || secure.port === 443 || secure.port === 80;
      const first = await peek(this.#establish(), web ? clientTimeout : SERVER_FIRST_MS, clientTimeout);
      if (!this.#socket.readable || (!first && web)) return void this.#socket.destroy();
      const offered = startsTls(first) && !own ? protocolsOffered(first) : [];
      if (offered.length > 0 && !offered.some((protocol) => PROTOCOLS.includes(protocol)))
        return await this.#relay(secure, 'other-protocol');
      const socket = startsTls(first) ? await this.#open(secure) : this.#socket;
      // A tunnel to ourselves leads to our own routes: to an original or, over TLS, to the answer that `doctor` wants.
      if (own) return this.#handTo(own, socket);
      if (socket !== this.#socket) return this.#handTo(listener, socket, secure);
      if (!/^(?!PRI )[A-Z]+ (\/|http|$)/.test(first?.toString('latin1', 0, 32) ?? ''))
        return await this.#relay(secure, 'not-http');
      this.#handTo(listener, this.#socket, parseOrigin('http', formatHostAndPort(secure)));
    } catch (error) {
      const problem = Problem.from(error);
      if (this.#established) breakOff(this.#socket);
      else refuseSocket(this.#socket, problem);
      this.#report({ status: problem.status, outcome: 'failed', reason: problem.code, detail: problem.message });
    }
  }

  #whyBlind(origin: Origin): Reason | undefined {
    const { pruner, upstream } = this.#options.services;
    const { rules } = pruner;
    if (!rules.opensTls(origin)) return rules.packsFor(origin).length > 0 ? 'tls-not-opened' : 'no-pack';
    if (upstream.clientCertificates.demandedBy(origin)) return 'client-certificate';
    if (this.#client.kind === 'package-manager') return 'package-manager';
    if (this.#client.tunnel) return 'client';
    // Another Prunewire has decided about this traffic. Relaying it also carries Via on, which shows up a loop.
    if (this.#request.headers.via?.includes(' prunewire-')) return 'chained';
    return this.#seen.level === 'off' && !this.#acceptsOurCertificate() ? 'level-off' : undefined;
  }

  /** Whether that is likely. Where nothing is to be cut, opening a tunnel is not worth making a program fail. */
  #acceptsOurCertificate(): boolean {
    const { kind, trust } = this.#client;
    // Elsewhere many programs, such as all in Go, take their roots from the system whatever the variables say.
    const readsVariable = trust !== undefined && process.platform === 'linux';
    return (kind === 'general' || readsVariable) && !this.#options.rejections.has(this.#clientAndHost);
  }

  get #clientAndHost(): string {
    return `${this.#client.id} ${this.#host}`;
  }

  #establish(): Socket {
    if (!this.#established) this.#socket.write(ESTABLISHED);
    this.#established = true;
    return this.#socket;
  }

  #handTo({ server }: Listener, socket: Socket, origin?: Origin): void {
    if (socket.destroyed) return;
    if (origin) this.#options.router.tunnels.set(socket, { origin, level: levelIn(this.#request) });
    server.emit('connection', socket);
    socket.resume();
  }

  async #relay(origin: Origin, reason: Reason): Promise<void> {
    const { upstream, settings, reporter } = this.#options.services;
    reporter.begin(this.#seen, () => this.#entryOf({ status: 0, outcome: 'open', reason, from: this.#far?.bytesRead }));
    const far = await upstream.dialler.dial(origin, origin.port === 80 ? 'http' : 'https', this.#request.headers.via);
    this.#far = failOnReset(far);
    this.#farBytesAtStart = far.bytesRead + far.bytesWritten;
    const near = this.#establish();
    const closed = (socket: Socket): Promise<unknown> | undefined =>
      socket.closed ? undefined : new Promise((resolve) => socket.once('close', resolve));
    near.pipe(far).pipe(near);
    // A client that has finished sending may still be owed an answer, but not for ever.
    near.once('end', () => far.setTimeout(settings.stallTimeout, () => far.destroy()));
    await Promise.race([closed(near), closed(far)]);
    if (far.errored) breakOff(near);
    else near.destroySoon();
    if (near.errored) far.destroy();
    else far.destroySoon();
    this.#report({ status: 200, outcome: 'tunnelled', reason, hasPack: reason !== 'no-pack', from: far.bytesRead });
  }

  /** The client's TLS, ended here. */
  async #open({ host }: Origin): Promise<TLSSocket> {
    const { ca, clientTimeout, services, trustAdvice } = this.#options;
    const secureContext = await ca.contextFor(host);
    if (this.#socket.destroyed) throw Problem.clientLeft();
    const socket = new TLSSocket(this.#socket, { isServer: true, secureContext, ALPNProtocols: PROTOCOLS });
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      socket.destroy();
    }, clientTimeout);
    const opened = performance.now();
    let alert: string | undefined;
    socket.on('error', (error: NodeJS.ErrnoException) => {
      alert ??= error.code;
      socket.destroy();
    });
    socket.once('close', () => {
      clearTimeout(timer);
      const advice = trustAdvice(this.#client.trust);
      const list = (reason: string, detail: string): void =>
        services.reporter.list(this.#entryOf({ status: 0, outcome: 'failed', reason, detail }), {
          ...this.#seen,
          trustAdvice: advice,
        });
      if (/ALERT.*(CA|CERT)/.test(alert ?? '')) {
        const detail = `A client rejected our certificate for ${host}.`;
        list('certificate-rejected', detail);
        this.#options.rejections.set(this.#clientAndHost, true);
        return services.reporter.warn(`${detail} ${advice}`);
      }
      // Node sends no alert, but hangs up. So does a client that opened the connection in advance (RFC 9112 §9.5).
      const hungUp =
        socket.bytesRead === 0 && !timedOut && !alert?.startsWith('ERR_SSL') && performance.now() - opened < 1000;
      if (hungUp) {
        const detail = `A client left without a request. That may be harmless, or it may not trust our certificate for ${host}.`;
        list('no-request', detail);
        services.reporter.inform(`${detail} ${advice}`);
      }
    });
    await new Promise((resolve) =>
      socket
        .once('secure', resolve)
        .once('close', resolve)
        .once('end', () => socket.bytesRead === 0 && socket.destroy()),
    );
    clearTimeout(timer);
    return socket;
  }

  #report(result: Result): void {
    this.#options.services.reporter.record(this.#entryOf(result), this.#seen);
  }

  #entryOf(result: Result): Entry {
    const ms = Math.round(performance.now() - this.#started);
    return { way: 'tunnel', method: 'CONNECT', host: this.#host, client: this.#client.id, ...result, ms };
  }
}
