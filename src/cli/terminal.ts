import { type Context, ruleFoldersOf } from '../app/home.ts';
import { type LoadOptions, loadRules } from '../rules/load.ts';
import type { RuleSet } from '../rules/rule-set.ts';

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** Text from an upstream must not be able to drive the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, '?');

export function warn(message: string): void {
  process.stderr.write(`prunewire: ${message}\n`);
}

/** Loads the user's rules, and tells them of any that were ignored. `extra` comes on top of the setting `rules`. */
export async function loadRulesAloud(
  { home, settings }: Context,
  { extra = [], openTls = [] }: Pick<LoadOptions, 'extra' | 'openTls'> = {},
): Promise<RuleSet> {
  const rules = await loadRules({ ...ruleFoldersOf(home, [...settings.rules, ...extra]), openTls });
  for (const notice of rules.notices) warn(notice);
  return rules;
}

/** Lines up rows in columns. Those that hold numbers go to the right. */
export function table(rows: (string | number)[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell.toLocaleString('en') : cell)));
  const columns = (rows[0] ?? []).map((_, at) => ({
    width: cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0),
    right: rows.some((row) => typeof row[at] === 'number' || /^[\d.]+%$/.test(String(row[at]))),
  }));
  return cells.map((row) =>
    columns
      .map(({ width, right }, at) => (right ? (row[at] ?? '').padStart(width) : (row[at] ?? '').padEnd(width)))
      .join('  ')
      .trimEnd(),
  );
}
