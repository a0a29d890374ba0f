// Keeps the hosts with no pack of a process that writes no requests to disk, so that a restart does not forget them.
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { hostsName, linesOf, listFolderIn, sweepList } from './list-files.ts';
import type { Tally } from './unruled.ts';

export const HOSTS_LIMITS = { ttlMs: 7 * 86_400_000, maxBytes: 4 << 20 };
const WRITE_MS = 1000;

/** A line of the file. */
export interface SavedTally extends Tally {
  process: string;
  expires: number;
}

/** It never fails a request: what cannot be written is only missing from the dashboard. */
export class HostsFile {
  readonly #folder: string;
  readonly #process: string;
  readonly #tallies: () => Tally[];
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void>;

  constructor(folder: string, process: string, tallies: () => Tally[]) {
    this.#folder = folder;
    this.#process = process;
    this.#tallies = tallies;
    this.#writing = sweepList(folder).catch(() => {});
  }

  changed(): void {
    this.#timer ??= setTimeout(() => this.#flush(), WRITE_MS).unref();
  }

  async close(): Promise<void> {
    if (this.#timer) this.#flush();
    await this.#writing;
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(() => this.#write()).catch(() => {});
  }

  async #write(): Promise<void> {
    const list = listFolderIn(this.#folder);
    const draft = join(list, `${this.#process}.tmp`);
    const stamp = { process: this.#process, expires: Date.now() + HOSTS_LIMITS.ttlMs };
    await fs.mkdir(list, { recursive: true, mode: 0o700 });
    await fs.writeFile(draft, linesOf(this.#tallies().map((tally) => ({ ...tally, ...stamp }))), { mode: 0o600 });
    await fs.rename(draft, join(list, hostsName(this.#process, HOSTS_LIMITS)));
  }
}
