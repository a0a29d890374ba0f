// What a worker runs for JSON.
import { free, mayBePooled } from '../workers/copy.ts';
import { bufferOf } from '../workers/job.ts';
import { serveJobs } from '../workers/serve.ts';
import type { Outcome } from './engine.ts';
import { pruneJson, type TokenCheck } from './json.ts';
import type { Choice } from './policy/choose.ts';

async function tokenCheck(): Promise<TokenCheck> {
  const { fitsTokens, MAX_TOKEN_CHARS } = await import('../text/tokens.ts');
  // A body that is far too long is not even decoded.
  return (body, tokens) => body.length <= tokens * MAX_TOKEN_CHARS && fitsTokens(`${body}`, tokens);
}

const jobs = {
  /** The tokenizer is slow to load, so it is `counted` only if the document may be over a budget of tokens. */
  async pruneJson(copy: Uint8Array, choice: Choice, recovery: string, counted: boolean): Promise<Outcome> {
    const outcome = pruneJson(bufferOf(copy), choice, recovery, counted ? await tokenCheck() : undefined);
    if (outcome.kind === 'pruned' && outcome.body.length > copy.length / 4 && outcome.body.length <= copy.length) {
      // It goes back in the memory that it came in. glibc keeps for each thread the most that it ever had out at once.
      const { body } = outcome;
      outcome.body = bufferOf(copy).subarray(0, body.copy(copy));
      free(body);
    } else free(copy);
    return outcome;
  },
};

export type JsonJobs = typeof jobs;

/** A large result is handed back, not copied. */
function handedBack(outcome: unknown): ArrayBuffer[] {
  const { body } = outcome as { body?: Buffer<ArrayBuffer> };
  return body && !mayBePooled(body) ? [body.buffer] : [];
}

serveJobs(jobs, handedBack);
