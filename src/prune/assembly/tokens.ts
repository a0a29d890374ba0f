// Where JSON's tokens end in the scanner's memory. This file is AssemblyScript. Zero bytes follow the input, and end every loop.

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
const BACKSLASH = 0x5c;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
export const NEWLINE = 0x0a;

export function byteAt(at: i32): i32 {
  return load<u8>(at);
}

function isDigit(c: i32): bool {
  return u32(c - 0x30) <= 9;
}

function isHex(c: i32): bool {
  return isDigit(c) || u32((c | 0x20) - 0x61) <= 5;
}

function equalTo(bytes: v128, c: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(c)));
}

/** How many of sixteen bytes are whitespace before the first that is not. */
function spaceIn(bytes: v128): i32 {
  const blank = v128.or(equalTo(bytes, 0x20), equalTo(bytes, 0x09));
  return ctz(~i8x16.bitmask(v128.or(blank, v128.or(equalTo(bytes, 0x0a), equalTo(bytes, 0x0d)))));
}

/** The length of the whitespace at `from`. With `copy`, it is also written to `to`. */
export function spaceAt(from: i32, to: i32, copy: bool): i32 {
  let length = 0;
  while (true) {
    const bytes = v128.load(from + length);
    if (copy) v128.store(to + length, bytes);
    const run = inline.always(spaceIn(bytes));
    length += run;
    if (run < 16) return length;
  }
}

/** A bit for each quote, backslash and control character. */
function stopsIn(bytes: v128): i32 {
  // Flipping bit 1 turns the quote into 0x20 and keeps the control characters below it: one comparison for both.
  // Flipping bit 7 too lets that be a signed comparison, which is the kind that processors have.
  const low = i8x16.lt_s(v128.xor(bytes, i8x16.splat(i8(0x82))), i8x16.splat(i8(0xa1)));
  return i8x16.bitmask(v128.or(low, equalTo(bytes, BACKSLASH)));
}

/** The length of the escape at a backslash, or 0 if it is not one. */
function escapeLength(at: i32): i32 {
  const c = byteAt(at + 1);
  if (c === 0x75) {
    return isHex(byteAt(at + 2)) && isHex(byteAt(at + 3)) && isHex(byteAt(at + 4)) && isHex(byteAt(at + 5)) ? 6 : 0;
  }
  const letter = c === 0x6e || c === 0x72 || c === 0x74 || c === 0x62 || c === 0x66;
  return letter || c === QUOTE || c === BACKSLASH || c === 0x2f ? 2 : 0;
}

/** Where the digits that start here end, or 0 if there are none. */
function digitsEnd(at: i32): i32 {
  if (!isDigit(byteAt(at))) return 0;
  do at++;
  while (isDigit(byteAt(at)));
  return at;
}

/** Where the number that starts here ends, or 0 if it is not one. */
function numberEnd(at: i32): i32 {
  if (byteAt(at) === 0x2d) at++;
  at = byteAt(at) === 0x30 ? at + 1 : digitsEnd(at);
  if (at && byteAt(at) === 0x2e) at = digitsEnd(at + 1);
  if (!at || (byteAt(at) | 0x20) !== 0x65) return at;
  const sign = byteAt(at + 1);
  return digitsEnd(sign === 0x2b || sign === 0x2d ? at + 2 : at + 1);
}

/** Where the number, `true`, `false` or `null` that starts here ends, or 0 if it is none of them. */
export function literalEnd(at: i32): i32 {
  const word = load<u32>(at);
  if (word === 0x6c6c756e || word === 0x65757274) return at + 4;
  return word === 0x736c6166 && byteAt(at + 4) === 0x65 ? at + 5 : inline.always(numberEnd(at));
}

/** Where the string whose quote is here ends, or 0 if it is not valid. */
export function stringEnd(at: i32): i32 {
  at++;
  while (true) {
    const stops = inline.always(stopsIn(v128.load(at)));
    if (!stops) {
      at += 16;
      continue;
    }
    at += ctz(stops);
    if (byteAt(at) === QUOTE) return at + 1;
    const escaped = byteAt(at) === BACKSLASH ? inline.always(escapeLength(at)) : 0;
    if (!escaped) return 0;
    at += escaped;
  }
}

/** `null`, `""`, `[]` or `{}`. */
export function isEmpty(value: i32, length: i32): bool {
  const c = byteAt(value);
  if ((c | 0x20) === OPEN_OBJECT) return spaceAt(value + 1, 0, false) === length - 2;
  return c === 0x6e || (length === 2 && c === QUOTE);
}

/** A string that starts `http:` or `https:`. */
export function isLink(value: i32, length: i32): bool {
  if (length < 8 || byteAt(value) !== QUOTE || load<u32>(value, 1) !== 0x70747468) return false;
  return byteAt(value + 5) === COLON || load<u16>(value, 5) === 0x3a73;
}
