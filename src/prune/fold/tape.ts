import { COMMA, OPEN_ARRAY, OPEN_OBJECT, opens, QUOTE, stringEnd, viewOf, wordEnd } from '../syntax.ts';
import { Interner } from './interner.ts';

/** The four integers that the tape holds for each value. */
const START = 0;
const END = 1;
const NEXT = 2;
const KEY = 3;
const WIDTH = 4;

const LONG_KEY = 256;

/** Nothing can be folded in a shorter scalar that is an item of an array. */
const LONG_ITEM = 64;

/**
 * An index of a valid, minified JSON document. Its values are numbered in the order in which they start, from 0 for
 * the root, so the children of `value` are `value + 1`, the `next` of that, and so on up to `next(value)`. Scalars in
 * arrays are left out unless they have `leastItemBytes`. Of JSON Lines, only the first line is read.
 */
export class Tape {
  readonly bytes: Buffer;
  readonly view: DataView;
  /** The keys of the document, decoded, each once. */
  readonly names: string[] = [];
  /** How deeply arrays and objects nest. */
  depth = 0;
  readonly #unusual = new Set<number>();
  readonly #numbers = new Map<string, number>();
  #cells: Int32Array;

  constructor(bytes: Buffer, leastItemBytes = LONG_ITEM) {
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.#cells = new Int32Array(WIDTH * (16 + (bytes.length >> 4)));
    this.#read(leastItemBytes);
  }

  get length(): number {
    return this.next(0);
  }

  start(value: number): number {
    return this.#cells[WIDTH * value + START] as number;
  }

  end(value: number): number {
    return this.#cells[WIDTH * value + END] as number;
  }

  size(value: number): number {
    return this.end(value) - this.start(value);
  }

  /** The first value after this one and all that it holds. */
  next(value: number): number {
    return this.#cells[WIDTH * value + NEXT] as number;
  }

  /** For a member of an object, the place of its key in `names`. For an item of an array, its index. */
  key(value: number): number {
    return this.#cells[WIDTH * value + KEY] as number;
  }

  /** The place of a key in `names`, if the document has it. */
  keyNamed(name: string): number | undefined {
    return this.#numbers.get(name);
  }

  /** False for a very long key, and for one that is somewhere written with a needless escape, as in `"\u0061"`. */
  isPlainKey(key: number): boolean {
    return !this.#unusual.has(key);
  }

  name(member: number): string {
    return this.names[this.key(member)] as string;
  }

  isObject(value: number): boolean {
    return this.bytes[this.start(value)] === OPEN_OBJECT;
  }

  isArray(value: number): boolean {
    return this.bytes[this.start(value)] === OPEN_ARRAY;
  }

  isContainer(value: number): boolean {
    return opens(this.bytes[this.start(value)] as number);
  }

  isString(value: number): boolean {
    return this.bytes[this.start(value)] === QUOTE;
  }

  isNumber(value: number): boolean {
    const byte = this.bytes[this.start(value)] as number;
    return byte > QUOTE && byte <= 0x39;
  }

  children(value: number): number[] {
    const children: number[] = [];
    for (let child = value + 1; child < this.next(value); child = this.next(child)) children.push(child);
    return children;
  }

  member(object: number, name: string): number | undefined {
    const key = this.keyNamed(name);
    for (let child = object + 1; child < this.next(object); child = this.next(child)) {
      if (this.key(child) === key) return child;
    }
    return undefined;
  }

  childCount(value: number): number {
    let count = 0;
    for (let child = value + 1; child < this.next(value); child = this.next(child)) count++;
    return count;
  }

  /** A value as it is written. */
  text(value: number): string {
    return this.bytes.toString('utf8', this.start(value), this.end(value));
  }

  /** What a string says. */
  string(value: number): string {
    return JSON.parse(this.text(value));
  }

  /** The object that takes the marker: the root, or the first object in a root array. */
  get host(): number | undefined {
    if (this.isObject(0)) return 0;
    for (let item = 1; item < this.length; item = this.next(item)) if (this.isObject(item)) return item;
    return undefined;
  }

  /**
   * Folding's hot loop, and so its own. The scanner and `read` make a call for each value and must find the end of each
   * key, where this one expects the key that came last time, and meets no white space.
   */
  #read(leastItemBytes: number): void {
    const { bytes, view } = this;
    const spellings = new Interner(bytes);
    const keys: number[] = [];
    // For each key, the one that followed it last time.
    const followers: number[] = [];
    let spelling = 0;
    let depth = 0;
    let cells = this.#cells;
    let count = 0;
    let at = 0;
    // While a container is open, its END holds its parent, and its NEXT the index of its current item.
    let open = -1;
    let inObject = false;
    do {
      let key = 0;
      if (inObject) {
        const previous = spelling;
        spelling = followers[previous] ?? 0;
        if (!spellings.standsAt(spelling, at)) {
          const end = stringEnd(view, at);
          spelling = spellings.numberOf(at, end);
          if (spelling === keys.length) {
            keys.push(this.#addKey(bytes.toString('utf8', at, end)));
            followers.push(0);
          }
          followers[previous] = spelling;
        }
        key = keys[spelling] as number;
        at += spellings.lengthOf(spelling) + 1;
      } else if (open >= 0) key = (cells[WIDTH * open + NEXT] as number)++;

      if (WIDTH * count === cells.length) {
        cells = new Int32Array(2 * cells.length);
        cells.set(this.#cells);
        this.#cells = cells;
      }
      const cell = WIDTH * count;
      const byte = bytes[at] as number;
      cells[cell + START] = at;
      cells[cell + KEY] = key;
      if (opens(byte)) {
        cells[cell + END] = open;
        cells[cell + NEXT] = 0;
        open = count++;
        if (++depth > this.depth) this.depth = depth;
        inObject = byte === OPEN_OBJECT;
        if (bytes[++at] !== byte + 2) continue;
      } else {
        at = byte === QUOTE ? stringEnd(view, at) : wordEnd(bytes, at);
        if (inObject || open < 0 || at - (cells[cell + START] as number) >= leastItemBytes) {
          cells[cell + END] = at;
          cells[cell + NEXT] = ++count;
        }
      }

      while (open >= 0 && bytes[at++] !== COMMA) {
        depth--;
        const closed = WIDTH * open;
        open = cells[closed + END] as number;
        cells[closed + END] = at;
        cells[closed + NEXT] = count;
        inObject = open >= 0 && this.isObject(open);
      }
    } while (open >= 0);
  }

  #addKey(spelling: string): number {
    const plain = !spelling.includes('\\');
    const name: string = plain ? spelling.slice(1, -1) : JSON.parse(spelling);
    const key = this.#numbers.get(name) ?? this.names.push(name) - 1;
    this.#numbers.set(name, key);
    if (name.length > LONG_KEY || (!plain && JSON.stringify(name) !== spelling)) this.#unusual.add(key);
    return key;
  }
}
