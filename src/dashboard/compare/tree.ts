import { read } from '../../prune/read.ts';
import { OPEN_OBJECT, opens, QUOTE } from '../../prune/syntax.ts';

/** Stands for the list of a document's values, of which JSON has one and JSON Lines many. */
export const TOP = -1;

/**
 * Every value of a valid document, numbered in the order in which they start. Unlike a parsed document it keeps
 * spellings and repeated keys, and unlike the tape that folding uses it has the scalars of lists and every line.
 */
export class Tree {
  readonly bytes: Buffer;
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  /** An item of a list has an empty key, where its value starts. */
  readonly #keyStarts: number[] = [];
  readonly #keyEnds: number[] = [];
  readonly #parents: number[] = [];
  /** The first value after each one and all that it holds. */
  readonly #nexts: number[] = [];

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    let open = TOP;
    let key: [start: number, end: number] | undefined;
    const add = (start: number, end: number): number => {
      const value = this.#starts.push(start) - 1;
      this.#ends.push(end);
      this.#keyStarts.push(key?.[0] ?? start);
      this.#keyEnds.push(key?.[1] ?? start);
      this.#parents.push(open);
      this.#nexts.push(value + 1);
      key = undefined;
      return value;
    };
    read(bytes, {
      open: (start) => {
        open = add(start, start);
      },
      close: (end) => {
        this.#ends[open] = end;
        this.#nexts[open] = this.length;
        open = this.parent(open);
      },
      key: (start, end) => {
        key = [start, end];
      },
      scalar: add,
      between: (at) => at,
    });
  }

  get length(): number {
    return this.#starts.length;
  }

  /** Where its key starts or, if it has none, the value. */
  offset(value: number): number {
    return this.#keyStarts[value] as number;
  }

  parent(value: number): number {
    return this.#parents[value] as number;
  }

  next(value: number): number {
    return value === TOP ? this.length : (this.#nexts[value] as number);
  }

  children(value: number): number[] {
    const children: number[] = [];
    for (let child = value + 1; child < this.next(value); child = this.next(child)) children.push(child);
    return children;
  }

  isLast(value: number): boolean {
    return this.next(value) === this.next(this.parent(value));
  }

  /** `{`, `[`, or nothing for a scalar. */
  bracket(value: number): string {
    const byte = this.bytes[this.#starts[value] as number] as number;
    return opens(byte) ? (byte === OPEN_OBJECT ? '{' : '[') : '';
  }

  /** The value as it is written. */
  text(value: number): string {
    return this.bytes.toString('utf8', this.#starts[value], this.#ends[value]);
  }

  /** The key as it is written. An item of a list has none. */
  key(value: number): string | undefined {
    return this.bytes.toString('utf8', this.#keyStarts[value], this.#keyEnds[value]) || undefined;
  }

  name(value: number): string | undefined {
    const key = this.key(value);
    return key && decoded(key);
  }

  /** A value and those that hold it, outermost first. */
  trail(value: number): number[] {
    const trail: number[] = [];
    for (let each = value; each !== TOP; each = this.parent(each)) trail.push(each);
    return trail.reverse();
  }

  keysTo(value: number): string[] {
    return this.trail(value).flatMap((each) => this.name(each) ?? []);
  }
}

/** A string's characters, and any other scalar as it is written. */
export function decoded(scalar: string): string {
  if (scalar.charCodeAt(0) !== QUOTE) return scalar;
  return scalar.includes('\\') ? JSON.parse(scalar) : scalar.slice(1, -1);
}
