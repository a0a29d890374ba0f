import { type Summary, summarise, summariseBy } from '../report/summary.ts';
import { PERIOD_MS, type Row } from '../report/totals.ts';
import type { Dashboard } from './dashboard.ts';
import type { HostTraffic, Kind } from './record/unruled.ts';

export type Named = Summary & { name: string };

/** The first rows of a ranking, and how many it has in all. */
export interface Top<Item> {
  rows: Item[];
  count: number;
}

/** What is past the first rows is summed up in `others`, so that the table adds up to its total. */
export interface Breakdown extends Top<Named> {
  others: Summary | undefined;
}

export interface Period extends Pick<Summary, 'responses' | 'tokensSaved' | 'estimated'> {
  start: number;
}

export interface Figures {
  total: Summary;
  periodMs: number;
  /** Oldest first, empty ones included. The last is the present one. */
  periods: Period[];
  hosts: Breakdown;
  rules: Breakdown;
}

export interface Overview {
  saved: Figures;
  /** Dry runs. Never added to what was really saved. */
  wouldHaveSaved: Figures;
  fetchedBack: Breakdown;
  /** Whatever the range. */
  unruled: Record<Kind, Top<HostTraffic>>;
  /** How many responses the totals have from before the range. `stats` counts them too. */
  earlier: number;
  /** What of the totals could not be read. */
  faults: string[];
}

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const RANGES = {
  hour: { periodMs: PERIOD_MS, count: 12 },
  day: { periodMs: HOUR_MS, count: 24 },
  month: { periodMs: DAY_MS, count: 30 },
};
export type Range = keyof typeof RANGES | 'all';
export const isRange = (name: string): name is Range => name === 'all' || Object.hasOwn(RANGES, name);

/** All time is cut into 30 periods of whole days. */
function periodsOf(range: Range, rows: Row[]): { periodMs: number; count: number } {
  if (range !== 'all') return RANGES[range];
  const { count } = RANGES.month;
  const first = rows.reduce((earliest, { time }) => Math.min(earliest, time), Date.now());
  return { periodMs: DAY_MS * (1 + Math.floor((Date.now() - first) / DAY_MS / (count - 1))), count };
}

const TABLE_ROWS = 10;
const topOf = <Item>(ranked: Item[]): Top<Item> => ({ rows: ranked.slice(0, TABLE_ROWS), count: ranked.length });

function breakdownOf(rows: Row[], part: 'host' | 'rule', rank = (all: Named[]): Named[] => all): Breakdown {
  const ranked = rank(summariseBy(rows, (row) => row[part]));
  const rest = new Set(ranked.slice(TABLE_ROWS).map(({ name }) => name));
  const others = rest.size > 0 ? summarise(rows.filter((row) => rest.has(row[part]))) : undefined;
  return { ...topOf(ranked), others };
}

const mostFetchedFirst = (rules: Named[]): Named[] =>
  rules.filter(({ originalsFetched }) => originalsFetched > 0).sort((a, b) => b.originalsFetched - a.originalsFetched);

function figuresOf(rows: Row[], starts: number[], periodMs: number): Figures {
  // A clock that was set back leaves rows in the future.
  const startOf = ({ time }: Row): number => Math.min(time - (time % periodMs), starts.at(-1) as number);
  const byStart = new Map(summariseBy(rows, startOf).map((each) => [each.name, each]));
  const periods = starts.map((start): Period => {
    const { responses, tokensSaved, estimated } = byStart.get(start) ?? summarise([]);
    return { start, responses, tokensSaved, estimated };
  });
  return {
    total: summarise(rows),
    periodMs,
    periods,
    hosts: breakdownOf(rows, 'host'),
    rules: breakdownOf(rows, 'rule'),
  };
}

export function overviewOf({ savings, history, rules }: Dashboard, range: Range): Overview {
  const { rows: all, faults } = savings.history();
  const { periodMs, count } = periodsOf(range, all);
  const since = (Math.floor(Date.now() / periodMs) - count + 1) * periodMs;
  const starts = Array.from({ length: count }, (_, index) => since + index * periodMs);
  const rows = range === 'all' ? all : all.filter(({ time }) => time >= since);
  const { unruled } = history;
  const lacking = (kind: Kind): Top<HostTraffic> => topOf(unruled.ranked(kind, rules()));
  const real = rows.filter(({ dryRun }) => !dryRun);
  const dry = rows.filter(({ dryRun }) => dryRun);
  return {
    saved: figuresOf(real, starts, periodMs),
    wouldHaveSaved: figuresOf(dry, starts, periodMs),
    fetchedBack: breakdownOf(real, 'rule', mostFetchedFirst),
    unruled: { json: lacking('json'), tools: lacking('tools'), tunnels: lacking('tunnels') },
    earlier: summarise(all.filter(({ time }) => time < since)).responses,
    faults,
  };
}
