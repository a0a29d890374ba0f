import { type Draft, fitBudget } from './budget/fit.ts';
import { scanTracing, type Trace } from './cut-paths.ts';
import { gentlerPlan } from './cuts.ts';
import { isDataMap } from './data-map.ts';
import { cutPays, Densifier, isClearlyLarge } from './dense.ts';
import { applyEdits, hasEdits } from './edits.ts';
import type { Envelope } from './envelope.ts';
import { hasLosses, type JsonLosses, noLosses } from './losses.ts';
import { type Allocator, markerLength, withMarker } from './marker.ts';
import type { Plan } from './plan.ts';
import { tokensOfSpace } from './recast.ts';
import { type ScanFailure, type Scanned, scan, scanKeepingLayout } from './scanner.ts';
import { EMPTY_PLAN, minify } from './validate.ts';

export type PruneReason =
  ScanFailure | 'other-shape' | 'already-pruned' | 'nothing-to-cut' | 'no-marker-place' | 'no-saving';

export interface PruneOptions {
  /** The marker's text for these losses. If it is empty, no marker is added. */
  describe(losses: JsonLosses): string;
  /** The document as it came, if an earlier marker has been taken out of it since. The result must be smaller. */
  given?: Buffer | undefined;
  /** A result that saves no more than this many bytes is not worth having. */
  minSaving?: number | undefined;
  /** It came in another notation. So it is marked though it loses nothing, and only the caller can tell what is saved. */
  converted?: boolean | undefined;
  /** The plan is for the document inside this. */
  envelope?: Envelope | undefined;
  /** The level is `dense`: what is left after cutting is folded, and the marker names what was cut. */
  dense?: boolean | undefined;
  /** The reader chose the fields, so the cut is made even if folding alone would save as much. */
  chosen?: boolean | undefined;
  /** What is kept has the whitespace that it came with, and is not minified. */
  keepLayout?: boolean | undefined;
  /** A budget: tells whether a finished body, with any marker beside it, is small enough. */
  fits?: ((body: Buffer, aside?: string) => boolean) | undefined;
  /** About how many bytes the reader can take. */
  room?: number | undefined;
  /** The caller can deliver the marker beside the body, so a document with no place for one may still be pruned. */
  markerAside?: boolean | undefined;
  /** A last change to the body. It counts towards the budget, and towards never growing. */
  finish?: ((body: Buffer) => Buffer) | undefined;
  /** For the body of a cut that only takes out fields. It is asked once at most. */
  allocate?: Allocator | undefined;
}

export interface Pruned {
  kind: 'pruned';
  body: Buffer;
  losses: JsonLosses;
  /** The marker, where the body has no place for it. Only with `markerAside`. */
  aside?: string | undefined;
}

export type PruneResult = Pruned | { kind: 'skipped'; reason: PruneReason };

const SMALL_DRAFT = 2 ** 20;

const skipped = (reason: PruneReason): PruneResult => ({ kind: 'skipped', reason });

/** Prunes JSON or JSON Lines. The result is marked, and smaller than the input; otherwise there is a reason. */
export function prune(bytes: Buffer, plan: Plan, options: PruneOptions): PruneResult {
  const { fits, dense = false, describe, envelope, converted, given = bytes, room = Infinity } = options;
  const place = !isDataMap(bytes);
  const copy = options.keepLayout ? scanKeepingLayout : scan;
  const trace: Trace = { bytes: new Map(), unfoldable: 0 };
  const own = envelope?.inner ?? bytes;
  const scanned = dense ? scanTracing(own, plan, trace) : copy(own, plan);
  if (typeof scanned === 'string') return skipped(scanned);
  if (scanned.marked) return skipped('already-pruned');
  const gentler = gentlerPlan(scanned, plan);
  if (gentler) return prune(bytes, gentler, options);
  const { keep, expect } = plan.spec;
  if ((keep ?? expect) && (!scanned.expected || (keep && scanned.hollow))) return skipped('other-shape');

  const losses = noLosses();
  losses.fields = scanned.cuts > 0;
  if (!hasEdits(plan) && !fits && !dense && !envelope) {
    if (!losses.fields) return skipped('nothing-to-cut');
    return ifWorthwhile(given, marked(scanned, losses, place, options, options.allocate), options);
  }

  const filtered = Buffer.from(scanned.output);
  const edited = hasEdits(plan) ? applyEdits(filtered, plan, losses) : filtered;
  const whole = { bytes: envelope ? envelope.wrap(edited) : edited, losses };
  const densifier = dense ? new Densifier(describe, trace, filtered.length, room) : undefined;
  // What was converted gets a marker whether or not it folds.
  const saved = converted ? Infinity : dense && !hasLosses(losses) ? tokensOfSpace(bytes, whole.bytes) : 0;
  const resultOf = (draft: Draft): Pruned => {
    const folded = place && densifier?.fold(draft, saved, options.finish);
    if (folded) return { kind: 'pruned', ...folded };
    const named = densifier?.withNames(draft.losses, draft.bytes.length) ?? draft.losses;
    return marked(copy(draft.bytes, EMPTY_PLAN) as Scanned, named, place, options);
  };
  const within = ({ body, aside }: Pruned): boolean => !fits || fits(body, aside);
  // A large draft that is over the budget as it stands is not copied to be marked.
  const draftFits = (draft: Draft): boolean =>
    (draft.bytes.length <= SMALL_DRAFT || densifier?.mayFold(draft) || fits?.(draft.bytes) === true) &&
    within(resultOf(draft));
  if (fits && !draftFits(whole)) {
    return ifWorthwhile(given, resultOf(fitBudget(whole, { fits: draftFits, room, folds: dense && place })), options);
  }
  const result = resultOf(whole);
  if (dense && !fits && hasLosses(losses)) {
    // What is too small a cut for `lean` is not made here either: unfolding must give what `lean` does.
    const tooSmall = !saves(given, whole.bytes.length + markerLength(describe(losses)), options);
    if (tooSmall || !(options.chosen || hasEdits(plan) || isClearlyLarge(trace))) {
      const uncut = prune(bytes, EMPTY_PLAN, { ...options, envelope: undefined });
      if (tooSmall || !cutPays(uncut.kind === 'pruned' ? uncut.body : (minify(bytes) as Buffer), result.body)) {
        return uncut.kind === 'pruned' ? uncut : skipped('no-saving');
      }
    }
  }
  const unchanged = !converted && !hasLosses(losses) && !result.losses.folded && (!fits || fits(given));
  return unchanged ? skipped('nothing-to-cut') : ifWorthwhile(given, result, options);
}

const saves = (given: Buffer, length: number, { minSaving = 0, converted = false }: PruneOptions): boolean =>
  converted || length + minSaving < given.length;

function ifWorthwhile(given: Buffer, result: Pruned, options: PruneOptions): PruneResult {
  if (result.aside && !options.markerAside) return skipped('no-marker-place');
  return saves(given, result.body.length + (result.aside?.length ?? 0), options) ? result : skipped('no-saving');
}

/** The body for a scan's output. Where a budget was met by leaving out whitespace alone, there is nothing to mark. */
function marked(
  scanned: Scanned,
  losses: JsonLosses,
  place: boolean,
  { describe, finish }: PruneOptions,
  allocate?: Allocator,
): Pruned {
  const marker = describe(losses);
  const inside = marker !== '' && place && scanned.markerAt >= 0;
  const body = inside ? withMarker(scanned, marker, allocate) : Buffer.from(scanned.output);
  return { kind: 'pruned', body: finish?.(body) ?? body, losses, aside: inside || marker === '' ? undefined : marker };
}
