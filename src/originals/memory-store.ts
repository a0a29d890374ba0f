import { LocalStore } from './local-store.ts';
import { LENT_BYTES, type Original } from './store.ts';

/** About what an entry costs beyond its bytes, so that many small originals stay within the bound too. */
const ENTRY_BYTES = 256;
const SLAB_BYTES = 2 << 20;

/** A slab that holds small originals side by side, or one large original. It is evicted whole. */
interface Block {
  bytes: Buffer;
  slab: boolean;
  used: number;
  handles: string[];
  expires: number;
}

interface Entry {
  block: Block;
  start: number;
  end: number;
  type: string;
  expires: number;
}

/**
 * Bounded in bytes and in age. The oldest goes first: reading an original does not renew it, storing it again does.
 * Small originals are copied into slabs that are used over and over. Were each to keep its own buffer, they would all
 * reach the old generation, and the process would hold twice the bound in garbage.
 */
export class MemoryStore extends LocalStore {
  readonly ready = true;
  readonly #maxBytes: number;
  readonly #ttlMs: number;
  readonly #slabBytes: number;
  readonly #entries = new Map<string, Entry>();
  /** Least recently written first. */
  readonly #blocks = new Set<Block>();
  readonly #sweeper: NodeJS.Timeout;
  #bytes = 0;
  #filling: Block | undefined;
  /** The last of the blocks. Moving it to the end again would only make the set grow a new table. */
  #latest: Block | undefined;
  #spare: Buffer | undefined;

  constructor({ maxBytes, ttlMs }: { maxBytes: number; ttlMs: number }) {
    super();
    this.#maxBytes = maxBytes;
    this.#ttlMs = ttlMs;
    this.#slabBytes = Math.min(SLAB_BYTES, Math.floor(maxBytes / 16));
    this.#sweeper = setInterval(() => this.#evict(performance.now()), Math.min(ttlMs, 60_000)).unref();
  }

  async put(handle: string, { body, type }: Original): Promise<boolean> {
    if (body.length + ENTRY_BYTES > this.#maxBytes) return false;
    const now = performance.now();
    const expires = now + this.#ttlMs;
    const known = this.#entries.get(handle);
    const entry = known && (!known.block.slab || known.block === this.#filling) ? known : this.#place(handle, body);
    entry.type = type;
    entry.expires = entry.block.expires = expires;
    if (entry.block !== this.#latest) this.#blocks.delete(entry.block);
    this.#blocks.add(entry.block);
    this.#latest = entry.block;
    this.#evict(now);
    return this.#entries.has(handle);
  }

  has(handle: string): boolean {
    return (this.#entries.get(handle)?.expires ?? 0) >= performance.now();
  }

  async get(handle: string): Promise<Original | undefined> {
    const entry = this.#entries.get(handle);
    if (!entry || entry.expires < performance.now()) return undefined;
    const { block, start, end, type } = entry;
    return { type, body: block.slab ? Buffer.from(block.bytes.subarray(start, end)) : block.bytes };
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.#evict(Number.POSITIVE_INFINITY);
  }

  #place(handle: string, body: Buffer): Entry {
    const block =
      body.length > this.#slabBytes / 4
        ? this.#open(body.length > LENT_BYTES ? body : Buffer.from(body), false)
        : this.#slabWithRoom(body.length);
    const entry = { block, start: block.used, end: block.used + body.length, type: '', expires: 0 };
    if (block.slab) block.bytes.set(body, block.used);
    block.used = entry.end;
    block.handles.push(handle);
    this.#bytes += ENTRY_BYTES;
    this.#entries.set(handle, entry);
    return entry;
  }

  #slabWithRoom(length: number): Block {
    const filling = this.#filling;
    if (filling && filling.used + length + filling.handles.length * ENTRY_BYTES <= this.#slabBytes) return filling;
    this.#filling = this.#open(this.#spare ?? Buffer.allocUnsafeSlow(this.#slabBytes), true);
    this.#spare = undefined;
    return this.#filling;
  }

  #open(bytes: Buffer, slab: boolean): Block {
    this.#bytes += bytes.length;
    return { bytes, slab, used: 0, handles: [], expires: 0 };
  }

  #evict(now: number): void {
    for (const block of this.#blocks) {
      if (this.#bytes <= this.#maxBytes && block.expires >= now) return;
      this.#blocks.delete(block);
      this.#bytes -= block.bytes.length + block.handles.length * ENTRY_BYTES;
      for (const handle of block.handles) if (this.#entries.get(handle)?.block === block) this.#entries.delete(handle);
      if (block === this.#filling) this.#filling = undefined;
      if (block === this.#latest) this.#latest = undefined;
      if (block.slab) this.#spare = block.expires >= now ? block.bytes : undefined;
    }
  }
}
