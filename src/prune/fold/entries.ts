import { spread } from '../pieces.ts';
import type { Column } from './columns.ts';
import { tokensOfBytes, tokensOfName } from './costs.ts';
import { type Folding, HIDDEN, OMITTED } from './folding.ts';
import { JSON_KEY } from './format.ts';
import { PatternFinder } from './patterns.ts';
import type { Place } from './places.ts';
import type { Tape } from './tape.ts';

/** One key of one place in `defaults` or `patterns`. */
export interface Entry {
  device: 'defaults' | 'patterns';
  name: string;
  /** The default or the pattern, as JSON. */
  json: string;
  /** The members that it stands for. */
  members: number[];
}

/** An entry that could be made, and the rows of its column that it would stand for. */
interface Candidate {
  column: Column;
  rows: number[];
  pattern?: string;
}

/** The order of columns by their size is guessed from so many objects. */
const SAMPLE_ROWS = 16;

/** A blank or a pattern that fewer objects have than this gets no entry: a reader would not expect it of an absent key. */
const LEAST_SHARE = 1 / 16;

/** What an entry must save beyond its own cost, to be worth a reader's attention. */
const LEAST_GAIN = 1;

/** A path needs quotes and braces, and its `[]` and dots join badly with its words. */
const tokensOfPath = (path: string): number => 0.7 * tokensOfName(path) + 2;

/** The first byte of `null`, `""`, `[]`, `{}`, `false` or `0`, which tells them apart. For any other value, 0. */
function blankOf(tape: Tape, value: number): number {
  if (tape.size(value) > 'false'.length) return 0;
  const byte = tape.bytes[tape.start(value)] as number;
  if (byte === 0x6e || byte === 0x66) return byte;
  return tape.size(value) === (tape.isNumber(value) ? 1 : 2) && (byte === 0x30 || !tape.isNumber(value)) ? byte : 0;
}

/** The defaults and patterns of a place that pay, in the order of their keys. It flags the members that they stand for. */
export function chooseEntries(folding: Folding, { path, objects, columns }: Place): Entry[] {
  const { tape } = folding;
  /** The rows of the objects that will be written. */
  const shown: number[] = [];
  for (let row = 0; row < objects.length; row++) if (!folding.has(objects[row] as number, HIDDEN)) shown.push(row);
  if (shown.length < 2) return [];
  const gain = (candidate: Candidate): number => gainOf(folding, objects, candidate);
  const paying = candidatesIn(folding, columns, shown).filter((candidate) => gain(candidate) >= LEAST_GAIN);
  const chosen = paying.length < columns.length ? paying : sparingLastMembers(folding, objects, paying);

  const entries: Entry[] = [];
  for (const device of ['defaults', 'patterns'] as const) {
    const group = chosen.filter(({ pattern }) => (pattern === undefined) === (device === 'defaults'));
    if (group.reduce((sum, candidate) => sum + gain(candidate), 0) <= tokensOfPath(path) + LEAST_GAIN) continue;
    for (const { column, rows, pattern } of group.sort((a, b) => (a.column[0] as number) - (b.column[0] as number))) {
      const members = rows.length === column.length ? column : rows.map((row) => column[row] as number);
      for (const member of members) folding.set(member, OMITTED);
      const first = members[0] as number;
      entries.push({ device, name: tape.name(first), json: pattern ? `"${pattern}"` : tape.text(first), members });
    }
  }
  return entries;
}

/** No object may become `{}`. The candidates that save most go first, and the last member of an object stays. */
function sparingLastMembers(folding: Folding, objects: number[], candidates: Candidate[]): Candidate[] {
  const left = objects.map((object) => folding.tape.childCount(object));
  const ranked = candidates.map((candidate) => ({ candidate, gain: gainOf(folding, objects, candidate) }));
  const chosen: Candidate[] = [];
  for (const { candidate } of ranked.sort((a, b) => b.gain - a.gain)) {
    const possible = { ...candidate, rows: candidate.rows.filter((row) => (left[row] as number) > 1) };
    if (gainOf(folding, objects, possible) < LEAST_GAIN) continue;
    for (const row of possible.rows) (left[row] as number)--;
    chosen.push(possible);
  }
  return chosen;
}

/** A default or a pattern, for each column that may have one. */
function candidatesIn(folding: Folding, all: Column[], shown: number[]): Candidate[] {
  const { tape } = folding;
  const patterns = new PatternFinder(tape, shown);
  const sample = spread(shown.length, SAMPLE_ROWS).map((at) => shown[at] as number);
  const candidates: Candidate[] = [];
  // A link is longer than the fields in it. So each column can be built from those before it, and none from itself.
  const columns = all
    .filter(([first = 0]) => tape.isPlainKey(tape.key(first)) && tape.name(first) !== JSON_KEY)
    .map((column) => {
      const { identifying } = folding.factsOf(column[0] as number);
      const size = identifying ? 0 : sample.reduce((sum, row) => sum + tape.size(column[row] as number), 0);
      return { column, identifying, size };
    })
    .sort((a, b) => a.size - b.size);
  for (const { column, identifying } of columns) {
    if (column.every((value) => folding.equal(value, column[0] as number))) {
      // It is offered to no pattern, which it would only make harder to read.
      if (!identifying) candidates.push({ column, rows: column.map((_, row) => row) });
      continue;
    }
    const pattern = identifying ? undefined : patterns.find(column);
    const found = pattern && pattern.rows.length >= LEAST_SHARE * column.length ? pattern : undefined;
    if (found) candidates.push({ column, rows: found.rows, pattern: found.text });
    else patterns.offer(column);
    const rows = found || identifying ? [] : blankRows(tape, column);
    if (rows.length >= LEAST_SHARE * column.length) candidates.push({ column, rows });
  }
  return candidates;
}

/** The rows that hold the commonest blank of a column. */
function blankRows(tape: Tape, column: Column): number[] {
  const blanks: number[][] = [];
  const kinds: number[] = [];
  for (let row = 0; row < column.length; row++) {
    const blank = blankOf(tape, column[row] as number);
    if (blank === 0 || blanks[kinds.indexOf(blank)]?.push(row)) continue;
    kinds.push(blank);
    blanks.push([row]);
  }
  return blanks.reduce((most, rows) => (rows.length > most.length ? rows : most), []);
}

/** The tokens that an entry saves, less its own. A table may yet find that a column saves more. */
function gainOf(folding: Folding, objects: number[], { column, rows, pattern }: Candidate): number {
  const key = folding.factsOf(column[0] as number).tokens;
  let uses = 0;
  let bytes = 0;
  for (const row of rows) {
    if (folding.has(objects[row] as number, HIDDEN)) continue;
    uses++;
    bytes += folding.tape.size(column[row] as number);
  }
  if (uses < 2) return 0;
  const value = tokensOfBytes(bytes / uses) + (bytes > 5 * uses ? 0.5 : 0.2);
  const entry = pattern ? tokensOfBytes(pattern.length) + 3 : value + 0.5;
  return uses * (key + value) - key - entry;
}
