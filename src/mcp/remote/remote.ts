// Makes a Streamable HTTP server look like a stdio one to `wrap`: lines go in, and lines come out.
import { setTimeout as sleep } from 'node:timers/promises';
import { membersAt } from '../../prune/members.ts';
import { DRAIN_MS } from '../lines.ts';
import {
  envelopeOf,
  errorMessage,
  isRecord,
  type Message,
  PARSE_ERROR,
  paramsOf,
  peek,
  SERVER_ERROR,
} from '../messages.ts';
import type { WrappedServer, Wrapper } from '../wrap/wrap.ts';
import { Connection } from './connection.ts';
import type { Posting, RemoteServer } from './endpoint.ts';
import { mirroredHeaders } from './mirrored-headers.ts';
import { Refusal } from './replies.ts';

/** Past this many messages in flight, the client's next line waits. */
const MAX_IN_FLIGHT = 256;

const findIds = membersAt('id');

interface InFlight {
  message: Message;
  stop: AbortController;
  done: Promise<void>;
}

export class Remote implements WrappedServer {
  readonly finished: Promise<number>;
  readonly #wrapper: Wrapper;
  readonly #connection: Connection;
  readonly #inFlight = new Set<InFlight>();
  /** Settles once the handshake so far is over. What the client has sent after it waits. */
  #greeted: Promise<void> = Promise.resolve();
  #finish = (): void => {};
  #warned = '';

  constructor(server: RemoteServer, wrapper: Wrapper) {
    this.#wrapper = wrapper;
    this.#connection = new Connection(server, (text) => this.#deliver(text), wrapper.warn);
    this.finished = new Promise<void>((resolve) => {
      this.#finish = resolve;
    }).then(() => this.#close());
  }

  async send(line: Buffer): Promise<void> {
    const text = line.toString();
    if (text.trim() === '') return;
    const parsed = peek(text);
    if (parsed === undefined) return this.#deliver(errorMessage('null', PARSE_ERROR, 'The line is not valid JSON.'));
    const message = isRecord(parsed) ? parsed : {};
    if (message.method === 'notifications/cancelled' && this.#cancel(paramsOf(message).requestId)) return;

    const requests = [parsed].flat().filter((one) => isRecord(one) && 'method' in one && 'id' in one) as Message[];
    const stop = new AbortController();
    const posting = { body: line, requests, awaited: new Set(requests.map(({ id }) => id)), signal: stop.signal };
    // The server may be waiting for this response before it ends the handshake.
    const turn = isRecord(parsed) && message.method === undefined ? Promise.resolve() : this.#greeted;
    const done = turn
      .then(() => this.#post(message, posting))
      .catch((error) => (stop.signal.aborted ? undefined : this.#fail(posting, error)))
      .finally(() => this.#inFlight.delete(entry));
    const entry = { message, stop, done };
    this.#inFlight.add(entry);
    if (message.method === 'initialize' || message.method === 'notifications/initialized') this.#greeted = done;
    if (this.#inFlight.size > MAX_IN_FLIGHT) await Promise.race([...this.#inFlight].map((one) => one.done));
  }

  end(): void {
    // A subscription is answered only when it ends.
    const calls = [...this.#inFlight].filter(({ message }) => message.method !== 'subscriptions/listen');
    const answered = Promise.all(calls.map(({ done }) => done)).then(() => this.#wrapper.flushed());
    void Promise.race([answered, sleep(DRAIN_MS, undefined, { ref: false })]).then(this.#finish);
  }

  signal(): void {
    this.#finish();
  }

  async #close(): Promise<number> {
    this.#wrapper.catalogue.abandon();
    for (const { stop } of this.#inFlight) stop.abort();
    await this.#connection.close();
    return 0;
  }

  /** JSON has line ends only between its tokens, where a space does as well. */
  #deliver(text: string): Promise<void> {
    return this.#wrapper.deliver(Buffer.from(`${text.trim().replace(/[\r\n]+/g, ' ')}\n`));
  }

  /** Closes a request's stream. Returns true if that is all it takes, as it is from revision 2026-07-28. */
  #cancel(id: unknown): boolean {
    const request = [...this.#inFlight].find(({ message }) => message.method !== undefined && message.id === id);
    request?.stop.abort();
    return !request || envelopeOf(request.message) !== undefined;
  }

  async #post(message: Message, posting: Posting): Promise<void> {
    if (message.method === 'initialize') return this.#connection.initialize(posting);
    const { catalogue } = this.#wrapper;
    const envelope = envelopeOf(message);
    const tool = message.method === 'tools/call' ? String(paramsOf(message).name) : undefined;
    if (envelope && tool && !catalogue.find(tool)) await catalogue.learn(envelope);
    await this.#connection.post({
      ...posting,
      headers: mirroredHeaders(message, tool ? catalogue.find(tool) : undefined),
    });
    if (message.method === 'notifications/initialized') this.#connection.listen();
  }

  /** Answers each request that the server has not, and tells the user unless the server has spoken for itself. */
  async #fail({ body, awaited }: Posting, failure: Error): Promise<void> {
    const own = failure instanceof Refusal ? failure.error : undefined;
    if ((!own || awaited.size === 0) && failure.message !== this.#warned) {
      this.#warned = failure.message;
      this.#wrapper.warn(failure.message);
    }
    const root = findIds(body);
    const batch = root?.bytes[0] === 0x5b;
    const errors = (batch ? root.children : [root])
      .flatMap((part) => part?.member('id')?.text ?? [])
      .filter((id) => awaited.has(peek(id)))
      .map((id) =>
        own ? `{"jsonrpc":"2.0","id":${id},"error":${own}}` : errorMessage(id, SERVER_ERROR, failure.message),
      );
    if (errors.length > 0) await this.#deliver(batch ? `[${errors.join(',')}]` : (errors[0] as string));
  }
}
