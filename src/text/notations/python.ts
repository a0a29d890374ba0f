// Reads what Python's `repr` and `pprint` write, in one pass. Nothing is evaluated: what JSON has no form for, such as
// `Decimal('1.10')`, becomes a string of its own text.
import { JSON_NUMBER, MAX_NESTING } from './limits.ts';

const CONSTANTS = new Map([
  ['None', 'null'],
  ['True', 'true'],
  ['False', 'false'],
]);
const ESCAPES = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', '\\': '\\', "'": "'", '"': '"' }));
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(00(?:0[\da-f]|10)[\da-f]{4})|(.))/gs;
const WORD = /-?[\w.]+(?:(?<=\de)[+-]\d+)?/y;
/** As in `<Color.RED: 1>` and `<memory at 0x7f>`. */
const ANGLED = /<[A-Za-z][^<>\n]{0,500}>/y;
const CLOSERS: Record<string, string> = { '[': ']', '(': ')', '{': '}' };
const [LINE_FEED, RETURN, SPACE, QUOTE, BACKSLASH] = [0x0a, 0x0d, 0x20, 0x22, 0x5c];

/** Made once, since most texts that are tried are refused, and a stack trace would cost more than reading them. */
const NOT_A_LITERAL = new SyntaxError('not a Python literal');

function refuse(): never {
  throw NOT_A_LITERAL;
}

function unescaped(_: string, byte?: string, unit?: string, point?: string, sign = ''): string {
  const code = byte ?? unit ?? point;
  return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPES.get(sign) ?? refuse());
}

/** Each method reads one thing, and gives its JSON. */
class LiteralReader {
  readonly #text: string;
  #at = 0;
  /** Only among a call's arguments may a bare name stand, as in `tzinfo=datetime.timezone.utc`. */
  #calls = 0;

  constructor(text: string) {
    this.#text = text;
  }

  whole(): string {
    const json = this.#value(0);
    return this.#peek() === undefined ? json : refuse();
  }

  #peek(): string | undefined {
    for (let code = this.#text.charCodeAt(this.#at); code === SPACE || code === LINE_FEED || code === RETURN; ) {
      code = this.#text.charCodeAt(++this.#at);
    }
    return this.#text[this.#at];
  }

  #takes(sign: string | undefined): boolean {
    const found = this.#peek() === sign;
    if (found) this.#at++;
    return found;
  }

  #match(pattern: RegExp): string {
    const start = this.#at;
    pattern.lastIndex = start;
    this.#at = pattern.test(this.#text) ? pattern.lastIndex : refuse();
    return this.#text.slice(start, this.#at);
  }

  #value(depth: number): string {
    const first = this.#peek();
    if (first === "'" || first === '"') return this.#string();
    if (first === '[' || first === '(' || first === '{') return this.#collection(first, depth + 1);
    return first === '<' ? JSON.stringify(this.#match(ANGLED)) : this.#word(depth);
  }

  #string(): string {
    const text = this.#text;
    const quote = text.charCodeAt(this.#at);
    const start = this.#at + 1;
    let plain = true;
    let end = start;
    for (let code = text.charCodeAt(end); code !== quote; code = text.charCodeAt(++end)) {
      // Past the end of the text the code is NaN.
      if (!(code >= SPACE)) refuse();
      if (code === BACKSLASH) end++;
      if (code === BACKSLASH || code === QUOTE) plain = false;
    }
    this.#at = end + 1;
    const written = text.slice(start, end);
    return plain ? `"${written}"` : JSON.stringify(written.replace(ESCAPE, unescaped));
  }

  /** A constant, a number, bytes or a call. */
  #word(depth: number): string {
    const start = this.#at;
    const word = this.#match(WORD);
    const next = this.#text[this.#at];
    if (next === '(' && /^[A-Za-z_]/.test(word)) {
      this.#calls++;
      this.#collection(next, depth + 1);
      this.#calls--;
    } else if (word === 'b' && (next === "'" || next === '"')) {
      this.#string();
    } else {
      const json = JSON_NUMBER.test(word) ? word : CONSTANTS.get(word);
      if (json) return json;
      if (this.#calls === 0 && !/^-?(?:inf|nan)$/.test(word)) refuse();
    }
    return JSON.stringify(this.#text.slice(start, this.#at));
  }

  /** A dict becomes an object, and a list, a tuple or a set a list. */
  #collection(opener: string, depth: number): string {
    if (depth > MAX_NESTING) refuse();
    this.#at++;
    const closer = CLOSERS[opener];
    if (this.#takes(closer)) return opener === '{' ? '{}' : '[]';
    let json = '';
    let count = 0;
    let members = 0;
    let textKeys = 0;
    do {
      // Only a tuple of one ends in a comma. Anywhere else that is the mark of source code.
      if (opener === '(' && count === 1 && this.#takes(closer)) return `[${json}]`;
      const isText = this.#peek() === "'" || this.#peek() === '"';
      let item = this.#value(depth);
      if (opener === '{' && this.#takes(':')) {
        if (item[0] === '[' || item[0] === '{') refuse();
        item = `${item[0] === '"' ? item : `"${item}"`}:${this.#value(depth)}`;
        members++;
        if (isText) textKeys++;
      } else if (this.#calls > 0 && this.#takes('=')) this.#value(depth);
      json += count++ === 0 ? item : `,${item}`;
    } while (this.#takes(','));
    if (!this.#takes(closer) || (opener === '(' && count === 1 && this.#calls === 0)) refuse();
    if (members === 0) return `[${json}]`;
    // The keys 1 and '1' would be one and the same in JSON.
    return members === count && (textKeys === 0 || textKeys === count) ? `{${json}}` : refuse();
  }
}

/** The same data as JSON, if the text is one list, tuple or dict. */
export function pythonToJson(text: string): string | undefined {
  if (!/^\s*[[({]/.test(text)) return undefined;
  try {
    return new LiteralReader(text).whole();
  } catch (error) {
    if (error !== NOT_A_LITERAL) throw error;
    return undefined;
  }
}
