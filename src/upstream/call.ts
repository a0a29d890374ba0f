import type { ServerResponse } from 'node:http';
import type { Dispatcher } from 'undici';
import { Problem } from '../http/errors.ts';
import { headerOf, pairsOf } from '../http/headers.ts';
import { RESET } from './resets.ts';

export interface Head {
  status: number;
  statusText: string;
  headers: string[];
}

export interface Patience {
  totalMs: number;
  /** The longest silence. */
  idleMs?: number | undefined;
}

function textOf(raw: Buffer[]): string[] {
  // `map` would make another kind of array than Node's `rawHeaders`, and all code that reads both would be slower.
  const headers: string[] = [];
  for (const bytes of raw) headers.push(bytes.toString('latin1'));
  return headers;
}

/** How a kept-alive connection fails when the server closed it just as we used it. */
const STALE = ['UND_ERR_SOCKET', RESET, 'EPIPE'];

/** No more of a body is read until someone gathers or pipes it, since until then no limit counts its bytes. */
const READ_AHEAD_BYTES = 256 << 10;

/**
 * One request to an upstream. Await `head`, and then `gather` the body, or `pipe` it, or first one and then the other:
 * what has been gathered is still there to replay.
 */
export class Call implements Dispatcher.DispatchHandler {
  readonly head: Promise<Head>;
  /** The body as received and not yet piped. */
  readonly held: Buffer[] = [];
  received = 0;
  /** Hears of each response that comes before the final one, such as 103 Early Hints. */
  onInterim: ((head: Head) => void) | undefined;
  /** Hears of each chunk of the body as it is piped. */
  onPiped: ((chunk: Buffer) => void) | undefined;
  readonly #name: string;
  #retry: (() => void) | undefined;
  #abort: ((reason: Error) => void) | undefined;
  #resume: () => void = () => {};
  #paused = false;
  #started: ((head: Head) => void) | undefined;
  #failed: (problem: Problem) => void = () => {};
  /** Set by whoever is taking the body. */
  #changed: (() => void) | undefined;
  #final: Head | undefined;
  #problem: Problem | undefined;
  #trailers: string[] | undefined;

  /** `retry` sends the request again, and is given only where that is harmless. */
  constructor(name: string, retry?: () => void) {
    this.#name = name;
    this.#retry = retry;
    this.head = new Promise((resolve, reject) => {
      this.#started = resolve;
      this.#failed = reject;
    });
  }

  get answered(): boolean {
    return this.#started === undefined;
  }

  get complete(): boolean {
    return this.#trailers !== undefined;
  }

  /** Stops the request, unless it has ended. Whoever is waiting gets `problem`. */
  cancel(problem?: Problem): void {
    if (this.#trailers || this.#problem) return;
    const reason = problem ?? Problem.clientLeft();
    this.#fail(reason);
    this.#abort?.(reason);
  }

  /** Holds the body until it ends. If `admit` refuses a chunk or patience runs out, it pauses and says why. */
  gather<Reason extends string>(
    admit: (length: number) => Reason | undefined,
    { totalMs, idleMs }: Patience,
  ): Promise<Reason | 'too-slow' | undefined> {
    return new Promise((resolve, reject) => {
      let admitted = 0;
      let total: NodeJS.Timeout | undefined;
      let idle: NodeJS.Timeout | undefined;
      const stop = (reason?: Reason | 'too-slow'): void => {
        clearTimeout(total);
        clearTimeout(idle);
        this.#changed = undefined;
        this.#paused = reason !== undefined;
        if (this.#problem) reject(this.#problem);
        else resolve(reason);
      };
      this.#changed = () => {
        let refusal: Reason | undefined;
        while (!refusal && admitted < this.held.length) refusal = admit((this.held[admitted++] as Buffer).length);
        if (refusal || this.#problem || this.#trailers) return stop(refusal);
        total ??= setTimeout(stop, totalMs, 'too-slow');
        if (idleMs) idle = idle?.refresh() ?? setTimeout(stop, idleMs, 'too-slow');
        this.#flow(true);
      };
      this.#changed();
    });
  }

  /** Writes what is held, and streams the rest with back-pressure. `onWritten` hears of each chunk of that rest. */
  pipe(response: ServerResponse, onWritten?: (chunk: Buffer) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      let streaming = false;
      this.#changed = () => {
        let room = true;
        for (const chunk of this.held.splice(0)) {
          this.onPiped?.(chunk);
          room = response.write(chunk, streaming && onWritten ? (error) => error || onWritten(chunk) : undefined);
        }
        if (this.#problem) return reject(this.#problem);
        if (!this.#trailers) return this.#flow(room);
        if (this.#trailers.length > 0) response.addTrailers(pairsOf(this.#trailers));
        response.end();
        resolve();
      };
      if (!this.#trailers) response.on('drain', () => this.#flow(true));
      // An event stream's client must see the headers before the first event.
      if (!this.#trailers && this.held.length === 0) response.write(Buffer.alloc(0));
      this.#changed();
      streaming = true;
    });
  }

  // undici deprecates these callbacks, but its newer ones also fold every response's headers into an object that we do
  // not use. For a small response with 24 headers, a call then took 44 µs of CPU instead of 31.
  onConnect(abort: (reason: Error) => void): void {
    this.#abort = abort;
    if (this.#problem) abort(this.#problem);
  }

  onHeaders(status: number, headers: Buffer[], resume: () => void, statusText: string): boolean {
    if (status < 200) {
      this.onInterim?.({ status, statusText, headers: textOf(headers) });
      return true;
    }
    this.#resume = resume;
    this.#retry = undefined;
    this.#final = { status, statusText, headers: textOf(headers) };
    this.#started?.(this.#final);
    this.#started = undefined;
    return true;
  }

  onData(chunk: Buffer): boolean {
    if (chunk.length > 0) {
      this.held.push(chunk);
      this.received += chunk.length;
      if (this.#changed) this.#changed();
      else this.#paused ||= this.received > READ_AHEAD_BYTES;
    }
    return !this.#paused;
  }

  onComplete(trailers: unknown[] | null): void {
    this.#trailers = textOf((trailers ?? []) as Buffer[]);
    this.#changed?.();
  }

  onError(error: NodeJS.ErrnoException): void {
    if (this.#problem) return;
    const retry = this.#retry;
    this.#retry = undefined;
    if (this.#hasWholeBody()) this.onComplete(null);
    else if (retry && STALE.includes(error.code ?? '')) retry();
    else this.#fail(this.#explain(error));
  }

  /** Whether the head shows that nothing is missing. undici takes two kinds of whole response for ones cut short. */
  #hasWholeBody(): boolean {
    if (!this.#final) return false;
    const { status, headers } = this.#final;
    // A 304 may give the length of the body that it stands for.
    if (status === 204 || status === 304) return true;
    // If we paused on the body's last bytes, undici sees the connection close before it sees the body end.
    return this.received === Number(headerOf(headers, 'content-length'));
  }

  #flow(room: boolean): void {
    const waiting = this.#paused;
    this.#paused = !room;
    if (room && waiting && !this.#trailers && !this.#problem) this.#resume();
  }

  #explain(error: NodeJS.ErrnoException): Problem {
    if (error instanceof Problem) return error;
    if (error.code === 'UND_ERR_HEADERS_TIMEOUT') {
      return new Problem('upstream-timeout', `${this.#name} did not start its response within response-timeout.`);
    }
    if (error.code === 'UND_ERR_INVALID_ARG')
      return new Problem('bad-request', `The request cannot be sent: ${error.message}.`);
    const when = this.answered ? `after ${this.received} bytes of its response` : 'before it answered';
    return new Problem('upstream-broken', `The connection to ${this.#name} failed ${when}: ${error.message}.`);
  }

  #fail(problem: Problem): void {
    this.#problem = problem;
    this.#failed(problem);
    this.#changed?.();
  }
}
