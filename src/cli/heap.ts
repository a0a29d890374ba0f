// V8 sizes its heap for speed on a large machine, and glibc keeps the most that dead bodies ever took. The flags that cap
// the heap must be given before Node starts, so these are ones that V8 reads as it goes.
import { constants, type NodeGCPerformanceDetail, type PerformanceEntry, PerformanceObserver } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';

type Collection = PerformanceEntry & { detail: NodeGCPerformanceDetail };

const FLAGS = [
  // Having seen buffers survive while many packs load, V8 would put every later one in the old generation.
  '--no-allocation-site-pretenuring',
  // Little survives, so waking other threads costs more than the work, and frees the bodies later.
  '--no-parallel-scavenge',
  '--no-concurrent-array-buffer-sweeping',
];

/**
 * How far the heap may outgrow what is live, in percent. Bodies count towards that, so a stream of large ones would
 * start ten full collections a second. It gets more room for as long as three come within this time.
 */
const SLACK = { usual: 100, pressed: 300 };
const PRESSED_MS = 400;

const allowSlack = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${percent}`);

let [last, beforeLast] = [-Infinity, -Infinity];
const collections = new PerformanceObserver((list) => {
  for (const { detail, startTime } of list.getEntries() as Collection[]) {
    if (detail.kind !== constants.NODE_PERFORMANCE_GC_MAJOR) continue;
    allowSlack(startTime - beforeLast < PRESSED_MS ? SLACK.pressed : SLACK.usual);
    [last, beforeLast] = [startTime, last];
  }
});

/** Suits the collector to a small heap through which many short-lived buffers pass. For a process that is all ours. */
export function tuneHeap(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
  allowSlack(SLACK.usual);
  collections.observe({ type: 'gc' });
}

/** For a long read that keeps little. As V8 sets it, the heap grows to four times what is kept before it is collected. */
export const keepHeapSmall = (): void => allowSlack(40);
