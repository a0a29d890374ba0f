import { MARKER_KEY } from '../marker.ts';
import { Splicer } from '../splices.ts';
import { CLOSE_ARRAY, CLOSE_OBJECT, COMMA, linesOf, NEWLINE, OPEN_OBJECT, QUOTE } from '../syntax.ts';
import { minify } from '../validate.ts';
import { FOLDED_KEY, JSON_KEY, MAX_UNFOLDED_BYTES, ROWS_KEY, SAME_KEY } from './format.ts';
import { type Head, headOf } from './head.ts';
import { NOTE_OPENINGS } from './note.ts';
import { Output } from './output.ts';
import { Tape } from './tape.ts';
import { UnfoldError } from './unfold-error.ts';
import { closeJsonStrings } from './unfold-strings.ts';
import { isTable, TableUnfolder } from './unfold-tables.ts';
import { LEGEND, Unfolder } from './unfolder.ts';

export { UnfoldError } from './unfold-error.ts';

const RETURN = 0x0d;
const KEYS = [FOLDED_KEY, SAME_KEY].map((key) => `"${key}"`);
const mayBeFolded = (bytes: Buffer): boolean => KEYS.some((key) => bytes.includes(key));
const NOTE = new RegExp(`"note":\\s*"(?:${NOTE_OPENINGS.join('|')})`);

/**
 * Restores what folding left out, and returns minified JSON. The marker stays. Text around a document, such as headers
 * or further documents, stays too, if each document has a line of its own. What holds no folded document is returned
 * itself. Throws an UnfoldError if a document is malformed or incomplete, or the result would be too large.
 */
export function unfoldBytes(bytes: Buffer, maxBytes = MAX_UNFOLDED_BYTES): Buffer {
  return unfoldAll(bytes, maxBytes, (tape) => new Unfolder(tape, maxBytes).unfold());
}

/** A folded document in the shape of its original, but without what defaults, patterns and pointers stand for. */
export const reshapeBytes = (bytes: Buffer): Buffer =>
  unfoldAll(bytes, MAX_UNFOLDED_BYTES, (tape) => tape.bytes.subarray(tape.end(LEGEND) + 1, -1));

/** As `unfoldBytes`, for text. */
export function unfold(text: string): string {
  const bytes = Buffer.from(text);
  const unfolded = unfoldBytes(bytes);
  return unfolded === bytes ? text : unfolded.toString();
}

/** Makes a document of the list that `withTablesWrittenOut` gives. */
type Fill = (tape: Tape) => Buffer;

function unfoldAll(bytes: Buffer, maxBytes: number, fill: Fill): Buffer {
  if (!mayBeFolded(bytes)) return bytes;
  return unfoldDocument(bytes, maxBytes, fill) ?? unfoldLines(bytes, maxBytes, fill);
}

function unfoldLines(bytes: Buffer, maxBytes: number, fill: Fill): Buffer {
  const splicer = new Splicer(bytes, new Output(bytes.length, maxBytes));
  for (const [whole, start] of linesOf(bytes)) {
    const line = whole.at(-1) === RETURN ? whole.subarray(0, -1) : whole;
    const unfolded = (mayBeFolded(line) && unfoldDocument(line, maxBytes, fill)) || undefined;
    if (!unfolded && NOTE.test(line.toString('latin1'))) {
      throw new UnfoldError('it is cut short, or has other text around it and no line of its own');
    }
    if (unfolded && unfolded !== line) splicer.replace(start, start + line.length, unfolded);
  }
  return splicer.finish();
}

/** Undefined if the bytes are not one JSON document. */
function unfoldDocument(bytes: Buffer, maxBytes: number, fill: Fill): Buffer | undefined {
  const minified = minify(bytes);
  if (typeof minified === 'string' || minified.subarray(0, -1).includes(NEWLINE)) return undefined;
  const tape = new Tape(minified, minified.includes(ROWS_KEY) ? 0 : undefined);
  const head = headOf(tape);
  if (!head) return bytes;
  const filled = fill(new Tape(withTablesWrittenOut(tape, head, maxBytes)));
  const strings = !head.firstFormat && tape.keyNamed(JSON_KEY) !== undefined;
  const whole = strings ? closeJsonStrings(filled, maxBytes) : filled;
  return head.marker === undefined ? whole : withMarker(whole, tape.text(head.marker));
}

/** A list of two: the value of `_folded`, and the document without that and the marker. */
function withTablesWrittenOut(tape: Tape, { host, legend, marker, firstFormat }: Head, maxBytes: number): Buffer {
  const output = new Output(2 * tape.bytes.length, maxBytes);
  const ours = marker === undefined ? [legend] : [legend, marker];
  const tables =
    firstFormat || tape.keyNamed(ROWS_KEY) === undefined ? undefined : new TableUnfolder(tape, output, ours);
  const write = (value: number): void =>
    tables ? tables.write(value) : output.copy(tape, tape.start(value), tape.end(value));
  /** Writes a list or an object that holds something of ours, each child with the text between it and the last. */
  const writeAround = (parent: number): void => {
    const opened = output.length;
    let from = tape.start(parent);
    for (const child of tape.children(parent)) {
      if (!ours.includes(child)) {
        output.copy(tape, from, tape.start(child));
        if (child === host) writeAround(child);
        else write(child);
      }
      from = tape.end(child);
    }
    if (output.length === opened) output.byte(OPEN_OBJECT);
    output.mend(opened, tape.bytes[tape.start(parent)] as number);
    output.copy(tape, from, tape.end(parent));
  };

  output.text(`[${tape.text(legend)}`);
  output.byte(COMMA);
  if (tables && isTable(tape, host)) write(0);
  else writeAround(0);
  output.byte(CLOSE_ARRAY);
  return output.bytes;
}

/** The marker is the first key of the root, or of its first object. */
function withMarker(bytes: Buffer, marker: string): Buffer {
  let brace: number | undefined = bytes.subarray(0, 2).indexOf(OPEN_OBJECT);
  if (brace < 0 || bytes[0] === QUOTE) {
    const tape = new Tape(bytes);
    brace = tape.host && tape.start(tape.host);
  }
  if (brace === undefined) return bytes;
  const member = Buffer.from(`"${MARKER_KEY}":${marker}${bytes[brace + 1] === CLOSE_OBJECT ? '' : ','}`);
  return Buffer.concat([bytes.subarray(0, brace + 1), member, bytes.subarray(brace + 1)]);
}
