// A session with a Streamable HTTP server. Our client knows nothing of sessions, so one that is lost is replaced here.
import { randomUUID } from 'node:crypto';
import { isRecord, type Message, paramsOf } from '../messages.ts';
import { Endpoint, type Posting, type Receiver, type RemoteServer, type Session } from './endpoint.ts';
import { listen } from './listen.ts';
import { StandingRequests } from './standing-requests.ts';

/** How long the server has to answer a message of our own. */
const PATIENCE_MS = 10_000;

function ownPosting(message: Message): Posting {
  const body = Buffer.from(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const awaited = new Set('id' in message ? [message.id] : []);
  return { body, requests: [], awaited, signal: AbortSignal.timeout(PATIENCE_MS) };
}

const ownRequest = (method: unknown, params?: Message): Posting =>
  ownPosting({ id: `prunewire-${randomUUID()}`, method, params });

export class Connection {
  readonly #endpoint: Endpoint;
  readonly #receive: Receiver;
  readonly #warn: (message: string) => void;
  readonly #standing = new StandingRequests();
  #session: Session = {};
  #handshake: Posting | undefined;
  #renewal: Promise<void> | undefined;
  #listening = new AbortController();
  readonly #closing = new AbortController();

  constructor(server: RemoteServer, receive: Receiver, warn: (message: string) => void) {
    this.#endpoint = new Endpoint(server);
    this.#warn = warn;
    this.#receive = (text, messages) => {
      for (const message of messages) this.#standing.heard(message);
      return receive(text, messages);
    };
  }

  /** Starts a session. */
  async initialize(posting: Posting, receive = this.#receive): Promise<void> {
    const reply = await this.#endpoint.post(posting, {});
    const sessionId = reply.header('mcp-session-id');
    const named: Session = sessionId ? { 'mcp-session-id': sessionId } : {};
    await this.#endpoint.readAnswers(reply, posting, named, (text, messages) => {
      const result = messages[0]?.result;
      if (isRecord(result) && typeof result.protocolVersion === 'string') {
        this.#session = { 'mcp-protocol-version': result.protocolVersion, ...named };
        this.#handshake = posting;
      }
      return receive(text, messages);
    });
  }

  /** Settles when all its requests have been answered, and rejects if they will not be. */
  async post(posting: Posting): Promise<void> {
    const { requests } = posting;
    for (const request of requests) this.#standing.sent(request);
    try {
      // A response does not wait, since the server may want it before it answers us.
      if (requests.length > 0) await this.#renewal?.catch(() => {});
      const session = this.#session;
      let reply = await this.#endpoint.post(posting, session);
      // A server that has forgotten the session has not carried the message out.
      if (await this.#isForgotten(session, reply.status)) {
        reply.close();
        await this.#renew(session);
        reply = await this.#endpoint.post(posting, this.#session);
      }
      await this.#endpoint.readAnswers(reply, posting, this.#session, this.#receive);
    } finally {
      for (const request of requests) this.#standing.settled(request);
    }
  }

  listen(): void {
    this.#listening.abort();
    if (this.#closing.signal.aborted) return;
    this.#listening = new AbortController();
    const session = this.#session;
    void listen(this.#endpoint, session, {
      receive: this.#receive,
      refused: async (status) => (await this.#isForgotten(session, status)) && this.#renew(session),
      warn: this.#warn,
      signal: this.#listening.signal,
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#listening.abort();
    if (this.#session['mcp-session-id']) await this.#endpoint.delete(this.#session);
  }

  /**
   * The specification asks for 404, but many servers answer 400, each in its own words. They also answer 400 to a bad
   * call, which must not be sent twice. A ping tells the two apart, since nothing but its session can be wrong with it.
   */
  async #isForgotten(session: Session, status: number): Promise<boolean> {
    if (!session['mcp-session-id']) return false;
    if (status !== 400) return status === 404;
    const reply = await this.#endpoint.post(ownRequest('ping'), session).catch(() => undefined);
    reply?.close();
    return reply?.status === 400 || reply?.status === 404;
  }

  /** All who find the same session lost share one new one. */
  async #renew(lost: Session): Promise<void> {
    if (lost === this.#session) {
      this.#renewal ??= this.#startAgain(lost).finally(() => {
        this.#renewal = undefined;
      });
    }
    await this.#renewal;
  }

  /** Repeats the client's handshake and standing requests. The client has had their answers, and is given no more. */
  async #startAgain(lost: Session): Promise<void> {
    const { body, requests } = this.#handshake as Posting;
    const awaited = new Set(requests.map(({ id }) => id));
    try {
      await this.initialize({ body, requests: [], awaited, signal: this.#closing.signal }, async () => {});
      if (this.#session === lost)
        throw new Error(`${this.#endpoint.host} has lost the session, and refuses a new one.`);
      (await this.#endpoint.post(ownPosting({ method: 'notifications/initialized' }), this.#session)).close();
    } catch (error) {
      // The next message then finds it lost again, and does not go to a session that is half set up.
      this.#session = lost;
      throw error;
    }
    this.listen();
    const outcomes = await Promise.allSettled(this.#standing.all.map((request) => this.#repeat(request)));
    const count = outcomes.filter(({ status }) => status === 'rejected').length;
    if (count === 0) return;
    this.#warn(
      `${this.#endpoint.host} lost the session, and ${count} of its subscriptions or its log level could not be restored.`,
    );
  }

  async #repeat(request: Message): Promise<void> {
    // Without `_meta`, whose progress token the client has done with.
    const posting = ownRequest(request.method, { ...paramsOf(request), _meta: undefined });
    const reply = await this.#endpoint.post(posting, this.#session);
    let granted = false;
    await this.#endpoint.readAnswers(reply, posting, this.#session, async (text, messages) => {
      if (messages.every(({ method }) => method !== undefined)) await this.#receive(text, messages);
      granted ||= messages.some((message) => 'result' in message);
    });
    if (!granted) throw new Error(`${request.method} was refused.`);
  }
}
