import { Output } from '../fold/output.ts';
import { contentEnd, type Listener, read } from '../read.ts';
import { COLON, OPEN_ARRAY, OPEN_OBJECT, unquoted } from '../syntax.ts';
import { minify } from '../validate.ts';

/** Dropping fewer bytes than this would not pay for the clause that it adds to the marker. */
export const CLAUSE_BYTES = 100;

/** An object with so many keys is a map of data, whose entries are its items. */
export const isMap = (keys: number, onlyObjects: boolean): boolean => keys > 200 || (keys > 8 && onlyObjects);

/** An array, an object or the lines of a document, from whose end entries can be dropped. */
export interface List {
  /** Where its last entry ends. */
  end: number;
  total: number;
  /** An object that is no map of data. Its last keys may be cursors, so it is cut last of all. */
  record: boolean;
  /** For one of several parallel arrays, which are cut to one length: the bytes of them all. Otherwise 0. */
  tableBytes: number;
}

/** The four integers that are kept for each list. KIND is RECORD, or the list's `tableBytes`. */
const FIRST_END = 0;
const END = 1;
const TOTAL = 2;
const KIND = 3;
const WIDTH = 4;
const RECORD = -1;

interface Open {
  start: number;
  /** Where its integers are, once it has a second entry. Until then -1. */
  cell: number;
  total: number;
  onlyObjects: boolean;
  /** The arrays among its members that may be parallel, by their length. */
  columns?: Map<number, { cells: number[]; bytes: number }>;
}

/** The lists of a document, in the order in which their first entries end. It keeps nothing for each value. */
export class Survey implements Listener {
  readonly bytes: Buffer;
  /** Each draft of it is written here, over the one before. */
  readonly output: Output;
  readonly hasLines: boolean;
  /** The bytes of its longest string. */
  longestText = 0;
  readonly #inner = new Map<number, Survey | undefined>();
  /** A list takes four bytes at least, as in `[1,` and `]`. Pages that are never written cost nothing. */
  readonly #cells: Int32Array;
  #length = 0;
  readonly #parents: Open[] = [];
  #open: Open = { start: 0, cell: -1, total: 1, onlyObjects: false };

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.output = new Output(bytes.length);
    this.#cells = new Int32Array(WIDTH * ((bytes.length >> 2) + 1));
    read(bytes, this);
    this.#describe(this.#open, contentEnd(bytes), 0);
    this.hasLines = this.#open.total > 1;
  }

  /** The survey of the JSON value that the string at this place holds, if it holds one. */
  inside(start: number, end: number): Survey | undefined {
    if (!this.#inner.has(start)) {
      const text = unquoted(this.bytes.subarray(start, end));
      const json = text && minify(text);
      const survey = Buffer.isBuffer(json) ? new Survey(json) : undefined;
      this.#inner.set(start, survey?.hasLines ? undefined : survey);
    }
    return this.#inner.get(start);
  }

  /** The list whose first entry ends here, if it is worth cutting. */
  listAfter(firstEnd: number): List | undefined {
    const cells = this.#cells;
    let low = 0;
    for (let high = this.#length / WIDTH; low < high; ) {
      const middle = (low + high) >> 1;
      if ((cells[WIDTH * middle + FIRST_END] as number) < firstEnd) low = middle + 1;
      else high = middle;
    }
    const cell = WIDTH * low;
    if (cell === this.#length || cells[cell + FIRST_END] !== firstEnd) return undefined;
    const kind = cells[cell + KIND] as number;
    const [end, total] = [cells[cell + END] as number, cells[cell + TOTAL] as number];
    return { end, total, record: kind === RECORD, tableBytes: Math.max(0, kind) };
  }

  open(start: number): void {
    this.#open.onlyObjects &&= this.bytes[start] === OPEN_OBJECT;
    this.#parents.push(this.#open);
    this.#open = { start, cell: -1, total: 1, onlyObjects: true, columns: undefined };
  }

  scalar(start: number, end: number): void {
    this.longestText = Math.max(this.longestText, end - start);
    this.#open.onlyObjects = false;
  }

  between(at: number): number {
    if (this.#open.total++ === 1) {
      this.#open.cell = this.#length;
      this.#cells[this.#length + FIRST_END] = at;
      this.#length += WIDTH;
    }
    return at;
  }

  close(end: number): void {
    const bytes = this.bytes;
    const closed = this.#open;
    const { start, cell, total } = closed;
    const parent = this.#parents.pop() as Open;
    this.#open = parent;
    if (cell < 0) return;
    for (const table of closed.columns?.values() ?? []) {
      if (table.cells.length > 1) for (const column of table.cells) this.#cells[column + KIND] = table.bytes;
    }
    const array = bytes[start] === OPEN_ARRAY;
    this.#describe(closed, end - 1, array || isMap(total, closed.onlyObjects) ? 0 : RECORD);
    if (array && bytes[start - 1] === COLON && bytes[start + 1] !== OPEN_OBJECT) {
      parent.columns ??= new Map();
      const table = parent.columns.get(total) ?? { cells: [], bytes: 0 };
      parent.columns.set(total, table);
      table.cells.push(cell);
      table.bytes += end - start;
    } else if (end - start <= CLAUSE_BYTES) this.#length = cell;
  }

  #describe({ cell, total }: Open, end: number, kind: number): void {
    if (cell < 0) return;
    this.#cells[cell + END] = end;
    this.#cells[cell + TOTAL] = total;
    this.#cells[cell + KIND] = kind;
  }
}
