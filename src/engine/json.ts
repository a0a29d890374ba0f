// Applies a choice to JSON, on whichever thread it is called. json-job.ts decides which that is.
import { envelopeOf } from '../prune/envelope.ts';
import { rewriteLinks } from '../prune/links.ts';
import { type PruneOptions, prune } from '../prune/prune.ts';
import { isList } from '../prune/shape.ts';
import { unmark } from '../prune/unmark.ts';
import { faultIn } from '../prune/validate.ts';
import { fitsSize } from '../text/budget.ts';
import { planOf, shapeIndexOf } from './compiled.ts';
import type { Outcome, Reader } from './engine.ts';
import { describeLosses, markerLine } from './marker.ts';
import { minified } from './minified.ts';
import { type Attempt, BUDGET_ALONE, FOLD_ALONE } from './policy/attempts.ts';
import type { Choice } from './policy/choose.ts';
import type { Reason } from './reasons.ts';

/** Tells whether a body has at most this many tokens. */
export type TokenCheck = (body: Buffer, tokens: number) => boolean;

/** What only a worker gives. */
interface WorkerAids extends Pick<PruneOptions, 'allocate'> {
  fitsTokens?: TokenCheck | undefined;
}

interface Marking extends Pick<PruneOptions, 'fits' | 'given' | 'allocate'> {
  recovery: string;
  earlier?: string[];
}

/** A rule that finds nothing to cut must not leave a document larger than no rule would. */
const FOUND_NOTHING: Reason[] = ['nothing-to-cut', 'no-saving', 'no-marker-place'];

/** What a token of minified JSON takes, roughly. */
const BYTES_PER_TOKEN = 3;

const roomOf = ({ budget: { tokens = Infinity, bytes = Infinity } = {} }: Reader): number =>
  Math.min(tokens * BYTES_PER_TOKEN, bytes);

/** Uses the first attempt that suits the document. One that meets another shape steps back to the next. */
function tryInTurn(
  bytes: Buffer,
  attempts: Attempt[],
  choice: Choice,
  { recovery, earlier, fits, given, allocate }: Marking,
): Outcome {
  const { markerAside, relink } = choice.reader;
  const { notation, source } = choice;
  const dense = choice.reader.level === 'dense';
  const envelope = source.envelope && envelopeOf(bytes, source.envelope);
  // On the wire the reader may be grep or head. Under a budget, whitespace is the first thing to go.
  const mayReadLines = choice.reader.kind === 'client' && choice.reader.level === 'safe' && !fits;
  let shapes: Set<number> | undefined;
  let steppedBack = false;
  for (const [at, attempt] of attempts.entries()) {
    const { rule, links } = attempt;
    const level = dense ? 'dense' : attempt.level;
    const cutsNothing = rule === FOLD_ALONE.rule || rule === BUDGET_ALONE.rule;
    // An envelope without its document holds the gateway's own words, such as an error.
    if (source.envelope && !envelope && !cutsNothing) continue;
    if (attempt.shape) {
      const own = envelope?.inner ?? bytes;
      shapes ??= shapeIndexOf(attempts).recognise(own);
      if (!shapes.has(at) || (attempt.shape.list && !isList(own))) continue;
    }
    if (attempt.raw) return { kind: 'skipped', reason: 'raw-content', rule };
    const result = prune(bytes, planOf(attempt), {
      describe: (losses) =>
        describeLosses(
          notation || fits ? { ...losses, notation, ...(fits && { earlier, layout: choice.file }) } : losses,
          recovery,
        ),
      // A URL and a handle cost twice the tokens of other JSON of their length, and tokens must not grow either.
      minSaving: recovery.length,
      dense,
      chosen: attempt.spec.keep && choice.reader.rules?.some(({ name }) => name === rule),
      room: roomOf(choice.reader),
      converted: notation !== undefined,
      envelope: cutsNothing ? undefined : envelope,
      keepLayout: mayReadLines && level === 'safe',
      fits,
      given,
      allocate,
      markerAside,
      finish: relink && links?.length ? (body) => rewriteLinks(body, links, relink) : undefined,
    });
    if (result.kind === 'pruned') {
      const losses = { ...result.losses, ...(earlier && { earlier }), ...(notation && { notation }) };
      return {
        kind: 'pruned',
        body: result.body,
        aside: result.aside && markerLine(result.aside),
        losses,
        rule,
        level,
      };
    }
    if (result.reason !== 'other-shape') return { kind: 'skipped', reason: result.reason, rule };
    steppedBack = true;
  }
  if (steppedBack) return { kind: 'skipped', reason: 'other-shape' };
  // No attempt has read the input, and bad input is worth telling of.
  return { kind: 'skipped', reason: faultIn(bytes) ?? choice.reason ?? 'no-rule', rule: choice.fileRule };
}

/**
 * Cuts and marks a document. If the result is over the budget, it starts again with the budget's attempts, and then
 * fits what they leave. `recovery` ends the marker. Without `fitsTokens`, a limit of tokens is taken to be met.
 */
export function pruneJson(
  bytes: Buffer,
  choice: Choice,
  recovery: string,
  { fitsTokens, allocate }: WorkerAids = {},
): Outcome {
  const { attempts, budgetAttempts } = choice;
  const tried = tryInTurn(bytes, attempts, choice, { recovery, allocate });
  const unruled =
    tried.kind === 'skipped' &&
    (tried.rule === undefined ||
      tried.rule === FOLD_ALONE.rule ||
      ((choice.reader.kind !== 'client' || choice.reader.level === 'dense') && FOUND_NOTHING.includes(tried.reason)));
  const plain = (unruled && choice.minifies && minified(bytes, choice.reader.level, recovery)) || tried;
  const { budget } = choice.reader;
  if (!budget || !budgetAttempts) return plain;
  const fits = (body: Buffer, aside?: string): boolean => {
    const whole = aside ? Buffer.concat([body, Buffer.from(`\n${aside}`)]) : body;
    return fitsSize(whole, budget) && (!fitsTokens || fitsTokens(whole, budget.tokens as number));
  };
  const within = (outcome: Outcome): boolean =>
    outcome.kind === 'pruned' ? fits(outcome.body, outcome.aside) : fits(bytes);
  if (within(plain)) return plain;

  const marking: Marking = { recovery, fits: (body, aside) => fits(body, aside && markerLine(aside)) };
  let fitted = tryInTurn(bytes, budgetAttempts, choice, marking);
  // A document has one marker, so the old one is taken out, and the new one repeats what it said.
  const unmarked = fitted.kind === 'skipped' && fitted.reason === 'already-pruned' && unmark(bytes);
  if (unmarked) {
    fitted = tryInTurn(unmarked.bytes, budgetAttempts, choice, { ...marking, earlier: unmarked.markers, given: bytes });
  }
  return { ...fitted, ...(fitted.kind === 'pruned' && { fitted: true }), overBudget: !within(fitted) };
}
