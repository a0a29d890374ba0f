import { type Annotated, annotate, type Extent } from '../prune/annotate.ts';
import { Plan, type PlanSpec } from '../prune/plan.ts';
import { bufferOf, serveJobs } from '../workers/pool.ts';
import type { Job } from './job.ts';
import { type Delivery, type Performed, perform, performWithin } from './perform.ts';

async function performHere(bytes: Buffer, job: Job, delivery: Delivery): Promise<Performed> {
  if (!job.budget) return perform(bytes, job, delivery);
  const { maxTokens } = job.budget;
  const { fitsTokens, MAX_TOKEN_CHARS } = await import('../workers/tokens.ts');
  // A body that is far too long is not even decoded.
  const fits = (body: Buffer): boolean =>
    body.length <= maxTokens * MAX_TOKEN_CHARS && fitsTokens(body.toString(), maxTokens);
  return performWithin(bytes, job, delivery, fits);
}

const jobs = {
  async perform(view: Uint8Array, job: Job, delivery: Delivery): Promise<Performed> {
    const result = await performHere(bufferOf(view), job, delivery);
    if (result.kind === 'skipped' || !(view.buffer instanceof SharedArrayBuffer)) return result;
    // A large result goes back as its original came, so that it is not the thread that serves requests that copies it.
    const body = Buffer.from(new SharedArrayBuffer(result.body.length));
    body.set(result.body);
    return { ...result, body };
  },
  annotate(original: Uint8Array, pruned: Uint8Array, spec: PlanSpec, extent: Extent): Annotated {
    return annotate(bufferOf(original), bufferOf(pruned), new Plan(spec), extent);
  },
};

export type PruneJobs = typeof jobs;

serveJobs(jobs);
