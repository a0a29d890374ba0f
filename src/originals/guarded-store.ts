import { holdsCredential } from './credentials.ts';
import type { MemoryStore } from './memory-store.ts';
import type { Original, OriginalStore, Secrecy } from './store.ts';

/**
 * Keeps credentials out of a store that outlasts the process. Their originals go to `memory` instead. Without one they
 * are refused, and so are not cut: in a fleet, a marker must work at whichever replica it is followed to.
 */
export class GuardedStore implements OriginalStore {
  readonly #lasting: OriginalStore;
  readonly #memory: MemoryStore | undefined;

  constructor(lasting: OriginalStore, memory: MemoryStore | undefined) {
    this.#lasting = lasting;
    this.#memory = memory;
  }

  get ready(): boolean {
    return this.#lasting.ready;
  }

  async put(handle: string, original: Original, secrecy?: () => Secrecy): Promise<boolean> {
    const { known, declarations, keys, whole = original.body } = secrecy?.() ?? {};
    const repeatsKey = keys?.some((key) => whole.includes(key));
    const isSecret = known || repeatsKey || this.#memory?.has(handle) || (await holdsCredential(whole, declarations));
    return (isSecret ? this.#memory : this.#lasting)?.put(handle, original) ?? false;
  }

  get(handle: string): Promise<Original | undefined> {
    return this.#holderOf(handle).get(handle);
  }

  tag(tag: string, handle: string): Promise<void> {
    return this.#holderOf(handle).tag(tag, handle);
  }

  async renew(tag: string): Promise<boolean> {
    return (await this.#memory?.renew(tag)) || this.#lasting.renew(tag);
  }

  close(): void {
    this.#memory?.close();
    this.#lasting.close();
  }

  #holderOf(handle: string): OriginalStore {
    return this.#memory?.has(handle) ? this.#memory : this.#lasting;
  }
}
