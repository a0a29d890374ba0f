import { type Budget, inBytes, surelyWithin } from '../text/budget.ts';
import { copyOf, INLINE_BYTES } from '../workers/copy.ts';
import { bufferOf, type JobLimits } from '../workers/job.ts';
import { WorkerPool } from '../workers/pool.ts';
import type { Outcome } from './engine.ts';
import { pruneJson } from './json.ts';
import type { JsonJobs } from './json-worker.ts';
import type { Choice } from './policy/choose.ts';

// By way of dist/, so that it also resolves when tests import this file from src/.
const pool = new WorkerPool<JsonJobs>({
  entry: new URL('../../dist/engine/json-worker.js', import.meta.url),
  kind: 'thread',
  heapMb: 2048,
});

/** The reader's budget, if the document may be over it. */
export function budgetAtRisk(bytes: Buffer, { budgetAttempts, reader: { budget } }: Choice): Budget | undefined {
  return budgetAttempts && budget && bytes.length > surelyWithin(budget) ? budget : undefined;
}

/** Runs `pruneJson`: on the spot, or on a worker if the document is large or its tokens must be counted. */
export async function runPruneJson(
  bytes: Buffer,
  choice: Choice,
  recovery: string,
  limits: JobLimits,
): Promise<Outcome> {
  const budget = budgetAtRisk(bytes, choice);
  const counted = bytes.length > (budget?.tokens ?? Infinity);
  if (!counted && bytes.length <= INLINE_BYTES) return pruneJson(bytes, choice, recovery);
  // A copy is handed over, so that the original outlives a thread that is stopped. Shared memory would save the copy,
  // but the collector does not count it, and lets gigabytes of it pile up.
  const copy = await copyOf([bytes]);
  const outcome = await pool.run('pruneJson', [copy, choice, recovery, counted], limits, [copy.buffer]);
  return outcome.kind === 'pruned' ? { ...outcome, body: bufferOf(outcome.body) } : outcome;
}

/** For when the worker was stopped: fits a document on the spot, by its bytes. Undefined if it is too large for that. */
export function pruneJsonUncounted(bytes: Buffer, choice: Choice, recovery: string): Outcome | undefined {
  const budget = budgetAtRisk(bytes, choice);
  if (!budget || bytes.length > INLINE_BYTES) return undefined;
  return pruneJson(bytes, { ...choice, reader: { ...choice.reader, budget: inBytes(budget) } }, recovery);
}
