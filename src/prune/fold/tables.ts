import type { Column } from './columns.ts';
import { tokensOfBytes } from './costs.ts';
import { type Folding, HIDDEN, OMITTED, REPEATED } from './folding.ts';
import { COUNTED_ROWS, JSON_KEY, LEAST_ROWS } from './format.ts';
import { SHOWN_FIRST, SHOWN_LAST } from './identity.ts';
import { allOf, columnsIn, either, joined, type Layouts, prefixesOf } from './layouts.ts';
import type { Tape } from './tape.ts';

/** A path that every item of a list has. */
export interface Field {
  /** The path as `_columns` has it. */
  name: string;
  /** Its value in each item. */
  values: Column;
  /** The field that it lies in, unless it is a key of the item itself. */
  parent: Field | undefined;
  /** The tokens that are saved if it is a column. */
  gain: number;
  /** Low for what a reader looks for first. */
  rank: number;
}

export interface Table {
  items: number[];
  columns: Field[];
}

/** What `_columns`, `_rows` and their brackets cost; what `_count` does; and what a pointer does beside its field. */
const TABLE_TOKENS = 10;
const COUNT_TOKENS = 5;
const POINTER_TOKENS = 14;

/** A column goes no deeper into an item, and no more objects in one object are tried for their keys. */
const MAX_STEPS = 4;
const MAX_OPENED = 16;
/** So many names and states have a column, whatever else could save more. */
const MAX_FIRST = 6;

/** What a row's brackets cost beyond an object's, and what its last object does. */
const ROW_TOKENS = 1;
const REST_TOKENS = 1;
/** What the braces of an object in a row cost. Those around further brackets mostly share their tokens. */
const BRACE_TOKENS = { flat: 1.5, nested: 0.5 };

/**
 * What it must save in each row to spread one object over columns and the last object; and over defaults too, which a
 * model finds hard to read.
 */
const SPLIT_TOKENS = 2;
const SPLIT_IN_THREE_TOKENS = 6;

/** The layouts of some objects: those that leave nothing for the last object of a row, and all. */
interface Choices {
  whole: Layouts<Field>;
  any: Layouts<Field>;
  /** A default or a pattern gives a member of one of the objects. */
  filled: boolean;
}

/** The items of a list that could be a table. */
function rowsOf(tape: Tape, list: number): number[] | undefined {
  if (tape.next(list) - list <= 2 * LEAST_ROWS || !tape.isArray(list)) return undefined;
  const items = tape.children(list);
  const last = items.at(-1) as number;
  // The tape leaves out short scalars, which then show as a gap.
  const whole = tape.key(last) === items.length - 1 && tape.end(last) + 1 === tape.end(list);
  return items.length >= LEAST_ROWS && whole && items.every((item) => tape.isObject(item)) ? items : undefined;
}

const lineOf = (field: Field): Field[] => (field.parent ? [...lineOf(field.parent), field] : [field]);

/** Orders columns for a reader, with those of one object side by side. */
function byReadingOrder(first: Field, second: Field): number {
  const [a, b] = [lineOf(first), lineOf(second)];
  const at = a.findIndex((field, depth) => field !== b[depth]);
  const [x, y] = [a[at], b[at]];
  return x && y ? x.rank - y.rank || (x.values[0] as number) - (y.values[0] as number) : 0;
}

/** Decides whether a list becomes a table, and with which columns, once defaults and patterns have been chosen. */
export function planTable(folding: Folding, list: number): Table | undefined {
  const items = rowsOf(folding.tape, list);
  if (!items) return undefined;
  const { whole, any } = choicesFor(folding, items, undefined, 1);
  const best = either(any, whole, REST_TOKENS * items.length).reduce(
    (most, layout) => (layout && layout.gain > (most?.gain ?? 0) ? layout : most),
    undefined,
  );
  const cost = TABLE_TOKENS + (items.length >= COUNTED_ROWS ? COUNT_TOKENS : 0) + lossOfPointers(folding, items);
  if (!best || best.gain - (ROW_TOKENS + REST_TOKENS) * items.length <= cost) return undefined;
  const columns = columnsIn(best);
  // An object comes forward with its name, but not before the item's own.
  for (const { parent, rank } of columns)
    if (parent) parent.rank = Math.min(parent.rank, Math.max(rank, SHOWN_FIRST + 1));
  return { items, columns: columns.sort(byReadingOrder) };
}

/** `steps` is the length of the paths of their keys. */
function choicesFor(folding: Folding, objects: number[], parent: Field | undefined, steps: number): Choices {
  const { tape } = folding;
  const { fields, complete, filled } = fieldsOf(folding, objects, parent);
  const first: Field[] = [];
  const plain: Field[] = [];
  const openable: Field[] = [];
  for (const field of fields) {
    const opens = steps < MAX_STEPS && openable.length < MAX_OPENED;
    if (opens && field.values.every((value) => tape.isObject(value))) openable.push(field);
    else if (!parent && field.rank <= SHOWN_FIRST && first.length < MAX_FIRST) first.push(field);
    else plain.push(field);
  }
  plain.sort((a, b) => b.gain - a.gain);
  let any = joined(allOf(first), prefixesOf(plain));
  let whole = complete ? allOf([...first, ...plain]) : [];
  for (const field of openable) {
    const inner = choicesFor(folding, field.values, field, steps + 1);
    const loss = lossOfPointers(folding, field.values);
    // Where nothing is left of the object, its own key and its braces go too.
    const nests = tape.children(field.values[0] as number).some((member) => tape.isContainer(member));
    const braces = nests ? BRACE_TOKENS.nested : BRACE_TOKENS.flat;
    const gone = either(allOf([field]), inner.whole, field.gain + braces * objects.length - loss);
    const effort = (inner.filled ? SPLIT_IN_THREE_TOKENS : SPLIT_TOKENS) * objects.length;
    const split = either(gone, inner.any, -effort - loss);
    split[0] = { gain: 0 };
    any = joined(any, split);
    whole = joined(whole, gone);
  }
  return { whole, any, filled };
}

/** `complete` if the fields are all that is written of the objects. */
function fieldsOf(
  folding: Folding,
  objects: number[],
  parent: Field | undefined,
): { fields: Field[]; complete: boolean; filled: boolean } {
  const { tape } = folding;
  const fields: Field[] = [];
  const columns = folding.columns.columnsOf(objects);
  let complete = objects.every((object) => tape.childCount(object) === columns.length);
  let filled = false;
  for (const values of columns) {
    const first = values[0] as number;
    const key = tape.name(first);
    let omitted = 0;
    let omittedTokens = 0;
    for (const value of values) {
      if (!folding.has(value, OMITTED)) continue;
      omitted++;
      omittedTokens += tokensOfBytes(tape.size(value)) + 0.2;
    }
    filled ||= omitted > 0;
    if (omitted === values.length) continue;
    const name = parent ? `${parent.name}.${key}` : key;
    // A column has every value, also those that a default would give.
    const saved = (values.length - omitted - 1) * folding.factsOf(first).tokens - omittedTokens;
    const rank = tape.isContainer(first)
      ? SHOWN_LAST + Number(tape.isObject(first))
      : folding.factsOf(first).readingRank;
    // In a column a dot is a step, and a number after one would read as an index.
    const misleads = key === '' || key === JSON_KEY || key.includes('.') || (parent && /^\d+$/.test(key));
    const nameable = !misleads && tape.isPlainKey(tape.key(first));
    if (nameable && saved > 0)
      fields.push({ name, values, parent, gain: saved - (name.length - key.length) / 5, rank });
    else complete = false;
  }
  return { fields, complete, filled };
}

/** An object that is laid out in columns cannot be a pointer. This is what those that could have been would save. */
function lossOfPointers(folding: Folding, objects: number[]): number {
  const { tape } = folding;
  let loss = 0;
  for (const object of objects) {
    if (!folding.has(object, REPEATED) || !folding.has(object, HIDDEN)) continue;
    let tokens = -POINTER_TOKENS;
    for (let member = object + 1, end = tape.next(object); member < end; member = tape.next(member)) {
      if (!folding.has(member, OMITTED)) tokens += folding.factsOf(member).tokens + tokensOfBytes(tape.size(member));
    }
    loss += Math.max(0, tokens);
  }
  return loss;
}
