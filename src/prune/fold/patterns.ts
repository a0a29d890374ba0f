import { BACKSLASH, CLOSE_OBJECT, OPEN_OBJECT, sameBytes, viewOf } from '../syntax.ts';
import type { Column } from './columns.ts';
import { LEAST_SAME_CHARACTERS, PLACEHOLDER } from './format.ts';
import type { Tape } from './tape.ts';

/** A URL, or a path from the root of a host. */
const LINK = /^(?:[a-z][a-z\d+.-]*:\/)?\/\S+$/i;
const MAX_LINK_BYTES = 2048;
/** So many fields of an object are tried in its links. The bound keeps the time linear for very wide objects. */
const MAX_FIELDS = 48;

/** A pattern, and the rows of its column whose values it gives. */
export interface Pattern {
  text: string;
  rows: number[];
}

/** A field of the object from which a pattern is guessed. */
interface Field {
  name: string;
  text: string;
}

/**
 * The text that a value puts in a pattern, if it may stand in one. Escapes are kept out, because readers that decode
 * a pattern and readers that do not would restore different bytes.
 */
function textOf(tape: Tape, value: number): string | undefined {
  if (!isPlain(tape, value)) return undefined;
  const quote = tape.isString(value) ? 1 : 0;
  return tape.bytes.toString('utf8', tape.start(value) + quote, tape.end(value) - quote);
}

/** True for an integer of at most 15 digits, and for a string that is not empty and has no escape or brace. */
function isPlain(tape: Tape, value: number): boolean {
  const { bytes } = tape;
  const string = tape.isString(value);
  if (string ? tape.size(value) === 2 : tape.size(value) > 15) return false;
  for (let at = tape.start(value), end = tape.end(value); at < end; at++) {
    const byte = bytes[at] as number;
    if (string ? byte === BACKSLASH || byte === OPEN_OBJECT || byte === CLOSE_OBJECT : byte < 0x30 || byte > 0x39) {
      return false;
    }
  }
  return true;
}

/** Whether a field's text at this place of a link stands apart. A number does so beside a letter too, as in `640x480`. */
function standsApart(link: string, text: string, at: number): boolean {
  const joins = /^\d+$/.test(text) && text.length > 1 ? /\d/ : /[A-Za-z\d]/;
  return !joins.test(link.charAt(at - 1)) && !joins.test(link.charAt(at + text.length));
}

/** A shorter text may stand in a link by chance, as in `/api/2/users/2`. Only its last place is taken for the field. */
const TELLING_CHARACTERS = 4;

/** Replaces the fields that stand apart in a link. `fields` has the longest first. */
function patternOfLink(link: string, fields: Field[]): string {
  for (const [index, { name, text }] of fields.entries()) {
    let at = link.lastIndexOf(text);
    while (at >= 0 && !standsApart(link, text, at)) at = at > 0 ? link.lastIndexOf(text, at - 1) : -1;
    if (at < 0) continue;
    const shorter = fields.slice(index + 1);
    const before = patternOfLink(link.slice(0, at), text.length < TELLING_CHARACTERS ? shorter : fields.slice(index));
    return `${before}{${name}}${patternOfLink(link.slice(at + text.length), shorter)}`;
  }
  return link;
}

/** Finds the patterns of one place. Each is guessed from a few objects, and then checked against all of them. */
export class PatternFinder {
  readonly #tape: Tape;
  /** The columns that a pattern may name. */
  readonly #sources = new Map<string, Column>();
  /** The rows from which patterns are guessed, each with its fields, the longest first. */
  readonly #samples: { row: number; fields: Field[] }[];

  constructor(tape: Tape, rows: number[]) {
    this.#tape = tape;
    this.#samples = [...new Set([0, rows.length >> 1, rows.length - 1])].map((at) => ({
      row: rows[at] as number,
      fields: [],
    }));
  }

  /** Lets later patterns name a column, which must not get a pattern of its own. */
  offer(column: Column): void {
    const name = this.#tape.name(column[0] as number);
    if (this.#sources.size === MAX_FIELDS || !/^\w+$/.test(name)) return;
    for (const { row, fields } of this.#samples) {
      const text = textOf(this.#tape, column[row] as number);
      if (text === undefined || text.length >= LEAST_SAME_CHARACTERS) continue;
      const shorter = fields.findIndex((field) => field.text.length < text.length);
      fields.splice(shorter < 0 ? fields.length : shorter, 0, { name, text });
      this.#sources.set(name, column);
    }
  }

  /** The pattern that gives most values of a column, if there is one. */
  find(column: Column): Pattern | undefined {
    let best: Pattern | undefined;
    for (const { row, fields } of this.#samples) {
      if (best?.rows.includes(row)) continue;
      const text = this.#guess(column[row] as number, fields);
      const rows = text?.includes('{') ? this.#rowsGivenBy(text, column) : [];
      if (text && rows.length > (best?.rows.length ?? 0)) best = { text, rows };
    }
    return best;
  }

  #guess(value: number, fields: Field[]): string | undefined {
    const text = fields.length > 0 && this.#tape.isString(value) ? textOf(this.#tape, value) : undefined;
    if (text === undefined) return undefined;
    if (text.length > MAX_LINK_BYTES || !LINK.test(text)) return undefined;
    // A twin such as "{url}" would read as an unfinished template.
    return patternOfLink(
      text,
      fields.filter((field) => field.text !== text),
    );
  }

  #rowsGivenBy(pattern: string, column: Column): number[] {
    const parts = `"${pattern}"`.split(PLACEHOLDER);
    const literals = parts.filter((_, at) => at % 2 === 0).map((part) => viewOf(Buffer.from(part)));
    const sources = parts.filter((_, at) => at % 2 === 1).map((name) => this.#sources.get(name) as Column);
    const rows: number[] = [];
    for (let row = 0; row < column.length; row++) {
      if (this.#gives(literals, sources, row, column[row] as number)) rows.push(row);
    }
    return rows;
  }

  #gives(literals: DataView[], sources: Column[], row: number, value: number): boolean {
    const tape = this.#tape;
    const end = tape.end(value);
    let at = tape.start(value);
    for (let index = 0; ; index++) {
      const literal = literals[index] as DataView;
      if (at + literal.byteLength > end || !sameBytes(literal, 0, tape.view, at, literal.byteLength)) return false;
      at += literal.byteLength;
      const field = sources[index]?.[row];
      if (field === undefined) return at === end;
      const quote = tape.isString(field) ? 1 : 0;
      const length = tape.size(field) - 2 * quote;
      if (at + length >= end || !sameBytes(tape.view, tape.start(field) + quote, tape.view, at, length)) return false;
      // A longer field may become a pointer, and those are replaced only after patterns are filled in.
      if (length >= LEAST_SAME_CHARACTERS || !isPlain(tape, field)) return false;
      at += length;
    }
  }
}
