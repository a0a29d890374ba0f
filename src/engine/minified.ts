// What becomes of JSON that no rule cuts and that does not fold: it loses its white space.
import { isDataMap } from '../prune/data-map.ts';
import { tokensOfMarker } from '../prune/dense.ts';
import { withMarker } from '../prune/marker.ts';
import { contentEnd } from '../prune/read.ts';
import { tokensOfSpace } from '../prune/recast.ts';
import { scan } from '../prune/scanner.ts';
import { EMPTY_PLAN } from '../prune/validate.ts';
import type { Level, PrunedOutcome } from './engine.ts';
import { describeLosses } from './marker.ts';

/** Undefined if that saves nothing. A model at `dense` is told of it, in case it took the document for a file. */
export function minified(bytes: Buffer, level: Level, recovery: string): PrunedOutcome | undefined {
  const marked = level === 'dense' && recovery !== '';
  if (marked && isDataMap(bytes)) return undefined;
  const scanned = scan(bytes, EMPTY_PLAN);
  if (typeof scanned === 'string' || scanned.marked || (marked && scanned.markerAt < 0)) return undefined;
  const losses = { folded: marked };
  const marker = describeLosses(losses, recovery);
  // Indentation takes few tokens for its bytes, and a handle takes many.
  if (marked && tokensOfSpace(bytes, scanned.output) <= tokensOfMarker(marker)) return undefined;
  const body = marked ? withMarker(scanned, marker) : Buffer.from(scanned.output);
  return contentEnd(body) < contentEnd(bytes) ? { kind: 'pruned', body, losses, rule: 'minify', level } : undefined;
}
