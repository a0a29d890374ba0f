import { randomBytes } from 'node:crypto';
import type { Choice } from '../../engine/choose.ts';
import type { Replay } from '../../engine/draft.ts';
import { pathnameOf } from '../../http/target.ts';
import type { Entry } from '../../report/entry.ts';
import type { WayIn } from '../../report/listener.ts';
import { shownCommand } from '../../report/redact.ts';
import type { RequestHistory, Sighting } from '../../report/reporter.ts';
import type { Account } from '../../report/savings.ts';
import { type Cut, cutOf } from './cut.ts';
import { Journal, type JournalOptions, type Stored } from './journal.ts';
import { JournalReader } from './journal-reader.ts';
import { isJson, type Row, rowOf } from './row.ts';
import { UnruledHosts } from './unruled.ts';

/** A cut that this process made. Without `cut`, the original must be pruned again by `choice` to show it. */
export interface Remembered {
  handle: string;
  choice: Choice;
  cut: Cut | undefined;
}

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
}

const RECENT = 200;
/** A tool's result is small, and cannot always be made again from its original, so it is held if no larger than this. */
const HELD_BYTES = 1 << 20;

const WAYS_IN: Partial<Record<Entry['way'], WayIn>> = { hook: 'hook', wrap: 'wrap', tools: 'tools' };

/** The requests of this process and, through the journal, of others. Rows are made only when someone asks for them. */
export class History implements RequestHistory<Replay> {
  readonly reader: JournalReader | undefined;
  readonly #journal: Journal | undefined;
  readonly #process = randomBytes(6).toString('hex');
  readonly #open = new Map<Sighting, { number: number; time: number; describe: (() => Entry) | undefined }>();
  readonly #recent: { number: number; time: number; entry: Entry; seen: Sighting; remembered?: Remembered }[] = [];
  readonly #unruled = new UnruledHosts();
  #begun = 0;
  #ended = 0;

  constructor({ readFrom, writeTo }: HistoryOptions = {}) {
    this.reader = readFrom ? new JournalReader(readFrom) : undefined;
    this.#journal = writeTo && new Journal(writeTo, this.#process, () => this.#openRows());
  }

  begin(seen: Sighting, describe: () => Entry): void {
    this.#open.set(seen, { number: this.#begun++, time: Date.now(), describe });
  }

  add(entry: Entry, seen: Sighting, replay?: Replay): void {
    const open = this.#open.get(seen);
    const number = open?.number ?? this.#begun++;
    this.#open.delete(seen);
    // A Map's discarded tables keep deleted values alive until a full collection, and `describe` leads to whole bodies.
    if (open) open.describe = undefined;
    const time = Date.now();
    const remembered = replay && this.#remember(replay);
    this.#recent[this.#ended++ % RECENT] = { number, time, entry, seen, remembered };
    this.#unruled.add(entry, isJson(seen));
    this.#journal?.add(
      rowOf(this.#idOf(number), time, entry, seen),
      replay && { handle: replay.outcome.handle as string, cut: cutOf(replay) },
    );
  }

  addCut({ way, dryRun }: Account & { way: WayIn }, from: number, replay: Replay): void {
    const { target, method = 'GET', tool, client, command = client } = replay.choice.source;
    const { rule, level, body, aside = '' } = replay.outcome;
    const source = target
      ? { method, host: target.authority, path: pathnameOf(target.path) }
      : { method: '', host: '', tool: tool ?? (command ? shownCommand(command) : 'a document') };
    const result = { rule, ruleLevel: level, from, to: body.length + Buffer.byteLength(aside) };
    const fate = dryRun ? ({ outcome: 'skipped', reason: 'dry-run' } as const) : ({ outcome: 'pruned' } as const);
    this.add({ way, ...source, status: 0, ...fate, ...result, ms: 0 }, { target }, replay);
  }

  accountOf(handle: string): Account | undefined {
    const row = this.reader?.rows.findLast(({ stored }) => stored?.handle === handle);
    if (!row?.rule) return undefined;
    return { way: WAYS_IN[row.way] ?? 'proxy', host: row.host, rule: row.rule, dryRun: row.reason === 'dry-run' };
  }

  async close(): Promise<void> {
    this.#open.clear();
    await this.#journal?.close();
  }

  /** Newest first. */
  get all(): Found[] {
    const own = this.#recent.map(({ number, time, entry, seen, remembered }) => ({
      row: rowOf(this.#idOf(number), time, entry, seen),
      remembered,
    }));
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
    const hosts = new UnruledHosts(this.#unruled);
    for (const row of this.reader?.rows ?? []) if (!this.isOwn(row)) hosts.add(row, row.json === true);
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
      .slice(0, RECENT)
      .flatMap(([seen, { number, time, describe }]) =>
        describe ? rowOf(this.#idOf(number), time, describe(), seen) : [],
      );
  }

  #remember(replay: Replay): Remembered {
    const { choice, outcome } = replay;
    const held = choice.reader.kind !== 'client' && outcome.body.length <= HELD_BYTES;
    return { handle: outcome.handle as string, choice, cut: held ? cutOf(replay) : undefined };
  }
}
