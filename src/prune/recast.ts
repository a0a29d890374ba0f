// Weighs a text against the same content in another form, where bytes would mislead: indentation is nearly free.
import { estimateTokens } from './fold/costs.ts';

/** What the estimate can be out by: a share of the text, and a handle that happens to be costly. */
const DOUBT = { share: 0.05, tokens: 12 };
const [LINE_FEED, SPACE] = [0x0a, 0x20];

/** A line's indentation is a token of its own, which the estimate for minified JSON knows nothing of. */
function tokensOf(bytes: Buffer): number {
  let indented = 0;
  for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) {
    if (bytes[at + 1] === SPACE && bytes[at + 2] === SPACE) indented++;
  }
  return estimateTokens(bytes) + indented;
}

/** Whether `after` is sure to take fewer tokens than `before`. */
export const savesTokens = (before: Buffer, after: Buffer): boolean =>
  tokensOf(after) + DOUBT.tokens <= (1 - DOUBT.share) * tokensOf(before);
