import { Interner } from './interner.ts';
import type { Tape } from './tape.ts';

/** In a slot whose values have all been hashed. */
const HASHED = -1;

/**
 * Finds, for each long value that it is shown, the first one with the same bytes. Most have no equal, so a value is
 * hashed in full only once another has the same length, and the same bytes at three places.
 */
export class Equals {
  readonly #tape: Tape;
  readonly #interner: Interner;
  /** For each number that the interner gave, the first value that got it. */
  readonly #firsts: number[] = [];
  /** A slot holds 0, `HASHED`, or the only value that has come to it. */
  readonly #slots: Int32Array;
  readonly #shift: number;

  constructor(tape: Tape) {
    this.#tape = tape;
    this.#interner = new Interner(tape.bytes);
    this.#shift = Math.clz32(Math.max(16, Math.min(2 * tape.length, tape.bytes.length >> 4)));
    this.#slots = new Int32Array(2 ** (32 - this.#shift));
  }

  /** `value` is not the root, and has at least 16 bytes. */
  firstLike(value: number): number {
    const { view } = this.#tape;
    const start = this.#tape.start(value);
    const size = this.#tape.size(value);
    let glance = Math.imul(size ^ view.getInt32(start + 12, true), 0x9e3779b1);
    glance = Math.imul(glance ^ (glance >>> 15) ^ view.getInt32(start + (size >> 1), true), 0x85ebca6b);
    glance = Math.imul(glance ^ (glance >>> 15) ^ view.getInt32(start + size - 8, true), 0x9e3779b1);
    const slot = glance >>> this.#shift;
    const waiting = this.#slots[slot] as number;
    this.#slots[slot] = waiting === 0 ? value : HASHED;
    if (waiting === 0) return value;
    if (waiting !== HASHED) this.#intern(waiting);
    return this.#intern(value);
  }

  #intern(value: number): number {
    const number = this.#interner.numberOf(this.#tape.start(value), this.#tape.end(value));
    if (number === this.#firsts.length) this.#firsts.push(value);
    return this.#firsts[number] as number;
  }
}
