import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import net, { type Socket } from 'node:net';
import tls from 'node:tls';
import { Problem } from '../http/errors.ts';
import { formatHostAndPort, type HostAndPort, hostPatternsOf, type Origin, parseOrigin } from '../http/target.ts';
import { type ConnectTo, redirect } from './connect-to.ts';
import { isThisMachine, type Reach, refusalOf } from './guard.ts';
import { openTunnel, proxyFor, type UpstreamProxies } from './upstream-proxy.ts';

/** The two things that touch the network. Tests replace them. */
export interface Network {
  resolve(host: string): Promise<string[]>;
  /** Starts to connect to one of these addresses, and to no other. */
  connect(addresses: string[], port: number): Socket;
}

export const SYSTEM: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  connect: (addresses, port) =>
    net.connect({
      // A name, so that Node asks `lookup` and races the address families over what the guard has passed.
      host: 'judged',
      port,
      noDelay: true,
      keepAlive: true,
      keepAliveInitialDelay: 60_000,
      autoSelectFamily: true,
      // Node's 250 ms gives up on a distant server that was about to answer.
      autoSelectFamilyAttemptTimeout: 1500,
      lookup: (_host, _options, done) =>
        process.nextTick(
          done,
          null,
          addresses.map((address) => ({ address, family: net.isIP(address) })),
        ),
    }),
};

export interface DialOptions {
  reach: Reach;
  /** Hosts that get `local` reach whatever `reach` is. `*.acme.test` covers subdomains. */
  allowHosts: string[];
  connectTo: ConnectTo[];
  /** Asked at the first dial, by when it is known where we ourselves listen. */
  proxies(): UpstreamProxies;
  timeoutMs: number;
  /** The certificates to trust in PEM, or undefined for Node's own. Read when TLS is first needed. */
  roots(): string[] | undefined;
  /** Whether an address is one that we listen on. */
  isSelf?(address: string, port: number): boolean;
  /** Whether clients may at this moment be in a sandbox, which counts on its proxy to keep them off this machine. */
  sandboxed?: (() => boolean) | undefined;
  network?: Network | undefined;
}

/** More unanswered tunnels than this to one place are a loop through some proxy that drops Via. */
const MAX_PENDING_TUNNELS = 512;

/** Every connection that we make starts here: --connect-to, DNS, the address guard, and the company's proxy. */
export class Dialler {
  /** Our name in a `Via` header. */
  readonly via = `1.1 prunewire-${randomBytes(6).toString('hex')}`;
  readonly timeoutMs: number;
  readonly #options: DialOptions;
  readonly #network: Network;
  readonly #pending = new Map<string, number>();
  #proxies: UpstreamProxies | undefined;
  #secureContext: tls.SecureContext | undefined;

  constructor(options: DialOptions) {
    this.#options = options;
    this.#network = options.network ?? SYSTEM;
    this.timeoutMs = options.timeoutMs;
  }

  get secureContext(): tls.SecureContext {
    this.#secureContext ??= tls.createSecureContext({ ca: this.#options.roots() });
    return this.#secureContext;
  }

  /** A TCP connection to the destination. `scheme` picks the proxy; `via` is the header of the CONNECT being relayed. */
  dial(destination: HostAndPort, scheme: Origin['scheme'], via?: string): Promise<Socket> {
    const name = formatHostAndPort(destination);
    const sockets: Socket[] = [];
    let late: Problem | undefined;
    const connect = async (addresses: string[], port: number): Promise<Socket> => {
      if (late) throw late;
      if (addresses.some((address) => this.#options.isSelf?.(address, port))) {
        throw new Problem(
          'loop',
          `The way to ${name} leads back to this proxy. Check --upstream-proxy and --connect-to.`,
        );
      }
      const socket = this.#network.connect(addresses, port);
      // Whoever gets the socket listens too, but an error can come before they do.
      sockets.push(socket.on('error', () => {}));
      await once(socket, 'connect');
      return socket;
    };
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        late = new Problem('upstream-timeout', `${name} did not accept a connection within ${this.timeoutMs} ms.`);
        for (const socket of sockets) socket.destroy(late);
        reject(late);
      }, this.timeoutMs);
      this.#route(destination, scheme, via, connect)
        .then(resolve, (error) => reject(unreachable(name, error)))
        .finally(() => clearTimeout(timer));
    });
  }

  async #route(
    destination: HostAndPort,
    scheme: Origin['scheme'],
    via: string | undefined,
    connect: (addresses: string[], port: number) => Promise<Socket>,
  ): Promise<Socket> {
    const redirected = redirect(this.#options.connectTo, destination);
    const real = { host: redirected?.host ?? destination.host, port: redirected?.port ?? destination.port };
    // An address that the operator named is their choice, and is not judged.
    const judge = (addresses: string[]): string[] => (redirected?.host ? addresses : this.#judge(real.host, addresses));
    this.#proxies ??= this.#options.proxies();
    const proxy = proxyFor(this.#proxies, destination, scheme);
    if (!proxy) return connect(judge(await this.#resolve(real.host)), real.port);

    // The company's proxy resolves the name itself. What it resolves to here, if anything, is judged all the same.
    judge(await this.#resolve(real.host).catch(() => []));
    const name = formatHostAndPort(real);
    const pending = this.#pending.get(name) ?? 0;
    if (pending >= MAX_PENDING_TUNNELS)
      throw new Problem('loop', `The proxy ${proxy.host} seems to send ${name} back to us.`);
    this.#pending.set(name, pending + 1);
    try {
      const { host, port, scheme: kind } = parseOrigin(proxy.protocol === 'https:' ? 'https' : 'http', proxy.host);
      const plain = await connect(await this.#resolve(host), port);
      const servername = net.isIP(host) ? undefined : host;
      const socket =
        kind === 'http' ? plain : tls.connect({ socket: plain, host, servername, secureContext: this.secureContext });
      return await openTunnel(
        socket.on('error', () => {}),
        proxy,
        real,
        via ? `${via}, ${this.via}` : this.via,
      );
    } catch (error) {
      throw unreachable(`the proxy ${proxy.host}`, error);
    } finally {
      const left = (this.#pending.get(name) ?? 1) - 1;
      if (left === 0) this.#pending.delete(name);
      else this.#pending.set(name, left);
    }
  }

  async #resolve(host: string): Promise<string[]> {
    try {
      return net.isIP(host) ? [host] : await this.#network.resolve(host);
    } catch (error) {
      throw new Problem(
        'upstream-dns',
        `The name ${host} does not resolve (${(error as NodeJS.ErrnoException).code}).`,
      );
    }
  }

  /** The addresses that may be dialled. */
  #judge(host: string, addresses: string[]): string[] {
    if (this.#options.sandboxed && addresses.some(isThisMachine) && this.#options.sandboxed()) {
      throw new Problem(
        'address-refused',
        `Refused to connect to ${host}: it is this machine, and the agent's sandbox is on.`,
      );
    }
    const named = hostPatternsOf(host).some((pattern) => this.#options.allowHosts.includes(pattern));
    const reach = named ? 'local' : this.#options.reach;
    const allowed = addresses.filter((address) => !refusalOf(address, reach));
    const [first] = addresses;
    if (allowed.length > 0 || first === undefined) return allowed;
    const remedy = refusalOf(first, 'local') ? '' : ` The operator can allow it with --allow-host ${host}.`;
    throw new Problem(
      'address-refused',
      `Refused to connect to ${host}: ${first} is ${refusalOf(first, reach)}.${remedy}`,
    );
  }
}

function unreachable(name: string, error: unknown): Problem {
  if (error instanceof Problem) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  const cause = code === 'ECONNREFUSED' ? 'connection refused (ECONNREFUSED)' : (code ?? message);
  return new Problem(
    code === 'ETIMEDOUT' ? 'upstream-timeout' : 'upstream-unreachable',
    `Cannot connect to ${name}: ${cause}.`,
  );
}
