import { countJsonValues } from '../prune/validate.ts';
import { type Budget, budgetLess } from '../text/budget.ts';
import type { JobLimits } from '../workers/job.ts';
import type { PrunedOutcome } from './engine.ts';
import { fitsBudget, fitText } from './jobs.ts';
import { describeLosses, markerObject } from './marker.ts';

const MARKER_TOKENS = 50;

/**
 * Fits a log in JSON Lines to a budget by choosing whole lines, failures first. Dropping the last lines, as for data,
 * would lose a late error. Undefined unless the text is one value a line, and over its budget.
 */
export async function fitJsonLog(
  bytes: Buffer,
  budget: Budget,
  recovery: string,
  limits: JobLimits,
): Promise<Omit<PrunedOutcome, 'level'> | undefined> {
  const total = countJsonValues(bytes);
  if (total < 2) return undefined;
  const json = bytes.toString();
  if (total !== json.split('\n').filter((line) => line.trim()).length) return undefined;
  if (await fitsBudget(json, budget, limits)) return undefined;

  const { text: excerpt } = await fitText(json, budgetLess(budget, MARKER_TOKENS), 'failures', limits);
  // The marks of gaps are not JSON, and a clipped line would no longer be what the command printed.
  const kept = excerpt.split('\n').filter((line) => line && !/\[… \d+ (?:lines?|characters) omitted|^…$/.test(line));
  if (kept.length === 0) return undefined;
  const losses = { records: { kept: kept.length, total } };
  const body = Buffer.from([...kept, markerObject(describeLosses(losses, recovery))].join('\n'));
  return { kind: 'pruned', body, losses, rule: 'terminal' };
}
