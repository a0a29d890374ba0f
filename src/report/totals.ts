import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FolderReader } from './folder-reader.ts';
import { APART, type Apart, type WayIn } from './listener.ts';

/** Some bodies. Tokens were counted for `countedBytes` of their bytes. */
export interface Measure {
  count: number;
  bytes: number;
  countedBytes: number;
  tokens: number;
  /** Some of the counted bodies were so large that their tokens were scaled up from a sample. */
  sampled?: boolean;
}

export const nothing = (): Measure => ({ count: 0, bytes: 0, countedBytes: 0, tokens: 0 });

/** What one rule did on one host in one period. Counts only. */
export interface Row {
  /** The start of the period, in milliseconds since 1970. */
  time: number;
  /** A row without it is the proxy's. */
  way?: WayIn;
  host: string;
  rule: string;
  dryRun: boolean;
  /** The row is in no saving and no loss, and its `original` is empty. */
  apart?: Apart | undefined;
  /** What the reader would have received without us. */
  original: Measure;
  pruned: Measure;
  /** Originals, or parts of them, that were fetched back. */
  fetched: Measure;
}

/** Version 1 had no `apart`, and kept what was made complete in the same row as the rest. */
type StoredRow = Row & { completed?: Measure };

function migrated({ completed, ...row }: StoredRow): Row[] {
  if (!completed) return [row];
  const apart = { ...row, apart: 'completed', original: nothing(), pruned: completed } as const;
  return row.pruned.count === 0 ? [apart] : [row, { ...apart, fetched: nothing() }];
}

export const wayOf = ({ way = 'proxy' }: Row): WayIn => way;

export const PERIOD_MS = 5 * 60_000;

/** The day in UTC, as YYYY-MM-DD. */
export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Format 2: `{ version, rows }`, in a file for each process and day, so that no two processes write to one. */
export function writeTotals(folder: string, name: string, rows: Row[]): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, `${name}.tmp`), JSON.stringify({ version: 2, rows }));
  renameSync(join(folder, `${name}.tmp`), join(folder, `${name}.json`));
}

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;

const isMeasure = (measure?: Partial<Measure> | null): boolean =>
  [measure?.count, measure?.bytes, measure?.countedBytes, measure?.tokens].every(isCount);

const isRow = (row: StoredRow | null): boolean =>
  row !== null &&
  isCount(row.time) &&
  [row.host, row.rule, wayOf(row)].every((name) => typeof name === 'string') &&
  typeof row.dryRun === 'boolean' &&
  (row.apart === undefined || APART.includes(row.apart)) &&
  [row.original, row.pruned, row.fetched].every(isMeasure) &&
  (row.completed === undefined || isMeasure(row.completed));

export interface Totals {
  rows: Row[];
  /** What had to be left out, in words for the user. */
  faults: string[];
}

function readFile(file: string): Totals {
  try {
    const { version, rows: all } = JSON.parse(readFileSync(file, 'utf8'));
    if (version === 1 || version === 2) {
      const rows: StoredRow[] = all.filter(isRow);
      const bad = all.length - rows.length;
      const left = bad === 1 ? 'a damaged row, which is' : `${bad} damaged rows, which are`;
      return { rows: rows.flatMap(migrated), faults: bad > 0 ? [`${file} has ${left} left out`] : [] };
    }
  } catch {
    // Reported below, with files of other versions.
  }
  return { rows: [], faults: [`${file} is damaged, or from a later release, and is left out`] };
}

/** Reads totals as often as it is called. `wanted` picks files by name, which starts with the day as YYYY-MM-DD. */
export function totalsReader(folder: string): (wanted?: (name: string) => boolean) => Totals {
  const reader = new FolderReader(folder, readFile);
  return (wanted = () => true) => {
    const files = reader.read((name) => name.endsWith('.json') && wanted(name));
    return { rows: files.flatMap(({ rows }) => rows), faults: files.flatMap(({ faults }) => faults) };
  };
}

export const readTotals = (folder: string, wanted?: (name: string) => boolean): Totals => totalsReader(folder)(wanted);
