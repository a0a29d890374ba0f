import { Plan } from './plan.ts';
import type { Span } from './scanner.ts';
import { isObject, keyOf, walk } from './walk.ts';

/** As programmers name fields. Ids, dates, versions, paths, host names and codes such as `USD` do not fit. */
const FIELD_NAME = /^(?![0-9a-f-]{12,}$)(?!.*\d{3})(?:@[\w.]+|[_$]*[A-Za-z][\w-]*)$/;
export const looksLikeData = (key: string): boolean => !FIELD_NAME.test(key) || /^[^a-z]{3,}$/.test(key);

/** Fewer objects of one make may well be fields, such as `head` and `base`. */
const RECORDS = 3;

const twoLevels = new Plan({ watch: ['.', '*', '*.*'] });

/**
 * Tells whether a document's root is a map of data, in which the marker would pass for one more entry: every key
 * looks like data, or every value is an object with the same keys.
 */
export function isDataMap(bytes: Buffer): boolean {
  // Nearly every document is cleared by how it opens: with an array, or with a plain field that is no object.
  if (/^\s*(\[|\{\s*"[a-z_]{1,11}"\s*:\s*[^\s{])/.test(bytes.toString('latin1', 0, 48))) return false;
  const makes = new Set<string>();
  let map: boolean | undefined;
  walk(bytes, twoLevels, (span: Span, children: Span[]) => {
    if (map !== undefined) return;
    if (span.depth === 1) {
      makes.add(isObject(bytes, span) ? children.map((child) => keyOf(bytes, child)).join() : '');
    } else if (span.depth === 0) {
      const alike = children.length >= RECORDS && makes.size === 1 && !makes.has('');
      const entries = isObject(bytes, span) && children.length > 0;
      map = entries && (alike || children.every((child) => looksLikeData(keyOf(bytes, child))));
    }
  });
  return map ?? false;
}
