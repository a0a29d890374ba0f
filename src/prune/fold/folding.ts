import { sameBytes } from '../syntax.ts';
import { ColumnReader } from './columns.ts';
import { Equals } from './equals.ts';
import { LEAST_SAME_CHARACTERS, MAX_FOLD_DEPTH } from './format.ts';
import { factsOfKey, identifierOf, type KeyFacts } from './identity.ts';
import type { Tape } from './tape.ts';

/** A smaller value is never replaced by `_same`: it is quicker to read than to look up. */
const LEAST_SAME_BYTES = 64;
/** The same, for an object that leaves no identifying field to be known by, and for a list or a number. */
const LEAST_NAMELESS_BYTES = 128;
const LEAST_OTHER_BYTES = 200;
/** No one knows an object by a longer value. It is a text, a certificate under `key`, or a drawing under `path`. */
const MAX_IDENTIFIER_BYTES = 1024;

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

/** A character takes at most this many bytes, as two escapes. */
const CHARACTER_BYTES = 12;

function isLongText(tape: Tape, value: number): boolean {
  if (tape.size(value) > CHARACTER_BYTES * LEAST_SAME_CHARACTERS + 2) return true;
  const text = tape.string(value);
  // A rule of dashes, or a run of spaces, is a few tokens however long it is.
  return (
    [...text].length >= LEAST_SAME_CHARACTERS && text.replace(/(.)\1{3,}/gs, '').length >= LEAST_SAME_CHARACTERS / 2
  );
}

/** A document that is being folded, and what has been decided about each of its values. */
export class Folding {
  readonly tape: Tape;
  /** The object that takes the marker, or that stands first in the table that does. */
  readonly host: number;
  readonly columns: ColumnReader;
  readonly flags: Uint8Array;
  readonly #equals: Equals;
  /** For a value that repeats an earlier one, the first of them. Otherwise 0. */
  readonly #firsts: Int32Array;
  readonly #facts: (KeyFacts | undefined)[];

  constructor(tape: Tape, host: number) {
    this.tape = tape;
    this.host = host;
    this.columns = new ColumnReader(tape);
    this.flags = new Uint8Array(tape.length);
    this.#equals = new Equals(tape);
    this.#firsts = new Int32Array(tape.length);
    this.#facts = tape.names.map(() => undefined);
    this.#findRepeats(0, 0);
  }

  /** For a repeated value, a number that it shares with its equals. */
  contentOf(value: number): number {
    return this.#firsts[value] || value;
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
    this.#facts[key] ??= factsOfKey(this.tape.name(member));
    return this.#facts[key];
  }

  /** True for a member that a pointer must not stand for. */
  identifies(member: number): boolean {
    return this.factsOf(member).identifying && this.tape.size(member) <= MAX_IDENTIFIER_BYTES;
  }

  identifierOf(value: number): number | undefined {
    if (!this.tape.isObject(value)) return undefined;
    return identifierOf(this.tape, value, (member) => this.factsOf(member).identityRank);
  }

  #isWorthLookingUp(value: number): boolean {
    const { tape } = this;
    if (tape.isString(value)) return isLongText(tape, value);
    if (!tape.isObject(value)) return tape.size(value) >= LEAST_OTHER_BYTES;
    return tape.size(value) >= LEAST_NAMELESS_BYTES || this.identifierOf(value) !== undefined;
  }

  /** Hides the values that equal an earlier one. They are likely to become pointers, so no entry may count on them. */
  #findRepeats(parent: number, depth: number): void {
    const { tape } = this;
    const inObject = tape.isObject(parent);
    for (let value = parent + 1, end = tape.next(parent); value < end; value = tape.next(value)) {
      if (tape.size(value) < (tape.isString(value) ? LEAST_SAME_CHARACTERS : LEAST_SAME_BYTES)) continue;
      // The host is never copied or replaced, since the marker would go with it. Most of a document has no equal in it.
      const alone = value === this.host || 2 * tape.size(value) > tape.size(0);
      if (!alone && this.#repeats(value, inObject)) this.set(value, REPEATED | HIDDEN);
      else if (depth < MAX_FOLD_DEPTH && tape.isContainer(value)) this.#findRepeats(value, depth + 1);
    }
  }

  #repeats(value: number, isMember: boolean): boolean {
    const first = this.#equals.firstLike(value);
    if (first === value || (isMember && this.identifies(value))) return false;
    this.#firsts[value] = first;
    if (this.has(first, REPEATED) || this.#isWorthLookingUp(first)) this.set(first, REPEATED);
    return this.has(first, REPEATED);
  }
}
