import { MARKER_KEY } from '../prune/marker.ts';
import { fitText } from '../workers/jobs.ts';
import type { Answer, CallContext } from './answer.ts';
import { settle } from './cut.ts';
import { countJsonValues } from './detect.ts';
import { type Keeper, limitsOf, recoveryOf } from './kit.ts';

const MARKER_TOKENS = 50;

/**
 * Fits a command's JSON Lines to a budget by choosing whole lines, failures first, since dropping the last lines as for
 * data would lose a late error. Undefined unless the text is one value a line, and over its budget.
 */
export async function cutJsonLog(
  keeper: Keeper,
  json: string,
  original: string,
  maxTokens: number,
  context: CallContext,
): Promise<Answer | undefined> {
  const bytes = Buffer.from(json);
  const total = bytes.length > maxTokens ? countJsonValues(bytes) : 0;
  if (total < 2 || total !== json.split('\n').filter((line) => line.trim()).length) return undefined;
  const limits = limitsOf(keeper, context);
  if (!(await fitText(json, maxTokens, 'head', limits)).cut) return undefined;

  const { text: excerpt } = await fitText(json, Math.max(1, maxTokens - MARKER_TOKENS), 'failures', limits);
  // The marks of gaps are not JSON, and a clipped line would no longer be what the command printed.
  const kept = excerpt.split('\n').filter((line) => line && !/\[… \d+ (?:lines?|characters) omitted|^…$/.test(line));
  if (kept.length === 0) return undefined;
  const body = Buffer.from(original);
  const handle = await keeper.handleOf(body);
  const marker = `${total - kept.length} of ${total} lines omitted, failures kept first; ${recoveryOf(keeper, handle)}`;
  const smaller = { text: [...kept, JSON.stringify({ [MARKER_KEY]: marker })].join('\n') };
  return settle(keeper, {
    whole: { text: json },
    smaller,
    rule: 'terminal',
    handle,
    original: { body, type: 'application/x-ndjson' },
  });
}
