import { Finder } from './finder.ts';
import { FOLDED_KEY, SAME_KEY } from './fold/format.ts';
import { EVERY, stepsOf } from './fold/jq-path.ts';
import { NOTE_OPENINGS } from './fold/note.ts';
import { MARKER_KEY, SENTINEL } from './marker.ts';
import type { Span } from './scanner.ts';
import { isObject, isString, keyOf, scalarOf } from './walk.ts';

const textOf = (bytes: Buffer, span: Span): string => (isString(bytes, span) ? scalarOf(bytes, span) : '');

function isPointer(path: string): boolean {
  const steps = stepsOf(path) ?? [];
  return steps.length > 0 && !steps.includes(EVERY);
}

const isEntry = (bytes: Buffer, span: Span): boolean =>
  isObject(bytes, span) && stepsOf(keyOf(bytes, span)) !== undefined;

/** The members that only we write, by their paths. A user's own `_folded` or `_same` holds something else. */
const SIGNS: Record<string, (bytes: Buffer, member: Span) => boolean> = {
  [`**.${MARKER_KEY}`]: isString,
  [`**.${SAME_KEY}`]: (bytes, member) => isPointer(textOf(bytes, member)),
  [`**.${FOLDED_KEY}.note`]: (bytes, member) =>
    NOTE_OPENINGS.some((opening) => textOf(bytes, member).startsWith(opening)),
  [`**.${FOLDED_KEY}.defaults.*`]: isEntry,
  [`**.${FOLDED_KEY}.patterns.*`]: isEntry,
};
const checks = Object.values(SIGNS);
const finder = new Finder([...Object.keys(SIGNS), '**']);

/** Every sign contains one of these, unless a writer has escaped its letters. */
const TRACES = ['prune', FOLDED_KEY, SAME_KEY, '\\u00'];

/**
 * Tells whether a JSON document is, or holds a part of, one that was pruned or folded: it has one of our keys, or a
 * string that ends in the sentinel. `marker` is the marker's text, which says where the original is.
 */
export function findPruned(bytes: Buffer): { marker?: string } | undefined {
  if (!TRACES.some((trace) => bytes.includes(trace))) return undefined;
  let found: { marker?: string } | undefined;
  const valid = finder.find(bytes, (path, span) => {
    const check = checks[path];
    if (check ? span.keyStart >= 0 && check(bytes, span) : !found && textOf(bytes, span).endsWith(SENTINEL)) {
      found = path === 0 ? { marker: scalarOf(bytes, span) } : (found ?? {});
    }
  });
  return valid ? found : undefined;
}
