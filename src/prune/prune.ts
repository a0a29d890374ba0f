import { type Draft, fitBudget } from './budget.ts';
import { isDataMap } from './data-map.ts';
import { applyEdits, hasEdits } from './edits.ts';
import { describeLosses, noLosses, withMarker } from './marker.ts';
import { Plan } from './plan.ts';
import { type ScanFailure, type Scanned, scan } from './scanner.ts';

export type PruneFailure =
  ScanFailure | 'other-shape' | 'already-pruned' | 'nothing-to-cut' | 'no-marker-place' | 'no-saving';

export interface PruneOptions {
  /** Ends the marker, and says how to get the original. */
  recovery?: string;
  /** A budget: tells whether a finished body is small enough. */
  fits?(body: Buffer): boolean;
  /** The caller can deliver the marker beside the body, so a document with no place for one may still be pruned. */
  markerAside?: boolean;
}

export interface Pruned {
  kind: 'pruned';
  body: Buffer;
  /** The marker, where the body has no place for it. Only with `markerAside`. */
  aside?: string;
}

export type PruneResult = Pruned | { kind: 'skipped'; reason: PruneFailure };

const skipped = (reason: PruneFailure): PruneResult => ({ kind: 'skipped', reason });

/** Cuts nothing. Scanning with it validates and minifies. */
const EMPTY_PLAN = new Plan({});

/** Why these bytes are not JSON or JSON Lines, if they are not. */
export function faultIn(bytes: Buffer): ScanFailure | undefined {
  const scanned = scan(bytes, EMPTY_PLAN);
  return typeof scanned === 'string' ? scanned : undefined;
}

/** Prunes JSON or JSON Lines. The result is minified, marked, and smaller than the input; otherwise there is a reason. */
export function prune(bytes: Buffer, plan: Plan, options: PruneOptions = {}): PruneResult {
  const { recovery, fits, markerAside } = options;
  const scanned = scan(bytes, plan);
  if (typeof scanned === 'string') return skipped(scanned);
  if (scanned.marked) return skipped('already-pruned');
  const { keep, expect } = plan.spec;
  if ((keep ?? expect) && (!scanned.expected || (keep && scanned.hollow))) return skipped('other-shape');

  const losses = { ...noLosses(), fields: scanned.cuts > 0 };
  const finish = (from: Scanned, done: Draft['losses'], place: boolean): Pruned => {
    const text = describeLosses(done);
    const marker = text && recovery ? `${text}; ${recovery}` : text;
    if (marker && place && from.markerAt >= 0) return { kind: 'pruned', body: withMarker(from, marker) };
    return { kind: 'pruned', body: Buffer.from(from.output), ...(marker && { aside: marker }) };
  };

  let result: Pruned;
  if (!hasEdits(plan) && !fits) {
    if (!losses.fields) return skipped('nothing-to-cut');
    result = finish(scanned, losses, true);
    // The check scans too, which takes back the borrowed output.
    if (isDataMap(bytes)) result = finish(scan(bytes, plan) as Scanned, losses, false);
  } else {
    const filtered = Buffer.from(scanned.output);
    const place = !isDataMap(bytes);
    const finishDraft = (draft: Draft): Pruned => finish(scan(draft.bytes, EMPTY_PLAN) as Scanned, draft.losses, place);
    const edited = { bytes: hasEdits(plan) ? applyEdits(filtered, plan, losses) : filtered, losses };
    result = finishDraft(edited);
    if (fits && !fits(result.body)) result = finishDraft(fitBudget(edited, (draft) => fits(finishDraft(draft).body)));
    else if (describeLosses(losses) === '' && (!fits || fits(bytes))) return skipped('nothing-to-cut');
  }
  if (result.aside && !markerAside) return skipped('no-marker-place');
  return result.body.length + (result.aside?.length ?? 0) < bytes.length ? result : skipped('no-saving');
}
