import type { JsonLosses } from './losses.ts';
import { GAP, SENTINEL } from './marker.ts';
import type { Splicer } from './splices.ts';
import { BACKSLASH, SPACE } from './syntax.ts';

/** The length in bytes of the character at this place in a JSON string. A pair of escaped surrogates is one. */
function characterLength(bytes: Buffer, at: number): number {
  const byte = bytes[at] as number;
  if (byte !== BACKSLASH) return byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
  if (bytes[at + 1] !== 0x75) return 2;
  return /^\\ud[89ab]..\\ud[c-f]/i.test(bytes.toString('latin1', at, at + 10)) ? 12 : 6;
}

/** Shortens a string to its first `characters`, unless that would save nothing. What stays is left as it was written. */
export function shorten(splicer: Splicer, start: number, end: number, characters: number, losses: JsonLosses): void {
  const { bytes } = splicer;
  const quote = end - 1;
  let at = start + 1;
  for (let count = 0; count < characters && at < quote; count++) at += characterLength(bytes, at);
  if (quote - at <= SENTINEL.length) return;
  splicer.replace(at, quote, SENTINEL);
  // A string that was shortened before has been counted.
  if (bytes.toString('latin1', quote - SENTINEL.length, quote) !== SENTINEL) losses.shortened++;
}

/** Whether a JSON string is one run of ASCII, as a URL or a cursor is. Some scripts write whole texts without a space. */
export const isWord = (bytes: Buffer, start: number, end: number): boolean =>
  !/[^!-~]|\\[nt]|\\u(?!00[0-7])/.test(bytes.toString('latin1', start, end));

function startsEscape(bytes: Buffer, at: number): boolean {
  let first = at;
  while (bytes[first] === BACKSLASH) first--;
  return (at - first) % 2 === 1;
}

/** Where the character starts that has this byte of a JSON string. */
function characterStart(bytes: Buffer, at: number): number {
  for (let from = at - 11; from < at; from++) {
    if (startsEscape(bytes, from) && from + characterLength(bytes, from) > at) return from;
  }
  let start = at;
  while (((bytes[start] as number) & 0xc0) === 0x80) start--;
  return start;
}

/** An end gives up this many bytes at most to stop between words, since half a number would read as a whole one. */
const REACH = 16;

/** The nearest place, going by `step`, that is between two words; or else between two characters. */
function breakNear(bytes: Buffer, from: number, step: 1 | -1): number {
  for (let at = from; Math.abs(at - from) < REACH; at += step) {
    if (bytes[at] === SPACE || (bytes[at + 1] === 0x6e && startsEscape(bytes, at))) return at;
  }
  return characterStart(bytes, from);
}

/**
 * Shortens a string to about `size` bytes, 40 or more, by cutting out its middle: a log or an answer often has its point
 * at the end. Returns where the gap starts, unless it would save too little.
 */
export function keepEnds(splicer: Splicer, start: number, end: number, size: number): number | undefined {
  if (end - start < size + 2 * GAP.length) return undefined;
  const head = breakNear(splicer.bytes, start + (size >> 1), -1);
  splicer.replace(head, breakNear(splicer.bytes, end - (size >> 1), 1), GAP);
  return head;
}
