import { serveJobs } from '../workers/pool.ts';
import type { Job } from './job.ts';
import { type Delivery, type Performed, perform, performWithin } from './perform.ts';

/** No token is longer than this, so a longer body is over budget without being counted. */
const LONGEST_TOKEN_BYTES = 128;

const jobs = {
  async perform(view: Uint8Array, job: Job, delivery: Delivery): Promise<Performed> {
    const bytes = Buffer.from(view.buffer, view.byteOffset, view.length);
    if (!job.budget) return perform(bytes, job, delivery);
    const { maxTokens } = job.budget;
    const { fitsTokens } = await import('../workers/tokens.ts');
    const fits = (body: Buffer): boolean =>
      body.length <= maxTokens * LONGEST_TOKEN_BYTES && fitsTokens(body.toString(), maxTokens);
    return performWithin(bytes, job, delivery, fits);
  },
};

export type PruneJobs = typeof jobs;

serveJobs(jobs);
