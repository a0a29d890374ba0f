import { LRUCache } from 'lru-cache';
import type { Original, Store } from './store.ts';

/** About what an entry costs beyond its bytes, so that many small originals stay within the bound too. */
const ENTRY_BYTES = 512;

/** Bounded in bytes and in age. The oldest goes first: reading an original does not renew it, storing it again does. */
export class MemoryStore implements Store {
  readonly ready = true;
  readonly #entries: LRUCache<string, Original>;
  readonly #sweeper: NodeJS.Timeout;

  constructor({ maxBytes, ttlMs }: { maxBytes: number; ttlMs: number }) {
    this.#entries = new LRUCache({
      maxSize: maxBytes,
      ttl: ttlMs,
      sizeCalculation: ({ body }) => body.length + ENTRY_BYTES,
    });
    this.#sweeper = setInterval(() => this.#entries.purgeStale(), Math.min(ttlMs, 60_000)).unref();
  }

  async put(handle: string, original: Original): Promise<boolean> {
    return this.#entries.set(handle, original).has(handle);
  }

  async get(handle: string): Promise<Original | undefined> {
    return this.#entries.peek(handle);
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.#entries.clear();
  }
}
