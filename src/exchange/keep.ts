import type { HandleMaker } from '../originals/handles.ts';
import type { Original, Store } from '../originals/store.ts';
import { runJob } from './engine.ts';
import type { Attempt, Job } from './job.ts';
import type { Reason } from './reasons.ts';

export interface Keeper {
  store: Store;
  handleOf: HandleMaker;
  workTimeout: number;
}

/** What it takes to prune an original again in just the same way. */
export interface Recipe {
  job: Job;
  recovery: string;
}

export interface Kept {
  body: Buffer;
  attempt: Attempt;
  handle: string;
  /** Where the original can be had. */
  url: string;
  overBudget?: boolean | undefined;
  recipe: Recipe;
}

/** Prunes a response's body and stores the original, which will be served below `originalsUrl`. Both, or neither. */
export async function pruneAndKeep(
  original: Original,
  job: Job,
  originalsUrl: string,
  keeper: Keeper,
): Promise<Kept | Reason> {
  const handle = await keeper.handleOf(original.body);
  const url = originalsUrl + handle;
  const recovery = `original: ${url}`;
  const result = await runJob(original.body, job, { recovery }, { timeoutMs: keeper.workTimeout });
  if (result.kind === 'skipped') return result.reason;
  if (!(await keeper.store.put(handle, original))) return 'not-stored';
  return {
    body: result.body,
    attempt: result.attempt,
    handle,
    url,
    overBudget: result.overBudget,
    recipe: { job, recovery },
  };
}
