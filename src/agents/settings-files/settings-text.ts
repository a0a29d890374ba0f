// What editing needs of a settings file, whether it is JSON or TOML, and the edits of lists that the two share.
import { applyEdits as apply } from 'jsonc-parser';

export type Path = (string | number)[];
export type Span = [start: number, end: number];
export type Edit = [start: number, end: number, text: string];

/** A parsed text. Each method gives edits of that text, and leaves every other byte alone. */
export interface SettingsText {
  text: string;
  value: unknown;
  /** Where a string or a list is written, or in JSON any value. */
  spanOf(path: Path): Span | undefined;
  /** Gives a member another key, in the same quotes. */
  renamed(path: Path, key: string): Edit[];
  /** Adds a member after the others. `written` is its value. */
  added(path: Path, written: string): Edit[];
  /** Removes a member, or the first of the places that it is spread over. */
  removed(path: Path): Edit[];
  /** An object on one line, from its keys and their written values. */
  objectOf(members: [string, string][]): string;
}

export type Format = (text: string) => SettingsText;

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** For a text of any kind. Throws if the edits overlap. */
export const applyEdits = (text: string, edits: Edit[]): string =>
  apply(
    text,
    edits.map(([offset, end, content]) => ({ offset, length: end - offset, content })),
  );

export const matchAt = (pattern: RegExp, text: string, at: number): RegExpExecArray | null =>
  Object.assign(new RegExp(pattern, 'y'), { lastIndex: at }).exec(text);

/** The white space before a place, if nothing else is before it on its line. */
export const indentAt = (text: string, at: number): string | undefined =>
  matchAt(/(?<=(?:^|\n)([ \t]*))/, text, at)?.[1];

/** Adds parts to a list or an object, before `items[at]` or at its end, laid out as their neighbour is. */
export function inserted(text: string, opened: number, items: Span[], at: number, parts: string[]): Edit[] {
  const [start, end] = items[Math.max(0, at - 1)] ?? [];
  if (start === undefined || end === undefined) return [[opened + 1, opened + 1, parts.join(', ')]];
  const indent = indentAt(text, start);
  const rest = matchAt(/[ \t]*(,)?[ \t]*(?:(?:\/\/|#).*)?(?=\r?\n)/, text, end);
  const gap = indent === undefined || !rest ? ' ' : lineEndOf(text) + indent;
  const written = parts.join(`,${gap}`);
  if (at === 0) return [[start, start, `${written},${gap}`]];
  if (gap === ' ' || !rest) return [[end, end, `, ${written}`]];
  // A comment stays on the line that it speaks of.
  const lineEnd = end + rest[0].length;
  return rest[1] ? [[lineEnd, lineEnd, `${gap}${written},`]] : [[end, lineEnd, `,${rest[0]}${gap}${written}`]];
}

function commaAfter(text: string, [, end]: Span): Edit[] {
  const found = matchAt(/(?:\s|(?:\/\/|#).*\r?\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/, text, end);
  return found ? [[end + found[0].length - 1, end + found[0].length, '']] : [];
}

/** Where the line break before a place begins. */
export const breakBefore = (text: string, at: number): number =>
  at - (matchAt(/(?<=(\r?\n[ \t]*))/, text, at)?.[1]?.length ?? 0);

/** Takes an item out of a list or an object, with one comma. Comments stay. */
export function withoutItem(text: string, items: Span[], at: number): Edit[] {
  const [item, previous] = [items[at] as Span, items[at - 1]];
  const [start, end] = item;
  if (previous && /^,[ \t]*$/.test(text.slice(previous[1], start))) return [[previous[1], end, '']];
  const [own] = commaAfter(text, item);
  const comma = own ? [own] : previous ? commaAfter(text, previous) : [];
  if (matchAt(/,?[ \t]*\r?\n/, text, end)) return [[breakBefore(text, start), end, ''], ...comma];
  const beside = matchAt(/,[ \t]*/, text, end);
  return beside ? [[start, end + beside[0].length, '']] : [[start, end, ''], ...comma];
}
