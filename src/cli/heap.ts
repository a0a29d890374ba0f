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
 * The heap's room: how far it may outgrow what is live, in percent, and the size of its young generation. Any steady
 * traffic would take all that V8 offers, though that saves CPU only at thousands of requests a second.
 */
const ROOM = { usual: { slack: 50, young: 16 << 20 }, busy: { slack: 300, young: 32 << 20 } };
const BUSY = { perSecond: 2000, windowMs: 500 };
/** Bodies count as heap, so a stream of large ones would start ten full collections a second. Three in this time get slack. */
const PRESSED_MS = 400;

const allowSlack = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${percent}`);

/** V8 shrinks the young generation in a lull, so it must be free to grow whenever it is under its size. */
function allowYoung(bytes: number): void {
  const space = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
  // It has two halves. `space_size` leaves out the spare one whenever V8 has given that back.
  const size = 2 * ((space?.space_used_size ?? 0) + (space?.space_available_size ?? 0));
  setFlagsFromString(`--semi-space-growth-factor=${size > 0.75 * bytes ? 1 : 2}`);
}

/** Suits the collector to a small heap through which many short-lived buffers pass. For a process that is all ours. */
export function tuneHeap(requestsSoFar: () => number = () => 0): void {
  // A body of up to half of this is a slice of a shared buffer, which costs far less than one of its own.
  Buffer.poolSize = 32 << 10;
  for (const flag of FLAGS) setFlagsFromString(flag);
  let room = ROOM.usual;
  let since = { time: 0, requests: 0 };
  let [last, beforeLast] = [-Infinity, -Infinity];
  const afterCollection = ({ detail, startTime: time }: Collection): void => {
    if (time - since.time >= BUSY.windowMs) {
      const requests = requestsSoFar();
      room = (1000 * (requests - since.requests)) / (time - since.time) > BUSY.perSecond ? ROOM.busy : ROOM.usual;
      since = { time, requests };
    }
    allowYoung(room.young);
    if (detail.kind !== constants.NODE_PERFORMANCE_GC_MAJOR) return;
    allowSlack(time - beforeLast < PRESSED_MS ? ROOM.busy.slack : room.slack);
    [last, beforeLast] = [time, last];
  };
  allowSlack(room.slack);
  allowYoung(room.young);
  new PerformanceObserver((list) => (list.getEntries() as Collection[]).forEach(afterCollection)).observe({
    type: 'gc',
  });
}

/** For a long read that keeps little. As V8 sets it, the heap grows to four times what is kept before it is collected. */
export const keepHeapSmall = (): void => allowSlack(40);
