// Writes this process's requests to disk, for the dashboard of another. In the journal's folder, `list/` has the rows,
// and `received/` is a disk store of each cut as `encodeCut` writes it.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { holdsCredential } from '../../originals/credentials.ts';
import { clearDiskStore, statOf } from '../../originals/disk-files.ts';
import { DiskStore } from '../../originals/disk-store.ts';
import { HEADROOM, type Limits } from '../../originals/limits.ts';
import { type Cut, encodeCut } from './cut.ts';
import { linesOf, listFilesIn, listFolderIn, OPEN_MS, partName, receivedFolderIn, sweepList } from './list-files.ts';
import type { Row } from './row.ts';

/** Where an original is, and the name of its cut in `received/`. */
export interface Stored {
  folder: string;
  handle: string;
  cut: string;
}

export interface Saved extends Row {
  /** It is not shown after this time. */
  expires: number;
  stored?: Stored | undefined;
}

export interface JournalOptions {
  folder: string;
  /** The disk store of originals, whose limits the journal's follow. */
  store: Limits & { folder: string };
}

export const receivedLimitsOf = ({ maxBytes, ttlMs }: Limits): Limits => ({ maxBytes: maxBytes / 2, ttlMs });
export const listLimitsOf = ({ maxBytes, ttlMs }: Limits): Limits => ({ maxBytes: maxBytes / 32, ttlMs });

/** The list is deleted a file at a time, so a file holds at most an hour of rows, and no more than a sweep frees. */
const PART_MS = 3_600_000;
const WRITE_MS = 250;

export async function clearJournal(folder: string): Promise<void> {
  const list = listFolderIn(folder);
  for (const name of await listFilesIn(folder)) await fs.rm(join(list, name), { force: true });
  await clearDiskStore(receivedFolderIn(folder));
  // This fails, as it should, for a folder that has anything left in it.
  for (const each of [list, dirname(list), receivedFolderIn(folder), folder]) await fs.rmdir(each).catch(() => {});
}

/** It never fails a request: what cannot be written is only missing from the dashboard. */
export class Journal {
  readonly #folder: string;
  readonly #store: JournalOptions['store'];
  readonly #process: string;
  readonly #openRows: () => Row[];
  readonly #received: DiskStore;
  readonly #timer: NodeJS.Timeout;
  #waiting: Promise<Saved>[] = [];
  #writing: Promise<void> | undefined;
  #part = { number: 0, bytes: 0, started: 0 };
  #open = { ids: '', writtenAt: 0 };

  constructor({ folder, store }: JournalOptions, process: string, openRows: () => Row[]) {
    this.#folder = folder;
    this.#store = store;
    this.#process = process;
    this.#openRows = openRows;
    this.#received = new DiskStore({
      folder: receivedFolderIn(folder),
      ...receivedLimitsOf(store),
      onChange: () => {},
    });
    this.#timer = setInterval(() => void this.#flush(), WRITE_MS).unref();
    sweepList(folder).catch(() => {});
  }

  add(row: Row, made?: { handle: string; cut: Cut }): void {
    const saved = { ...row, expires: row.time + this.#store.ttlMs };
    this.#waiting.push(made ? this.#withCut(saved, made.handle, made.cut).catch(() => saved) : Promise.resolve(saved));
    // At once, since an agent may kill its sidecar without warning.
    void this.#flush();
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#received.close();
    await this.#writing;
    await this.#flush();
  }

  async #withCut(saved: Saved, handle: string, cut: Cut): Promise<Saved> {
    // An original that is not on disk holds a credential, and so may what was made of it.
    if (!statOf(this.#store.folder, handle)) return saved;
    // The proxy only lends `received`. Its cuts have no `result`, so they are encoded before anything is awaited.
    // The lines around a document may hold one too, as the headers that `curl -i` prints do.
    const withheld = cut.result !== undefined && (await holdsCredential(Buffer.from(cut.result)));
    const name = randomBytes(12).toString('base64url');
    await this.#received.put(name, {
      body: encodeCut(withheld ? { ...cut, result: undefined, withheld } : cut),
      type: 'application/octet-stream',
    });
    return { ...saved, stored: { folder: this.#store.folder, handle, cut: name } };
  }

  #flush(): Promise<void> {
    this.#writing ??= this.#appendEnded()
      .then(() => this.#writeOpen())
      .catch(() => {})
      .finally(() => {
        this.#writing = undefined;
      });
    return this.#writing;
  }

  async #appendEnded(): Promise<void> {
    if (this.#waiting.length === 0) return;
    const lines = linesOf(await Promise.all(this.#waiting.splice(0)));
    const [list, limits] = [listFolderIn(this.#folder), listLimitsOf(this.#store)];
    // Each time, since the journal may have been cleared.
    await fs.mkdir(list, { recursive: true, mode: 0o700 });
    const { number, bytes, started } = this.#part;
    if (bytes > limits.maxBytes * HEADROOM || Date.now() - started > PART_MS) {
      this.#part = { number: number + 1, bytes: 0, started: Date.now() };
      await sweepList(this.#folder);
    }
    this.#part.bytes += lines.length;
    await fs.appendFile(join(list, partName(`${this.#process}-${this.#part.number}`, limits)), lines, { mode: 0o600 });
  }

  async #writeOpen(): Promise<void> {
    const now = Date.now();
    const rows = this.#openRows();
    const ids = rows.map(({ id }) => id).join();
    if (ids === this.#open.ids && (ids === '' || now - this.#open.writtenAt < OPEN_MS / 2)) return;
    this.#open = { ids, writtenAt: now };
    const file = join(listFolderIn(this.#folder), `${this.#process}.open`);
    if (ids === '') return fs.rm(file, { force: true });
    await fs.mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await fs.writeFile(`${file}.tmp`, linesOf(rows.map((row) => ({ ...row, expires: now + OPEN_MS }))), {
      mode: 0o600,
    });
    await fs.rename(`${file}.tmp`, file);
  }
}
