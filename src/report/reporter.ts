import { HANDLE_LENGTH } from '../originals/handles.ts';
import { Ledger } from '../originals/ledger.ts';
import type { Entry } from './entry.ts';
import type { OutcomeListener, WayIn } from './listener.ts';
import { Metrics } from './metrics.ts';
import { type Account, Savings, type SavingsOptions } from './savings.ts';

/** As much of pino as is used, so that the sidecar can log without loading it. */
export type Logger = Record<'info' | 'warn' | 'error', (line: string | Entry) => void>;

/** What the dashboard may know of a request, and the log may not. One object stands for a request from start to end. */
export interface Sighting {
  /** The path has its query, as it was sent. */
  target?: { scheme: string; path: string } | undefined;
  userAgent?: string | undefined;
  /** How to make a client that did not accept our certificate trust it. */
  trustAdvice?: string | undefined;
  /** The level that was in force, and whether a header of the request itself named it. */
  level?: string | undefined;
  levelAsked?: boolean | undefined;
  /** The response was JSON that a rule could cut. If not, `exemption` may have the reason. */
  json?: boolean | undefined;
  exemption?: string | undefined;
  /** The entry's `tool` is an MCP tool, and not a command. */
  mcpTool?: boolean | undefined;
  /** The bytes that the reader got, if the body came compressed. */
  decoded?: number | undefined;
}

/** What an original's fetches are booked under. Those of a `sample` are in no total. */
export type Trace = Account & { sample?: boolean | undefined };

/** The dashboard's list of requests. `Replay` is whatever it needs to show a cut again, and `Pass` to list a lack of one. */
export interface RequestHistory<Replay, Pass> {
  begin(seen: Sighting, describe: () => Entry): void;
  add(entry: Entry, seen: Sighting, replay?: Replay): void;
  /** A document of `from` bytes was pruned outside any HTTP exchange. */
  addCut(account: Account & { way: WayIn }, from: number, replay: Replay): void;
  addPass(way: WayIn, pass: Pass): void;
  /** Who pruned this original, if another process did. */
  accountOf(handle: string): Trace | undefined;
  close(): Promise<void>;
}

export interface ReporterOptions<Replay, Pass> extends Omit<SavingsOptions, 'warn'> {
  logger: Logger;
  onWarning?: ((message: string) => void) | undefined;
  history?: RequestHistory<Replay, Pass> | undefined;
}

/** Originals are traced to the rule that pruned them for this many documents. */
const TRACED = 20_000;

/** Hears of every request and every outcome, and turns them into log lines, metrics, savings and the dashboard's list. */
export class Reporter<Replay = unknown, Pass = unknown> {
  readonly metrics = new Metrics();
  readonly savings: Savings;
  readonly #logger: Logger;
  readonly #onWarning: ((message: string) => void) | undefined;
  readonly #history: RequestHistory<Replay, Pass> | undefined;
  readonly #accounts = new Ledger<Account>(TRACED, HANDLE_LENGTH);

  constructor({ logger, onWarning, history, ...savings }: ReporterOptions<Replay, Pass>) {
    this.#logger = logger;
    this.#onWarning = onWarning;
    this.#history = history;
    this.savings = new Savings({ ...savings, warn: (message) => this.warn(message) });
  }

  inform(message: string): void {
    this.#logger.info(message);
  }

  /** Something that the user should put right. */
  warn(message: string): void {
    this.#logger.warn(message);
    this.#onWarning?.(message);
  }

  /** A request is under way, until it is recorded with the same `seen`. `describe` is called only if someone looks. */
  begin(seen: Sighting, describe: () => Entry): void {
    this.#history?.begin(seen, describe);
  }

  /** A request has ended. */
  record(entry: Entry, seen: Sighting = {}, replay?: Replay): void {
    this.log(entry);
    this.list(entry, seen, replay);
  }

  /** The half of `record` that is for the log and the metrics. */
  log(entry: Entry): void {
    this.#logger[entry.outcome === 'failed' ? 'warn' : 'info'](entry);
    this.metrics.count(entry);
  }

  /** The half of `record` that is for the dashboard. */
  list(entry: Entry, seen: Sighting, replay?: Replay): void {
    this.#history?.add(entry, seen, replay);
  }

  /** The host and the rule that an original was pruned under, as far as they are known. */
  sourceOf(handle: string): Pick<Entry, 'host' | 'rule' | 'apart' | 'sample'> {
    const { host = '', rule, apart, sample } = this.#accountOf(handle) ?? {};
    return { host, rule, apart, sample };
  }

  /**
   * What the engine of one way in reports to. In a dry run, savings are counted apart from real ones.
   * The proxy records its own requests. For the other ways in, each document and each fetch is listed from here.
   */
  listenerFor(way: WayIn, dryRun = false): OutcomeListener<Replay, Pass> {
    let account: Account & { way: WayIn } = { way, host: '', rule: '', dryRun };
    return {
      pruned: ({ host, rule, handle, original, pruned, apart }, replay) => {
        // Cuts in a row share one object, since it is kept for long.
        if (host !== account.host || rule !== account.rule || apart !== account.apart) {
          account = { way, host, rule, dryRun, apart };
        }
        this.savings.addPruned(account, original, pruned);
        this.#accounts.add(handle, account);
        if (way !== 'proxy') this.#history?.addCut(account, original.length, replay);
      },
      passed: way === 'proxy' ? undefined : (pass) => this.#history?.addPass(way, pass),
      // What is fetched back counts against the rule that cut it.
      fetched: (handle, body) => {
        const traced = this.#accountOf(handle) ?? { way, host: 'other', rule: 'other', dryRun: false };
        if (!traced.sample) this.savings.addFetched(traced, body);
        if (way === 'proxy') return;
        const result = { status: 0, outcome: 'original', to: body.length, ms: 0 } as const;
        this.list({ way, method: '', ...this.sourceOf(handle), ...result }, {});
      },
      crashed: (stack) => {
        const message = `A bug in Prunewire let a document pass unpruned. Please report it: ${stack}`;
        this.#logger.error(message);
        this.#onWarning?.(message);
      },
    };
  }

  /** Saves what is waiting. */
  async close(): Promise<void> {
    await Promise.all([this.savings.close(), this.#history?.close()]);
  }

  #accountOf(handle: string): Trace | undefined {
    return this.#accounts.find(handle) ?? this.#history?.accountOf(handle);
  }
}
