import { setImmediate } from 'node:timers/promises';
import { MessageChannel, type MessagePort } from 'node:worker_threads';

/** Work on this many bytes takes a few milliseconds, so it may be done on the event loop in one go. */
export const INLINE_BYTES = 2 << 20;

/** Copies chunks into memory of their own, which can be handed to a worker. Other work gets turns meanwhile. */
export async function copyOf(chunks: Buffer[]): Promise<Buffer<ArrayBuffer>> {
  const whole = Buffer.allocUnsafeSlow(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  let yielded = 0;
  for (const chunk of chunks) {
    for (let from = 0; from < chunk.length; from += INLINE_BYTES) {
      at += chunk.copy(whole, at, from, from + INLINE_BYTES);
      if (at - yielded < INLINE_BYTES) continue;
      yielded = at;
      await setImmediate();
    }
  }
  return whole;
}

/** So few bytes may lie in Node's shared buffer, which can be neither freed nor handed over. */
export const mayBePooled = ({ length }: Uint8Array): boolean => length < Buffer.poolSize / 2;

let nowhere: MessagePort | undefined;

/**
 * Frees bytes that no one will read again, and leaves them empty. The collector would let 30 MB of them pile up first,
 * and then go through the whole heap on their account. A part of a buffer is left alone, since the rest may be in use.
 */
export function free(bytes: Uint8Array): void {
  if (bytes.length === bytes.buffer.byteLength) freeAround(bytes);
}

/** As `free`, for bytes whose whole buffer is spent, such as a chunk that was read from a socket or decoded. */
export function freeAround(bytes: Uint8Array): void {
  if (mayBePooled(bytes)) return;
  // Node 20 has no `ArrayBuffer.transfer`, but what is handed to a closed port is dropped.
  if (!nowhere) {
    nowhere = new MessageChannel().port1;
    nowhere.close();
  }
  nowhere.postMessage(undefined, [bytes.buffer as ArrayBuffer]);
}
