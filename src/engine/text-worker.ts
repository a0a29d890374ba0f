// What a worker runs for text, tokens and jq. Each job loads its library on first use: most threads only ever need one.

import { JqError } from '../originals/jq/error.ts';
import type { Budget } from '../text/budget.ts';
import type { Priority } from '../text/fit.ts';
import type { Execution } from '../text/logs/terminal.ts';
import { JobError } from '../workers/job.ts';
import { serveJobs } from '../workers/serve.ts';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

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
  async reduceTerminal(execution: Execution): Promise<string> {
    return (await import('../text/logs/terminal.ts')).reduceTerminal(execution);
  },
  async foldRepeats(log: string): Promise<string> {
    return (await import('../text/logs/repeats.ts')).foldRepeats(log);
  },
  async htmlToMarkdown(html: string, url: string | undefined): Promise<string> {
    return (await import('../text/pages/html.ts')).htmlToMarkdown(html, url);
  },
  async tightenProse(text: string): Promise<string> {
    return (await import('../text/prose/prose.ts')).tightenProse(text);
  },
  async fitText(text: string, budget: Budget, priority: Priority): Promise<string> {
    return (await import('../text/fit.ts')).fitText(text, budget, priority);
  },
};

export type TextJobs = typeof jobs;

serveJobs(jobs);
