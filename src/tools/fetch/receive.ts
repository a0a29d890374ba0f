import { explainReason, type Reason } from '../../engine/reasons.ts';
import { BufferPool, Lease } from '../../exchange/buffers.ts';
import { readBody } from '../../exchange/read-body.ts';
import { Problem } from '../../http/errors.ts';
import type { Head } from '../../upstream/call.ts';
import type { Outgoing, Upstream } from '../../upstream/upstream.ts';
import { ToolFailure } from '../answer.ts';
import type { ReadingLimits } from '../services.ts';

export interface Received {
  head: Head;
  /** Decoded. Empty if it was not wanted. */
  body: Buffer;
}

const pools = new WeakMap<ReadingLimits, BufferPool>();

function explainUnread(reason: Reason, { maxBody }: ReadingLimits): string {
  if (reason === 'too-large') return `it is larger than fetch-max-body, which is ${maxBody} bytes. Ask for less`;
  return reason === 'busy' ? `${explainReason(reason)}. Try again shortly` : explainReason(reason);
}

/** One request, with its whole body if that is `wanted`. Its time is counted from `since`, which redirects share. */
export async function receive(
  upstream: Upstream,
  outgoing: Outgoing,
  limits: ReadingLimits,
  { signal, since = performance.now() }: { signal: AbortSignal; since?: number },
  wanted: (head: Head) => boolean,
): Promise<Received> {
  const cancelled = (): Problem => new Problem('cancelled', 'The call was cancelled.');
  if (signal.aborted) throw cancelled();
  const pool = pools.get(limits) ?? new BufferPool(limits.maxBuffered);
  pools.set(limits, pool);
  const lease = new Lease(pool);
  const call = upstream.send(outgoing);
  const stop = (): void => call.cancel(cancelled());
  signal.addEventListener('abort', stop);
  const late = `The request timed out: it took longer than fetch-timeout, which is ${limits.timeoutMs} ms.`;
  const left = Math.max(1, limits.timeoutMs - (performance.now() - since));
  const timer = setTimeout(() => call.cancel(new Problem('upstream-timeout', late)), left);
  try {
    const head = await call.head;
    // These describe a body that they do not have.
    if (!wanted(head) || head.status === 204 || head.status === 304) return { head, body: Buffer.alloc(0) };
    const body = await readBody(call, head, lease, { maxBody: limits.maxBody, totalMs: limits.timeoutMs });
    if (typeof body !== 'string') return { head, body };
    if (body === 'invalid-coding' && call.received === 0) return { head, body: Buffer.alloc(0) };
    const from = `${outgoing.target.authority} (HTTP ${head.status})`;
    throw new ToolFailure(`The response of ${from} was not read: ${explainUnread(body, limits)}.`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    call.cancel();
    lease.release();
  }
}
