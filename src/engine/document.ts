import { headerOf } from '../http/headers.ts';
import { pathnameOf, type Target } from '../http/target.ts';
import { countJsonValues, isJson } from '../prune/validate.ts';
import { stripAnsi } from '../text/ansi.ts';
import { formatOf, isSurelyLog, type TextFormat } from '../text/format.ts';
import { isViewer } from '../text/logs/commands.ts';
import { pythonToJson } from '../text/notations/python.ts';
import { yamlToJson } from '../text/notations/yaml.ts';
import type { Source } from './engine.ts';

/** The other ways of writing data that are read as JSON. */
export type Notation = 'Python' | 'YAML';

/** JSON or JSON Lines, as far as the way in knows. The engine checks it. */
export interface JsonDocument {
  format: 'json';
  bytes: Buffer;
  /** The same as text, if that is how it came. It is in the `notation`, if there is one. */
  text?: string | undefined;
  /** The media type that the original is served with. By default `application/json`. */
  type?: string | undefined;
  /** What to store as the original, if `bytes` are a cleaned copy: without colours or a byte-order mark. */
  original?: Buffer | undefined;
  /** What `bytes` were converted from. */
  notation?: Notation | undefined;
}

export interface TextDocument {
  format: TextFormat;
  text: string;
  /** It only looks like a log, and may be a file whose lines are alike. */
  unsure?: boolean | undefined;
  /** It is known for a page or a log that was fetched, so it is reduced even unasked. */
  served?: boolean | undefined;
}

export type Document = JsonDocument | TextDocument;

export const TEXT_TYPE = 'text/plain; charset=utf-8';

export const withoutBom = (text: string): string => text.replace(/^\uFEFF/, '');

/** A lone number or word is valid JSON too, but it is far likelier to be meant as text. */
export const isJsonText = (text: string): boolean => /^\s*[{["]/.test(text) && isJson(Buffer.from(text));

/** `given` is the text that the JSON was taken from. */
export function jsonDocument(json: string, given = json): JsonDocument {
  return {
    format: 'json',
    bytes: Buffer.from(json),
    text: json,
    original: given === json ? undefined : Buffer.from(given),
  };
}

/** `json` is what `text` was converted to, if that could be done. */
export function convertedDocument(
  text: string,
  notation: Notation,
  json: string | undefined,
): JsonDocument | undefined {
  if (json === undefined) return undefined;
  return { ...jsonDocument(json, text), text, notation, type: TEXT_TYPE };
}

/** An original as JSON: itself or, if it came in another notation, what its reader saw. */
export function jsonOfOriginal(body: Buffer): Buffer | undefined {
  if (isJson(body)) return body;
  const text = body.toString();
  const json = jsonIn(text) ?? pythonToJson(text) ?? yamlToJson(text);
  return json === undefined ? undefined : Buffer.from(json);
}

/** The JSON in a text, also where a terminal has coloured it. */
export function jsonIn(text: string): string | undefined {
  const bare = withoutBom(text);
  if (isJsonText(bare)) return bare;
  const plain = bare.includes('\x1b') ? stripAnsi(bare) : '';
  return isJsonText(plain) ? plain : undefined;
}

/** The paths at which CI services and servers offer a log. */
const LOG_PATH = /(?:[./]logs?(?:\.txt|\.\d+)?|\/(?:consoleText|trace)|\/jobs\/\d+\/raw)\/?$/;

export const isLogPath = (pathname: string): boolean => LOG_PATH.test(pathname);

/** A response that is not JSON is a page, a log or a file. */
function servedText(text: string, type: string, target: Target | undefined): TextDocument {
  const format = formatOf(text);
  if (/html/i.test(type) || (type === '' && format === 'html')) return { format: 'html', text };
  const untyped = /^(?:$|text\/(?:plain|(?:x-)?log)|\w+\/octet-stream)/i.test(type);
  const atLogPath = isLogPath(pathnameOf(target?.path ?? ''));
  if (!untyped || (format !== 'terminal' && !atLogPath)) return { format: 'plain', text };
  return { format: 'terminal', text, unsure: !atLogPath && !isSurelyLog(text) };
}

/** Works out what a text is. What a command printed is terminal output, unless it is JSON or a page. */
export function documentOf(text: string, { command, response, target }: Source = {}): Document {
  const json = jsonIn(text);
  if (json) return jsonDocument(json, text);
  if (response) return servedText(text, headerOf(response.headers, 'content-type') ?? '', target);
  const format = formatOf(text);
  const printed = command !== undefined && (format !== 'html' || isViewer(command));
  return { format: printed ? 'terminal' : format, text };
}

export const textOf = (document: Document): string => document.text ?? bytesOf(document).toString();

/** The document as it came. */
export function bytesOf(document: Document): Buffer {
  if (document.format !== 'json') return Buffer.from(document.text);
  return (document.notation && document.original) ?? document.bytes;
}

/** Whether it is given in another form than it came in, though no one asked for that. */
export const isRecast = (document: Document): boolean =>
  Boolean(document.format === 'json' ? document.notation : document.served);

export const isOneJsonValue = (bytes: Buffer): boolean => countJsonValues(bytes) === 1;

const LOG_KEYS = [/"(?:level|lvl|severity|log\.level|stream|@l)" ?:/i, /"(?:msg|message|event|log|@mt?)" ?:/i];

/** Whether JSON Lines are a log, by the keys that loggers give to a record. */
export function isJsonLog(bytes: Buffer): boolean {
  const [first = ''] = bytes.toString('utf8', 0, 2000).split('\n');
  return LOG_KEYS.every((key) => key.test(first));
}
