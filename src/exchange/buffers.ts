import { setImmediate } from 'node:timers/promises';
import { INLINE_BYTES } from './engine.ts';

/** The bytes that all exchanges together hold in memory. */
export class BufferPool {
  readonly capacity: number;
  used = 0;

  constructor(capacity: number) {
    this.capacity = capacity;
  }
}

/** About what a chunk costs beyond its bytes, so that a body sent a byte at a time is bounded too. */
const CHUNK_BYTES = 128;

/** One exchange's share of the pool. */
export class Lease {
  readonly #pool: BufferPool;
  #bytes = 0;

  constructor(pool: BufferPool) {
    this.#pool = pool;
  }

  /** Admits the chunks of one body, up to `limit` bytes, or says why not. */
  admitter(limit: number): (length: number) => 'too-large' | 'busy' | undefined {
    let total = 0;
    return (length) => {
      total += length;
      if (total > limit) return 'too-large';
      if (this.#pool.used + length + CHUNK_BYTES > this.#pool.capacity) return 'busy';
      this.#pool.used += length + CHUNK_BYTES;
      this.#bytes += length + CHUNK_BYTES;
      return undefined;
    };
  }

  release(): void {
    this.#pool.used -= this.#bytes;
    this.#bytes = 0;
  }
}

/** Joins chunks. A large body goes into memory that a worker can share, and other requests get turns meanwhile. */
export async function join(chunks: Buffer[]): Promise<Buffer> {
  const [first] = chunks;
  if (first && chunks.length === 1) return first;
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const whole = length > INLINE_BYTES ? Buffer.from(new SharedArrayBuffer(length)) : Buffer.allocUnsafeSlow(length);
  let at = 0;
  let yielded = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
    if (at - yielded < INLINE_BYTES) continue;
    yielded = at;
    await setImmediate();
  }
  return whole;
}
