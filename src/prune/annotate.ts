import { cutsOf } from './cuts.ts';
import { MARKER_KEY, SENTINEL } from './marker.ts';
import type { Plan } from './plan.ts';

/** A line of a document that is indented for reading. Keys and scalars are as they were written, quotes included. */
export interface Line {
  depth: number;
  key?: string;
  /** A scalar, a bracket, or a pair of empty brackets. */
  value: string;
  comma?: true;
  /** It is in a field that the plan cut, or in the tail of a list that a limit or a budget dropped. */
  cut?: 'field' | 'tail';
  /** The string was shortened: this many UTF-16 units of `value` were kept. */
  kept?: number;
  renamed?: string;
}

export interface Annotated {
  lines: Line[];
  /** How much of the original the lines cover, if not all of it. */
  shownBytes?: number;
}

export interface Extent {
  maxBytes: number;
  maxLines: number;
}

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
/** Whitespace, comma, colon, and the bytes of a byte order mark. */
const BETWEEN = new Set([0x20, 0x09, 0x0a, 0x0d, COMMA, 0x3a, 0xef, 0xbb, 0xbf]);
const opens = (byte: number | undefined): boolean => byte === 0x7b || byte === 0x5b;
const closes = (byte: number | undefined): boolean => byte === 0x7d || byte === 0x5d;
const endsWord = (byte: number | undefined): boolean =>
  byte === undefined || byte === QUOTE || BETWEEN.has(byte) || opens(byte) || closes(byte);

/** Reads the brackets, keys and scalars of a valid document. */
class Tokens {
  /** Where the next token starts. */
  at = 0;
  /** A comma stands before the next token. */
  afterComma = false;
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    this.#moveTo(0);
  }

  /** The first byte of the next token. */
  get next(): number | undefined {
    return this.#bytes[this.at];
  }

  startsWith(ascii: string): boolean {
    return this.#bytes.toString('latin1', this.at, this.at + ascii.length) === ascii;
  }

  take(): Buffer {
    const bytes = this.#bytes;
    const start = this.at;
    let end = start + 1;
    if (bytes[start] === QUOTE) {
      while (end < bytes.length && bytes[end] !== QUOTE) end += bytes[end] === BACKSLASH ? 2 : 1;
      end++;
    } else if (!opens(bytes[start]) && !closes(bytes[start])) {
      while (!endsWord(bytes[end])) end++;
    }
    this.#moveTo(end);
    return bytes.subarray(start, end);
  }

  #moveTo(from: number): void {
    this.afterComma = false;
    for (this.at = from; BETWEEN.has(this.next ?? 0); this.at++) this.afterComma ||= this.next === COMMA;
  }
}

const MARKER = JSON.stringify(MARKER_KEY);
const SHORTENED_END = Buffer.from(`${SENTINEL}"`);

/** As much of a token as fits, in whole characters. */
function textOf(token: Buffer, maxBytes: number): string {
  let end = Math.max(0, Math.min(token.length, maxBytes));
  while (end > 0 && ((token[end] ?? 0) & 0xc0) === 0x80) end--;
  return token.toString('utf8', 0, end);
}

/**
 * Lays an original out in lines, and marks what its pruned form lacks. The plan says which fields went. All that is
 * left is in the same order in both, since limits and budgets take only from the end, so the two are read side by side.
 */
export function annotate(original: Buffer, pruned: Buffer, plan: Plan, { maxBytes, maxLines }: Extent): Annotated {
  const cuts = cutsOf(original, plan);
  if (typeof cuts === 'string') throw new Error(`the original cannot be read: ${cuts}`);
  const before = new Tokens(original);
  const after = new Tokens(pruned);
  const open: { object: boolean; cut: Line['cut'] }[] = [];
  const lines: Line[] = [];
  const take = (): [token: Buffer, text: string] => {
    const room = maxBytes - before.at;
    const token = before.take();
    return [token, textOf(token, room)];
  };
  const passMarker = (): void => {
    if (!after.startsWith(MARKER) || before.startsWith(MARKER)) return;
    after.take();
    after.take();
  };

  const closing = (): Line => {
    const { object, cut } = open.pop() ?? {};
    if (!cut && object) passMarker();
    if (!cut) after.take();
    return { depth: open.length, value: before.take().toString(), cut };
  };

  const entry = (): Line => {
    const parent = open.at(-1);
    const line: Line = { depth: open.length, value: '', cut: parent?.cut };
    if (cuts.has(before.at)) line.cut ??= 'field';
    if (!line.cut && parent?.object) passMarker();
    if (after.next === undefined || closes(after.next)) line.cut ??= 'tail';
    if (parent?.object) {
      const [key, text] = take();
      const became = line.cut ? key : after.take();
      line.key = text;
      if (!became.equals(key)) line.renamed = became.toString();
    }
    const [value, text] = take();
    const became = line.cut ? value : after.take();
    line.value = text;
    if (!became.equals(value) && became.subarray(-SHORTENED_END.length).equals(SHORTENED_END)) {
      line.kept = textOf(became.subarray(0, -SHORTENED_END.length), maxBytes).length;
    }
    if (!opens(value[0])) return line;
    open.push({ object: value[0] === 0x7b, cut: line.cut });
    if (closes(before.next)) line.value += closing().value;
    return line;
  };

  while (before.next !== undefined && before.at < maxBytes && lines.length < maxLines) {
    const line = closes(before.next) ? closing() : entry();
    if (before.afterComma && before.at <= maxBytes) line.comma = true;
    lines.push(line);
  }
  const shownBytes = Math.min(before.at, maxBytes);
  return shownBytes < original.length ? { lines, shownBytes } : { lines };
}
