// Finds our marker, or a device of folding, in one layer of a write.
import { COLUMNS_KEY, FOLDED_KEY, JSON_KEY, ROWS_KEY, SAME_KEY } from '../../prune/fold/format.ts';
import { NOTE_OPENINGS } from '../../prune/fold/note.ts';
import { MARKER_KEY, SENTINEL } from '../../prune/marker.ts';
import { findPruned, TRACES } from '../../prune/write-back.ts';
import type { Layer } from './wrappings.ts';

/** A script may write a document with either kind of quote, and may escape them. */
const QUOTE = String.raw`\\{0,8}["']`;
const SPACE = String.raw`(?:\s|\\[nrt]){0,200}`;
const key = (name: string): string => `["']${name}${QUOTE}: ?`;
const WORDS = String.raw`([^\n]{0,1000}?; (?:[\w-]{1,64} handle: |original: \S{1,300}/)[\w-]{16})(?![\w-])`;

/** The marker starts a line, or is a key beside another. Anywhere else it is only being mentioned. */
const MARKER_IN_TEXT = new RegExp(
  [
    String.raw`^[ \t-]{0,200}${MARKER_KEY}: ["']?${WORDS}`,
    String.raw`,${SPACE}\\{0,8}${key(MARKER_KEY)}${QUOTE}${WORDS}${QUOTE}${SPACE}[,}]`,
    String.raw`\{${SPACE}\\{0,8}${key(MARKER_KEY)}${QUOTE}${WORDS}${QUOTE},`,
  ].join('|'),
  'm',
);
/** The end or the middle of a cut string, a pointer, the start of `_folded`, a table or a `_json`. */
const DEVICE_IN_TEXT = new RegExp(
  [
    String.raw`${SENTINEL.replace(/[.[\]]/g, '\\$&')}(?:\.{3}|${QUOTE}${SPACE}[,}\]]|\s{0,8}$)`,
    String.raw`${key(SAME_KEY)}${QUOTE}\.[A-Za-z_[\\]`,
    String.raw`${key(FOLDED_KEY)}\{${SPACE}\\{0,8}${key('note')}${QUOTE}(?:${NOTE_OPENINGS.join('|')})`,
    String.raw`${key(COLUMNS_KEY)}\[[^\]]{1,4000}\],${SPACE}\\{0,8}${key(ROWS_KEY)}\[${SPACE}\[`,
    String.raw`\{${SPACE}\\{0,8}${key(JSON_KEY)}[[{]`,
  ].join('|'),
);

/** `marker` is the marker's text, if that is what was found. */
export function signIn({ text, value }: Layer): { marker?: string | undefined } | undefined {
  if (value) return findPruned(Buffer.from(text));
  if (!TRACES.some((trace) => text.includes(trace))) return undefined;
  const marker = MARKER_IN_TEXT.exec(text)?.slice(1).find(Boolean);
  return marker || DEVICE_IN_TEXT.test(text) ? { marker } : undefined;
}
