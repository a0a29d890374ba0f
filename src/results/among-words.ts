// Finds the documents between the lines of a text, in one pass, and tells a frame of a few words from a written text.
import type { JsonDocument } from '../engine/document.ts';
import { presentsFile } from '../engine/policy/files.ts';

/** A document, and where it lies in its text. */
export interface Found {
  start: number;
  end: number;
  document: JsonDocument;
}

/**
 * A bracket at the margin, or after a label or a tag that is. Past the first line, what is indented is a part of
 * something else, and a label in small letters is a key.
 */
const OPENING =
  /^(?:(?<![\s\S])(?:\uFEFF| {1,8}|[a-z][\w ]{0,100}: )|<[\w-]{1,100}(?: [^<>\n]{1,300})?>|[\p{Lu}\p{Lo}][^\n{}[\]=;`]{0,200}?: )?(?=[[{])/gmu;
/** A line break after which a document cannot go on. */
const BREAK = /(?<![,:[{(]\r?)\n(?![ \t]+\S|[\]})])/g;
/** One after which another document starts, as in JSON Lines. */
const NEXT_IN_SERIES = /(?<=[\]}]\r?)\n(?:\{|\[[[{"\r\n])/y;
/** The last bracket, and what follows it on its line: a closing tag, or a label after an answer that has no line end. */
const CLOSING = /[\]}](?![.,;)(])([^\n\]}]*)$/;
const CLOSING_CHARACTERS = 200;

function breakAfter(text: string, from: number): number {
  BREAK.lastIndex = from;
  return BREAK.exec(text)?.index ?? text.length;
}

function seriesEnd(text: string, from: number): number {
  let end = breakAfter(text, from);
  for (NEXT_IN_SERIES.lastIndex = end; NEXT_IN_SERIES.test(text); NEXT_IN_SERIES.lastIndex = end) {
    end = breakAfter(text, end + 1);
  }
  return end;
}

/** Lines that open as a document does and are none are passed over whole, so nothing is taken out of a broken one. */
export function findDocuments(text: string, read: (text: string) => JsonDocument | undefined): Found[] {
  const found: Found[] = [];
  // No document starts before the line of the first bracket, and most prose has none.
  const first = Math.min(...['{', '['].map((bracket) => text.indexOf(bracket)).filter((at) => at >= 0));
  OPENING.lastIndex = first === Infinity ? text.length : text.lastIndexOf('\n', first) + 1;
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    const start = OPENING.lastIndex;
    const stop = seriesEnd(text, start);
    const lines = text.slice(start, stop).trimEnd();
    const after = CLOSING.exec(lines.slice(-CLOSING_CHARACTERS))?.[1];
    const end = start + lines.length - (after?.length ?? 0);
    const document = after === undefined ? undefined : read(text.slice(start, end));
    if (document) found.push({ start, end, document });
    OPENING.lastIndex = stop;
  }
  return found;
}

/** A line of a diff or of source code. */
const CODE =
  /^(?:diff --git |@@ |\+\+\+ |#!|#include|\/[/*]|(?:import|export|package|const|let|var|def|class|function|func|return) )|[;{(=]\r?$|^[\w.]+ = /m;
const FENCE = /^ {0,3}(?:```|~~~)/gm;
const OPENS_JSON_FENCE = /(?:^|\n)```(?:jsonl?|ndjson)?\r?\n$/i;
const CLOSES_FENCE = /^\r?\n```/;
/** A title, or front matter. */
const TITLED = /^---\r?\n|(?:^|\n)# /;
const HEADING = /^#{1,6} /gm;
const SENTENCE = /^[^\s#`…]/m;

/** A frame may be this long, or else this share of what it frames. Authors put examples in fences, so there it is less. */
const FRAME = { characters: 1000, share: 1 };
const FRAME_OF_FENCES = { characters: 400, share: 0.25 };

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** Whether the words around these documents only present them. Otherwise the documents are a part of a text. */
export function areFramed(text: string, found: Found[], mayBeFenced: boolean): boolean {
  const gaps = [...found, { start: text.length }].map(({ start }, at) => text.slice(found[at - 1]?.end ?? 0, start));
  const words = gaps.join('…');
  const fences = countOf(FENCE, words);
  const { characters, share } = fences > 0 ? FRAME_OF_FENCES : FRAME;
  if (words.length > Math.max(characters, share * (text.length - words.length)) || CODE.test(words)) return false;
  if (presentsFile(words)) return false;
  if (fences === 0) return true;
  const fenced = found.filter(
    (_, at) => OPENS_JSON_FENCE.test(gaps[at] as string) && CLOSES_FENCE.test(gaps[at + 1] as string),
  );
  const isWritten = countOf(HEADING, words) > found.length || (TITLED.test(words) && SENTENCE.test(words));
  return mayBeFenced && fences === 2 * fenced.length && !isWritten;
}
