// Edits a settings file until some of its objects have new values, in the smallest steps, so that comments, quotes and
// layout stay.
import { recordOf } from '../user-files.ts';
import {
  applyEdits,
  type Edit,
  type Format,
  inserted,
  type Path,
  type SettingsText,
  type Span,
  withoutItem,
} from './settings-text.ts';

export interface Rewrite {
  path: Path;
  /** Undefined removes the object. */
  value: Record<string, unknown> | undefined;
  /** Members, by their paths within it, that stay where they are under another key. */
  renames: [Path, string][];
}

/** A round makes one edit in each object. No server has nearly this many keys, so more rounds would never end. */
const MAX_ROUNDS = 500;

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export const valueAt = (value: unknown, path: Path): unknown =>
  path.reduce((at, step) => (at as Record<string, unknown> | undefined)?.[step], value);

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Each string below a path, with how it is written. One that moves keeps its quotes and escapes. */
function spellingsAt(settings: SettingsText, path: Path): [unknown, string][] {
  const value = valueAt(settings.value, path);
  const span = typeof value === 'string' && settings.spanOf(path);
  if (span) return [[value, settings.text.slice(...span)]];
  return Object.keys(recordOf(value)).flatMap((key) =>
    spellingsAt(settings, [...path, Array.isArray(value) ? Number(key) : key]),
  );
}

/** The edits for the first difference between what is at `path` and `wanted`. There are none if they are equal. */
function nextEdits(settings: SettingsText, path: Path, wanted: unknown, spellings: Map<unknown, string>): Edit[] {
  // A string, a number or a list in JSON is TOML too.
  const write = (value: unknown): string => {
    if (Array.isArray(value)) return `[${value.map(write).join(', ')}]`;
    if (!isTable(value)) return spellings.get(value) ?? JSON.stringify(value);
    return settings.objectOf(Object.entries(value).map(([key, each]) => [key, write(each)]));
  };
  const found = valueAt(settings.value, path);
  if (same(found, wanted)) return [];
  if (found === undefined) return settings.added(path, write(wanted));
  if (wanted === undefined) return settings.removed(path);
  if (isTable(found) && isTable(wanted)) {
    for (const key of new Set([...Object.keys(wanted), ...Object.keys(found)])) {
      const edits = nextEdits(settings, [...path, key], wanted[key], spellings);
      if (edits.length > 0) return edits;
    }
    return [];
  }
  const span = settings.spanOf(path) as Span;
  if (!Array.isArray(found) || !Array.isArray(wanted)) return [[...span, write(wanted)]];

  const shorter = Math.min(found.length, wanted.length);
  let [head, tail] = [0, 0];
  while (tail < shorter && same(found.at(-1 - tail), wanted.at(-1 - tail))) tail++;
  while (head + tail < shorter && same(found[head], wanted[head])) head++;
  if (head + tail < shorter) return [[...(settings.spanOf([...path, head]) as Span), write(wanted[head])]];
  const items = found.map((_, at) => settings.spanOf([...path, at]) as Span);
  if (found.length > wanted.length) return withoutItem(settings.text, items, head);
  return inserted(settings.text, span[0], items, head, wanted.slice(head, wanted.length - tail).map(write));
}

/** It returns only a text that has been parsed again, and found to hold the new values. */
export function rewritten(text: string, format: Format, rewrites: Rewrite[]): string {
  if (rewrites.length === 0) return text;
  const first = format(text);
  const jobs = rewrites.map((each) => ({ ...each, spellings: new Map(spellingsAt(first, each.path).reverse()) }));
  const renames = jobs.flatMap(({ path, renames }) =>
    renames.flatMap(([inner, key]) => first.renamed([...path, ...inner], key)),
  );
  let settings = format(applyEdits(text, renames));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const edits = jobs.flatMap(({ path, value, spellings }) => nextEdits(settings, path, value, spellings));
    if (edits.length === 0) return settings.text;
    settings = format(applyEdits(settings.text, edits));
  }
  throw new Error('its servers must be changed by hand');
}
