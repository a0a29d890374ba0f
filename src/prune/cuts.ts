import { CUTTING, type Plan } from './plan.ts';
import { read } from './read.ts';
import { type ScanFailure, type Scanned, scan } from './scanner.ts';
import { OPEN_ARRAY, spaceBefore } from './syntax.ts';

/** True if valid JSON has only keys and brackets. An empty list counts as a value, since "no results" is an answer. */
function lacksValues(json: Buffer): boolean {
  let found = false;
  read(json, {
    scalar() {
      found = true;
    },
    close(end) {
      found ||= json[spaceBefore(json, end - 1) - 1] === OPEN_ARRAY;
    },
    between: (at) => (found ? json.length : at),
  });
  return !found;
}

/**
 * The plan to use instead, if a scan shows that this one took the answer for noise. That is asked only of a plan that
 * drops every null, as the fallback does: it goes by convention, and does not know the document.
 */
export function gentlerPlan({ cuts, output, emptied }: Scanned, plan: Plan): Plan | undefined {
  if (cuts === 0 || !plan.spec.dropNull?.includes('**')) return undefined;
  // A picture that is all of a document is what was asked for.
  if (!plan.spec.keep && lacksValues(output)) return plan.without(CUTTING);
  // A row of nulls must not turn into `{}`. In a table that has one, nulls are data.
  return emptied ? plan.without(['dropNull']) : undefined;
}

/** The members that a plan cuts from a document, outermost only: where each starts, at its key, and where it ends. */
export function cutsOf(bytes: Buffer, plan: Plan): Map<number, number> | ScanFailure {
  const cuts: [start: number, end: number][] = [];
  const scanned = scan(bytes, plan, {
    cut(start: number, end: number): void {
      while ((cuts.at(-1)?.[0] ?? -1) > start) cuts.pop();
      cuts.push([start, end]);
    },
  });
  if (typeof scanned === 'string') return scanned;
  const gentler = gentlerPlan(scanned, plan);
  return gentler ? cutsOf(bytes, gentler) : new Map(cuts);
}
