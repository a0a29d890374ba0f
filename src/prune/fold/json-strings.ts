// The device `_json`: a string that holds JSON is written as that JSON, so that it needs no escapes and can be folded.
import { JSON_EXTENSION } from '../file-names.ts';
import { MARKER_KEY } from '../marker.ts';
import { Splicer } from '../splices.ts';
import { BACKSLASH, CLOSE_ARRAY, CLOSE_OBJECT, NEWLINE, opens } from '../syntax.ts';
import { minify } from '../validate.ts';
import { DEVICE_KEYS, JSON_KEY, MAX_FOLD_DEPTH } from './format.ts';
import { isIdentifying } from './identity.ts';
import { Tape } from './tape.ts';

/** In a shorter string, or one with fewer escapes, they cost less than `{"_json":}` does. */
const LEAST_BYTES = 64;
const LEAST_ESCAPES = 16;

/** A key of ours, or an escaped letter that could spell one. */
const UNSAFE = new RegExp(String.raw`"(?:${[MARKER_KEY, ...DEVICE_KEYS].join('|')})"|\\u00[5-7]`);

/** Strings in strings are opened so many times. */
const MAX_NESTING = 3;

/** A model may edit a file by its exact text. These keys hold one, or its name does, as in `{"app.json":"…"}`. */
const HOLDS_FILE =
  /^(?:.*contents?|files?|file_?(?:text|data)|source|code|blob|raw|(?:old|new)_?(?:text|str|string))$|\.\w{1,8}$|^\./i;
/** All that lies under one of these keys is a file, or about one. */
const LISTS_FILES = /^(?:files?|blobs?)$|\.json\w?$/i;
/** An object that has one of these keys describes a file. */
const NAMES_FILE = /^(?:file_?(?:name|path)?|(?:old|new)?_?path|mime_?type|uri|raw_url|language)$/i;
/** A doubt costs only some escapes here, so more endings count than in a call's arguments. */
const FILE_NAME = new RegExp(String.raw`\.(?:${JSON_EXTENSION}|json\w|map|\w+rc)"$`, 'i');

function describesFile(tape: Tape, object: number): boolean {
  return tape.children(object).some((member) => {
    if (!tape.isString(member)) return false;
    return NAMES_FILE.test(tape.name(member)) || (tape.size(member) < 1024 && FILE_NAME.test(tape.text(member)));
  });
}

const mayHoldJson = (tape: Tape, value: number): boolean =>
  tape.size(value) >= LEAST_BYTES && tape.isString(value) && opens(tape.bytes[tape.start(value) + 1] as number);

/** What each escape stands for that JSON in a string needs. Any other would not come back as it was written. */
const UNESCAPED = new Uint8Array(256);
for (const letter of '"\\nrt') UNESCAPED[letter.charCodeAt(0)] = JSON.parse(`"\\${letter}"`).charCodeAt(0);

/** What a string says, if it has enough escapes and only the usual ones. It is written to `scratch`. */
function unescaped(tape: Tape, value: number, scratch: Buffer): Buffer | undefined {
  const { bytes } = tape;
  let length = 0;
  for (let at = tape.start(value) + 1, end = tape.end(value) - 1; at < end; at++) {
    const byte = (bytes[at] === BACKSLASH ? UNESCAPED[bytes[++at] as number] : bytes[at]) as number;
    if (byte === 0) return undefined;
    scratch[length++] = byte;
  }
  return tape.size(value) - 2 - length >= LEAST_ESCAPES ? scratch.subarray(0, length) : undefined;
}

/** The minified JSON in a string, if the string can be made from it again, apart from white space. */
function jsonIn(tape: Tape, value: number, scratch: Buffer): Buffer | undefined {
  const text = unescaped(tape, value, scratch);
  // A line end after the last bracket is the mark of a file.
  if (!text || (text.at(-1) !== CLOSE_OBJECT && text.at(-1) !== CLOSE_ARRAY)) return undefined;
  if (UNSAFE.test(text.toString('latin1'))) return undefined;
  const json = minify(text);
  return typeof json === 'string' || json.includes(NEWLINE) ? undefined : json;
}

/** The strings that may hold JSON, in order: no file's content, nor an item of a root list, whose first object is marked. */
function findStrings(tape: Tape, parent: number, depth: number, found: number[]): number[] {
  const inObject = tape.isObject(parent);
  let file: boolean | undefined;
  for (let value = parent + 1, end = tape.next(parent); value < end; value = tape.next(value)) {
    if (tape.size(value) < LEAST_BYTES) continue;
    const name = inObject ? tape.name(value) : '';
    if (mayHoldJson(tape, value)) {
      file ??= inObject && describesFile(tape, parent);
      if ((inObject || depth > 0) && !file && !HOLDS_FILE.test(name) && !isIdentifying(name)) found.push(value);
    } else if (depth < MAX_FOLD_DEPTH && tape.isContainer(value) && !LISTS_FILES.test(name)) {
      findStrings(tape, value, depth + 1, found);
    }
  }
  return found;
}

function openOnce(tape: Tape): Tape | undefined {
  let any = false;
  for (let value = 1, end = tape.length; value < end && !any; value++) any = mayHoldJson(tape, value);
  if (!any) return undefined;

  const splicer = new Splicer(tape.bytes);
  const scratch = Buffer.allocUnsafe(tape.bytes.length);
  for (const value of findStrings(tape, 0, 0, [])) {
    const json = jsonIn(tape, value, scratch);
    if (json) splicer.replace(tape.start(value), tape.end(value), `{"${JSON_KEY}":`, json, '}');
  }
  return splicer.length > 0 ? new Tape(splicer.finish()) : undefined;
}

/** The document with `{"_json":V}` for each string that holds JSON, or undefined if it has none. */
export function openJsonStrings(tape: Tape, nesting = MAX_NESTING): Tape | undefined {
  const opened = nesting > 0 ? openOnce(tape) : undefined;
  return opened && (openJsonStrings(opened, nesting - 1) ?? opened);
}
