import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import tls from 'node:tls';
import { HOST } from '../bodies.js';

/** A general client, whose responses are pruned. */
export const USER_AGENT = 'curl/8.5.0';

/** All of a response's body. It rejects if the body breaks off. */
export async function bodyOf(response) {
  const chunks = [];
  for await (const chunk of response) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/**
 * Reaches `host` through the proxy on a loopback `port`, over kept connections, and never resolves a name. `way` is
 * `proxy` (absolute form), `tunnel` (TLS in CONNECT), `plain-tunnel`, `base-url`, or `direct` and `direct-tls` for
 * asking the server on that port itself.
 */
export class Client {
  #port;
  #context;
  #credentials;
  #agent = new http.Agent({ keepAlive: true });

  constructor({ port, way, host = HOST, ca, token }) {
    this.way = way;
    this.host = host;
    this.#port = port;
    this.#context = ca && tls.createSecureContext({ ca });
    this.#credentials = token ? { 'proxy-authorization': `Bearer ${token}` } : {};
    this.#agent.createConnection = (_options, done) => void this.dial().then((socket) => done(null, socket), done);
  }

  /** A new connection, ready for a request. */
  async dial() {
    // Binding reserves the local port. Mockttp sees a loop when a client's port is also that of one of its own sockets.
    const socket = net.connect({ port: this.#port, host: '127.0.0.1', localAddress: '127.0.0.1', noDelay: true });
    await once(socket, 'connect');
    if (this.way.endsWith('tunnel')) await this.#connect(socket, this.way === 'tunnel' ? 443 : 80);
    if (this.way !== 'tunnel' && this.way !== 'direct-tls') return socket;
    const secure = tls.connect({ socket, servername: this.host, secureContext: this.#context });
    await once(secure, 'secureConnect');
    return secure;
  }

  /** The request target and headers that ask for `path` by this way. */
  address(path) {
    const own = this.way === 'base-url' || this.way === 'direct';
    const prefix = { proxy: `http://${this.host}`, 'base-url': `/${this.host}` }[this.way] ?? '';
    const headers = {
      host: own ? `127.0.0.1:${this.#port}` : this.host,
      'user-agent': USER_AGENT,
      ...(prefix && this.#credentials),
    };
    return { path: prefix + path, headers };
  }

  /** Resolves when the response's headers have come. */
  send(path, { method, headers, body, signal } = {}) {
    const address = this.address(path);
    const options = { agent: this.#agent, path: address.path, headers: { ...address.headers, ...headers } };
    return new Promise((resolve, reject) => {
      http
        .request({ ...options, method, signal }, resolve)
        .on('error', reject)
        .end(body);
    });
  }

  async fetch(path, options) {
    const response = await this.send(path, options);
    const { statusCode: status, headers } = response;
    return { status, headers, outcome: headers['prunewire-status'], body: await bodyOf(response) };
  }

  close() {
    this.#agent.destroy();
  }

  async #connect(socket, port) {
    const path = `${this.host}:${port}`;
    const headers = { host: path, 'user-agent': USER_AGENT, connection: 'keep-alive', ...this.#credentials };
    const request = http.request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
    const [{ statusCode }] = await once(request, 'connect');
    if (statusCode === 200) return;
    socket.destroy();
    throw new Error(`CONNECT was answered with ${statusCode}.`);
  }
}
