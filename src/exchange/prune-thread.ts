import { type Annotated, annotate, type Extent } from '../prune/annotate.ts';
import { Plan, type PlanSpec } from '../prune/plan.ts';
import { bufferOf, serveJobs } from '../workers/pool.ts';
import type { Job } from './job.ts';
import { type Delivery, type Performed, perform, performWithin } from './perform.ts';

const jobs = {
  async perform(view: Uint8Array, job: Job, delivery: Delivery): Promise<Performed> {
    const bytes = bufferOf(view);
    if (!job.budget) return perform(bytes, job, delivery);
    const { maxTokens } = job.budget;
    const { fitsTokens, MAX_TOKEN_CHARS } = await import('../workers/tokens.ts');
    // A body that is far too long is not even decoded.
    const fits = (body: Buffer): boolean =>
      body.length <= maxTokens * MAX_TOKEN_CHARS && fitsTokens(body.toString(), maxTokens);
    return performWithin(bytes, job, delivery, fits);
  },
  annotate(original: Uint8Array, pruned: Uint8Array, spec: PlanSpec, extent: Extent): Annotated {
    return annotate(bufferOf(original), bufferOf(pruned), new Plan(spec), extent);
  },
};

export type PruneJobs = typeof jobs;

/** A large result is handed back, not copied. A small one is a slice of Node's pool, which cannot be. */
function handedBack(result: unknown): ArrayBuffer[] {
  const { body } = result as { body?: Buffer<ArrayBuffer> };
  return body && body.length === body.buffer.byteLength ? [body.buffer] : [];
}

serveJobs(jobs, handedBack);
