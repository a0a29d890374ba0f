import type { Finder } from './finder.ts';
import { noLosses } from './marker.ts';
import { applySplices, type Splice } from './splices.ts';
import { isString, scalarOf } from './walk.ts';

/** Replaces the strings that `fields` finds with what `rewrite` returns for them. */
export function rewriteLinks(bytes: Buffer, fields: Finder, rewrite: (url: string) => string): Buffer {
  const splices: Splice[] = [];
  fields.find(bytes, (_, span) => {
    if (!isString(bytes, span)) return;
    const url = scalarOf(bytes, span);
    const rewritten = rewrite(url);
    if (rewritten !== url) splices.push({ start: span.start, end: span.end, text: JSON.stringify(rewritten) });
  });
  return splices.length === 0 ? bytes : applySplices(bytes, splices, noLosses());
}
