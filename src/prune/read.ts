import {
  CLOSE_OBJECT,
  COLON,
  COMMA,
  closes,
  opens,
  QUOTE,
  SPACE,
  spaceBefore,
  stringEnd,
  viewOf,
  wordEnd,
} from './syntax.ts';

/** Is told the parts of a document in order. The lines of JSON Lines are entries of a list that never opens or closes. */
export interface Listener {
  open?(start: number): void;
  close?(end: number): void;
  key?(start: number, end: number): void;
  scalar?(start: number, end: number): void;
  /** An entry of a list or an object ends here, and another follows. Returns where to go on. */
  between?(at: number): number;
}

/** Where the last value of a document ends. */
export const contentEnd = (bytes: Buffer): number => spaceBefore(bytes, bytes.length);

/**
 * Reads valid JSON or JSON Lines, and keeps nothing of it. The scanner tells of a value only once it has ended, and
 * cannot skip. This is for work that must know what it is inside of, such as editing in one pass.
 */
export function read(bytes: Buffer, listener: Listener): void {
  const view = viewOf(bytes);
  const limit = contentEnd(bytes);
  for (let at = 0; at < limit; ) {
    const byte = bytes[at] as number;
    const start = at++;
    // Outside strings, only a byte-order mark has bytes above ASCII.
    if (byte === COMMA || byte === COLON || byte <= SPACE || byte > 0x7f) continue;
    if (opens(byte)) {
      listener.open?.(start);
      continue;
    }
    if (!closes(byte)) at = byte === QUOTE ? stringEnd(view, start) : wordEnd(bytes, start);
    let next = at;
    while (next < limit && (bytes[next] as number) <= SPACE) next++;
    const following = next < limit ? (bytes[next] as number) : CLOSE_OBJECT;
    if (following === COLON) {
      listener.key?.(start, at);
      continue;
    }
    if (closes(byte)) listener.close?.(at);
    else listener.scalar?.(start, at);
    if (!closes(following)) at = listener.between?.(at) ?? at;
  }
}
