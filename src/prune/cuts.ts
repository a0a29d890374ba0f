import { Plan } from './plan.ts';
import { type ScanFailure, type Scanned, scan } from './scanner.ts';
import { COLON, COMMA, closes, OPEN_ARRAY, opens, QUOTE, SPACE, stringEnd, viewOf } from './syntax.ts';

/** True if valid JSON has only keys and brackets. An empty list counts as a value, since "no results" is an answer. */
function lacksValues(json: Buffer): boolean {
  const view = viewOf(json);
  let previous = COMMA;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at] as number;
    if (byte <= SPACE) continue;
    // A string is a key only if a colon follows it.
    if (previous === QUOTE && byte !== COLON) return false;
    if (previous === OPEN_ARRAY && closes(byte)) return false;
    if (byte === QUOTE) at = stringEnd(view, at) - 1;
    else if (!opens(byte) && !closes(byte) && byte !== COMMA && byte !== COLON) return false;
    previous = byte;
  }
  return previous !== QUOTE;
}

const plansWithoutDrops = new WeakMap<Plan, Plan>();

/** The same plan with only its `dropAlways`, renames and limits left to act. */
function withoutDrops(plan: Plan): Plan {
  const { drop, dropEmpty, dropNull, dropLinks, dropDefault, narrow, ...rest } = plan.spec;
  if (!plansWithoutDrops.has(plan)) plansWithoutDrops.set(plan, new Plan(rest));
  return plansWithoutDrops.get(plan) as Plan;
}

/**
 * The plan to use instead, if a scan shows that this one took the answer for noise. That is asked only of a plan that
 * drops every null, as the fallback does: it goes by convention, and does not know the document.
 */
export function gentlerPlan({ cuts, output, emptied }: Scanned, plan: Plan): Plan | undefined {
  if (cuts === 0 || !plan.spec.dropNull?.includes('**')) return undefined;
  // A picture that is all of a document is what was asked for.
  if (!plan.spec.keep && lacksValues(output)) return withoutDrops(plan);
  // A row of nulls must not turn into `{}`. In a table that has one, nulls are data.
  return emptied ? plan.keepingNulls : undefined;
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
