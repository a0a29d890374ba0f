// Compiling a plan or an index of shapes costs up to a hundred times as much as using it, so each thread keeps its own.
// They are kept by revision, because a worker gets a new copy of the attempts with every job.
import { Plan, planBytesAllocated } from '../prune/plan.ts';
import { ShapeIndex } from '../prune/shape.ts';
import type { Attempt } from './policy/attempts.ts';

/**
 * Plans grow as documents reach new states, so the bound is on all that has been made, and past it all are dropped.
 * Those of ordinary traffic soon stop growing, far below this.
 */
const MAX_BYTES = 16 << 20;

const plans = new Map<string, Plan>();
const indexes = new Map<string, ShapeIndex>();
let keyBytes = 0;
let allocatedBefore = 0;

function cached<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  if (planBytesAllocated() - allocatedBefore + keyBytes > MAX_BYTES) {
    plans.clear();
    indexes.clear();
    keyBytes = 0;
    allocatedBefore = planBytesAllocated();
  }
  let value = cache.get(key);
  if (!value) {
    value = make();
    cache.set(key, value);
    // The key of a reader's own rule is as long as its paths, which the plan holds again as text and as keys.
    keyBytes += 4 * key.length;
  }
  return value;
}

export const planOf = ({ revision, spec }: Attempt): Plan => cached(plans, revision, () => new Plan(spec));

/** The index whose shapes are those of these attempts, in their order. */
export function shapeIndexOf(attempts: Attempt[]): ShapeIndex {
  const key = attempts.map(({ shape }) => shape?.revision).join();
  return cached(indexes, key, () => new ShapeIndex(attempts.map(({ shape }) => shape ?? { signatures: [] })));
}
