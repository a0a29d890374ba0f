import type { Plan } from './plan.ts';
import { type ScanFailure, scan } from './scanner.ts';

/** The members that a plan cuts from a document, outermost only: where each starts, at its key, and where it ends. */
export function cutsOf(bytes: Buffer, plan: Plan): Map<number, number> | ScanFailure {
  const cuts: [start: number, end: number][] = [];
  const scanned = scan(bytes, plan, {
    cut(start: number, end: number): void {
      while ((cuts.at(-1)?.[0] ?? -1) > start) cuts.pop();
      cuts.push([start, end]);
    },
  });
  return typeof scanned === 'string' ? scanned : new Map(cuts);
}
