import { randomBytes } from 'node:crypto';
import type { Pass, Replay } from '../../engine/draft.ts';
import type { Entry } from '../../report/entry.ts';
import type { WayIn } from '../../report/listener.ts';
import type { RequestHistory, Sighting, Trace } from '../../report/reporter.ts';
import type { Account } from '../../report/savings.ts';
import { cutOf } from './cut.ts';
import { HostsFile } from './hosts-file.ts';
import { Journal, type JournalOptions, type Stored } from './journal.ts';
import { JournalReader } from './journal-reader.ts';
import { RecentRequests, type Remembered } from './recent.ts';
import { describeCut, describePass } from './results.ts';
import { type Row, rowOf } from './row.ts';
import { tallyOf, UnruledHosts } from './unruled.ts';

/** A row, with the way to its documents if something was cut. */
export interface Found {
  row: Row;
  remembered?: Remembered | undefined;
  stored?: Stored | undefined;
}

export interface HistoryOptions {
  /** The journal's folder, if other processes' requests are to be shown. */
  readFrom?: string | undefined;
  /** Given if this process's requests are to be written there. */
  writeTo?: JournalOptions | undefined;
  /** The journal's folder, if only the hosts with no pack are to be written there. */
  hostsTo?: string | undefined;
  /** Its requests are samples. */
  samples?: boolean | undefined;
}

const MAX_OPEN = 200;

const WAYS_IN: Partial<Record<Entry['way'], WayIn>> = { hook: 'hook', wrap: 'wrap', tools: 'tools' };

/** The requests of this process and, through the journal, of others. Rows are made only when someone asks for them. */
export class History implements RequestHistory<Replay, Pass> {
  readonly reader: JournalReader | undefined;
  readonly #journal: Journal | undefined;
  readonly #hostsFile: HostsFile | undefined;
  readonly #samples: boolean | undefined;
  readonly #process = randomBytes(6).toString('hex');
  readonly #open = new Map<Sighting, { number: number; time: number; describe: (() => Entry) | undefined }>();
  readonly #recent = new RecentRequests();
  readonly #unruled = new UnruledHosts();
  #begun = 0;

  constructor({ readFrom, writeTo, hostsTo, samples }: HistoryOptions = {}) {
    this.reader = readFrom ? new JournalReader(readFrom) : undefined;
    this.#journal = writeTo && new Journal(writeTo, this.#process, () => this.#openRows());
    this.#hostsFile = hostsTo ? new HostsFile(hostsTo, this.#process, () => this.#unruled.tallies) : undefined;
    this.#samples = samples;
  }

  begin(seen: Sighting, describe: () => Entry): void {
    this.#open.set(seen, { number: this.#begun++, time: Date.now(), describe });
  }

  add(given: Entry, seen: Sighting, replay?: Replay): void {
    const entry = this.#samples ? { ...given, sample: true } : given;
    const open = this.#open.get(seen);
    const number = open?.number ?? this.#begun++;
    this.#open.delete(seen);
    // A Map's discarded tables keep deleted values alive until a full collection, and `describe` leads to whole bodies.
    if (open) open.describe = undefined;
    const time = Date.now();
    this.#recent.add(number, time, entry, seen, replay);
    const tally = tallyOf(entry, seen, seen.target?.scheme);
    this.#unruled.add(tally);
    if (tally) this.#hostsFile?.changed();
    this.#journal?.add(
      rowOf(this.#idOf(number), time, entry, seen),
      replay && { handle: replay.outcome.handle as string, cut: cutOf(replay) },
    );
  }

  addCut(account: Account & { way: WayIn }, from: number, replay: Replay): void {
    this.add(...describeCut(account, from, replay), replay);
  }

  addPass(way: WayIn, pass: Pass): void {
    this.add(...describePass(way, pass));
  }

  accountOf(handle: string): Trace | undefined {
    const row = this.reader?.rows.findLast(({ stored }) => stored?.handle === handle);
    if (!row?.rule) return undefined;
    const { way, host, rule, reason, apart, sample } = row;
    return { way: WAYS_IN[way] ?? 'proxy', host, rule, dryRun: reason === 'dry-run', apart, sample };
  }

  async close(): Promise<void> {
    this.#open.clear();
    await Promise.all([this.#journal?.close(), this.#hostsFile?.close()]);
  }

  /** Newest first. */
  get all(): Found[] {
    const own = this.#recent.all((number) => this.#idOf(number));
    const saved = (this.reader?.rows ?? []).map(({ expires, stored, ...row }) => ({ row, stored }));
    const byId = new Map<string, Found>();
    // A request may be found both open and ended, and both on disk and in memory.
    for (const found of [...saved, ...this.#openRows().map((row) => ({ row })), ...own]) {
      const known = byId.get(found.row.id);
      if (found.row.outcome !== 'open' || !known) byId.set(found.row.id, { ...known, ...found });
    }
    return [...byId.values()].sort((a, b) => b.row.time - a.row.time || (a.row.id < b.row.id ? 1 : -1));
  }

  /** Those of this process since it started, and those of others for as long as the journal has them. */
  get unruled(): UnruledHosts {
    const hosts = new UnruledHosts();
    const saved = this.reader?.tallies.filter(({ process }) => process !== this.#process) ?? [];
    for (const tally of [...this.#unruled.tallies, ...saved]) hosts.add(tally);
    for (const row of this.reader?.rows ?? []) if (!this.isOwn(row)) hosts.add(tallyOf(row, row, row.scheme));
    return hosts;
  }

  isOwn({ id }: Row): boolean {
    return id.startsWith(this.#process);
  }

  /** Padded, so that ids sort in the order of their requests. */
  #idOf(number: number): string {
    return `${this.#process}-${number.toString(36).padStart(7, '0')}`;
  }

  #openRows(): Row[] {
    return [...this.#open]
      .slice(0, MAX_OPEN)
      .flatMap(([seen, { number, time, describe }]) =>
        describe ? rowOf(this.#idOf(number), time, describe(), seen) : [],
      );
  }
}
