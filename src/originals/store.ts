export interface Original {
  body: Buffer;
  /** Its media type. */
  type: string;
}

/** Keys that a kind of secret document has, each with the values that it may have there. Both may hold `*`. */
export type Declaration = [key: string, values: string[]][];

/** What the packs know of whether an original holds a credential. */
export interface Secrecy {
  /** Where it came from says so. */
  known: boolean;
  declarations: Declaration[];
  /** The keys that it was asked for with, which its links may repeat. */
  keys: string[];
  /** What it was picked out of, where its values may have lost their names. */
  whole?: Buffer | undefined;
}

/** A tag is a SHA-256 in base64url. */
export const TAG_LENGTH = 43;

/** A body of up to this size is only lent to a store: the caller may free it once it has been put. */
export const LENT_BYTES = 2 << 20;

export interface OriginalStore {
  /**
   * False if the original was not stored, in which case the response must not be pruned. It never rejects.
   * Only a store that outlasts the process asks `secrecy`.
   */
  put(handle: string, original: Original, secrecy?: () => Secrecy): Promise<boolean>;
  /** Undefined if it has expired or never was. Rejects if the store cannot say. */
  get(handle: string): Promise<Original | undefined>;
  /** Notes that the cached copies with this tag have a marker that names this original. It never rejects. */
  tag(tag: string, handle: string): Promise<void>;
  /** Gives the original of a tag its full lifetime again. False if it is gone, or the store cannot say. */
  renew(tag: string): Promise<boolean>;
  readonly ready: boolean;
  close(): void;
}

/** Whether a store is failing. `onChange` is called when it starts to fail, with the cause, and when it works again. */
export class Health {
  readonly #onChange: (fault: string | undefined) => void;
  #failing = false;

  constructor(onChange: (fault: string | undefined) => void) {
    this.#onChange = onChange;
  }

  get failing(): boolean {
    return this.#failing;
  }

  note(fault: string | undefined): void {
    if (Boolean(fault) !== this.#failing) this.#onChange(fault);
    this.#failing = Boolean(fault);
  }

  /** Tells whether a write succeeded, and notes that. */
  async attempt(write: () => Promise<unknown>): Promise<boolean> {
    try {
      await write();
      this.note(undefined);
      return true;
    } catch (error) {
      this.note((error as Error).message);
      return false;
    }
  }
}
