import { bufferOf, JobError, type JobLimits, WorkerPool } from '../workers/pool.ts';
import { copyOf, INLINE_BYTES } from './buffers.ts';
import type { Job } from './job.ts';
import { type Delivery, type Performed, perform } from './perform.ts';
import type { PruneJobs } from './prune-thread.ts';

export const PRUNE_THREAD = new URL('../../dist/exchange/prune-thread.js', import.meta.url);

const pool = new WorkerPool<PruneJobs>(PRUNE_THREAD, { heapMb: 2048 });

/**
 * Prunes a document. A large one, or one whose tokens must be counted, goes to a worker thread.
 * It rejects only when it is cancelled.
 */
export async function runJob(bytes: Buffer, job: Job, delivery: Delivery, limits: JobLimits): Promise<Performed> {
  // A token is at least a byte, so a body this small is within its budget.
  const counted = job.budget !== undefined && bytes.length > job.budget.maxTokens;
  if (!counted && bytes.length <= INLINE_BYTES) return perform(bytes, job, delivery);
  try {
    // A copy is handed over, so that the original outlives a thread that is stopped. Shared memory would save the copy,
    // but the collector does not count it, and lets gigabytes of it pile up.
    const copy = await copyOf([bytes]);
    const result = await pool.run('perform', [copy, counted ? job : { ...job, budget: undefined }, delivery], limits, [
      copy.buffer,
    ]);
    if (result.kind === 'skipped') return result;
    return { ...result, body: bufferOf(result.body) };
  } catch (error) {
    if (error instanceof JobError && error.code === 'cancelled') throw error;
    return { kind: 'skipped', reason: 'too-costly', overBudget: counted };
  }
}
