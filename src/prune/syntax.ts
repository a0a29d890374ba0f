// Reading JSON that the scanner has already validated.

export const NEWLINE = 0x0a;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const BACKSLASH = 0x5c;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

/** A bracket and a brace differ in one bit. */
export const opens = (byte: number): boolean => (byte | 0x20) === OPEN_OBJECT;
export const closes = (byte: number): boolean => (byte | 0x20) === CLOSE_OBJECT;

export const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Where the string that opens at `start` ends. */
export function stringEnd(view: DataView, start: number): number {
  const lastWord = view.byteLength - 4;
  for (let at = start + 1; ; ) {
    // Passes over four bytes at a time while none is a quote or a backslash: Hacker's Delight, "Find First 0-Byte".
    for (; at <= lastWord; at += 4) {
      const word = view.getInt32(at, true);
      const found = (((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
      if (found === 0) continue;
      at += (31 - Math.clz32(found & -found)) >> 3;
      break;
    }
    const byte = view.getUint8(at);
    if (byte === QUOTE) return at + 1;
    at += byte === BACKSLASH ? 2 : 1;
  }
}

/** Where the number, `true`, `false` or `null` at `start` ends. */
export function wordEnd(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== COMMA && (bytes[at] as number) > SPACE && !closes(bytes[at] as number))
    at++;
  return at;
}

/** Where the whitespace that ends at `at` begins. */
export function spaceBefore(bytes: Buffer, at: number): number {
  let start = at;
  while (start > 0 && (bytes[start - 1] as number) <= SPACE) start--;
  return start;
}

/** What a JSON string says. Undefined if it has half of a surrogate pair, which would not survive the trip through UTF-8. */
export function unquoted(string: Buffer): Buffer | undefined {
  const text: string = JSON.parse(string.toString());
  return /\p{Surrogate}/u.test(text) ? undefined : Buffer.from(text);
}

/** Each line, without its line feed, and where it starts. */
export function* linesOf(bytes: Buffer): Generator<[line: Buffer, start: number]> {
  for (let start = 0, next = 0; start < bytes.length; start = next) {
    next = bytes.indexOf(NEWLINE, start) + 1 || bytes.length + 1;
    yield [bytes.subarray(start, next - 1), start];
  }
}

/** Compares `length` bytes, four at a time. For short ranges this is several times quicker than `Buffer.compare`. */
export function sameBytes(a: DataView, aStart: number, b: DataView, bStart: number, length: number): boolean {
  if (length < 4) {
    for (let at = 0; at < length; at++) if (a.getUint8(aStart + at) !== b.getUint8(bStart + at)) return false;
    return true;
  }
  const last = length - 4;
  for (let at = 0; at < last; at += 4)
    if (a.getInt32(aStart + at, true) !== b.getInt32(bStart + at, true)) return false;
  return a.getInt32(aStart + last, true) === b.getInt32(bStart + last, true);
}
