// What a worker runs for text, tokens and jq. Each job loads its library on first use: most threads only ever need one.

import { JqError } from '../originals/jq/error.ts';
import { JobError } from '../workers/job.ts';
import { serveJobs } from '../workers/serve.ts';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** A job that is one function of a module. */
const lazily =
  <Args extends unknown[], Result>(load: () => Promise<(...args: Args) => Result>) =>
  async (...args: Args): Promise<Awaited<Result>> =>
    await (await load())(...args);

const jobs = {
  async countTokensOf(texts: (string | Uint8Array)[]): Promise<number[]> {
    const { countTokens } = await import('../text/tokens.ts');
    return texts.map((text) => countTokens(typeof text === 'string' ? text : decoder.decode(text)));
  },
  async runJq(json: Uint8Array, filter: string): Promise<string> {
    const { runJq } = await import('../originals/jq/jq.ts');
    return runJq(json, filter).catch((error) => {
      throw error instanceof JqError ? new JobError(error.code, error.message) : error;
    });
  },
  reduceTerminal: lazily(async () => (await import('../text/logs/terminal.ts')).reduceTerminal),
  foldRepeats: lazily(async () => (await import('../text/logs/repeats.ts')).foldRepeats),
  htmlToMarkdown: lazily(async () => (await import('../text/pages/html.ts')).htmlToMarkdown),
  tightenProse: lazily(async () => (await import('../text/prose/prose.ts')).tightenProse),
  fitText: lazily(async () => (await import('../text/fit.ts')).fitText),
};

export type TextJobs = typeof jobs;

serveJobs(jobs);
