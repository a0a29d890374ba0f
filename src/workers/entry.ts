// What a worker thread runs. Each job loads its library on first use: most threads only ever need one.
import type { Fitted, Keep } from './fit.ts';
import { serveJobs } from './pool.ts';
import type { Execution } from './terminal.ts';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

const jobs = {
  async countTokensOf(texts: (string | Uint8Array)[]): Promise<number[]> {
    const { countTokens } = await import('./tokens.ts');
    return texts.map((text) => countTokens(typeof text === 'string' ? text : decoder.decode(text)));
  },
  async runJq(json: Uint8Array, filter: string): Promise<string> {
    return (await import('./jq.ts')).runJq(json, filter);
  },
  async reduceTerminal(execution: Execution): Promise<string> {
    return (await import('./terminal.ts')).reduceTerminal(execution);
  },
  async htmlToMarkdown(html: string, url: string | undefined): Promise<string> {
    return (await import('./html.ts')).htmlToMarkdown(html, url);
  },
  async tightenProse(text: string): Promise<string> {
    return (await import('./prose.ts')).tightenProse(text);
  },
  async fitText(text: string, maxTokens: number, keep: Keep): Promise<Fitted> {
    return (await import('./fit.ts')).fitText(text, maxTokens, keep);
  },
};

export type Jobs = typeof jobs;

serveJobs(jobs);
