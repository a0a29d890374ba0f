import { type Annotated, annotate, type Extent } from '../prune/annotate.ts';
import { Plan, type PlanSpec } from '../prune/plan.ts';
import { serveJobs } from '../workers/pool.ts';

const bufferOf = (view: Uint8Array): Buffer => Buffer.from(view.buffer, view.byteOffset, view.length);

const jobs = {
  annotate(original: Uint8Array, pruned: Uint8Array, spec: PlanSpec, extent: Extent): Annotated {
    return annotate(bufferOf(original), bufferOf(pruned), new Plan(spec), extent);
  },
};

export type InspectJobs = typeof jobs;

serveJobs(jobs);
