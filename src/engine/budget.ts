// Shares one budget among the documents of a result. Each is then fitted to its share: JSON by prune/budget/, and any
// other text by text/fit.ts.
import {
  type Budget,
  budgetLess,
  budgetShare,
  shareOfTokens,
  shareTaken,
  smallerBudget,
  surelyWithin,
} from '../text/budget.ts';
import { type Document, TEXT_TYPE, textOf } from './document.ts';
import { type Draft, draftOf, receivedOf, type Workshop } from './draft.ts';
import { countTokensNow, ifStopped } from './jobs.ts';
import { describeLosses, describeRecovery, markerLine } from './marker.ts';
import type { Choice } from './policy/choose.ts';

export interface Chosen {
  document: Document;
  choice: Choice;
}

/** Below this many tokens, a marker would take up too much of each document, and it is better to have fewer. */
const MIN_TOKENS = 200;
const MARKER_TOKENS = 60;
/** The most that a client puts between two blocks when it joins them. */
export const BETWEEN_BLOCKS = '\n\n';

/** The share of the budget that any one document may have, if the smaller ones stay whole and the others get the same. */
function fairShare(shares: number[]): number {
  let left = 1;
  for (const [at, share] of shares.toSorted((a, b) => a - b).entries()) {
    const fair = left / (shares.length - at);
    if (share > fair) return fair;
    left -= share;
  }
  return 1;
}

/** A marker that stands for all documents after the first `kept`. Its original is all of them, joined by line ends. */
async function draftOfRest({ handleOf }: Workshop, all: Chosen[], kept: number): Promise<Draft> {
  const { choice } = all[kept] as Chosen;
  const texts = all.map(({ document }) => textOf(document));
  const original = { body: Buffer.from(texts.join('\n')), type: TEXT_TYPE };
  const handle = await handleOf?.(original.body);
  const losses = { blocks: { kept, total: texts.length } };
  const body = Buffer.from(markerLine(describeLosses(losses, describeRecovery(choice.reader.recovery, handle))));
  return {
    choice,
    outcome: { kind: 'pruned', body, losses, rule: 'budget', level: choice.reader.level, handle, fitted: true },
    format: 'plain',
    bytes: Buffer.from(texts.slice(kept).join('\n')),
    originals: handle ? [{ handle, original }] : [],
  };
}

/** One draft for each document. If there are fewer, the last is a marker that stands for its own and all later ones. */
export async function draftsWithin(workshop: Workshop, all: Chosen[], budget: Budget): Promise<Draft[]> {
  const draftWithin = ({ document, choice }: Chosen, room: Budget | undefined): Promise<Draft> => {
    const reader = { ...choice.reader, budget: room && smallerBudget(room, choice.reader.budget ?? {}) };
    return draftOf(workshop, document, { ...choice, reader });
  };
  if (all.length === 1) return [await draftWithin(all[0] as Chosen, budget)];
  const drafts: Draft[] = [];
  for (const each of all) drafts.push(await draftWithin(each, undefined));
  const written = drafts.map((draft) => receivedOf(draft).toString());
  if (Buffer.byteLength(written.join(BETWEEN_BLOCKS)) <= surelyWithin(budget)) return drafts;

  const atMost = ifStopped(() => written.map((text) => Buffer.byteLength(text)));
  const counts = budget.tokens ? await countTokensNow(written, workshop.limits).catch(atMost) : [];
  const shares = written.map((text, at) => shareTaken(`${text}\n`, counts[at] ?? 0, budget));
  const fair = fairShare(shares);
  if (fair === 1 || fair >= shareOfTokens(MIN_TOKENS, budget)) {
    // One token is left for the blank line between blocks.
    const share = budgetLess(budgetShare(budget, fair), 1);
    for (const [at, each] of all.entries())
      if ((shares[at] as number) > fair) drafts[at] = await draftWithin(each, share);
    return drafts;
  }

  let room = 1 - shareOfTokens(MARKER_TOKENS, budget);
  const kept = drafts.filter((_, at) => {
    room -= shares[at] as number;
    return room >= 0;
  });
  const rest = await draftOfRest(workshop, all, kept.length);
  return receivedOf(rest).length < rest.bytes.length ? [...kept, rest] : drafts;
}
