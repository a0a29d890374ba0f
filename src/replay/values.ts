// The values in a document: what a model may copy from it. Each is an id or a sha, a number of 4 digits or more, or a
// string of 6 characters or more. Keys are not values.
import { decoded, Tree } from '../dashboard/compare/tree.ts';
import { isJsonText } from '../engine/document.ts';
import { countTokens } from '../text/tokens.ts';

const WORD = /[\p{L}\p{N}_]+/gu;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
/** An id may have hyphens in it, as a UUID does. */
const ID = /\w+(?:-\w+)*/g;
/** Of strings that hold JSON, so many may lie in each other. */
const MAX_NESTING = 4;

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

export const idsIn = (text: string): string[] =>
  /\d/.test(text) ? (text.match(ID) ?? []).filter((id) => (id.length >= 6 ? /\d/ : /^\d{4,}$/).test(id)) : [];

/** A word such as `default`, which a model writes without having seen it. A tokenizer's vocabulary is a list of them. */
export const isCommonWord = (value: string): boolean => /^[a-z]+$/.test(value) && countTokens(` ${value}`) === 1;

export function holdsWord(text: string, value: string): boolean {
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + value.length))) return true;
  }
  return false;
}

const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** Without the escapes of JSON or Python, however many strings deep they are. */
export const unescaped = (text: string): string =>
  text.replace(/\\{1,64}(u[\da-f]{4}|.)/gi, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  );

export interface Scalar {
  text: string;
  isString: boolean;
  /** Where it lies in the document or, if a string holds its JSON, where that string does. */
  offset: number;
  /** The keys above it, outermost first. They stop at a string that holds JSON. */
  keys(): string[];
}

export function* scalarsIn(json: Buffer, nesting = 0): Generator<Scalar> {
  const tree = new Tree(json);
  for (let value = 0; value < tree.length; value++) {
    if (tree.bracket(value)) continue;
    const written = tree.text(value);
    const [text, isString, offset] = [decoded(written), written.startsWith('"'), tree.offset(value)];
    const keys = (): string[] => tree.keysTo(value);
    if (isString && nesting < MAX_NESTING && isJsonText(text)) {
      for (const inner of scalarsIn(Buffer.from(text), nesting + 1)) yield { ...inner, offset, keys };
    } else yield { text, isString, offset, keys };
  }
}

/** The scalar itself, if it is a value, and the ids in it. */
export function valuesOf({ text, isString }: Scalar): string[] {
  if (!isString) return text.replace(/\D/g, '').length >= 4 ? [text] : [];
  return text.length >= 6 ? [text, ...idsIn(text)] : idsIn(text);
}
