import { escapeKey, matchesGlob } from '../prune/paths.ts';
import { membersIn, parseIfJson } from './parameters.ts';

/** Words that say how to sort, and not by what. */
const DIRECTION =
  /^(?:asc|desc|ascending|descending|nulls?(?:first|last)?|first|last|limit|offset|true|false|-?\d+|)$/i;

/** `ORDER BY a, b DESC` as in SQL and its kin, `ORDERBYDESCa`, and the `sort:a-desc` of a search box. */
const CLAUSE = /\b(?:order ?by(?:desc)?|sort by )([^^|;)]*)|\bsort:(\S+)/gi;

/** The keys in a text such as `-updated`, `createdTime desc,name`, `age.desc` or `updated_at:1`. */
function keysInText(text: string): string[] {
  return text
    .split(/[\s,;:|"'()[\]]+/)
    .map((word) => word.replace(/^[-+]|[-._](?:asc|desc)(?:\.nulls\w+)?$/gi, ''))
    .filter((word) => !DIRECTION.test(word));
}

/** The keys that a query language sorts by. */
export const keysInClauses = (text: string): string[] =>
  [...text.matchAll(CLAUSE)].flatMap(([, list, word]) => keysInText(list ?? word ?? ''));

/** The keys in the value of a sort parameter: a text, `[{field: "a", order: "desc"}]`, `{a: -1}` and the like. */
export function keysInValue(value: unknown): string[] {
  const parsed = typeof value === 'string' ? parseIfJson(value) : value;
  if (parsed === undefined) return keysInText(String(value));
  return membersIn(parsed).flatMap(([key, inner]) => {
    const named = typeof inner === 'string' ? keysInText(inner) : [];
    // A name that users chose may have spaces in it, so the whole text is a key too.
    if (named.length > 0) return [...named, inner as string];
    return /^(?:direction|dir|order|sort_?order)$/i.test(key) || DIRECTION.test(key) ? [] : key;
  });
}

const camelCase = (words: string[]): string =>
  words.map((word, at) => (at === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1))).join('');

/** APIs shorten what they sort by: `updated` stands for `updated_at`, `lastUpdated` and so on. */
function spellingsOf(key: string): string[] {
  const words = key.split(/[-_]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const longer = [
    ...['at', 'on', 'date', 'time', 'count'].map((suffix) => [...words, suffix]),
    ...['last', 'date', 'num'].map((prefix) => [prefix, ...words]),
    [...words.map((word) => word.replace(/s$/, '')), 'count'],
  ];
  return [key, words.join(''), ...[words, ...longer].flatMap((each) => [each.join('_'), camelCase(each)])];
}

/** The paths that a sort key may stand for, from the item down. `known` is a pack's `sortFields`. */
function fieldsOf(key: string, known: [string, string[]][]): string[] {
  const listed = known.find(([glob]) => matchesGlob(glob.toLowerCase().split('*'), key.toLowerCase()));
  if (listed) return listed[1];
  const fields = spellingsOf(key).map(escapeKey);
  // A key with a dot in it, or a path: `author.date`, `from/name` or `author-date`.
  const parts = key.split(/[./-]/);
  return parts.length > 1 && !parts.includes('') ? [...fields, parts.map(escapeKey).join('.')] : fields;
}

/**
 * The paths to spare for a sort key. An item's own fields lie at most two keys deep, as in `issues.fields.updated`.
 * Sparing the key at any depth would also keep it in every embedded object.
 */
export const pathsOfSortKey = (key: string, known: [string, string[]][]): string[] =>
  [...new Set(fieldsOf(key, known))].flatMap((field) => [field, `*.${field}`, `*.*.${field}`]);
