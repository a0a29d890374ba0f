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

async function joinAndFree(chunks: Buffer[]): Promise<Buffer> {
  const whole = await copyOf(chunks);
  for (const chunk of chunks) freeAround(chunk);
  return whole;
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

  if (call.held.length !== 1) call.held.splice(0, call.held.length, await joinAndFree(call.held));
  const received = call.held[0] as Buffer;
  if (coding === 'identity') return received;
  const pieces = await decode(received, coding, lease.admitter(limits.maxBody));
  if (typeof pieces === 'string') return pieces;
  return pieces.length === 1 ? (pieces[0] as Buffer) : joinAndFree(pieces);
}
