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

/**
 * A large result is written here, and goes back in the memory that its document came in. Were each to get memory of its
 * own, this thread's part of glibc's heap would be left with ever more holes that are a little too small.
 */
let scratch = Buffer.alloc(0);

function allocate(length: number): Buffer {
  if (scratch.length < length) scratch = Buffer.allocUnsafeSlow(length);
  return scratch.subarray(0, length);
}

const jobs = {
  /** The tokenizer is slow to load, so it is `counted` only if the document may be over a budget of tokens. */
  async pruneJson(copy: Uint8Array, choice: Choice, recovery: string, counted: boolean): Promise<Outcome> {
    const bytes = bufferOf(copy);
    const outcome = pruneJson(bytes, choice, recovery, {
      fitsTokens: counted ? await tokenCheck() : undefined,
      allocate,
    });
    if (outcome.kind === 'pruned' && outcome.body.length > bytes.length / 4 && outcome.body.length <= bytes.length) {
      return { ...outcome, body: bytes.subarray(0, outcome.body.copy(bytes)) };
    }
    if (outcome.kind === 'pruned') outcome.body = Buffer.from(outcome.body);
    free(bytes);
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
