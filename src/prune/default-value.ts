import { isDeepStrictEqual } from 'node:util';
import { BACKSLASH, opens, QUOTE, SPACE } from './syntax.ts';

/** An escape such as \u0041 makes six bytes of one. */
const LONGEST_SPELLING = 6;

/** A number that may be rounded when it is parsed, and so pass for another. */
const INEXACT = /[\d.]{16}|\de-\d{3}/i;

/** The value at which a setting may be cut. */
export class DefaultValue {
  readonly #value: unknown;
  readonly #text: Buffer;

  constructor(value: unknown) {
    this.#text = Buffer.from(JSON.stringify(value));
    this.#value = JSON.parse(this.#text.toString());
  }

  /** Whether some valid JSON has this value, whatever its white space, its escapes and the order of its keys. */
  equals(bytes: Buffer, start: number, end: number): boolean {
    const text = this.#text;
    if (bytes[start] !== text[0]) return false;
    let same = 1;
    while (same < text.length && bytes[start + same] === text[same]) same++;
    if (same === text.length && start + same === end) return true;
    // Two strings that part at anything but an escape differ.
    if (text[0] === QUOTE && bytes[start + same] !== BACKSLASH && !text.includes(BACKSLASH)) return false;
    if (this.#isTooLong(bytes, start, end)) return false;
    const written = bytes.toString('utf8', start, end);
    return !INEXACT.test(written) && isDeepStrictEqual(JSON.parse(written), this.#value);
  }

  /** So that a large value is never parsed to be compared with a small one. */
  #isTooLong(bytes: Buffer, start: number, end: number): boolean {
    let room = LONGEST_SPELLING * this.#text.length;
    if (!opens(bytes[start] as number)) return end - start > room;
    for (let at = start; at < end; at++) if ((bytes[at] as number) > SPACE && --room < 0) return true;
    return false;
  }
}
