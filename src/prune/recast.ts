// Weighs a text against the same content in another form, where bytes would mislead: indentation is nearly free.
import { estimateTokens } from './fold/costs.ts';
import { countPieces } from './pieces.ts';
import { NEWLINE, SPACE } from './syntax.ts';

/** What the estimate can be out by: a share of the text, and a handle that happens to be costly. */
const DOUBT = { share: 0.05, tokens: 12 };
const TAB = 0x09;

/** A line's indentation is a token of its own, which the estimates for minified JSON know nothing of. */
function indentedLines(bytes: Buffer): number {
  let indented = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) {
    if (bytes[at + 1] === TAB || (bytes[at + 1] === SPACE && bytes[at + 2] === SPACE)) indented++;
  }
  return indented;
}

const tokensOf = (bytes: Buffer): number => estimateTokens(bytes) + indentedLines(bytes);

/** Whether `after` is sure to take fewer tokens than `before`. */
export const savesTokens = (before: Buffer, after: Buffer): boolean =>
  tokensOf(after) + DOUBT.tokens <= (1 - DOUBT.share) * tokensOf(before);

/** So much white space pays for any marker, however it is laid out, and is not counted. */
const AMPLE_SPACE_BYTES = 4096;
/** Nor is it counted where it is a smaller share of the bytes than this, as the line end after a document is. */
const LEAST_SPACE_SHARE = 0.01;
/** For the odd run of signs that takes more tokens than its length suggests. */
const MARGIN_TOKENS = 4;

const SIGNS = /[^\p{L}\p{N}\s]{2,}/gu;
const JOINS_VALUES = /["[\]{}]/;
/** The commonest runs of signs between values that o200k has one token for. */
const SINGLE_TOKENS = new Set('", ," ": "," ":" ":{" {" [" "} "] "},{" },{" ],[ }} }] ]}'.split(' '));

/** The tokens that minifying a document is sure to save, as far as they matter beside a marker. */
export function tokensOfSpace(given: Buffer, minified: Buffer): number {
  const bytes = given.length - minified.length;
  if (bytes >= AMPLE_SPACE_BYTES) return Infinity;
  if (bytes < LEAST_SPACE_SHARE * given.length) return 0;
  let saved = countPieces(given) + indentedLines(given) - countPieces(minified);
  // Signs that white space kept apart are one piece now, but not always one token.
  for (const run of minified.toString().match(SIGNS) ?? []) {
    if (!SINGLE_TOKENS.has(run) && JOINS_VALUES.test(run)) saved -= Math.max(1, Math.ceil(run.length / 2) - 1);
  }
  return Math.max(0, saved - MARGIN_TOKENS);
}
