import { bufferOf, JobError, type JobLimits, WorkerPool } from '../workers/pool.ts';
import type { Job } from './job.ts';
import { type Delivery, type Performed, perform } from './perform.ts';
import type { PruneJobs } from './prune-thread.ts';

/** A body of up to this size takes a few milliseconds, and is pruned on the spot. */
export const INLINE_BYTES = 2 << 20;

export const PRUNE_THREAD = new URL('../../dist/exchange/prune-thread.js', import.meta.url);

const pool = new WorkerPool<PruneJobs>(PRUNE_THREAD, { heapMb: 2048 });

/**
 * Prunes a document. A large one, or one whose tokens must be counted, goes to a worker thread; bytes in a
 * SharedArrayBuffer get there without a copy. It rejects only when it is cancelled.
 */
export async function runJob(bytes: Buffer, job: Job, delivery: Delivery, limits: JobLimits): Promise<Performed> {
  // A token is at least a byte, so a body this small is within its budget.
  const counted = job.budget !== undefined && bytes.length > job.budget.maxTokens;
  if (!counted && bytes.length <= INLINE_BYTES) return perform(bytes, job, delivery);
  try {
    const result = await pool.run('perform', [bytes, counted ? job : { ...job, budget: undefined }, delivery], limits);
    if (result.kind === 'skipped') return result;
    return { ...result, body: bufferOf(result.body) };
  } catch (error) {
    if (error instanceof JobError && error.code === 'cancelled') throw error;
    return { kind: 'skipped', reason: 'too-costly', overBudget: counted };
  }
}
