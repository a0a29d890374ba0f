import { Problem } from '../http/errors.ts';
import { HANDLE } from '../originals/handles.ts';
import type { Original, Store } from '../originals/store.ts';
import { JobError, type JobLimits, runJq } from '../workers/jobs.ts';

export const ORIGINALS_PATH = '/_prunewire/o/';

/** `askAgain` tells the reader how to repeat the request with pruning off. */
export async function fetchOriginal(store: Store, handle: string, askAgain: string): Promise<Original> {
  let original: Original | undefined;
  try {
    original = HANDLE.test(handle) ? await store.get(handle) : undefined;
  } catch {
    throw new Problem(
      'store-unavailable',
      `The store of originals is not answering. Try again shortly, or ${askAgain}.`,
    );
  }
  if (original) return original;
  throw new Problem('original-expired', `This original has expired or never existed. Do not retry: ${askAgain}.`);
}

/** The part of an original that a jq filter selects, one value a line. */
export async function queryOriginal(body: Buffer, filter: string, limits: JobLimits): Promise<string> {
  try {
    return await runJq(body, filter, limits);
  } catch (error) {
    if (!(error instanceof JobError)) throw error;
    if (error.code === 'failed') throw new Problem('bad-filter', `The jq filter failed: ${error.message}`);
    if (error.code === 'cancelled') throw new Problem('cancelled', 'The client left.');
    throw new Problem('filter-too-costly', `The jq filter was stopped: ${error.message}. Use a simpler one.`);
  }
}
