import { type Draft, fitBudget } from './budget.ts';
import { isDataMap } from './data-map.ts';
import { applyEdits, hasEdits } from './edits.ts';
import { describeLosses, type Losses, noLosses, withMarker } from './marker.ts';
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
  /** A last change to the body. It counts towards the budget, and towards never growing. */
  finish?(body: Buffer): Buffer;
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

/** The same values without whitespace between their parts, or why the bytes are not JSON or JSON Lines. */
export function minify(bytes: Buffer): Buffer | ScanFailure {
  const scanned = scan(bytes, EMPTY_PLAN);
  return typeof scanned === 'string' ? scanned : Buffer.from(scanned.output);
}

export function faultIn(bytes: Buffer): ScanFailure | undefined {
  const scanned = scan(bytes, EMPTY_PLAN);
  return typeof scanned === 'string' ? scanned : undefined;
}

/** Prunes JSON or JSON Lines. The result is minified, marked, and smaller than the input; otherwise there is a reason. */
export function prune(bytes: Buffer, plan: Plan, options: PruneOptions = {}): PruneResult {
  const { fits, markerAside } = options;
  const place = !isDataMap(bytes);
  const scanned = scan(bytes, plan);
  if (typeof scanned === 'string') return skipped(scanned);
  if (scanned.marked) return skipped('already-pruned');
  const { keep, expect } = plan.spec;
  if ((keep ?? expect) && (!scanned.expected || (keep && scanned.hollow))) return skipped('other-shape');

  const losses = noLosses();
  losses.fields = scanned.cuts > 0;
  let result: Pruned;
  if (!hasEdits(plan) && !fits) {
    if (!losses.fields) return skipped('nothing-to-cut');
    result = marked(scanned, losses, place, options);
  } else {
    const markedDraft = (draft: Draft): Pruned =>
      marked(scan(draft.bytes, EMPTY_PLAN) as Scanned, draft.losses, place, options);
    const filtered = Buffer.from(scanned.output);
    const edited = { bytes: hasEdits(plan) ? applyEdits(filtered, plan, losses) : filtered, losses };
    result = markedDraft(edited);
    if (fits && !fits(result.body)) result = markedDraft(fitBudget(edited, (draft) => fits(markedDraft(draft).body)));
    else if (describeLosses(losses) === '' && (!fits || fits(bytes))) return skipped('nothing-to-cut');
  }
  if (result.aside && !markerAside) return skipped('no-marker-place');
  // A URL and a handle cost twice the tokens of other JSON of their length, and tokens must not grow either.
  const cost = result.body.length + (result.aside?.length ?? 0) + (options.recovery?.length ?? 0);
  return cost < bytes.length ? result : skipped('no-saving');
}

/** The body for a scan's output. Where a budget was met by leaving out whitespace alone, there is nothing to mark. */
function marked(scanned: Scanned, losses: Losses, place: boolean, { recovery, finish }: PruneOptions): Pruned {
  const text = describeLosses(losses);
  const marker = text && recovery ? `${text}; ${recovery}` : text;
  const inside = marker !== '' && place && scanned.markerAt >= 0;
  const body = inside ? withMarker(scanned, marker) : Buffer.from(scanned.output);
  return { kind: 'pruned', body: finish?.(body) ?? body, aside: inside || marker === '' ? undefined : marker };
}
