// What a marker costs. A tokenizer is too slow to load for that, so this errs on the high side.
import { memoised } from '../http/memo.ts';

/** A handle is 16 random characters. All count alike, so that the words of a marker do not depend on its handle. */
const HANDLE_TOKENS = 14;
const HANDLE_AT_END = /[\w-]{16}$/;

const PIECE = /[A-Z]?[a-z]+|[A-Z]+|\d{1,3}| (?=\d)|[:[\].]{2}|\S/g;
/** Letters that cannot be spoken are split into many tokens. */
const NO_WORD = /[^aeiouy]{4}|^[^aeiouy]*$|[aeiou]{3}|[qxzj][^aeioupt]/i;

function tokensOfPiece(piece: string): number {
  // These mostly join the word after them.
  if (piece === '.' || piece === '_') return 0.6;
  if (!/^[a-z]/i.test(piece)) return piece.charCodeAt(0) > 0x7f ? 3 : 1;
  return NO_WORD.test(piece) || /^[A-Z]+$/.test(piece) ? Math.ceil(0.6 * piece.length) : Math.ceil(piece.length / 9);
}

export const tokensOfWords = memoised((words) =>
  (words.match(PIECE) ?? []).reduce((sum: number, piece) => sum + tokensOfPiece(piece), 0),
);

export const tokensOfRecovery = (recovery: string): number =>
  recovery ? 1 + tokensOfWords(recovery.replace(HANDLE_AT_END, '')) + HANDLE_TOKENS : 0;
