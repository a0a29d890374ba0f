// V8 sizes its heap for speed on a large machine, and glibc keeps the most that dead bodies ever took. The flags that cap
// the heap must be given before Node starts, so these are ones that V8 reads as it goes.
import { constants, type NodeGCPerformanceDetail, type PerformanceEntry, PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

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
/**
 * Any steady traffic would make V8 double the young generation up to 32 MB, and in later versions to 128. A large one saves
 * CPU only where it is collected very often, as at thousands of requests a second.
 */
const YOUNG_BYTES = { usual: 16 << 20, busy: 32 << 20 };
const BUSY = { collections: 16, ms: 320 };

const allowSlack = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${percent}`);

/** Gives a function that is told the time of each event, and says whether the last `count` came within `ms`. */
function burstsOf(count: number, ms: number): (time: number) => boolean {
  const times: number[] = [];
  return (time) => times.push(time) >= count && time - (times.shift() as number) < ms;
}

const isPressed = burstsOf(3, PRESSED_MS);
const isBusy = burstsOf(BUSY.collections, BUSY.ms);
let youngGrowth: number | undefined;

/** It must be able to grow again, since V8 shrinks it in a lull. */
function capYoung(bytes: number): void {
  const size = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')?.space_size ?? 0;
  const growth = size > 0.75 * bytes ? 1 : 2;
  if (growth !== youngGrowth) setFlagsFromString(`--semi-space-growth-factor=${growth}`);
  youngGrowth = growth;
}

const collections = new PerformanceObserver((list) => {
  for (const { detail, startTime } of list.getEntries() as Collection[]) {
    if (detail.kind === constants.NODE_PERFORMANCE_GC_MAJOR)
      allowSlack(SLACK[isPressed(startTime) ? 'pressed' : 'usual']);
    else if (detail.kind === constants.NODE_PERFORMANCE_GC_MINOR)
      capYoung(YOUNG_BYTES[isBusy(startTime) ? 'busy' : 'usual']);
  }
});

/** Suits the collector to a small heap through which many short-lived buffers pass. For a process that is all ours. */
export function tuneHeap(): void {
  // A body of up to half of this is a slice of a shared buffer, which costs far less than one of its own.
  Buffer.poolSize = 32 << 10;
  for (const flag of FLAGS) setFlagsFromString(flag);
  allowSlack(SLACK.usual);
  collections.observe({ type: 'gc' });
}

/** For a long read that keeps little. As V8 sets it, the heap grows to four times what is kept before it is collected. */
export const keepHeapSmall = (): void => allowSlack(40);
