import { query } from '../engine/expand.ts';
import type { Pruner } from '../engine/pruner.ts';
import { pathnameOf, queryOf } from '../http/target.ts';
import type { Original } from '../originals/store.ts';

export const ORIGINALS_PATH = '/_prunewire/o/';

const ASK_AGAIN = 'repeat the request to the API with the header "Prunewire-Level: off"';

/** What the path of a marker's URL leads to: the original or, with `?jq=`, a part of it. `hold` hears of each body in memory. */
export async function originalAt(
  pruner: Pruner,
  path: string,
  signal: AbortSignal | undefined,
  hold?: (length: number) => void,
): Promise<Original & { handle: string; whole: boolean }> {
  const handle = pathnameOf(path).slice(ORIGINALS_PATH.length);
  const original = await pruner.original(handle, ASK_AGAIN);
  hold?.(original.body.length);
  const filter = queryOf(path).get('jq');
  if (filter === null) return { ...original, handle, whole: true };
  const values = await query(original.body, filter, pruner.limits(signal));
  const type = values === '' || values.includes('\n') ? 'application/x-ndjson' : 'application/json';
  const body = Buffer.from(values && `${values}\n`);
  hold?.(body.length);
  return { body, type, handle, whole: false };
}
