/**
 * The latest of many notes that are seldom read, each under an ASCII key of one width, such as a hash. The keys lie in a
 * ring of bytes, which is searched. In a Map, each would be copied and traced by the collector until it was dropped.
 */
export class Ledger<Value> {
  readonly #capacity: number;
  readonly #width: number;
  readonly #values: Value[] = [];
  #keys: Buffer | undefined;
  #next = 0;

  constructor(capacity: number, width: number) {
    this.#capacity = capacity;
    this.#width = width;
  }

  add(key: string, value: Value): void {
    this.#keys ??= Buffer.alloc(this.#capacity * this.#width);
    this.#keys.write(key, this.#next * this.#width, this.#width, 'latin1');
    this.#values[this.#next] = value;
    this.#next = (this.#next + 1) % this.#capacity;
  }

  /** The value that was last added under this key. */
  find(key: string): Value | undefined {
    if (key.length !== this.#width) return undefined;
    const slot = this.#lastSlot(key, 0, this.#next) ?? this.#lastSlot(key, this.#next, this.#values.length);
    return slot === undefined ? undefined : this.#values[slot];
  }

  #lastSlot(key: string, from: number, to: number): number | undefined {
    const keys = this.#keys?.subarray(from * this.#width, to * this.#width);
    let at = keys?.lastIndexOf(key) ?? -1;
    // A match may straddle two keys.
    while (at > 0 && at % this.#width !== 0) at = (keys as Buffer).lastIndexOf(key, at - 1);
    return at < 0 ? undefined : from + at / this.#width;
  }
}
