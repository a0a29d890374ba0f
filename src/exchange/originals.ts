import { Problem } from '../http/errors.ts';
import { pathnameOf, queryOf } from '../http/target.ts';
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
    if (error.code === 'cancelled') throw Problem.clientLeft();
    throw new Problem('filter-too-costly', `The jq filter was stopped: ${error.message}. Use a simpler one.`);
  }
}

/** What the path of a marker's URL leads to: the original or, with `?jq=`, a part of it. */
export async function originalAt(
  { store, workTimeout }: { store: Store; workTimeout: number },
  path: string,
  signal: AbortSignal | undefined,
): Promise<Original & { handle: string; whole: boolean }> {
  const handle = pathnameOf(path).slice(ORIGINALS_PATH.length);
  const original = await fetchOriginal(
    store,
    handle,
    'repeat the request to the API with the header "Prunewire-Level: off"',
  );
  const filter = queryOf(path).get('jq');
  if (filter === null) return { ...original, handle, whole: true };
  const values = await queryOriginal(original.body, filter, { timeoutMs: workTimeout, signal });
  const type = values === '' || values.includes('\n') ? 'application/x-ndjson' : 'application/json';
  return { body: Buffer.from(values && `${values}\n`), type, handle, whole: false };
}
