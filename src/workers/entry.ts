// What a worker thread runs. Each job loads its library on first use: most threads only ever need one.
import { serveJobs } from './pool.ts';

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

const jobs = {
  async countTokensOf(texts: (string | Uint8Array)[]): Promise<number[]> {
    const { countTokens } = await import('./tokens.ts');
    return texts.map((text) => countTokens(typeof text === 'string' ? text : decoder.decode(text)));
  },
  async runJq(json: Uint8Array, filter: string): Promise<string> {
    return (await import('./jq.ts')).runJq(json, filter);
  },
};

export type Jobs = typeof jobs;

serveJobs(jobs);
