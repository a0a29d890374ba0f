import { Finder } from './finder.ts';
import { MARKER_KEY, SENTINEL } from './marker.ts';
import { isString, scalarOf } from './walk.ts';

const finder = new Finder([`**.${MARKER_KEY}`, '**']);

/**
 * Tells whether a JSON document is, or holds, one that was pruned: it has the marker as a key, or a string that ends
 * in the sentinel. `marker` is the marker's text, which says where the original is.
 */
export function findPruned(bytes: Buffer): { marker?: string } | undefined {
  // Both signs contain this word, unless a writer has escaped its letters.
  if (!bytes.includes('prune') && !bytes.includes('\\u00')) return undefined;
  let found: { marker?: string } | undefined;
  const valid = finder.find(bytes, (path, span) => {
    if (!isString(bytes, span)) return;
    if (path === 0 && span.keyStart >= 0) found = { marker: scalarOf(bytes, span) };
    else if (!found && scalarOf(bytes, span).endsWith(SENTINEL)) found = {};
  });
  return valid ? found : undefined;
}
