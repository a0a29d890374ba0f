import { sameBytes } from '../syntax.ts';
import { tokensOfName } from './costs.ts';
import { LEAST_SAME_CHARACTERS, MAX_FOLD_DEPTH } from './format.ts';
import { identifierOf, identityRank, isIdentifying } from './identity.ts';
import { Interner } from './interner.ts';
import type { Tape } from './tape.ts';

/** A smaller value is never replaced by `_same`: it is quicker to read than to look up. */
const LEAST_SAME_BYTES = 64;
/** The same, for an object that leaves no identifying field to be known by, and for a list or a number. */
const LEAST_NAMELESS_BYTES = 128;
const LEAST_OTHER_BYTES = 200;

/** The member is left out, because a default or a pattern gives it. */
export const OMITTED = 1;
/** The value equals an earlier one, or lies in something that is left out. It saves nothing to fold in it. */
export const HIDDEN = 2;
/** The value is one of several equal ones that may point to the first. */
export const REPEATED = 4;
/** The member is written in a column of its table. */
export const IN_COLUMN = 8;
/** The member is an object, some or all of whose own members are in columns. */
export const OPENED = 16;

/** What is known of a key. */
export interface KeyFacts {
  /** What it costs each time that it is written, with its colon. */
  tokens: number;
  identifying: boolean;
  identityRank: number;
}

/** A document that is being folded, and what has been decided about each of its values. */
export class Folding {
  readonly tape: Tape;
  /** The object that takes the marker, or that stands first in the table that does. */
  readonly host: number;
  readonly flags: Uint8Array;
  readonly #interner: Interner;
  readonly #contents: Int32Array;
  /** For each content, the first value that has it. */
  readonly #firsts: number[] = [];
  readonly #facts: (KeyFacts | undefined)[];

  constructor(tape: Tape, host: number) {
    this.tape = tape;
    this.host = host;
    this.flags = new Uint8Array(tape.length);
    this.#interner = new Interner(tape.bytes);
    this.#contents = new Int32Array(tape.length);
    this.#facts = tape.names.map(() => undefined);
    this.#findRepeats(0, 0);
  }

  /** For a repeated value, a number that it shares with its equals. */
  contentOf(value: number): number {
    return this.#contents[value] as number;
  }

  has(value: number, flag: number): boolean {
    return ((this.flags[value] as number) & flag) !== 0;
  }

  set(value: number, flag: number): void {
    (this.flags[value] as number) |= flag;
  }

  equal(first: number, second: number): boolean {
    const { tape } = this;
    const size = tape.size(first);
    return size === tape.size(second) && sameBytes(tape.view, tape.start(first), tape.view, tape.start(second), size);
  }

  factsOf(member: number): KeyFacts {
    const key = this.tape.key(member);
    const name = this.tape.names[key] as string;
    this.#facts[key] ??= {
      tokens: tokensOfName(name) + 1,
      identifying: isIdentifying(name),
      identityRank: identityRank(name),
    };
    return this.#facts[key];
  }

  identifierOf(value: number): number | undefined {
    if (!this.tape.isObject(value)) return undefined;
    return identifierOf(this.tape, value, (member) => this.factsOf(member).identityRank);
  }

  #isWorthLookingUp(value: number): boolean {
    const { tape } = this;
    if (tape.isString(value)) {
      // A character takes at most 12 bytes, as two escapes.
      const size = tape.size(value);
      return size > 12 * LEAST_SAME_CHARACTERS + 2 || [...tape.string(value)].length >= LEAST_SAME_CHARACTERS;
    }
    if (!tape.isObject(value)) return tape.size(value) >= LEAST_OTHER_BYTES;
    return tape.size(value) >= LEAST_NAMELESS_BYTES || this.identifierOf(value) !== undefined;
  }

  /** Hides the values that equal an earlier one. They are likely to become pointers, so no entry may count on them. */
  #findRepeats(parent: number, depth: number): void {
    const { tape } = this;
    const inObject = tape.isObject(parent);
    for (let value = parent + 1, end = tape.next(parent); value < end; value = tape.next(value)) {
      if (tape.size(value) < (tape.isString(value) ? LEAST_SAME_CHARACTERS : LEAST_SAME_BYTES)) continue;
      // The host is never copied or replaced, since the marker would go with it.
      const fixed = value === this.host || (inObject && this.factsOf(value).identifying);
      // What is most of the document has no equal, and would take long to hash.
      const alone = 2 * tape.size(value) > tape.size(0);
      if (!fixed && !alone && this.#repeats(value)) this.set(value, REPEATED | HIDDEN);
      else if (depth < MAX_FOLD_DEPTH && tape.isContainer(value)) this.#findRepeats(value, depth + 1);
    }
  }

  #repeats(value: number): boolean {
    const content = this.#interner.numberOf(this.tape.start(value), this.tape.end(value));
    this.#contents[value] = content;
    const first = this.#firsts[content];
    if (first === undefined) this.#firsts.push(value);
    else if (this.has(first, REPEATED) || this.#isWorthLookingUp(first)) this.set(first, REPEATED);
    return first !== undefined && this.has(first, REPEATED);
  }
}
