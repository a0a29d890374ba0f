// Cuts and marks one document. Nothing is stored or counted here, so a draft can be thrown away.
import type { HandleMaker } from '../originals/handles.ts';
import type { Original } from '../originals/store.ts';
import { SENTINEL } from '../prune/marker.ts';
import { savesTokens } from '../prune/recast.ts';
import type { Provenance } from '../rules/secrets.ts';
import { budgetLess, budgetShare, surelyWithin } from '../text/budget.ts';
import { fitBySize } from '../text/fit-size.ts';
import { JobError, type JobLimits } from '../workers/job.ts';
import {
  bytesOf,
  type Document,
  isJsonLog,
  isRecast,
  type JsonDocument,
  TEXT_TYPE,
  type TextDocument,
  textOf,
} from './document.ts';
import type { Outcome, PrunedOutcome, SkippedOutcome } from './engine.ts';
import { fitsBudget } from './jobs.ts';
import { budgetAtRisk, pruneJsonUncounted, runPruneJson } from './json-job.ts';
import { describeLosses, describeRecovery, markerObject } from './marker.ts';
import type { Choice } from './policy/choose.ts';

/** How a cut was made, so that the dashboard can show it. */
export interface Replay {
  choice: Choice;
  outcome: PrunedOutcome;
  format?: Document['format'] | undefined;
  result?: Draft['result'];
}

/** A document of so many bytes that its reader got as it was. */
export interface Pass {
  choice: Choice;
  /** The last two are the hook's own: nothing of it fits the agent's cap, or the agent's set-up is in the way. */
  reason: SkippedOutcome['reason'] | 'over-cap' | 'obstructed';
  format: Document['format'];
  size: number;
}

export interface Draft {
  choice: Choice;
  outcome: Outcome;
  format: Document['format'];
  /** The document as it came. */
  bytes: Buffer;
  /** What its marker leads to, by handle. The cut stands only once these are stored. */
  originals: { handle: string; original: Original }[];
  /** The call whose result it is a part of, which may tell that it holds a credential. */
  call?: Provenance | undefined;
  /** All that the reader gets of that result, if it has words or other documents too. */
  result?: string | undefined;
}

/** What cutting needs of a pruner. */
export interface Workshop {
  limits: JobLimits;
  /** Absent where there is no store, and so no way back for a marker to name. */
  handleOf: HandleMaker | undefined;
  /** A bug of ours made a document pass through. */
  crashed(stack: string): void;
}

/** The outcome for work that was stopped or that threw. Only a cancellation is thrown on: no reader is left. */
function skippedFor({ crashed }: Workshop, error: unknown): SkippedOutcome {
  const failure = JobError.from(error);
  if (failure.code === 'cancelled') throw failure;
  if (failure.code !== 'crashed') return { kind: 'skipped', reason: 'too-costly' };
  crashed(failure.message);
  return { kind: 'skipped', reason: 'internal-error' };
}

/** The start of a document takes up to twice its bytes once it is escaped, and is not worth giving if it is very short. */
const START_MARKER_TOKENS = 40;
const LEAST_START = 100;

async function cutJson(
  workshop: Workshop,
  { bytes, notation }: JsonDocument,
  choice: Choice,
  recovery: string,
): Promise<Outcome> {
  const { source, reader } = choice;
  const budget = budgetAtRisk(bytes, choice);
  const chosen = notation ? { ...choice, notation } : choice;
  let outcome: Outcome;
  try {
    if (budget !== undefined && (source.command !== undefined || isJsonLog(bytes))) {
      const log = await (await import('./text.ts')).fitJsonLog(bytes, budget, recovery, workshop.limits);
      if (log) return { ...log, level: reader.level, fitted: true };
    }
    outcome = await runPruneJson(bytes, chosen, recovery, workshop.limits);
  } catch (error) {
    const skipped = { ...skippedFor(workshop, error), overBudget: budget !== undefined };
    outcome = (skipped.reason === 'too-costly' && pruneJsonUncounted(bytes, chosen, recovery)) || skipped;
  }
  if (!outcome.overBudget || reader.kind !== 'model') return outcome;
  // The model's software would reject it, so the model gets its start as text, and the way to the original.
  const room = budgetLess(budgetShare(budget ?? {}, 0.5), START_MARKER_TOKENS);
  const text = bytes.toString();
  const start = surelyWithin(room) < LEAST_START ? '' : fitBySize(text, room, 'head');
  const losses = start
    ? { tail: { characters: text.length - start.length, offset: start.length } }
    : { everything: true };
  const body = Buffer.from(markerObject(describeLosses(losses, recovery), start ? { start: start + SENTINEL } : {}));
  if (outcome.kind === 'pruned' && outcome.body.length <= body.length) return outcome;
  return { kind: 'pruned', body, losses, rule: 'budget', level: reader.level, fitted: true };
}

/** A reduced text that the marker leads to is added to `originals`. */
async function cutText(
  workshop: Workshop,
  document: TextDocument,
  choice: Choice,
  recovery: string,
  originals: Draft['originals'],
): Promise<Outcome> {
  const { finishText, reduceByFormat } = await import('./text.ts');
  let failed: SkippedOutcome | undefined;
  const reduced = await reduceByFormat(document, choice, workshop.limits).catch((error) => {
    failed = skippedFor(workshop, error);
    // The budget still holds.
    return { text: document.text };
  });
  const keep = async (text: string): Promise<string | undefined> => {
    const original = { body: Buffer.from(text), type: TEXT_TYPE };
    const handle = await workshop.handleOf?.(original.body);
    if (handle) originals.push({ handle, original });
    return handle;
  };
  const outcome = await finishText(document, reduced, choice, { recovery, limits: workshop.limits, keep });
  return outcome.kind === 'skipped' && failed ? failed : outcome;
}

function originalOf(document: Document, bytes: Buffer): Original {
  if (document.format === 'json')
    return { body: document.original ?? bytes, type: document.type ?? 'application/json' };
  return { body: bytes, type: document.format === 'html' ? 'text/html; charset=utf-8' : TEXT_TYPE };
}

/**
 * One body gets another handle wherever another rule may act on it. So an original that is fetched back is charged to
 * the rule whose marker was followed.
 */
function scopeOf({ format }: Document, { attempts, reader: { level, budget } }: Choice): string {
  if (format !== 'json') return '';
  // At `safe` the budget decides whether a `lean` rule acts.
  return `${level} ${attempts[0]?.rule} ${level === 'safe' ? budget?.tokens : ''}`;
}

/** What the reader gets of a draft, with any marker that goes beside it. */
export const receivedOf = ({ outcome, bytes }: Draft): Buffer =>
  outcome.kind === 'skipped' ? bytes : outcome.aside ? Buffer.from(`${outcome.body}${outcome.aside}`) : outcome.body;

/** Between two forms of a document, fewer bytes may still be more tokens. Only a budget outranks that. */
async function recastPays({ limits }: Workshop, document: Document, draft: Draft): Promise<boolean> {
  if (savesTokens(draft.bytes, receivedOf(draft))) return true;
  const { budget } = draft.choice.reader;
  return budget !== undefined && !(await fitsBudget(textOf(document), budget, limits));
}

export async function draftOf(workshop: Workshop, document: Document, choice: Choice): Promise<Draft> {
  const bytes = bytesOf(document);
  const original = originalOf(document, bytes);
  const handle = await workshop.handleOf?.(original.body, scopeOf(document, choice));
  const originals: Draft['originals'] = handle ? [{ handle, original }] : [];
  const recovery = describeRecovery(choice.reader.recovery, handle);
  const outcome = await (document.format === 'json'
    ? cutJson(workshop, document, choice, recovery)
    : cutText(workshop, document, choice, recovery, originals));
  const draft = { choice, outcome, format: document.format, bytes, originals };
  if (outcome.kind === 'skipped') return draft;
  outcome.handle = handle;
  const smaller = receivedOf(draft).length < bytes.length;
  if (smaller && (!isRecast(document) || (await recastPays(workshop, document, draft)))) return draft;
  return { ...draft, outcome: { kind: 'skipped', reason: 'no-saving' } };
}
