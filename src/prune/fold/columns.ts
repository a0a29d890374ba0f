import type { Tape } from './tape.ts';

/** The members that have one key, one from each of some objects, in the order of the objects. */
export type Column = number[];

/** Fewer objects are quicker to read again than to remember. */
const REMEMBERED_OBJECTS = 16;

/** Finds the keys that all of some objects have. */
export class ColumnReader {
  readonly #tape: Tape;
  /** For each key, its column among those that are being read, plus one. Otherwise 0. */
  readonly #columnOfKey: Int32Array;
  /** By their first object. A table's items are among the objects at their path, and mostly all of them. */
  readonly #known = new Map<number, { count: number; columns: Column[] }>();

  constructor(tape: Tape) {
    this.#tape = tape;
    this.#columnOfKey = new Int32Array(tape.names.length);
  }

  /** As `read`, for all the objects at a path, or some of them. */
  columnsOf(objects: number[]): Column[] {
    if (objects.length < REMEMBERED_OBJECTS) return this.read(objects);
    const known = this.#known.get(objects[0] as number);
    if (known?.count === objects.length) return known.columns;
    const columns = this.read(objects);
    this.#known.set(objects[0] as number, { count: objects.length, columns });
    return columns;
  }

  read(objects: number[]): Column[] {
    const tape = this.#tape;
    const columnOfKey = this.#columnOfKey;
    const firsts = tape.children(objects[0] as number);
    const columns = firsts.map((): Column => []);
    for (const [index, member] of firsts.entries()) columnOfKey[tape.key(member)] = index + 1;
    for (const object of objects) {
      for (let member = object + 1, end = tape.next(object); member < end; member = tape.next(member)) {
        const index = columnOfKey[tape.key(member)] as number;
        if (index > 0) (columns[index - 1] as Column).push(member);
      }
    }
    for (const member of firsts) columnOfKey[tape.key(member)] = 0;
    return columns.filter((column) => column.length === objects.length);
  }
}
