import { Finder } from './finder.ts';
import { Plan } from './plan.ts';
import { type ScanFailure, type Span, scan } from './scanner.ts';

/** Cuts nothing. Scanning with it validates and minifies. */
export const EMPTY_PLAN = new Plan({});

/** The same values without whitespace between their parts, or why the bytes are not JSON or JSON Lines. */
export function minify(bytes: Buffer): Buffer | ScanFailure {
  const scanned = scan(bytes, EMPTY_PLAN);
  return typeof scanned === 'string' ? scanned : Buffer.from(scanned.output);
}

/** Why the bytes are not JSON or JSON Lines, if they are not. */
export function faultIn(bytes: Buffer): ScanFailure | undefined {
  const scanned = scan(bytes, EMPTY_PLAN);
  return typeof scanned === 'string' ? scanned : undefined;
}

export const isJson = (bytes: Buffer): boolean => faultIn(bytes) === undefined;

const roots = new Finder(['.']);

/** Visits the one value of a JSON document, or each of JSON Lines. False for anything else. */
export const visitRoots = (bytes: Buffer, visit: (root: Span) => void): boolean =>
  roots.find(bytes, (_, span) => span.depth === 0 && visit(span));

/** One for a JSON document, more for JSON Lines, and none for anything else. */
export function countJsonValues(bytes: Buffer): number {
  let count = 0;
  return visitRoots(bytes, () => count++) ? count : 0;
}
