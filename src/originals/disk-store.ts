import { hash, randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import {
  formatFolderIn,
  KEY,
  KEY_BYTES,
  metaOf,
  ourFilesIn,
  readFromDisk,
  removeFrom,
  statOf,
  writeInto,
  writeMeta,
} from './disk-files.ts';
import { HANDLE } from './handles.ts';
import { HEADROOM, type Limits, pastLimits } from './limits.ts';
import { LocalStore } from './local-store.ts';
import { Health, type Original } from './store.ts';

/** The least that an original counts for. This bounds the number of files, and so the time that a sweep takes. */
const LEAST_BYTES = 16 << 10;
const SWEEP_MS = 10 * 60_000;
/** A draft, or a lone `.meta`, that is older than this was left by a process that died. */
const ABANDONED_MS = 60_000;

export interface DiskOptions extends Limits {
  folder: string;
  /** Called when the store starts to fail, with the cause, and when it works again. */
  onChange(fault: string | undefined): void;
}

const weightOf = (size: number): number => Math.max(size, LEAST_BYTES);

/**
 * Originals as files that only the user can read, bounded in size and age. The oldest goes first: reading an original
 * does not renew it, storing it again does. Processes share it without a lock, since each file appears in one rename.
 */
export class DiskStore extends LocalStore {
  readonly #folder: string;
  readonly #limits: Limits;
  readonly #health: Health;
  readonly #sweeper: NodeJS.Timeout;
  /** What this process may write before it sweeps. */
  #room = 0;

  constructor({ folder, maxBytes, ttlMs, onChange }: DiskOptions) {
    super();
    this.#folder = folder;
    this.#limits = { maxBytes, ttlMs };
    this.#health = new Health(onChange);
    const sweep = (): void => void this.#sweep().catch(() => {});
    this.#sweeper = setInterval(sweep, SWEEP_MS).unref();
    sweep();
  }

  get ready(): boolean {
    return !this.#health.failing;
  }

  /** The key that all processes make handles with, so that equal bodies share a file. The first to ask makes it. */
  async handleKey(): Promise<Buffer> {
    const key = randomBytes(KEY_BYTES);
    const read = (): Promise<Buffer | undefined> =>
      fs.readFile(join(formatFolderIn(this.#folder), KEY)).catch(() => undefined);
    // A link fails where another process has been quicker.
    const known = (await read()) ?? (await writeInto(this.#folder, KEY, key, fs.link).then(read, read));
    // Any key will do, since an original is found by its handle alone.
    return known?.length === KEY_BYTES ? known : key;
  }

  async put(handle: string, { body, type }: Original): Promise<boolean> {
    if (!HANDLE.test(handle) || weightOf(body.length) > this.#limits.maxBytes) return false;
    return this.#health.attempt(async () => {
      await writeMeta(this.#folder, handle, { type, sha256: hash('sha256', body), limits: this.#limitsFor(handle) });
      await writeInto(this.#folder, handle, body);
      this.#room -= weightOf(body.length);
      if (this.#room < 0) await this.#sweep(handle);
    });
  }

  get(handle: string): Promise<Original | undefined> {
    return readFromDisk(this.#folder, handle);
  }

  close(): void {
    clearInterval(this.#sweeper);
  }

  /** Another process may have stored the same body, and promised more for it. */
  #limitsFor(handle: string): Limits {
    const promised = metaOf(this.#folder, handle)?.limits;
    const written = promised && statOf(this.#folder, handle)?.mtimeMs;
    if (!promised || !written) return this.#limits;
    return {
      maxBytes: Math.max(this.#limits.maxBytes, promised.maxBytes),
      ttlMs: Math.max(this.#limits.ttlMs, Math.round(written + promised.ttlMs - Date.now())),
    };
  }

  /** `newest` is spared. An original with no limits of its own is left to `vetReleased`. */
  async #sweep(newest?: string): Promise<void> {
    const files = await ourFilesIn(this.#folder);
    const originals = files.flatMap(({ name, meta, age, size }) =>
      meta?.limits
        ? { name, meta, limits: meta.limits, age: name === newest ? -Infinity : age, weight: weightOf(size) }
        : [],
    );
    const abandoned = files.filter(({ meta, age }) => !meta && age > ABANDONED_MS);
    const gone = new Set([...pastLimits(originals), ...abandoned]);
    for (const file of gone) removeFrom(this.#folder, file);
    const { maxBytes } = this.#limits;
    const kept = originals.filter((each) => each.limits.maxBytes === maxBytes && !gone.has(each));
    this.#room = Math.min(maxBytes * HEADROOM, maxBytes - kept.reduce((sum, { weight }) => sum + weight, 0));
  }
}
