import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Measured, type TokenCounter, TokenQueue } from './token-queue.ts';
import { dayOf, nothing, PERIOD_MS, type Row, type Totals, totalsReader, writeTotals } from './totals.ts';

/** What a saving is booked under. The host is empty for a document that has no URL. */
export type Account = Pick<Row, 'way' | 'host' | 'rule' | 'dryRun' | 'apart'>;

export interface SavingsOptions {
  /** Without it, nothing is saved. */
  totalsFolder?: string | undefined;
  /** Goes into the names of this process's files, so that whoever started it can find them. */
  tag?: string | undefined;
  /** `closing` is set for the count at exit. */
  countTokens(bodies: Buffer[], signal: AbortSignal, closing: boolean): ReturnType<TokenCounter>;
  warn(message: string): void;
}

/** Counting a body's tokens costs 25 times as much as serving it, so it waits until traffic has paused for this long. */
const LULL_MS = 15_000;
/** Someone who is watching the figures is not kept waiting as long. */
const WATCHED_LULL_MS = 1000;
const TICK_MS = 250;
/** At exit, what has not been counted after this long stays an estimate. */
const LAST_COUNT_MS = 1400;
/** So little is counted well within that, unless the machine is busy. Then an exact figure is worth a longer wait. */
const LITTLE = { bytes: 128 << 10, ms: 10_000 };
const SAVE_MS = 1000;
/** Past this many rows in a day, further hosts are counted together. */
const MAX_ROWS = 5000;
/** A day's rows stay in memory for this long. After that they are read from its file. */
const HELD_DAYS = 30;
const DAY_MS = 86_400_000;

const startOfDay = (time: number): number => time - (time % DAY_MS);

/** Keeps this process's totals, counts their tokens off the request path, and saves them. */
export class Savings {
  readonly #folder: string | undefined;
  readonly #queue: TokenQueue;
  readonly #warn: (message: string) => void;
  readonly #id: string;
  /** Rows by day, and then by period and account. */
  readonly #days = new Map<number, Map<string, Row>>();
  readonly #unsaved = new Set<number>();
  /** The days whose files have been written. */
  readonly #written = new Set<number>();
  readonly #readTotals: ReturnType<typeof totalsReader> | undefined;
  readonly #faultsTold = new Set<string>();
  readonly #stop = new AbortController();
  readonly #timer: NodeJS.Timeout;
  /** The row that was last added to, which is most often the next as well. */
  #latest: { account: Account; row: Row } | undefined;
  #counting: Promise<void> | undefined;
  #closing = false;
  #lastAdded = 0;
  #lastRead = 0;
  #savedAt = 0;
  #saveFailed = false;

  constructor({ totalsFolder, tag = '', countTokens, warn }: SavingsOptions) {
    this.#id = tag + randomBytes(6).toString('hex');
    this.#folder = totalsFolder;
    this.#readTotals = totalsFolder ? totalsReader(totalsFolder) : undefined;
    this.#queue = new TokenQueue((bodies, signal) => countTokens(bodies, signal, this.#closing));
    this.#warn = warn;
    this.#timer = setInterval(() => this.#tick(), TICK_MS).unref();
  }

  addPruned(account: Account, original: Buffer, pruned: Buffer): void {
    const row = this.#rowFor(account);
    const after: Measured = [row.pruned, pruned];
    this.#add(row, account.apart ? [after] : [[row.original, original], after]);
  }

  addFetched(account: Account, body: Buffer): void {
    const row = this.#rowFor(account);
    this.#add(row, [[row.fetched, body]]);
  }

  /** This process's rows. */
  get rows(): Row[] {
    this.#lastRead = Date.now();
    this.#forgetDeleted();
    return [...this.#days.values()].flatMap((rows) => [...rows.values()]);
  }

  /** The rows of all processes. */
  history(): Totals {
    const own = this.rows;
    const held = [...this.#days.keys()].map((day) => `${this.#nameOf(day)}.json`);
    const { rows = [], faults = [] } = this.#readTotals?.((name) => !held.includes(name)) ?? {};
    for (const fault of faults) {
      if (!this.#faultsTold.has(fault)) this.#warn(fault);
      this.#faultsTold.add(fault);
    }
    return { rows: [...rows, ...own], faults };
  }

  /** Counts what is waiting, and saves. */
  async close(): Promise<void> {
    this.#closing = true;
    clearInterval(this.#timer);
    this.#save();
    const little = this.#queue.bytes <= LITTLE.bytes;
    const deadline = setTimeout(() => this.#stop.abort(), little ? LITTLE.ms : LAST_COUNT_MS);
    await this.#counting;
    await this.#count();
    clearTimeout(deadline);
    this.#save();
  }

  /** The account's row for the period that is under way. */
  #rowFor(account: Account): Row {
    // Once between two saves, so that what comes after a deletion is not forgotten with what came before it.
    if (this.#unsaved.size === 0) this.#forgetDeleted();
    const now = Date.now();
    this.#lastAdded = now;
    const time = now - (now % PERIOD_MS);
    if (this.#latest?.account === account && this.#latest.row.time === time) return this.#latest.row;
    const { way, host, rule, dryRun, apart } = account;
    const day = startOfDay(now);
    const rows = this.#days.get(day) ?? this.#startDay(day);
    const name = rows.size < MAX_ROWS ? host || '(no URL)' : 'other';
    // The period's number, since so large a number as its time is slow to spell.
    const key = `${(time - day) / PERIOD_MS} ${way} ${dryRun} ${apart} ${name} ${rule}`;
    let row = rows.get(key);
    if (!row) {
      row = { time, way, host: name, rule, dryRun, apart, original: nothing(), pruned: nothing(), fetched: nothing() };
      rows.set(key, row);
    }
    this.#latest = { account, row };
    return row;
  }

  #add({ time, way }: Row, measured: Measured[]): void {
    for (const [measure, body] of measured) {
      measure.count++;
      measure.bytes += body.length;
    }
    const day = startOfDay(time);
    this.#queue.add(day, measured);
    this.#unsaved.add(day);
    // An agent may end without waiting for its hook, as Copilot CLI does, and `run` then reads what is on disk.
    if (way === 'hook') this.#save();
  }

  #startDay(day: number): Map<string, Row> {
    for (const old of this.#days.keys()) if (old < day - HELD_DAYS * DAY_MS) this.#forget(old);
    const rows = new Map<string, Row>();
    this.#days.set(day, rows);
    return rows;
  }

  #nameOf(day: number): string {
    return `${dayOf(day)}-${this.#id}`;
  }

  /** The user starts afresh by deleting the files, so a day whose file has gone must not be written back. */
  #forgetDeleted(): void {
    for (const day of this.#written) {
      if (!existsSync(join(this.#folder as string, `${this.#nameOf(day)}.json`))) this.#forget(day);
    }
  }

  #forget(day: number): void {
    this.#latest = undefined;
    this.#days.delete(day);
    this.#written.delete(day);
  }

  #tick(): void {
    const now = Date.now();
    if (now - this.#savedAt >= SAVE_MS) this.#save();
    const lull = now - this.#lastAdded >= (now - this.#lastRead < LULL_MS ? WATCHED_LULL_MS : LULL_MS);
    // Under traffic that never pauses, one full queue is still counted in each period.
    if (this.#queue.bytes === 0 || this.#counting || !(lull || now % PERIOD_MS < TICK_MS)) return;
    this.#counting = this.#count().finally(() => {
      this.#counting = undefined;
    });
  }

  async #count(): Promise<void> {
    for (const day of await this.#queue.count(this.#stop.signal)) this.#unsaved.add(day);
  }

  #save(): void {
    if (this.#unsaved.size > 0) this.#forgetDeleted();
    for (const day of this.#unsaved) {
      this.#savedAt = Date.now();
      const rows = this.#days.get(day);
      if (!rows || !this.#folder) continue;
      try {
        writeTotals(this.#folder, this.#nameOf(day), [...rows.values()]);
        this.#written.add(day);
      } catch (error) {
        if (!this.#saveFailed) this.#warn(`Cannot save the savings totals: ${(error as Error).message}`);
        this.#saveFailed = true;
      }
    }
    this.#unsaved.clear();
  }
}
