import type { Column } from './columns.ts';
import { type Folding, HIDDEN, OMITTED } from './folding.ts';
import { JSON_KEY, MAX_FOLD_DEPTH } from './format.ts';
import { EVERY, extend } from './jq-path.ts';
import type { Tape } from './tape.ts';

/** All the objects that a path without indexes names. */
export interface Place {
  path: string;
  objects: number[];
  /** The keys that every one of the objects has. */
  columns: Column[];
}

/** Visits each place that has several objects, before the places inside it. */
export function visitPlaces(
  folding: Folding,
  visitor: (place: Place) => void,
  path = '',
  containers = [0],
  depth = 0,
): void {
  const { tape } = folding;
  if (depth > MAX_FOLD_DEPTH || containers.every((value) => folding.has(value, HIDDEN))) return;
  const objects: number[] = [];
  let arrays = false;
  for (const value of containers) {
    if (tape.isObject(value)) objects.push(value);
    else arrays ||= tape.size(value) > 2;
  }
  // Where a path names both arrays and objects, `[]` would run over the values of both.
  if (arrays && objects.some((value) => tape.size(value) > 2 || value === folding.host)) return;
  const columns = objects.length > 1 ? folding.columns.columnsOf(objects) : [];
  if (columns.length > 0) visitor({ path, objects, columns });

  const inner = containersIn(folding, containers);
  if (inner.length === 0) return;
  const byKey = arrays ? undefined : groupedByKey(tape, inner);
  if (!byKey || areMaps(folding, objects, inner, byKey)) {
    visitPlaces(folding, visitor, extend(path, EVERY), inner, depth + 1);
    return;
  }
  for (const [key, members] of byKey) {
    if (tape.isPlainKey(key))
      visitPlaces(folding, visitor, extend(path, tape.names[key] as string), members, depth + 1);
  }
}

/** The objects and arrays directly inside some others, from which they inherit being hidden. */
function containersIn(folding: Folding, parents: number[]): number[] {
  const { tape } = folding;
  const inner: number[] = [];
  for (const parent of parents) {
    const hidden = folding.has(parent, HIDDEN);
    for (let child = parent + 1, end = tape.next(parent); child < end; child = tape.next(child)) {
      if (!tape.isContainer(child)) continue;
      if (hidden || folding.has(child, OMITTED)) folding.set(child, HIDDEN);
      inner.push(child);
    }
  }
  return inner;
}

function groupedByKey(tape: Tape, members: number[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const member of members) {
    const key = tape.key(member);
    if (!groups.get(key)?.push(member)) groups.set(key, [member]);
  }
  return groups;
}

/**
 * Tells whether objects are better read as maps, so that their values make one place and not one for each key. That
 * is so where there are more keys than objects, and the values are all lists, or all objects with many keys in common.
 */
function areMaps(folding: Folding, objects: number[], values: number[], byKey: Map<number, number[]>): boolean {
  const { tape } = folding;
  // In the host, `[]` would also meet the marker. And a step into a `_json` is always by name.
  if (byKey.size <= objects.length || objects.includes(folding.host)) return false;
  if (byKey.has(tape.keyNamed(JSON_KEY) ?? -1)) return false;
  if (values.every((value) => tape.isArray(value))) return areAlike(folding, containersIn(folding, values));
  return areAlike(folding, values);
}

function areAlike({ tape, columns }: Folding, values: number[]): boolean {
  if (values.length === 0 || !values.every((value) => tape.isObject(value))) return false;
  const members = values.reduce((sum, value) => sum + tape.childCount(value), 0);
  return 2 * columns.read(values).length * values.length >= members;
}
