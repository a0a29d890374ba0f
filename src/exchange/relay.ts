import type { ServerResponse } from 'node:http';
import { relayHead, relayInterim, writePaced } from '../http/reply.ts';
import type { Call, Head } from '../upstream/call.ts';
import { free, INLINE_BYTES } from '../workers/copy.ts';
import { type Lease, SMALL_REPLY } from './buffers.ts';
import { skippedHeaders } from './messages.ts';
import type { Rebase } from './rebase.ts';

/** Writes an upstream's answer to the client. A client that stops reading loses its connection, and so its lease. */
export class Relay {
  readonly #response: ServerResponse;
  readonly #lease: Lease;
  readonly #stallTimeout: number;
  readonly #rebase: Rebase | undefined;

  constructor(response: ServerResponse, lease: Lease, stallTimeout: number, rebase: Rebase | undefined) {
    this.#response = response;
    this.#lease = lease;
    this.#stallTimeout = stallTimeout;
    this.#rebase = rebase;
  }

  interim({ status, statusText, headers }: Head): void {
    relayInterim(this.#response, status, statusText, this.#rebased(skippedHeaders(headers, undefined)));
  }

  head({ status, statusText }: Head, headers: string[]): void {
    relayHead(this.#response, status, statusText, this.#rebased(headers));
  }

  /** Sends a body of our own making. */
  async body(body: Buffer): Promise<void> {
    const response = this.#response;
    if (body.length > INLINE_BYTES) {
      await writePaced(response.setTimeout(this.#stallTimeout), [body]);
      response.end();
    } else if (response.end(body).writableLength > SMALL_REPLY) response.setTimeout(this.#stallTimeout);
  }

  /** Replays what the call has buffered, and streams the rest, which has no time limit. */
  async stream(call: Call): Promise<void> {
    if (this.#lease.bytes > SMALL_REPLY) {
      this.#response.setTimeout(this.#stallTimeout);
      await writePaced(this.#response, call.held.splice(0));
      this.#response.setTimeout(0);
    }
    this.#lease.release();
    // A chunk that the socket has taken is spent, unless a listener has kept it.
    await call.pipe(this.#response, call.onPiped ? undefined : free);
  }

  #rebased(headers: string[]): string[] {
    return this.#rebase?.headers(headers) ?? headers;
  }
}
