import type { Reason } from '../engine/reasons.ts';
import { codingOf, decode } from '../http/codings.ts';
import { type HeaderList, headerOf } from '../http/headers.ts';
import type { Call, Head, Patience } from '../upstream/call.ts';
import { copyOf, free, freeAround } from '../workers/copy.ts';
import type { Lease } from './buffers.ts';

export interface ReadLimits extends Patience {
  maxBody: number;
}

/** Why a body cannot be read whole, as far as its headers tell. */
export function whyUnreadable(headers: HeaderList, maxBody: number): Reason | undefined {
  if (!codingOf(headerOf(headers, 'content-encoding'))) return 'unknown-coding';
  return Number(headerOf(headers, 'content-length')) > maxBody ? 'too-large' : undefined;
}

function joinAndFree(chunks: Buffer[]): Buffer | Promise<Buffer> {
  if (chunks.length === 1) return chunks[0] as Buffer;
  return copyOf(chunks).then((whole) => {
    for (const chunk of chunks) freeAround(chunk);
    return whole;
  });
}

/** The whole of a readable body, decoded; or the reason why not. Either way, the call still holds what it has received. */
export async function readBody(
  call: Call,
  { headers }: Head,
  lease: Lease,
  limits: ReadLimits,
): Promise<Buffer | Reason> {
  const coding = codingOf(headerOf(headers, 'content-encoding')) as string;
  const declared = headerOf(headers, 'content-length');
  // A body of unknown length that falls silent is likely a stream of events, whose reader is waiting.
  const patience = { totalMs: limits.totalMs, idleMs: declared ? undefined : limits.idleMs };
  try {
    const refusal = await call.gather(lease.admitter(limits.maxBody), patience);
    if (refusal) return refusal;
  } catch (problem) {
    // The rest of a chunk's buffer may not have been parsed yet.
    for (const chunk of call.held.splice(0)) free(chunk);
    throw problem;
  }

  const received = await joinAndFree(call.held);
  call.held.splice(0, call.held.length, received);
  if (coding === 'identity') return received;
  const pieces = await decode(received, coding, lease.admitter(limits.maxBody));
  return typeof pieces === 'string' ? pieces : joinAndFree(pieces);
}
