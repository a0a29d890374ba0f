import { Ledger } from './ledger.ts';
import { type Original, type OriginalStore, TAG_LENGTH } from './store.ts';

/** A cached copy whose tag has gone is sent anew, rather than confirmed. */
const MAX_TAGS = 20_000;

/** A store that no replica shares. Its tags can stay in memory, since each stands for a marker with this proxy's address. */
export abstract class LocalStore implements OriginalStore {
  abstract readonly ready: boolean;
  readonly #tags = new Ledger<string>(MAX_TAGS, TAG_LENGTH);

  abstract put(handle: string, original: Original): Promise<boolean>;
  abstract get(handle: string): Promise<Original | undefined>;
  abstract close(): void;

  async tag(tag: string, handle: string): Promise<void> {
    this.#tags.add(tag, handle);
  }

  async renew(tag: string): Promise<boolean> {
    const handle = this.#tags.find(tag);
    if (!handle) return false;
    this.#tags.add(tag, handle);
    const original = await this.get(handle).catch(() => undefined);
    return original !== undefined && this.put(handle, original);
  }
}
