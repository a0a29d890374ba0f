import type { Logger } from 'pino';
import type { Entry } from './entry.ts';
import { Metrics } from './metrics.ts';
import { Savings, type Source } from './savings.ts';

/** A response that was pruned, or in a dry run would have been. */
export interface Pruning<Recipe> {
  handle: string;
  original: Buffer;
  pruned: Buffer;
  /** Whatever it takes to show the cuts again. */
  recipe: Recipe;
}

export interface Recent<Recipe> {
  id: number;
  time: number;
  entry: Entry;
  handle?: string | undefined;
  recipe?: Recipe | undefined;
}

const RECENT = 200;
const HOSTS = 1000;
/** Originals are traced to the rule that pruned them for this many responses, at the least. */
const TRACED = 10_000;

/** Where every request ends: one log line, the metrics, the savings and the dashboard's lists. */
export class Reporter<Recipe> {
  readonly metrics = new Metrics();
  readonly savings: Savings;
  /** Bytes by host, of hosts that have no pack. Never saved: it is a record of where the user has been. */
  readonly unruled = new Map<string, { requests: number; bytes: number }>();
  readonly #logger: Logger;
  readonly #onWarning: ((message: string) => void) | undefined;
  readonly #recent: Recent<Recipe>[] = [];
  #sources = [new Map<string, Source>(), new Map<string, Source>()] as const;
  #count = 0;

  constructor(logger: Logger, totalsFolder?: string, onWarning?: (message: string) => void) {
    this.#logger = logger;
    this.#onWarning = onWarning;
    this.savings = new Savings(totalsFolder, (message) => this.warn(message));
  }

  /** The latest requests, newest first. */
  get recent(): Recent<Recipe>[] {
    return this.#recent.toSorted((a, b) => b.id - a.id);
  }

  inform(message: string): void {
    this.#logger.info(message);
  }

  /** Something that the user should put right. */
  warn(message: string): void {
    this.#logger.warn(message);
    this.#onWarning?.(message);
  }

  record(entry: Entry, pruning?: Pruning<Recipe>): void {
    this.#logger[entry.outcome === 'failed' ? 'warn' : 'info'](entry);
    this.metrics.count(entry);
    const id = this.#count++;
    this.#recent[id % RECENT] = { id, time: Date.now(), entry, handle: pruning?.handle, recipe: pruning?.recipe };
    if (entry.hasPack === false && entry.outcome !== 'failed') this.#countUnruled(entry);
    if (!pruning) return;
    const source = { host: entry.host, rule: entry.rule ?? '', dryRun: entry.outcome !== 'pruned' };
    this.savings.addPruned(source, pruning.original, pruning.pruned);
    if (this.#sources[0].size >= TRACED) this.#sources = [new Map(), this.#sources[0]];
    this.#sources[0].set(pruning.handle, source);
  }

  /** An original, or a part of it, was fetched back. That counts against the rule that pruned it. */
  recordFetch(handle: string, body: Buffer): void {
    const source = this.#sources[0].get(handle) ?? this.#sources[1].get(handle);
    this.savings.addFetched(source ?? { host: 'other', rule: 'other', dryRun: false }, body);
  }

  #countUnruled({ host, from = 0 }: Entry): void {
    const known = this.unruled.get(host) ?? { requests: 0, bytes: 0 };
    known.requests++;
    known.bytes += from;
    this.unruled.set(host, known);
    if (this.unruled.size <= HOSTS) return;
    const lightest = [...this.unruled].sort(([, a], [, b]) => a.bytes - b.bytes).slice(0, HOSTS / 2);
    for (const [name] of lightest) this.unruled.delete(name);
  }
}
