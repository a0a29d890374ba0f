import { createRequire } from 'node:module';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import type * as undici from 'undici';
import { Problem } from '../http/errors.ts';
import { type Origin, parseTarget, type Target } from '../http/target.ts';
import { Call } from './call.ts';
import { ClientCertificates } from './client-certificates.ts';
import type { Dialler } from './dialler.ts';
import { failOnReset } from './resets.ts';

// Not from undici's index, which also loads its fetch, WebSocket, caches and mocks, and sets a global dispatcher.
// These paths are private to undici, so package.json pins its exact version.
const require = createRequire(import.meta.url);
const Agent: typeof undici.Agent = require('undici/lib/dispatcher/agent.js');
const buildConnector: typeof undici.buildConnector = require('undici/lib/core/connect.js');

export interface Outgoing {
  target: Target;
  method: string;
  /** Without `Host` and hop-by-hop headers. */
  headers: string[];
  body?: Buffer | Readable | undefined;
}

/** For requests and for responses. Node's 16 KiB is less than some single sign-on cookies. */
export const MAX_HEADER_BYTES = 256 << 10;

/** HTTP to upstreams, on kept-alive connections that all come from one dialler. */
export class Upstream {
  readonly dialler: Dialler;
  readonly clientCertificates = new ClientCertificates();
  readonly #agent: undici.Agent;
  #secure: undici.buildConnector.connector | undefined;

  constructor(dialler: Dialler, responseTimeoutMs: number) {
    this.dialler = dialler;
    this.#agent = new Agent({
      headersTimeout: responseTimeoutMs,
      // A quiet event stream is not a fault. Only what is buffered is timed.
      bodyTimeout: 0,
      maxHeaderSize: MAX_HEADER_BYTES,
      connect: ({ protocol, host }, done) => {
        this.connect(parseTarget(`${protocol}//${host}`)).then(
          (socket) => done(null, socket),
          (problem) => done(problem, null),
        );
      },
    });
  }

  /** A connection to an origin, with TLS verified if its scheme is https. */
  async connect(origin: Origin): Promise<Socket> {
    const httpSocket = await this.dialler.dial(origin, origin.scheme);
    if (origin.scheme === 'http') return failOnReset(httpSocket);
    const { secureContext, timeoutMs } = this.dialler;
    // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED in the user's shell cannot switch it off.
    this.#secure ??= buildConnector({ secureContext, rejectUnauthorized: true, timeout: timeoutMs });
    const options = {
      protocol: 'https:',
      hostname: origin.host,
      host: origin.authority,
      port: String(origin.port),
      httpSocket,
    };
    return new Promise((resolve, reject) => {
      const socket = this.#secure?.(options, (error: NodeJS.ErrnoException | null, _socket) => {
        this.clientCertificates.noteHandshake(origin, socket);
        if (!error) return resolve(failOnReset(socket, httpSocket));
        httpSocket.destroy();
        const remedy = /CERT|UNABLE_TO/.test(error.code ?? '')
          ? ' If a private CA signed it, name that with --upstream-ca.'
          : '';
        const code = error.code === 'UND_ERR_CONNECT_TIMEOUT' ? 'upstream-timeout' : 'upstream-tls';
        reject(
          new Problem(code, `TLS with ${origin.authority} failed: ${error.message.trim()} (${error.code}).${remedy}`),
        );
      }) as unknown as TLSSocket;
    });
  }

  send({ target, method, headers, body }: Outgoing): Call {
    // An origin and a path, because undici would normalise a URL. `idempotent` off stops its own retries.
    const options = {
      origin: target.origin,
      path: target.path,
      method,
      headers,
      body: body ?? null,
      idempotent: false,
    };
    const dispatch = (): void => void this.#agent.dispatch(options, call);
    const read = (method === 'GET' || method === 'HEAD') && !body;
    const call: Call = new Call(target.authority, read ? dispatch : undefined);
    dispatch();
    return call;
  }

  async close(): Promise<void> {
    await this.#agent.destroy();
  }
}
