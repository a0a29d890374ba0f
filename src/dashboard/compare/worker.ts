// What the dashboard's worker runs.
import { jsonOfOriginal } from '../../engine/document.ts';
import { isJson } from '../../prune/validate.ts';
import { stripAnsi } from '../../text/ansi.ts';
import { bufferOf } from '../../workers/job.ts';
import { serveJobs } from '../../workers/serve.ts';
import type { Cut } from '../record/cut.ts';
import type { Comparison, Findings, Line } from './comparison.ts';
import { JsonComparison } from './json-comparison.ts';
import { TextComparison } from './text-comparison.ts';

export interface Pair {
  /** Its request. */
  id: string;
  original: Buffer;
  type: string;
  cut: Cut;
}

export interface Page extends Pick<Comparison, 'format'> {
  pages: number;
  lines: Line[];
  /** The original is not JSON, but is shown as the JSON that it was read as. */
  recast: boolean;
}

function compare(pair: Pair): Comparison {
  const original = bufferOf(pair.original);
  const cut = { ...pair.cut, received: bufferOf(pair.cut.received) };
  // An original is stored as it came: with any colours that a terminal gave it, or as a Python literal or YAML.
  const json = !cut.byLine && isJson(cut.received) && jsonOfOriginal(original);
  if (json) return new JsonComparison(json, cut);
  const [before = '', after = ''] = [original, cut.received].map((bytes) => stripAnsi(bytes.toString()));
  return new TextComparison(before, after, pair.type.startsWith('text/html'));
}

/** Someone who has opened a request asks about it many times. */
let last: { id: string; comparison: Comparison } | undefined;

function comparisonOf(pair: Pair): Comparison {
  if (last?.id !== pair.id) {
    last = undefined;
    last = { id: pair.id, comparison: compare(pair) };
  }
  return last.comparison;
}

const jobs = {
  page(pair: Pair, number: number): Page {
    const comparison = comparisonOf(pair);
    const recast =
      comparison.format === 'json' && pair.type.startsWith('text/plain') && !isJson(bufferOf(pair.original));
    return { format: comparison.format, pages: comparison.pages.count, lines: comparison.page(number), recast };
  },
  find: (pair: Pair, text: string): Findings => comparisonOf(pair).find(text.toLowerCase()),
};

export type CompareJobs = typeof jobs;

serveJobs(jobs);
