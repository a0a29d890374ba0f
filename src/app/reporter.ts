import { resolve } from 'node:path';
import { History } from '../dashboard/record/history.ts';
import type { Replay } from '../engine/draft.ts';
import { countTokensOf } from '../engine/jobs.ts';
import { Reporter, type ReporterOptions } from '../report/reporter.ts';
import { Savings, type SavingsOptions } from '../report/savings.ts';
import { type Home, journalFolderOf } from './home.ts';
import type { Settings } from './settings.ts';

const COUNT_TIMEOUT_MS = 30_000;

const countTokens: SavingsOptions['countTokens'] = (bodies, signal) =>
  countTokensOf(bodies, { timeoutMs: COUNT_TIMEOUT_MS, signal });

/** Totals that are in no file, and end with the process. */
export const openPassingSavings = (warn: SavingsOptions['warn']): Savings => new Savings({ countTokens, warn });

/** A reporter that counts tokens on a worker. */
export const openReporter = (options: Omit<ReporterOptions<Replay>, 'countTokens'>): Reporter<Replay> =>
  new Reporter({ ...options, countTokens });

/**
 * The list of requests. They are written to disk only if their originals are. A proxy that is `shared` with other
 * people does not show them what this user's other processes have written.
 */
export function openHistory(settings: Settings, home: Home | undefined, shared = false): History {
  if (!home) return new History();
  const folder = journalFolderOf(home);
  const { store, storeDir, storeSize: maxBytes, storeTtl: ttlMs } = settings;
  return new History({
    readFrom: shared ? undefined : folder,
    writeTo:
      store === 'disk' && storeDir ? { folder, store: { folder: resolve(storeDir), maxBytes, ttlMs } } : undefined,
  });
}
