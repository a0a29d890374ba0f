// What `safe` would save where the level is `off`. It works on a copy once the client has its answer, so no program
// waits for it or is told of it, and it stores nothing.
import { exemptionByResponse } from '../engine/policy/exemptions.ts';
import { matchRequest, type RequestHead } from '../engine/policy/request.ts';
import type { Pruner } from '../engine/pruner.ts';
import { codingOf, decode } from '../http/codings.ts';
import { headerOf } from '../http/headers.ts';
import type { Savings } from '../report/savings.ts';
import type { Row } from '../report/totals.ts';
import type { Head } from '../upstream/call.ts';
import { BufferPool, join, Lease } from './buffers.ts';
import { whyUnreadable } from './read-body.ts';

/** Takes the chunks of one body as they pass. */
export interface Tap {
  take(chunk: Buffer): void;
  end(whole: boolean): void;
}

export class Estimate {
  readonly #pruner: Pruner;
  readonly #savings: Savings;
  readonly #maxBody: number;
  /** Its own, so that a copy never takes the room that a request needs. */
  readonly #buffers: BufferPool;
  readonly #pending = new Set<Promise<void>>();

  constructor(pruner: Pruner, savings: Savings, { maxBody, maxBuffered }: { maxBody: number; maxBuffered: number }) {
    this.#pruner = pruner;
    this.#savings = savings;
    this.#maxBody = maxBody;
    this.#buffers = new BufferPool(maxBuffered);
  }

  get rows(): Row[] {
    return this.#savings.rows;
  }

  /** Gives a tap, if `safe` might have cut this response. */
  watch(request: RequestHead, head: Head): Tap | undefined {
    const { choice } = matchRequest(this.#pruner.rules, { ...request, level: 'safe' });
    if (typeof choice === 'string' || request.method === 'HEAD') return undefined;
    if (exemptionByResponse(head, choice.reader, choice.ignoreNoTransform)) return undefined;
    if (whyUnreadable(head.headers, this.#maxBody)) return undefined;
    const lease = new Lease(this.#buffers);
    const admit = lease.admitter(this.#maxBody);
    let chunks: Buffer[] | undefined = [];

    const count = async (received: Buffer[]): Promise<void> => {
      const coding = codingOf(headerOf(head.headers, 'content-encoding')) as string;
      const pieces = await decode(await join(received), coding, lease.admitter(this.#maxBody));
      if (typeof pieces === 'string') return;
      const bytes = await join(pieces);
      const { outcome } = await this.#pruner.cut({ format: 'json', bytes }, choice);
      if (outcome.kind === 'skipped') return;
      const account = { way: 'proxy', host: request.target.authority, rule: outcome.rule, dryRun: true } as const;
      this.#savings.addPruned(account, bytes, outcome.body);
    };
    return {
      take(chunk): void {
        if (chunks && admit(chunk.length)) {
          chunks = undefined;
          lease.release();
        }
        chunks?.push(chunk);
      },
      end: (whole): void => {
        const counting = (whole && chunks ? count(chunks) : Promise.resolve())
          // What cannot be counted is left out of the figure.
          .catch(() => {})
          .finally(() => {
            lease.release();
            this.#pending.delete(counting);
          });
        this.#pending.add(counting);
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.#pending);
    await this.#savings.close();
  }
}
