import { runJob } from '../exchange/engine.ts';
import type { Attempt } from '../exchange/job.ts';
import type { Performed } from '../exchange/perform.ts';
import { MARKER_KEY } from '../prune/marker.ts';
import type { Answer, CallContext } from './answer.ts';
import { settle, uncut } from './cut.ts';
import { countJsonValues } from './detect.ts';
import { type Keeper, limitsOf, recoveryOf } from './kit.ts';

export interface JsonOrder {
  /** The first that suits the document is used. */
  attempts: Attempt[];
  /** For a document that is still over its budget. */
  leaner?: Attempt[];
  maxTokens?: number | undefined;
  /** What the caller gave, if that is not the JSON itself. */
  original?: string | undefined;
}

/** Prunes valid JSON or JSON Lines. What comes back is valid too, whatever the budget. */
export async function cutJson(keeper: Keeper, text: string, order: JsonOrder, context: CallContext): Promise<Answer> {
  const { attempts, leaner = attempts, maxTokens } = order;
  const bytes = Buffer.from(text);
  const whole = { text, json: countJsonValues(bytes) === 1 };
  const body = (order.original ?? text) === text ? bytes : Buffer.from(order.original ?? text);
  const handle = await keeper.handleOf(body);
  const recovery = recoveryOf(keeper, handle);
  const within = (tokens: number | undefined): Promise<Performed> =>
    runJob(
      bytes,
      // A file is never pruned by a rule, but a model's client rejects what is over its budget.
      { attempts, ...(tokens && { budget: { maxTokens: tokens, attempts: leaner[0]?.raw ? [] : leaner } }) },
      { recovery, markerAside: context.markerAside },
      limitsOf(keeper, context),
    );

  let result = await within(maxTokens);
  if (maxTokens && result.kind === 'pruned' && result.aside && result.body.length + result.aside.length > maxTokens) {
    // The budget covers a marker beside the payload too, at no more than a token for two characters.
    result = await within(Math.max(1, maxTokens - Math.ceil(result.aside.length / 2) - 5));
  }

  const cut = { whole, handle, original: { body, type: 'application/json' } };
  if (result.overBudget) {
    const marker = JSON.stringify({ [MARKER_KEY]: `everything omitted to fit the budget; ${recovery}` });
    if (result.kind === 'skipped' || marker.length < result.body.length) {
      return settle(keeper, { ...cut, rule: 'budget', smaller: { text: marker, json: true } });
    }
  }
  if (result.kind === 'skipped') return uncut(whole, result.reason);
  const aside = result.aside && `${MARKER_KEY}: ${result.aside}`;
  const smaller = { text: result.body.toString(), json: whole.json, aside };
  return settle(keeper, { ...cut, rule: result.attempt.rule, smaller });
}
