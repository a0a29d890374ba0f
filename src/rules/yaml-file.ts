import { closest } from 'fastest-levenshtein';
import { type Document, isMap, isNode, isPair, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import { UsageError } from '../http/errors.ts';

type Issue = z.core.$ZodIssue;

/** Options for a strict object, so that an unknown key suggests the nearest known one. */
export function suggesting(keys: string[]): { error: z.core.$ZodErrorMap } {
  return {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key "${issue.keys[0]}"; did you mean "${closest(issue.keys[0] ?? '', keys)}"?`
        : undefined,
  };
}

const KINDS: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `write one of: ${issue.values.join(', ')}`;
  if (issue.code !== 'invalid_type') return undefined;
  const kind = KINDS[issue.expected] ?? issue.expected;
  return issue.input === undefined || issue.input === null ? `a value is missing; write ${kind}` : `write ${kind} here`;
}

/** Of a union's alternatives, the one that the writer meant is the one that got furthest. */
function innermost(issue: Issue): Issue[] {
  if (issue.code === 'invalid_key') return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
  if (issue.code !== 'invalid_union') return [issue];
  const progress = (issues: Issue[]): number =>
    issues.reduce((most, { path, code }) => Math.max(most, path.length * 2 + Number(code !== 'invalid_type')), 0);
  const [best] = issue.errors.map((errors) => errors.flatMap(innermost)).sort((a, b) => progress(b) - progress(a));
  return best?.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

function offsetOf(document: Document, path: PropertyKey[], key?: string): number {
  for (let length = path.length; length >= 0; length--) {
    const node = document.getIn(path.slice(0, length), true);
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const found = pair?.key ?? node;
    if (isNode(found) && found.range) return found.range[0];
  }
  return 0;
}

/** What comes along when a file is pasted from a page or saved by the wrong program. Each match ends at the fault. */
const STRAYS: [RegExp, string][] = [
  [/[\0\uFFFD]/, 'the file is not UTF-8; save it as UTF-8'],
  [/^[^#\n\u00a0]*\u00a0/m, 'this is a non-breaking space; type a plain one'],
  [/^`(?=``)/m, 'this is a Markdown fence; delete the line'],
];

const QUOTE_STARS = 'a path that starts with * must be quoted, as in "**.id"';
const REMEDIES: Record<string, string> = {
  TAB_AS_INDENT: 'indent with spaces',
  DUPLICATE_KEY: 'remove or merge one of the two',
  BAD_SCALAR_START: 'put the value in quotes',
  BAD_DQ_ESCAPE: 'use single quotes around a backslash',
  MULTIPLE_DOCS: 'give each document a file of its own',
};

export interface YamlFile<Value> {
  value: Value;
  /** `file:line:column` and the key, for a message about this part of the value. */
  locate(path: PropertyKey[]): string;
}

/**
 * Reads a YAML file against a schema. Whatever is wrong is thrown as `file:line:column key: cause; remedy`.
 * What stands under one of `dataKeys` is JSON data, in which 1.0 is a number.
 */
export function parseYamlFile<Value>(
  file: string,
  bytes: Uint8Array,
  schema: z.ZodType<Value>,
  dataKeys: string[] = [],
): YamlFile<Value> | undefined {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const place = (offset: number): string =>
    `${file}:${lineCounter.linePos(offset).line}:${lineCounter.linePos(offset).col}`;
  const locate = (path: PropertyKey[], key?: string): string => {
    const name = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`)).join('');
    return `${place(offsetOf(document, path, key))} ${name ? `${name.replace(/^\./, '')}:` : ''}`.trimEnd();
  };

  for (const [pattern, message] of STRAYS) {
    const found = pattern.exec(text);
    if (found) throw new UsageError(`${place(found.index + found[0].length - 1)} ${message}`);
  }
  visit(document, {
    Alias(_, node) {
      if (!node.resolve(document)) throw new UsageError(`${place(node.range?.[0] ?? 0)} ${QUOTE_STARS}`);
    },
    Scalar(role, node, above) {
      if (role !== 'key' && above.some((each) => isPair(each) && dataKeys.includes(String(each.key)))) return;
      // A key such as 1.10 or 007 is a name, and must stay as it was typed.
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
  });
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const remedy = REMEDIES[fault.code] ?? 'check the indentation, brackets and quotes here';
    const cause = fault.code === 'MULTIPLE_DOCS' ? 'there is a second document' : fault.message;
    throw new UsageError(`${place(fault.pos[0])} ${cause}; ${remedy}`);
  }

  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    throw new UsageError(`${place(0)} ${(error as Error).message}; use fewer aliases`);
  }
  if (data === null) return undefined;
  const parsed = schema.safeParse(data, { error: plainMessage });
  if (parsed.success) return { value: parsed.data, locate };
  // A misspelt key comes first, since it is often why another is missing.
  const issues = parsed.error.issues.flatMap(innermost).sort((a, b) => Number('keys' in b) - Number('keys' in a));
  const lines = issues.map(
    (issue) => `${locate(issue.path, 'keys' in issue ? issue.keys[0] : undefined)} ${issue.message}`,
  );
  throw new UsageError(lines.slice(0, 10).join('\n'));
}
