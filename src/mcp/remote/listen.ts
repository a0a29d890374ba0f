// The stream on which a server sends what belongs to no request.
import type { Endpoint, Receiver, Session } from './endpoint.ts';
import { isEventStream, type Position, pause } from './replies.ts';

export interface Listener {
  receive: Receiver;
  /** Hears of a refusal of a stream that has been open, which may mean that the session is gone. */
  refused(status: number): Promise<unknown>;
  warn(message: string): void;
  signal: AbortSignal;
}

const MAX_RETRY_AFTER_MS = 3_600_000;
/** A shorter break is routine, and is not reported. */
const FAILURES_TO_REPORT = 3;

/** https://www.rfc-editor.org/rfc/rfc9110#section-10.2.3: seconds, or a date. */
function retryAfterMs(header = ''): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Math.min(ms || 0, MAX_RETRY_AFTER_MS);
}

/** Keeps the stream open until `signal`. Only 405 says that a server has none. */
export async function listen(endpoint: Endpoint, session: Session, listener: Listener): Promise<void> {
  const { signal } = listener;
  const position: Position = {};
  let opened = false;
  for (let failures = 0; !signal.aborted; ) {
    let atLeastMs = 0;
    let cause: string;
    failures++;
    try {
      const reply = await endpoint.get(session, position, signal);
      cause = `It answered HTTP ${reply.status}.`;
      if (reply.status === 200 && isEventStream(reply)) {
        opened = true;
        failures = 0;
        await endpoint.read(reply, position, listener.receive);
      } else {
        reply.close();
        if (reply.status === 405) return;
        atLeastMs = retryAfterMs(reply.header('retry-after'));
        // A server with no GET route answers 404 too, and would be sent one new session after another.
        if (opened) await listener.refused(reply.status);
        // It may no longer have the event that we ask it to go on from.
        if (reply.status === 400 && failures > 1) position.lastEventId = undefined;
      }
    } catch (error) {
      cause = (error as Error).message;
    }
    if (opened && failures === FAILURES_TO_REPORT && !signal.aborted) {
      listener.warn(`No notifications come from ${endpoint.host} until its stream opens again. ${cause}`);
    }
    await pause(position, failures, signal, atLeastMs).catch(() => {});
  }
}
