// Runs the work on text, tokens and jq on a worker. This file loads no library. Every function rejects with a JobError.

import { type Budget, fitsSize } from '../text/budget.ts';
import type { Priority } from '../text/fit.ts';
import { fitBySize } from '../text/fit-size.ts';
import { foldRepeats } from '../text/logs/repeats.ts';
import type { Execution } from '../text/logs/terminal.ts';
import { JobError, type JobLimits } from '../workers/job.ts';
import { WorkerPool } from '../workers/pool.ts';
import type { TextJobs } from './text-worker.ts';

// By way of dist/, so that it also resolves when tests import this file from src/.
const entry = new URL('../../dist/engine/text-worker.js', import.meta.url);

const ON_THE_SPOT_CHARS = 2 ** 19;

// Each kind of job has a pool of its own, so that none can starve another.
const queries = new WorkerPool<TextJobs>({ entry, kind: 'process', heapMb: 1024, size: 3 });
const pages = new WorkerPool<TextJobs>({ entry, kind: 'process', heapMb: 1024 });
const logs = new WorkerPool<TextJobs>({ entry, kind: 'process', heapMb: 1024 });
const others = new WorkerPool<TextJobs>({ entry, kind: 'thread', heapMb: 1024 });
/** Savings are counted on a thread of their own, so that they neither wait for a caller's job nor delay one. */
const counting = new WorkerPool<TextJobs>({ entry, kind: 'thread', heapMb: 1024, size: 1, idleMs: 2000 });
const countingApart = new WorkerPool<TextJobs>({ entry, kind: 'process', heapMb: 1024, size: 1, idleMs: 2000 });

/** The o200k token count of each text. Bytes are read as UTF-8. */
export function countTokensOf(texts: (string | Uint8Array)[], limits: JobLimits): Promise<number[]> {
  return counting.run('countTokensOf', [texts.map((text) => (typeof text === 'string' ? text : tight(text)))], limits);
}

/** As `countTokensOf`, in a child process. glibc keeps 40 MB of what a thread took to load the tokenizer, for good. */
export function countTokensApart(texts: Uint8Array[], limits: JobLimits): Promise<number[]> {
  return countingApart.run('countTokensOf', [texts], limits);
}

/** As `countTokensOf`, for a caller who is waiting. */
export function countTokensNow(texts: string[], limits: JobLimits): Promise<number[]> {
  return others.run('countTokensOf', [texts], limits);
}

/** The results of `filter` on a JSON value or a series of them: compact, one a line, with no line end after the last. */
export function runJq(json: Uint8Array, filter: string, limits: JobLimits): Promise<string> {
  return queries.run('runJq', [json, filter], limits);
}

/** The lines of a command's output that matter, each gap marked; the output itself when there is nothing to gain. */
export function reduceTerminal(execution: Execution, limits: JobLimits): Promise<string> {
  return logs.run('reduceTerminal', [execution], limits);
}

/** A log with its repeats said once, and no message lost. A short one takes less time than a trip to a worker. */
export async function foldLog(log: string, limits: JobLimits): Promise<string> {
  return log.length <= ON_THE_SPOT_CHARS ? foldRepeats(log) : logs.run('foldRepeats', [log], limits);
}

/** The title and main content of a page as Markdown. Links are made absolute when `url` is given. */
export function htmlToMarkdown(html: string, url: string | undefined, limits: JobLimits): Promise<string> {
  return pages.run('htmlToMarkdown', [html, url], limits);
}

/** The text without filler, and with wordy phrases shortened. */
export function tightenProse(text: string, limits: JobLimits): Promise<string> {
  return others.run('tightenProse', [text], limits);
}

/** For work that has a cheap stand-in: only a cancellation or a bug is thrown on. */
export const ifStopped =
  <Value>(instead: () => Value) =>
  (error: unknown): Value => {
    if (['cancelled', 'crashed'].includes(JobError.from(error).code)) throw error;
    return instead();
  };

/** As much of the text as fits: an unmarked prefix for `head`; errors and both ends, gaps marked, for `failures`. */
export function fitText(text: string, budget: Budget, priority: Priority, limits: JobLimits): Promise<string> {
  const roughly = ifStopped(() => fitBySize(text, budget, priority));
  return others.run('fitText', [text, budget, priority], limits).catch(roughly);
}

/** Tokens are counted, on a worker, only if the text's size leaves the answer open. */
export async function fitsBudget(text: string, budget: Budget, limits: JobLimits): Promise<boolean> {
  if (!fitsSize(text, budget)) return false;
  return (
    Buffer.byteLength(text) <= (budget.tokens ?? Infinity) || (await fitText(text, budget, 'head', limits)) === text
  );
}

/** Posting a view copies the whole buffer behind it. */
function tight(view: Uint8Array): Uint8Array {
  return view.byteLength === view.buffer.byteLength ? view : new Uint8Array(view);
}
