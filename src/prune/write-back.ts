import { Finder } from './finder.ts';
import { COLUMNS_KEY, FOLDED_KEY, JSON_KEY, ROWS_KEY, SAME_KEY } from './fold/format.ts';
import { EVERY, stepsOf } from './fold/jq-path.ts';
import { isOurNote } from './fold/note.ts';
import { GAP, MARKER_KEY, SENTINEL } from './marker.ts';
import type { Span } from './scanner.ts';
import { CLOSE_OBJECT, OPEN_OBJECT, opens, SPACE, spaceBefore } from './syntax.ts';
import { isObject, isString, keyOf, scalarOf } from './walk.ts';

const textOf = (bytes: Buffer, span: Span): string => (isString(bytes, span) ? scalarOf(bytes, span) : '');

function isPointer(path: string): boolean {
  const steps = stepsOf(path) ?? [];
  return steps.length > 0 && !steps.includes(EVERY);
}

const isEntry = (bytes: Buffer, span: Span): boolean =>
  isObject(bytes, span) && stepsOf(keyOf(bytes, span)) !== undefined;

/** True for the only member of an object, if it holds a list or an object. */
function isWrapped(bytes: Buffer, { keyStart, start, end }: Span): boolean {
  let after = end;
  while ((bytes[after] as number) <= SPACE) after++;
  const alone = bytes[spaceBefore(bytes, keyStart) - 1] === OPEN_OBJECT && bytes[after] === CLOSE_OBJECT;
  return alone && opens(bytes[start] as number);
}

/** How a table's `_columns` and `_rows` begin, whatever their indent. It takes both, in one object, to make a sign. */
const TABLE_PARTS: Record<string, RegExp> = { [`**.${COLUMNS_KEY}`]: /^\[\s*"/, [`**.${ROWS_KEY}`]: /^\[\s*\[/ };
const OPENING_BYTES = 1024;

/** The members that only we write, by their paths. A user's own key of the same name holds something else. */
const SIGNS: Record<string, (bytes: Buffer, member: Span) => boolean> = {
  [`**.${MARKER_KEY}`]: isString,
  [`**.${SAME_KEY}`]: (bytes, member) => isPointer(textOf(bytes, member)),
  [`**.${JSON_KEY}`]: isWrapped,
  [`**.${FOLDED_KEY}.note`]: (bytes, member) => isOurNote(textOf(bytes, member)),
  [`**.${FOLDED_KEY}.defaults.*`]: isEntry,
  [`**.${FOLDED_KEY}.patterns.*`]: isEntry,
};
const checks = Object.values(SIGNS);
const openings = Object.values(TABLE_PARTS);
const finder = new Finder([...Object.keys(SIGNS), ...Object.keys(TABLE_PARTS), '**']);

/** Every sign contains one of these, unless a writer has escaped its letters. */
export const TRACES = ['prune', FOLDED_KEY, SAME_KEY, ROWS_KEY, JSON_KEY];

/**
 * Tells whether a JSON document is, or holds a part of, one that was pruned or folded: it has one of our keys, or a
 * string that was shortened. `marker` is the marker's text, which says where the original is.
 */
export function findPruned(bytes: Buffer): { marker?: string } | undefined {
  if (![...TRACES, '\\u00'].some((trace) => bytes.includes(trace))) return undefined;
  let found: { marker?: string } | undefined;
  /** By depth: the part of a table that the object which is open there has shown. */
  const parts: (RegExp | undefined)[] = [];
  const valid = finder.find(bytes, (path, span) => {
    const { keyStart, start, end, depth } = span;
    const check = checks[path];
    const opening = openings[path - checks.length];
    if (check) {
      if (keyStart >= 0 && check(bytes, span)) found = path === 0 ? { marker: scalarOf(bytes, span) } : (found ?? {});
    } else if (opening) {
      if (keyStart < 0 || !opening.test(bytes.toString('latin1', start, Math.min(end, start + OPENING_BYTES)))) return;
      if ((parts[depth] ?? opening) !== opening) found ??= {};
      parts[depth] = opening;
    } else {
      if (parts[depth + 1]) parts[depth + 1] = undefined;
      const text = found ? '' : textOf(bytes, span);
      if (text.endsWith(SENTINEL) || text.includes(GAP)) found = {};
    }
  });
  return valid ? found : undefined;
}
