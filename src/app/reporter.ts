import { resolve } from 'node:path';
import { History } from '../dashboard/record/history.ts';
import { countTokensApart, countTokensOf } from '../engine/jobs.ts';
import type { SavingsOptions } from '../report/savings.ts';
import { type Home, journalFolderOf } from './home.ts';
import type { Settings } from './settings.ts';

const COUNT_TIMEOUT_MS = 30_000;

/** On a worker. */
export const countTokens: SavingsOptions['countTokens'] = (bodies, signal) =>
  countTokensOf(bodies, { timeoutMs: COUNT_TIMEOUT_MS, signal });

/** For a process that stays, and should stay small. */
export const countTokensSparingly: SavingsOptions['countTokens'] = (bodies, signal, closing) =>
  (closing ? countTokensOf : countTokensApart)(bodies, { timeoutMs: COUNT_TIMEOUT_MS, signal });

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
