import { resolve } from 'node:path';
import { History } from '../dashboard/record/history.ts';
import type { Pass, Replay } from '../engine/draft.ts';
import { countTokensApart, countTokensOf } from '../engine/jobs.ts';
import { Reporter, type ReporterOptions } from '../report/reporter.ts';
import { Savings, type SavingsOptions } from '../report/savings.ts';
import { type Home, journalFolderOf } from './home.ts';
import type { Settings } from './settings.ts';

const COUNT_TIMEOUT_MS = 30_000;

const countTokens: SavingsOptions['countTokens'] = (bodies, signal) =>
  countTokensOf(bodies, { timeoutMs: COUNT_TIMEOUT_MS, signal });

/** For a process that stays, and should stay small. */
export const countTokensSparingly: SavingsOptions['countTokens'] = (bodies, signal, closing) =>
  (closing ? countTokensOf : countTokensApart)(bodies, { timeoutMs: COUNT_TIMEOUT_MS, signal });

/** Totals that are in no file, and end with the process. */
export const openPassingSavings = (warn: SavingsOptions['warn']): Savings => new Savings({ countTokens, warn });

/** A reporter that counts tokens on a worker. */
export const openReporter = (
  options: Omit<ReporterOptions<Replay, Pass>, 'countTokens'>,
  counter = countTokens,
): Reporter<Replay, Pass> => new Reporter({ ...options, countTokens: counter });

export interface HistoryRole {
  /** Other people use this proxy, so it does not show what this user's other processes have written. */
  shared?: boolean | undefined;
  /** The hosts with no pack outlast the process, even if its requests do not. */
  keepsHosts?: boolean | undefined;
  /** Its requests are samples, which are in no total. */
  samples?: boolean | undefined;
}

/** The list of requests. They are written to disk only if their originals are. */
export function openHistory(settings: Settings, home: Home | undefined, role: HistoryRole = {}): History {
  if (!home) return new History();
  const folder = journalFolderOf(home);
  const { store, storeDir, storeSize: maxBytes, storeTtl: ttlMs } = settings;
  const writeTo =
    store === 'disk' && storeDir ? { folder, store: { folder: resolve(storeDir), maxBytes, ttlMs } } : undefined;
  return new History({
    readFrom: role.shared ? undefined : folder,
    writeTo,
    hostsTo: role.keepsHosts && !role.shared && !writeTo ? folder : undefined,
    samples: role.samples,
  });
}
