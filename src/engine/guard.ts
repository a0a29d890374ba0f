// The write-back guard: tells whether a write holds something that we cut. Each way in finds the bytes, and words its refusal.
import { COLUMNS_KEY, FOLDED_KEY, JSON_KEY, ROWS_KEY, SAME_KEY } from '../prune/fold/format.ts';
import { NOTE_OPENINGS } from '../prune/fold/note.ts';
import { MARKER_KEY, SENTINEL } from '../prune/marker.ts';
import { findPruned, TRACES } from '../prune/write-back.ts';

/** The marker as text has it: the last line of a cut text, or a key of a document that travels as a string. */
const MARKER_IN_TEXT = new RegExp(
  String.raw`${MARKER_KEY}\\{0,8}"?: ?\\{0,8}"?([^\n]{0,1000}?; (?:\w*expand\w* handle: |original: \S{1,300}/)[\w-]{16})(?![\w-])`,
);
/** The end of a cut string, at the end of a text or inside a document that travels as one. */
const SENTINEL_IN_TEXT = new RegExp(String.raw`${SENTINEL.replace(/[.[\]]/g, '\\$&')}(?:\\{1,8}"|(?:\\[nr]| ){0,8}")`);
/** A quote in a document that travels as a string, and the colon and the spaces after a key. */
const QUOTE = String.raw`\\{1,8}"`;
const COLON = `${QUOTE}: ?`;
const SPACE = String.raw`[\\nrt ]{0,200}`;
/** A pointer, the start of `_folded`, a table or a `_json`, in such a document. */
const FOLDING_IN_TEXT = new RegExp(
  [
    String.raw`"${SAME_KEY}${COLON}${QUOTE}\.[A-Za-z_[\\]`,
    String.raw`"${FOLDED_KEY}${COLON}\{${SPACE}"note${COLON}${QUOTE}(?:${NOTE_OPENINGS.join('|')})`,
    String.raw`"${COLUMNS_KEY}${COLON}\[[^\]]{1,4000}\],${SPACE}"${ROWS_KEY}${COLON}\[${SPACE}\[`,
    String.raw`\{${SPACE}"${JSON_KEY}${COLON}[[{]`,
  ].join('|'),
);

/** `marker` is the text of the document's marker, if that came with it. It says where the original is. */
export interface WriteBack {
  marker?: string | undefined;
}

/** Looks for a cut document in a write that is JSON: as the write itself, as a part of it, or inside a string. */
export function findWriteBack(json: Buffer): WriteBack | undefined {
  const found = findPruned(json);
  const text = TRACES.some((word) => json.includes(word)) ? json.toString() : '';
  const marker = found?.marker ?? MARKER_IN_TEXT.exec(text)?.[1];
  return found || marker !== undefined || SENTINEL_IN_TEXT.test(text) || FOLDING_IN_TEXT.test(text)
    ? { marker }
    : undefined;
}

/** The refusal of a tool call or a command, with the way to the original. `latest` is the last cut result's handle. */
export function refusalOf({ marker }: WriteBack, expandName: string, latest?: string): string {
  const hint = latest ? ` The latest cut result has ${expandName} handle: ${latest}` : '';
  const way = marker
    ? `Its marker says: ${marker.slice(-1000)}`
    : `The handle is in that result's ${MARKER_KEY} marker.${hint}`;
  return (
    'The call was not made: its arguments hold a result that was cut, and saving that would lose the rest. ' +
    `Get the original with ${expandName}, and make the change there. ${way}`
  );
}
