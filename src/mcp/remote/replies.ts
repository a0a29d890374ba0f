// Reads what a Streamable HTTP server answers: one JSON body, a stream of events, or a refusal.
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { membersAt } from '../../prune/members.ts';
import { MAX_MESSAGE_BYTES } from '../lines.ts';
import type { StreamReply } from './requests.ts';

/** Where an event stream has got to, and how long its server asks us to wait before we reconnect. */
export interface Position {
  lastEventId?: string | undefined;
  retryMs?: number;
}

const RETRY_MS = 1000;
const MIN_RETRY_MS = 100;
const MAX_RETRY_MS = 60_000;

/** Waits before a stream is asked for again: twice as long after each failure, and `atLeastMs` in any case. */
export function pause(
  { retryMs = RETRY_MS }: Position,
  failures: number,
  signal: AbortSignal,
  atLeastMs = 0,
): Promise<void> {
  const backOff = Math.min(Math.max(retryMs, MIN_RETRY_MS) * 2 ** Math.max(failures - 1, 0), MAX_RETRY_MS);
  return sleep(Math.max(backOff, atLeastMs), undefined, { signal });
}

/** The server did not take a message. `error` is its own JSON-RPC error object as it wrote it, if it sent one. */
export class Refusal extends Error {
  readonly error: string | undefined;

  constructor(message: string, error?: string) {
    super(message);
    this.error = error;
  }
}

export const isEventStream = (reply: StreamReply): boolean =>
  /^text\/event-stream/i.test(reply.header('content-type') ?? '');

const tooLarge = (maxBytes: number): Error => new Error(`A message was over ${maxBytes} bytes.`);

export async function wholeBody({ body }: StreamReply, maxBytes = MAX_MESSAGE_BYTES): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** The text of each message in a reply. It is never parsed and written again, so numbers stay as they were written. */
export async function* messagesIn(reply: StreamReply, position: Position): AsyncGenerator<string> {
  if (!isEventStream(reply)) return yield await wholeBody(reply);
  const ready: string[] = [];
  let sinceEvent = 0;
  const parser = createParser({
    onEvent({ id, event = 'message', data }) {
      sinceEvent = 0;
      position.lastEventId = id ?? position.lastEventId;
      if (event === 'message') ready.push(data);
    },
    onRetry(ms) {
      position.retryMs = ms;
    },
  });
  const decoder = new TextDecoder();
  for await (const chunk of reply.body.iterator({ destroyOnReturn: false })) {
    sinceEvent += chunk.length;
    if (sinceEvent > MAX_MESSAGE_BYTES) throw tooLarge(MAX_MESSAGE_BYTES);
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* ready.splice(0);
  }
}

const findError = membersAt('jsonrpc', 'error');

const CHECK_URL = 'Check that the URL is that of a Streamable HTTP endpoint, which often ends in /mcp and not in /sse.';
const REMEDIES: Record<number, string> = {
  401: 'The credentials are missing, wrong or expired. Correct the token in --header or PRUNEWIRE_HEADERS, or leave it out to sign in. `prunewire mcp logout` forgets a sign-in.',
  403: 'Check that the account that you signed in with, or the token in --header or PRUNEWIRE_HEADERS, is allowed to do this.',
  404: CHECK_URL,
  405: CHECK_URL,
};

/** Our own words name only the host, since a URL's path or a response's body may hold a secret. */
export async function refusalIn(reply: StreamReply, host: string): Promise<Refusal> {
  const message = `${host} answered HTTP ${reply.status}. ${REMEDIES[reply.status] ?? ''}`.trimEnd();
  if (reply.status === 401 || isEventStream(reply)) return new Refusal(message);
  const body = findError(Buffer.from(await wholeBody(reply)));
  const error = body?.member('jsonrpc') && body.member('error')?.text;
  return new Refusal(message, error?.startsWith('{') ? error : undefined);
}

export const unanswered = (host: string): Error => new Error(`${host} ended its reply without an answer. ${CHECK_URL}`);
