// Puts the lines that a reader wants from a log in order. The reducer keeps them all, and a budget the first ones.
import { patchLines } from '../data.ts';
import { sampleOf, shareOf } from '../patterns.ts';
import type { Lines } from './excerpt.ts';
import { findFailures, findWarnings, type Report } from './failures.ts';
import { findPlan } from './plans.ts';
import { indentOf, survey } from './routine.ts';

/** The first failures are usually the cause of the rest, so their context comes before the later ones. */
const EXPLAINED_FAILURES = 3;
const MAX_WARNINGS = 20;
/** Up to this many rare lines are each worth the line before, which often says what was being worked on. */
const FEW_RARE_LINES = 20;
const MAX_DETAIL_LINES = 40;
/** How many lines of the smaller templates and states are kept whole, as shares of the log. */
const ALLOWANCE = { log: 0.02, generous: 0.1, table: 0.35 };
/** A log that is not long gets a larger share, within these numbers of lines. */
const MIN_ALLOWANCE = { share: 0.04, from: 25, to: 60 };

const COLUMNS = /\S(?: {2,}|\t| [|│] )[^\t]*?\S(?: {2,}|\t| +[|│] )\s*\S/;

/** Rows of three columns or more, under a heading. */
export const isTable = ({ all, messages }: Lines): boolean =>
  [all, messages].some((lines) => isHeaded(lines) && hasColumns(lines));

export const hasColumns = (lines: string[]): boolean => shareOf(sampleOf(lines), COLUMNS) > 0.8;

const isHeaded = (lines: string[]): boolean =>
  sampleOf(lines.slice(0, 4)).some((line) => COLUMNS.test(line) && !/\d/.test(line));

/**
 * Line numbers, the most wanted first. Some repeat, and some lie outside the text. Routine lines are not among them.
 * `generous` takes more lines that repeat for news, as suits a command that failed or one that lists things.
 */
export function* wantedLines(log: Lines, generous: boolean): Generator<number> {
  const { messages } = log;
  const { rare, repeated, wordings, extremes, bulk } = survey(log);
  const reports = findFailures(messages, bulk);
  const plan = findPlan(messages);
  const last = messages.length - 1;
  const few = rare.length <= FEW_RARE_LINES;

  if (reports[0]) yield reports[0].at;
  yield* plan.destructive.slice(0, 1);
  yield* [last, 0];
  yield* plan.destructive;
  const first = reports.slice(0, EXPLAINED_FAILURES);
  for (const { at } of first) yield at;
  if (few) yield* rare;
  yield* [last - 1, last - 2];
  for (const report of first) yield* around({ ...report, to: Math.min(report.to, report.at + 10) });
  yield* plan.others;

  // A thousand reports that differ only in their numbers must not crowd out one of another kind.
  const seen = new Set<string>();
  const wordingOf = (at: number): string => (messages[at] ?? '').slice(0, 200).replace(/\d+/g, '');
  yield* explained(reports.filter(({ at }) => seen.size < seen.add(wordingOf(at)).size));
  for (let step = 3; step < 10; step++) yield last - step;
  yield* fromBothEnds(rare);
  yield* explained(reports);
  yield* explained(findWarnings(messages, bulk).slice(0, MAX_WARNINGS));
  yield* patchLines(messages);
  yield* plan.whole;

  const share = isTable(log) ? ALLOWANCE.table : generous ? ALLOWANCE.generous : ALLOWANCE.log;
  const least = Math.min(messages.length * MIN_ALLOWANCE.share, MIN_ALLOWANCE.to);
  for (const [example = 0] of repeated) yield example;
  yield* extremes;
  yield* smallestGroups(
    [...repeated, ...wordings.filter(({ length }) => length > 1)],
    Math.max(MIN_ALLOWANCE.from, least, messages.length * share),
  );
  yield* detailsOf(rare, messages, bulk);
  if (few) for (const at of rare) yield at - 1;
}

function* explained(reports: Report[]): Generator<number> {
  for (const { at } of reports) yield at;
  for (const report of reports) yield* around(report);
}

function* around({ at, from, to }: Report): Generator<number> {
  for (let step = 1; at + step < to || at - step >= from; step++) {
    if (at + step < to) yield at + step;
    if (at - step >= from) yield at - step;
  }
}

export function* fromBothEnds(lines: number[]): Generator<number> {
  for (let step = 0; step * 2 < lines.length; step++) yield* [lines.at(-1 - step) ?? 0, lines[step] ?? 0];
}

/** The smallest groups whole, while the allowance lasts. */
function* smallestGroups(groups: number[][], allowance: number): Generator<number> {
  const spent = new Set<number>();
  for (const group of groups.toSorted((a, b) => a.length - b.length)) {
    for (const at of group) spent.add(at);
    if (spent.size > allowance) return;
    yield* group;
  }
}

/** What is indented under each of the lines, such as a stack, and what little lies between two of them. */
function* detailsOf(rare: number[], messages: string[], bulk: Uint8Array): Generator<number> {
  for (const [place, at] of rare.entries()) {
    const next = rare[place + 1] ?? Infinity;
    const belongs = (line: number): boolean => next - at <= 3 || indentOf(messages[line]) > indentOf(messages[at]);
    const end = Math.min(next, at + MAX_DETAIL_LINES);
    for (let line = at + 1; line < end && !bulk[line] && belongs(line); line++) yield line;
  }
}
