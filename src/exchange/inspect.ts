import type { Annotated, Extent } from '../prune/annotate.ts';
import { JobError, WorkerPool } from '../workers/pool.ts';
import { PRUNE_THREAD, runJob } from './engine.ts';
import type { Keeper, Recipe } from './keep.ts';
import type { PruneJobs } from './prune-thread.ts';

export type Inspection =
  | ({
      kind: 'shown';
      /** The request's token budget, which may have cut more than the rule. */
      maxTokens: number | undefined;
    } & Annotated)
  | { kind: 'expired' | 'store-unavailable' | 'too-costly' };

/** About as much as a browser lays out without a pause. */
const EXTENT: Extent = { maxBytes: 512 << 10, maxLines: 5000 };

/** One thread of its own, so that looking at responses cannot take every thread from pruning them. */
const pool = new WorkerPool<PruneJobs>(PRUNE_THREAD, { size: 1 });

/** Prunes a stored original again, to show what was cut. This is no fetch, and counts against no rule. */
export async function inspect(
  handle: string,
  { job, recovery }: Recipe,
  { store, workTimeout }: Keeper,
  signal: AbortSignal,
): Promise<Inspection> {
  const original = await store.get(handle).catch(() => 'store-unavailable' as const);
  if (original === 'store-unavailable') return { kind: original };
  if (!original) return { kind: 'expired' };
  const limits = { timeoutMs: workTimeout, signal };
  try {
    const result = await runJob(original.body, job, { recovery }, limits);
    if (result.kind === 'skipped') return { kind: 'too-costly' };
    const annotated = await pool.run('annotate', [original.body, result.body, result.attempt.spec, EXTENT], limits);
    return { kind: 'shown', maxTokens: job.budget?.maxTokens, ...annotated };
  } catch (error) {
    if (error instanceof JobError && error.code !== 'failed') return { kind: 'too-costly' };
    throw error;
  }
}
