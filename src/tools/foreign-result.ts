// The results of another server's tools, as `mcp wrap` prunes them.
import { MARKER_KEY } from '../prune/marker.ts';
import type { Level } from '../rules/packs.ts';
import { countTokensNow } from '../workers/jobs.ts';
import type { Answer, CallContext } from './answer.ts';
import { orderFor } from './classify.ts';
import { keepText } from './cut.ts';
import { cutJson } from './cut-json.ts';
import { cutText } from './cut-text.ts';
import { isJsonDocument, kindOf } from './detect.ts';
import { limitsOf, type PruningKit, recoveryOf } from './kit.ts';

export interface ForeignCall {
  tool: string;
  level: Level;
  context: CallContext;
}

/** JSON goes by the rules. Other text may be a file that is about to be edited, so only the budget cuts it. */
export async function cutForeign(
  kit: PruningKit,
  text: string,
  { tool, level, context }: ForeignCall,
  maxTokens: number | undefined,
): Promise<Answer> {
  if (isJsonDocument(text)) {
    return cutJson(kit, text, orderFor(await kit.rules(), { level, tool, maxTokens, guess: true }), context);
  }
  if (maxTokens === undefined) return { text };
  const kind = kindOf(text) === 'terminal' ? 'terminal' : 'plain';
  return cutText(kit, text, { kind, level: 'off', maxTokens }, context);
}

/** The most tokens that any one text may have, if the smaller ones stay whole and the others get equal shares. */
function shareOf(counts: number[], budget: number): number {
  let left = budget;
  for (const [at, count] of counts.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (counts.length - at));
    if (count > share) return share;
    left -= count;
  }
  return Number.POSITIVE_INFINITY;
}

/** Below this, a marker would take up too much of each text, and it is better to have fewer of them. */
const MIN_SHARE = 200;
const NOTE_TOKENS = 60;

/** Cuts the text blocks of one result to one budget. Blocks past the end of the list that it returns are dropped. */
export async function cutForeignTexts(kit: PruningKit, texts: string[], call: ForeignCall): Promise<Answer[]> {
  if (texts.length === 1) return [await cutForeign(kit, texts[0] as string, call, kit.budget)];
  const answers: Answer[] = [];
  for (const text of texts) answers.push(await cutForeign(kit, text, call, undefined));
  const written = answers.map(({ text, aside = '' }) => text + aside);
  if (written.reduce((sum, text) => sum + Buffer.byteLength(text), 0) <= kit.budget) return answers;

  // A line end between blocks is counted with each.
  const counts = (await countTokensNow(written, limitsOf(kit, call.context))).map((count) => count + 1);
  const share = shareOf(counts, kit.budget);
  if (share >= MIN_SHARE) {
    for (const [at, text] of texts.entries()) {
      if ((counts[at] as number) > share) answers[at] = await cutForeign(kit, text, call, share - 1);
    }
    return answers;
  }

  const handle = await keepText(kit, texts.join('\n'));
  if (!handle) return answers;
  let room = kit.budget - NOTE_TOKENS;
  const kept = answers.filter((_, at) => {
    room -= counts[at] as number;
    return room >= 0;
  });
  const omitted = `last ${texts.length - kept.length} of ${texts.length} text blocks omitted`;
  return [...kept, { text: `${MARKER_KEY}: ${omitted}; ${recoveryOf(kit, handle)}`, figures: { handle } }];
}
