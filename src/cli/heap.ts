import { setFlagsFromString } from 'node:v8';

/** Suits the collector to a small heap through which many short-lived buffers pass. For a process that is all ours. */
export function tuneHeap(): void {
  // Bodies count towards the heap's limit. As V8 sets that, they would start ten full collections a second under load.
  setFlagsFromString('--heap-growing-percent=300');
  // Having seen buffers survive while many packs load, V8 would put every later one in the old generation.
  setFlagsFromString('--no-allocation-site-pretenuring');
}

/** For a long read that keeps little. As V8 sets it, the heap grows to four times what is kept before it is collected. */
export const keepHeapSmall = (): void => setFlagsFromString('--heap-growing-percent=40');
