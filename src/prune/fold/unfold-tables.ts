// The first step of unfolding: tables become lists of objects again.
import { CLOSE_ARRAY, CLOSE_OBJECT, COMMA, OPEN_ARRAY, OPEN_OBJECT } from '../syntax.ts';
import { COLUMNS_KEY, COUNT_KEY, MAX_FOLD_DEPTH, ROWS_KEY } from './format.ts';
import { type Output, type Source, sourceOf } from './output.ts';
import type { Tape } from './tape.ts';
import { quoted, UnfoldError } from './unfold-error.ts';

/** A key of an item: a column's place in the row, or an object whose own keys are columns. */
interface Slot {
  /** The key, with its colon. */
  key: Source;
  column?: number;
  inner: Map<string, Slot>;
}

/** More tables in tables, and steps in their columns, than folding makes. The bound keeps the stack short. */
const MAX_NESTING = 4 * MAX_FOLD_DEPTH;

/** Reads `_columns` as a tree of keys. */
function slotsOf(tape: Tape, columns: number[]): Map<string, Slot> {
  const slots = new Map<string, Slot>();
  for (const [column, value] of columns.entries()) {
    if (!tape.isString(value)) throw new UnfoldError(`${COLUMNS_KEY} must be a list of strings`);
    const path = tape.string(value);
    let inner = slots;
    let slot: Slot | undefined;
    for (const name of path.split('.', MAX_NESTING + 1)) {
      if (slot?.column !== undefined) break;
      slot = inner.get(name) ?? { key: sourceOf(`${JSON.stringify(name)}:`), inner: new Map() };
      inner.set(name, slot);
      inner = slot.inner;
    }
    if (!slot || slot.column !== undefined || inner.size > 0) {
      throw new UnfoldError(`the column ${quoted(path)} overlaps another`);
    }
    slot.column = column;
  }
  return slots;
}

/** Copies a document with its tables written out. Its tape must have every item of every list. */
export class TableUnfolder {
  readonly #tape: Tape;
  readonly #output: Output;
  /** Members of a table that stands for the root, which are not part of it. */
  readonly #aside: number[];
  #nesting = 0;

  constructor(tape: Tape, output: Output, aside: number[]) {
    this.#tape = tape;
    this.#output = output;
    this.#aside = aside;
  }

  write(value: number): void {
    const tape = this.#tape;
    let from = tape.start(value);
    for (let inner = value, end = tape.next(value); inner < end; ) {
      if (!isTable(tape, inner)) {
        inner = this.#aside.includes(inner) ? tape.next(inner) : inner + 1;
        continue;
      }
      this.#output.copy(tape, from, tape.start(inner));
      this.#table(inner);
      from = tape.end(inner);
      inner = tape.next(inner);
    }
    this.#output.copy(tape, from, tape.end(value));
  }

  #list(table: number, key: string): number[] {
    const list = this.#tape.member(table, key);
    if (list === undefined || !this.#tape.isArray(list)) throw new UnfoldError(`a table needs a list as its ${key}`);
    return this.#tape.children(list);
  }

  #table(table: number): void {
    const tape = this.#tape;
    const columns = this.#list(table, COLUMNS_KEY);
    const rows = this.#list(table, ROWS_KEY);
    for (const member of tape.children(table)) {
      const name = tape.name(member);
      if (name === COUNT_KEY && tape.text(member) !== String(rows.length)) {
        throw new UnfoldError(`a table has ${rows.length} rows, but its ${COUNT_KEY} is ${quoted(tape.text(member))}`);
      }
      if (![COLUMNS_KEY, ROWS_KEY, COUNT_KEY].includes(name) && !this.#aside.includes(member)) {
        throw new UnfoldError(`a table has the unknown key ${quoted(name)}`);
      }
    }
    const slots = slotsOf(tape, columns);
    this.#output.byte(OPEN_ARRAY);
    for (const row of rows) {
      const cells = tape.children(row);
      const rest = cells[columns.length];
      if (!tape.isArray(row) || cells.length !== columns.length + (rest === undefined ? 0 : 1)) {
        throw new UnfoldError(`a row must be a list of ${columns.length} values, and may end with one more object`);
      }
      if (row !== rows[0]) this.#output.byte(COMMA);
      this.#object(slots, cells, rest);
    }
    this.#output.byte(CLOSE_ARRAY);
  }

  /** Writes an item, or an object in it, from the cells of its row and from `rest`, its part of the last object. */
  #object(slots: Map<string, Slot>, cells: number[], rest: number | undefined): void {
    const tape = this.#tape;
    const output = this.#output;
    if (++this.#nesting > MAX_NESTING) throw new UnfoldError(`its tables nest more than ${MAX_NESTING} levels deep`);
    if (rest !== undefined && (!tape.isObject(rest) || isTable(tape, rest))) {
      throw new UnfoldError('what a row has beyond its columns must be an object');
    }
    const members = rest === undefined ? [] : tape.children(rest);
    const parts = new Map(members.map((member) => [tape.name(member), member]));
    const opened = output.length;
    for (const [name, { key, column, inner }] of slots) {
      output.byte(COMMA);
      output.copy(key);
      if (column === undefined) this.#object(inner, cells, parts.get(name));
      else if (parts.has(name))
        throw new UnfoldError(`a row has ${quoted(name)} both in a column and in its last object`);
      else this.write(cells[column] as number);
    }
    let keyAfter = rest === undefined ? 0 : tape.start(rest);
    for (const member of members) {
      if (!slots.has(tape.name(member))) {
        output.byte(COMMA);
        output.copy(tape, keyAfter + 1, tape.start(member));
        this.write(member);
      }
      keyAfter = tape.end(member);
    }
    if (output.length === opened) output.byte(OPEN_OBJECT);
    else output.mend(opened, OPEN_OBJECT);
    output.byte(CLOSE_OBJECT);
    this.#nesting--;
  }
}

export const isTable = (tape: Tape, value: number): boolean =>
  tape.isObject(value) && (tape.member(value, ROWS_KEY) ?? tape.member(value, COLUMNS_KEY)) !== undefined;
