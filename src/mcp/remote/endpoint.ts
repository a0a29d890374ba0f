// The requests of MCP's Streamable HTTP transport, and the reading of their replies. The SDK's own transport cannot
// relay: it takes and gives only parsed messages, so 725653563933458433 comes out as 725653563933458400, and 1.10 as 1.1.
import { isRecord, type Message, peek } from '../messages.ts';
import { messagesIn, type Position, pause, refusalIn, unanswered } from './replies.ts';
import type { SendRequest, StreamReply } from './requests.ts';

export interface RemoteServer {
  /** Names the server in messages. */
  host: string;
  send: SendRequest;
}

/** What `initialize` settled, as the headers that later requests carry. */
export type Session = Record<string, string>;

/** One message or batch for the server. */
export interface Posting {
  body: Buffer;
  headers?: Record<string, string>;
  /** The client's requests in it. */
  requests: Message[];
  /** The ids of its requests. Each is taken out as its response arrives. */
  awaited: Set<unknown>;
  signal: AbortSignal;
}

/** Takes a message or a batch, as it was written and as it parses. */
export type Receiver = (text: string, messages: Message[]) => Promise<void>;

/** A broken reply is given up after this many tries in a row that bring no event. */
const MAX_RESUMPTIONS = 3;
const GOODBYE_MS = 1000;

export class Endpoint {
  readonly host: string;
  readonly #send: SendRequest;

  constructor({ host, send }: RemoteServer) {
    this.host = host;
    this.#send = send;
  }

  post({ body, headers: own, requests, signal }: Posting, session: Session): Promise<StreamReply> {
    const headers = {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...session,
      ...own,
    };
    return this.#send({ method: 'POST', headers, body, signal, attended: requests.length > 0 });
  }

  get(session: Session, { lastEventId }: Position, signal: AbortSignal): Promise<StreamReply> {
    const headers = { accept: 'text/event-stream', ...session, ...(lastEventId && { 'last-event-id': lastEventId }) };
    return this.#send({ method: 'GET', headers, signal });
  }

  /** A server that does not hear of a session's end lets it expire. */
  async delete(session: Session): Promise<void> {
    await this.#send({ method: 'DELETE', headers: session, signal: AbortSignal.timeout(GOODBYE_MS) }).then(
      (reply) => reply.close(),
      () => {},
    );
  }

  /** Hands on a reply's messages until it ends, or until the last of `awaited` has been answered. */
  async read(reply: StreamReply, position: Position, receive: Receiver, awaited?: Set<unknown>): Promise<void> {
    try {
      if (reply.status >= 300) throw await refusalIn(reply, this.host);
      if (awaited?.size === 0) return;
      for await (const text of messagesIn(reply, position)) {
        const messages = [peek(text)].flat().filter((one) => isRecord(one) && 'jsonrpc' in one) as Message[];
        for (const { id, method } of messages) if (method === undefined) awaited?.delete(id);
        if (messages.length > 0) await receive(text, messages);
        if (awaited?.size === 0) return;
      }
    } finally {
      reply.close();
    }
  }

  /** A stream whose events have ids may be closed early, and is then taken up again with GET. */
  async readAnswers(
    first: StreamReply,
    { awaited, signal }: Posting,
    session: Session,
    receive: Receiver,
  ): Promise<void> {
    const position: Position = {};
    let next = async (): Promise<StreamReply> => first;
    for (let fruitless = 0; ; ) {
      const before = position.lastEventId;
      const failure = await next()
        .then((reply) => this.read(reply, position, receive, awaited))
        .catch((error: Error) => error);
      if (!failure && awaited.size === 0) return;
      fruitless = position.lastEventId === before ? fruitless + 1 : 0;
      if (!position.lastEventId || fruitless >= MAX_RESUMPTIONS) throw failure ?? unanswered(this.host);
      await pause(position, fruitless + 1, signal);
      next = () => this.get(session, position, signal);
    }
  }
}
