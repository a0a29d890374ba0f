// The documents of one request. Reading them here does not count as fetching an original back.
import { Problem } from '../http/errors.ts';
import type { Original } from '../originals/store.ts';
import { JobError } from '../workers/job.ts';
import { WorkerPool } from '../workers/pool.ts';
import type { Finding, Findings } from './compare/comparison.ts';
import type { CompareJobs, Page, Pair } from './compare/worker.ts';
import type { Dashboard } from './dashboard.ts';
import { type Cut, cutOf } from './record/cut.ts';
import type { Found } from './record/history.ts';
import { keepStep } from './remedy/steps.ts';

/** One thread of its own, so that looking at responses cannot take every thread from pruning them. */
const pool = new WorkerPool<CompareJobs>({
  entry: new URL('../../dist/dashboard/compare/worker.js', import.meta.url),
  kind: 'thread',
  heapMb: 1024,
  size: 1,
});

const TOO_COSTLY = 'Working out the cuts took more than --work-timeout, or more memory than a worker has.';

/** What the page must know of a cut to word its causes. */
export interface CutFacts extends Pick<Cut, 'aside' | 'budgeted' | 'withheld'> {
  /** The rule has a `limit` or a `truncate`. */
  limited: boolean;
}

export class Inspection {
  readonly #dashboard: Dashboard;
  readonly #found: Found;
  readonly #signal: AbortSignal;

  constructor(dashboard: Dashboard, found: Found, signal: AbortSignal) {
    this.#dashboard = dashboard;
    this.#found = found;
    this.#signal = signal;
  }

  async original(): Promise<Original> {
    const { proxy, history } = this.#dashboard;
    const { remembered, stored } = this.#found;
    const reading = remembered
      ? proxy?.pruner.store?.get(remembered.handle)
      : stored && history.reader?.original(stored);
    const original = await reading?.catch(() => {
      throw new Problem('store-unavailable', 'The store of originals is not answering. Try again shortly.');
    });
    if (original) return original;
    throw new Problem(
      'original-expired',
      'The original has expired. Originals are kept for --store-ttl, or until the store is full. Send the request again to see it.',
    );
  }

  async cut(): Promise<Cut> {
    const { remembered, stored } = this.#found;
    const cut =
      remembered?.cut ?? (stored && (await this.#dashboard.history.reader?.cut(stored))) ?? (await this.#replay());
    if (cut) return cut;
    throw new Problem(
      'original-expired',
      'What the reader received is no longer kept. Send the request again to see it.',
    );
  }

  async received(): Promise<Buffer> {
    const { received, result } = await this.cut();
    return result === undefined ? received : Buffer.from(result);
  }

  async page(number: number): Promise<Page & CutFacts> {
    const pair = await this.#pair();
    const { aside, result, withheld, budgeted, spec } = pair.cut;
    const page = await pool.run('page', [pair, number], this.#limits).catch(tooCostly);
    const limited = Boolean(spec.limit ?? spec.truncate);
    return { ...page, aside: result === undefined ? aside : undefined, withheld, budgeted, limited };
  }

  async find(text: string): Promise<Findings> {
    const { findings, count } = await pool.run('find', [await this.#pair(), text], this.#limits).catch(tooCostly);
    const { rule = '' } = this.#found.row;
    const withRemedy = (finding: Finding): Finding =>
      finding.keep ? { ...finding, remedy: keepStep(this.#dashboard, rule, finding.keep) } : finding;
    return { findings: findings.map(withRemedy), count };
  }

  get #limits(): { timeoutMs: number; signal: AbortSignal } {
    return { timeoutMs: this.#dashboard.workTimeout, signal: this.#signal };
  }

  async #pair(): Promise<Pair> {
    const { body, type } = await this.original();
    return { id: this.#found.row.id, original: body, type, cut: await this.cut() };
  }

  /** The proxy keeps no copy of what it sends. The same choice makes the same bytes of the same original. */
  async #replay(): Promise<Cut | undefined> {
    const { remembered, row } = this.#found;
    const pruner = this.#dashboard.proxy?.pruner;
    if (!pruner || !remembered) return undefined;
    const { choice } = remembered;
    const { body: bytes } = await this.original();
    const { outcome } = await pruner.cut({ format: 'json', bytes }, choice, this.#signal).catch(tooCostly);
    return outcome.kind === 'pruned' && outcome.body.length === row.to ? cutOf({ choice, outcome }) : undefined;
  }
}

function tooCostly(error: unknown): never {
  if (!(error instanceof JobError) || error.code === 'crashed') throw error;
  throw error.code === 'cancelled' ? Problem.clientLeft() : new Problem('busy', TOO_COSTLY);
}
