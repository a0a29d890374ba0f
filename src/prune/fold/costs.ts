// What things cost a model, in tokens. They are estimates: a tokenizer is too slow to load and to run here.
import { countPieces, samplePieces } from '../pieces.ts';

/** What JSON of this length costs, roughly. */
export const tokensOfBytes = (bytes: number): number => Math.max(1, bytes / 3.4);

/** The signs of JSON are the kinds from 1 to 7. A backslash mostly joins the token of its quote, and counts for nothing. */
const SIGNS = '":,[]{}';
const OTHER = 0;
const FIRST_BRACKET = 4;
const SMALL = 8;
const CAPITAL = 9;
const DIGIT = 10;
const ESCAPE = 11;

const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (/[a-z]/i.test(character)) return byte >= 0x61 ? SMALL : CAPITAL;
  if (/\d/.test(character)) return DIGIT;
  return character === '\\' ? ESCAPE : SIGNS.indexOf(character) + 1;
});

const kindAt = (text: string, at: number): number => KINDS[Math.min(text.charCodeAt(at), 0xff)] as number;

/** A key or a path costs a token for each word, for each group of digits, and for each character outside ASCII. */
export function tokensOfName(name: string): number {
  let tokens = 0;
  let previous = OTHER;
  let length = 0;
  for (let at = 0; at < name.length; at++) {
    const kind = kindAt(name, at);
    const goesOn = kind === previous || (kind === SMALL && previous === CAPITAL);
    if (!goesOn || length === (kind === SMALL ? 10 : 3)) length = 0;
    if (kind === OTHER ? name.charCodeAt(at) > 0x7f : length++ === 0) tokens++;
    previous = kind;
  }
  return Math.max(1, tokens);
}

/** What a key costs with its colon. Long words are rarer, and so likelier to take two tokens. */
export function tokensOfKey(name: string): number {
  const words = tokensOfName(name);
  return words + 1 + Math.max(0, name.length / words - 5) / 6;
}

/** What a path could cost beyond its estimate, should its keys be no words. */
export function doubtOfPath(path: string): number {
  let doubt = 0;
  for (let at = 0; at < path.length; at++) {
    const kind = kindAt(path, at);
    if (kind === SMALL || kind === CAPITAL) doubt += 0.35;
    else if (path.charCodeAt(at) > 0x7f) doubt += 3;
    else if (kind !== DIGIT && !'._[]'.includes(path.charAt(at))) doubt++;
  }
  return doubt;
}

/** The runs of signs with a bracket that o200k has one token for. A run is a number, with three bits for each sign. */
const LONGEST_SINGLE = 5;
const SINGLE_TOKENS = new Uint8Array(8 ** LONGEST_SINGLE);
for (const run of '{ } [ ] {" "} ":{" "},{" },{" }," ":[ ":[" ]," ],[ [] }}'.split(' ')) {
  SINGLE_TOKENS[[...run].reduce((code, sign) => 8 * code + SIGNS.indexOf(sign) + 1, 0)] = 1;
}

/** The count of pieces, with what it misses in JSON: the words of `camelCase`, and runs of signs that take several tokens. */
export function estimateTokens(bytes: Buffer): number {
  let tenths = 0;
  let previous = OTHER;
  let run = 0;
  let signs = 0;
  let brackets = 0;
  for (let at = 0; at <= bytes.length; at++) {
    const kind = at < bytes.length ? (KINDS[bytes[at] as number] as number) : OTHER;
    if (kind === previous && kind >= SMALL) continue;
    if (kind !== OTHER && kind < SMALL) {
      if (++signs <= LONGEST_SINGLE) run = 8 * run + kind;
      if (kind >= FIRST_BRACKET) brackets++;
    } else if (signs > 0 && kind !== ESCAPE) {
      if (brackets > 0 && (signs > LONGEST_SINGLE || SINGLE_TOKENS[run] === 0)) tenths += Math.max(10, 6 * brackets);
      tenths += 5 * Math.max(0, signs - brackets - LONGEST_SINGLE);
      run = signs = brackets = 0;
    } else if (kind === CAPITAL && previous === SMALL) tenths += 10;
    previous = kind;
  }
  return countPieces(bytes) + tenths / 10;
}

/** A smaller saving is not worth a reader's effort. */
const LEAST_SAVING = 0.02;
/** A long document needs no closer look if it saves this much in a sample of its pieces, or that much in all of them. */
const CLEAR_IN_SAMPLE = 0.15;
const CLEAR_IN_PIECES = 0.07;
const LONG_BYTES = 2048;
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
  const long = before.length > LONG_BYTES;
  if (long && (saves(CLEAR_IN_SAMPLE, samplePieces) || saves(CLEAR_IN_PIECES, countPieces))) return true;
  return saves(LEAST_SAVING, estimateTokens);
}
