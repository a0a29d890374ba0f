// Reads YAML as programs print it. What only a person writes, such as a comment or an anchor, marks a file, and is refused.
import { createRequire } from 'node:module';
import type * as Yaml from 'js-yaml';
import { JSON_NUMBER, MAX_NESTING } from './limits.ts';

/** A line at the margin that is neither an item, a key nor the start of a document; or a blank line before any such. */
const NOT_PRINTED = /^(?![\s]|- |-$|---$|[^\n#:]{1,200}(?::[^\s:]{1,100}){0,4}:(?: |$)|$)|\n\r?\n[^\s]/m;
/** Without a level of nesting it may as well be prose, or headers. */
const NESTED = /^(?: {2}|- )[^\n:]{1,400}:(?: |$)/m;
/** These end a line in YAML 1.1 and not in 1.2, so the spaces after one may or may not be data. */
const OLD_LINE_BREAK = /[\x85\u2028\u2029]/;

/** A number, `true`, `false` or `null`, as it was written. It prints as that, since it may be a key. */
class Bare {
  readonly [Symbol.toStringTag] = 'Bare';
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

let library: { yaml: typeof Yaml; schema: Yaml.Schema } | undefined;

/**
 * Versions of YAML disagree about `no`, `0644` and `2024-01-31`. But no printer writes a truth value or a number in those
 * ways, so they are text, and only what JSON would write the same way is not.
 */
function loadLibrary(): NonNullable<typeof library> {
  const yaml: typeof Yaml = createRequire(import.meta.url)('js-yaml');
  const bare = new yaml.Type('!bare', {
    kind: 'scalar',
    resolve: (text: string) =>
      text === 'true' || text === 'false' || text === 'null' || text === '~' || JSON_NUMBER.test(text),
    construct: (text: string) => new Bare(text),
  });
  return { yaml, schema: yaml.FAILSAFE_SCHEMA.extend({ implicit: [bare] }) };
}

function jsonOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (value instanceof Bare) return `${value}` === '~' ? 'null' : `${value}`;
  if (Array.isArray(value)) return `[${value.map(jsonOf).join(',')}]`;
  return `{${Object.entries(value)
    .map(([key, member]) => `${JSON.stringify(key)}:${jsonOf(member)}`)
    .join(',')}}`;
}

/** js-yaml's own state, as far as it is read here. Its tag is `?` for a plain scalar that is text. */
type NodeState = Yaml.State & { anchor: string | null; tag: string | null };

function refuseAnchorsAndTags(event: Yaml.EventType, state: Yaml.State): void {
  const { anchor, tag } = state as NodeState;
  if (event === 'close' && (anchor !== null || (tag !== null && tag !== '?' && tag !== '!bare'))) {
    throw new SyntaxError('an anchor or a tag');
  }
}

const hashesIn = (text: string): number => text.split('#').length;

/** The same data as JSON, with a line for each document, if the text is YAML that a program printed. */
export function yamlToJson(text: string): string | undefined {
  if (NOT_PRINTED.test(text) || !NESTED.test(text) || OLD_LINE_BREAK.test(text)) return undefined;
  library ??= loadLibrary();
  const options = { schema: library.schema, listener: refuseAnchorsAndTags, maxDepth: MAX_NESTING };
  let documents: unknown[];
  try {
    documents = library.yaml.loadAll(text, null, options);
  } catch {
    return undefined;
  }
  const json = documents.map(jsonOf);
  const lines = json.join('\n');
  // Every # that is not in a string opened a comment.
  return json.every((each) => /^[[{]/.test(each)) && hashesIn(lines) === hashesIn(text) ? lines : undefined;
}
