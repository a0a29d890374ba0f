// What things cost a model, in tokens. They are estimates: a tokenizer is too slow to load and to run here.
import { countPieces, samplePieces } from '../pieces.ts';

/** What JSON of this length costs, roughly. */
export const tokensOfBytes = (bytes: number): number => Math.max(1, bytes / 3.4);

/** A name costs a token for each word, and for each group of digits. */
export const tokensOfName = (name: string): number => name.match(/[A-Z]?[a-z]{1,9}|[A-Z]{1,4}|\d{1,3}|\W/g)?.length ?? 1;

/** What a path could cost beyond its estimate, should its keys be no words. */
export function doubtOfPath(path: string): number {
  const small = path.match(/[a-z]/g)?.length ?? 0;
  const others = Buffer.byteLength(path.replace(/[\w.[\]]/g, ''));
  return 0.3 * small + 0.4 * (path.match(/[A-Z]/g)?.length ?? 0) + others;
}

/** The signs of JSON, each numbered from 1 on. A backslash mostly joins the token of its quote, and counts for nothing. */
const SIGNS = '":,[]{}';
const FIRST_BRACKET = 4;
const [SMALL, CAPITAL, ESCAPE] = [8, 9, 10];

const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (/[a-z]/i.test(character)) return byte >= 0x61 ? SMALL : CAPITAL;
  return character === '\\' ? ESCAPE : SIGNS.indexOf(character) + 1;
});

/** The runs of signs with a bracket that o200k has one token for, as numbers of three bits a sign. */
const SINGLE_TOKENS = new Set(
  '{ } [ ] {" "} ":{" "},{" },{" }," ":[ ":[" ]," ],[ [] }}'
    .split(' ')
    .map((run) => [...run].reduce((code, sign) => 8 * code + SIGNS.indexOf(sign) + 1, 0)),
);

/** The count of pieces, with what it misses in JSON: the words of `camelCase`, and runs of signs that take several tokens. */
export function estimateTokens(bytes: Buffer): number {
  let tokens = countPieces(bytes);
  let previous = 0;
  let run = 0;
  let signs = 0;
  let brackets = 0;
  for (let at = 0; at <= bytes.length; at++) {
    const kind = at < bytes.length ? (KINDS[bytes[at] as number] as number) : 0;
    if (kind > 0 && kind < SMALL) {
      if (++signs <= 8) run = 8 * run + kind;
      if (kind >= FIRST_BRACKET) brackets++;
    } else if (kind !== ESCAPE && signs > 0) {
      if (brackets > 0 && !SINGLE_TOKENS.has(run)) tokens += Math.max(1, 0.6 * brackets);
      tokens += Math.max(0, signs - brackets - 5) / 2;
      run = signs = brackets = 0;
    }
    if (kind === CAPITAL && previous === SMALL) tokens++;
    previous = kind;
  }
  return tokens;
}

/** A smaller saving is not worth a reader's effort. */
const LEAST_SAVING = 0.02;
/** A saving this large in a sample of a long document needs no closer look. */
const CLEAR_SAVING = 0.25;
const LONG_BYTES = 16_384;
/** Covers the tokens by which our keys and the note exceed their estimate. */
const MARGIN_TOKENS = 6;

/**
 * Tells whether folding is sure to save tokens, though `extraTokens` are still to come. Bytes alone would mislead: a
 * long run of spaces or dashes is only a token or two.
 */
export function pays(before: Buffer, after: Buffer, extraTokens: number): boolean {
  const saves = (share: number, count: (bytes: Buffer) => number): boolean =>
    count(after) + extraTokens + MARGIN_TOKENS <= (1 - share) * count(before);
  if (after.length >= before.length) return false;
  return (before.length > LONG_BYTES && saves(CLEAR_SAVING, samplePieces)) || saves(LEAST_SAVING, estimateTokens);
}
