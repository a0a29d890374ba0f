import { CLOSE_ARRAY, CLOSE_OBJECT, COMMA, OPEN_ARRAY, OPEN_OBJECT } from '../syntax.ts';
import { doubtOfPath } from './costs.ts';
import { type Folding, IN_COLUMN, OMITTED, OPENED, REPEATED } from './folding.ts';
import { COLUMNS_KEY, COUNT_KEY, COUNTED_ROWS, JSON_KEY, MAX_FOLD_DEPTH, ROWS_KEY } from './format.ts';
import type { Device } from './note.ts';
import { Output } from './output.ts';
import { Targets } from './pointers.ts';
import { type Field, planTable, type Table } from './tables.ts';
import type { Tape } from './tape.ts';

/** The devices that writing chooses. `#used` has a bit for each. */
const DEVICES: Device[] = ['table', 'rest', 'same', 'json'];
const [TABLE, REST, SAME, JSON_STRING] = [1, 2, 4, 8];

/** The brackets of a row, and of its last object, make runs of signs whose tokens are hard to foresee. */
const DOUBT_OF_ROW = 0.4;
const DOUBT_OF_REST = 1;

/** Writes a document without its omitted members, with tables for lists, and with pointers for what it wrote before. */
export class Writer {
  /** Where the marker goes. */
  markerAt = 0;
  /** The tokens that what was written could cost beyond its estimate. */
  doubt = 0;
  readonly #folding: Folding;
  readonly #tape: Tape;
  readonly #output: Output;
  readonly #targets: Targets;
  readonly #jsonKey: number | undefined;
  /** The values that are being written, from the root down. */
  readonly #line: number[] = [];
  #used = 0;
  /** How many targets there were when the current row began. */
  #targetsBeforeRow = 0;

  constructor(folding: Folding) {
    this.#folding = folding;
    this.#tape = folding.tape;
    this.#output = new Output(folding.tape.bytes.length);
    this.#targets = new Targets(folding);
    this.#jsonKey = folding.tape.keyNamed(JSON_KEY);
  }

  get devices(): Device[] {
    return DEVICES.filter((_, bit) => this.#used & (1 << bit));
  }

  write(): Buffer {
    this.#value(0);
    return this.#output.bytes;
  }

  /** False for what can only be copied. */
  #mayFold(value: number): boolean {
    return this.#tape.next(value) > value + 1 || this.#folding.has(value, REPEATED);
  }

  #value(value: number): void {
    this.#line.push(value);
    // Before the host, an item of a root list must not become an object, or it would be taken for the host.
    if (this.#line.length === 2 && value < this.#folding.host) this.#copy(value);
    else if (this.#folding.has(value, REPEATED)) this.#valueOrPointer(value);
    else this.#inFull(value);
    this.#line.pop();
  }

  #copy(value: number): void {
    const tape = this.#tape;
    this.#output.copy(tape, tape.start(value), tape.end(value));
  }

  #inFull(value: number): void {
    const tape = this.#tape;
    if (this.#line.length > MAX_FOLD_DEPTH + 1 || !tape.isContainer(value)) this.#copy(value);
    else if (tape.isObject(value)) this.#object(value);
    else {
      const table = planTable(this.#folding, value);
      if (table) this.#table(value, table);
      else this.#list(value);
    }
  }

  /** A value is written even if it has an equal, since folding may make it shorter than a pointer. */
  #valueOrPointer(value: number): void {
    const output = this.#output;
    const start = output.length;
    const { count } = this.#targets;
    const { doubt } = this;
    const used = this.#used;
    this.#inFull(value);
    const pointer = this.#targets.pointerFor(this.#line, output, start);
    if (!pointer) {
      this.#targets.add(value, this.#line);
      return;
    }
    this.#targets.keep(count);
    output.length = start;
    output.copy(pointer);
    this.#used = used | SAME;
    this.doubt = doubt + pointer.doubt;
  }

  #list(list: number): void {
    const tape = this.#tape;
    let from = tape.start(list);
    for (let item = list + 1, end = tape.next(list); item < end; item = tape.next(item)) {
      this.#output.copy(tape, from, tape.start(item));
      this.#value(item);
      from = tape.end(item);
    }
    this.#output.copy(tape, from, tape.end(list));
  }

  /** Writes the members of an object that are given nowhere else. If there are none, it writes only `}`. */
  #object(object: number): void {
    const tape = this.#tape;
    const output = this.#output;
    const opened = output.length;
    if (object === this.#folding.host && this.markerAt === 0) this.markerAt = opened + 1;
    if (tape.size(object) > 2 && tape.key(object + 1) === this.#jsonKey) this.#used |= JSON_STRING;
    // Each member is copied with the brace or comma before it. Members that stay as they are go in one run.
    let from = tape.start(object);
    let to = from;
    for (let member = object + 1, end = tape.next(object); member < end; member = tape.next(member)) {
      if (this.#folding.has(member, OMITTED | IN_COLUMN | OPENED)) {
        if (to > from) output.copy(tape, from, to);
        if (this.#folding.has(member, OPENED)) this.#restOfMember(member, to);
        from = tape.end(member);
      } else if (this.#mayFold(member)) {
        output.copy(tape, from, tape.start(member));
        this.#value(member);
        from = tape.end(member);
      }
      to = tape.end(member);
    }
    output.copy(tape, from, tape.end(object));
    // If the first member was left out, a comma stands here.
    output.mend(opened, OPEN_OBJECT);
  }

  /** Writes what the columns leave of an object in an item, with its key, which starts after `keyAfter`. */
  #restOfMember(member: number, keyAfter: number): void {
    const start = this.#output.length;
    const { usable } = this.#targets;
    // Written out, this stands among the columns. Only what came before the row is then sure to be earlier.
    this.#targets.usable = Math.min(usable, this.#targetsBeforeRow);
    this.#output.copy(this.#tape, keyAfter, this.#tape.start(member));
    this.#line.push(member);
    this.#rest(member, start);
    this.#line.pop();
    this.#targets.usable = usable;
  }

  /** Writes what the columns leave of an object. If that is nothing, all from `start` on is taken back. */
  #rest(object: number, start: number): void {
    const opened = this.#output.length;
    this.#object(object);
    if (this.#output.length === opened + 1) {
      this.#output.length = start;
      return;
    }
    this.#used |= REST;
    this.doubt += DOUBT_OF_REST;
  }

  #table(list: number, { items, columns }: Table): void {
    const output = this.#output;
    for (const column of columns) {
      for (const value of column.values) this.#folding.set(value, IN_COLUMN);
      for (let outer = column.parent; outer; outer = outer.parent) {
        for (const value of outer.values) this.#folding.set(value, OPENED);
      }
      if (column.parent) this.doubt += doubtOfPath(column.parent.name);
    }
    this.#used |= TABLE;
    this.doubt += DOUBT_OF_ROW * items.length;
    if (list === 0) this.markerAt = 1;
    const count = items.length >= COUNTED_ROWS ? `"${COUNT_KEY}":${items.length},` : '';
    output.text(`{${count}"${COLUMNS_KEY}":${JSON.stringify(columns.map(({ name }) => name))},"${ROWS_KEY}":`);
    const outerTargets = this.#targetsBeforeRow;
    for (let row = 0; row < items.length; row++) {
      output.byte(row === 0 ? OPEN_ARRAY : COMMA);
      this.#row(items[row] as number, row, columns);
    }
    this.#targetsBeforeRow = outerTargets;
    output.byte(CLOSE_ARRAY);
    output.byte(CLOSE_OBJECT);
  }

  #row(item: number, row: number, columns: Field[]): void {
    const output = this.#output;
    this.#targetsBeforeRow = this.#targets.count;
    const depth = this.#line.push(item);
    let before = OPEN_ARRAY;
    for (const { values, parent } of columns) {
      output.byte(before);
      before = COMMA;
      const value = values[row] as number;
      if (!this.#mayFold(value)) {
        this.#copy(value);
        continue;
      }
      for (let outer = parent; outer; outer = outer.parent) this.#line.splice(depth, 0, outer.values[row] as number);
      this.#value(value);
      if (parent) this.#line.length = depth;
    }
    output.byte(COMMA);
    this.#rest(item, output.length - 1);
    output.byte(CLOSE_ARRAY);
    if (this.#folding.has(item, REPEATED)) this.#targets.add(item, this.#line);
    this.#line.pop();
  }
}
