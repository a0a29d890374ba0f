// The files of a disk store. Format 1: `v1/HANDLE` is the original, byte for byte, and `v1/HANDLE.meta` is its Meta.
// `v1/.key` is the key that handles are made with. Another format needs another folder.
// The folder may be one of the user's, so a file counts as ours only by its Meta, or by the name of a draft.
import { hash, randomBytes } from 'node:crypto';
import { lstatSync, readFileSync, rmSync, type Stats } from 'node:fs';
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { HANDLE } from './handles.ts';
import type { Limits } from './limits.ts';
import type { Original } from './store.ts';

export interface Meta {
  type: string;
  sha256: string;
  /** Absent if a release wrote it that did not look for credentials. */
  limits?: Limits | undefined;
}

/** A file of ours. Without `meta` it is no original, but a draft or a lone `.meta`. */
export interface StoreFile {
  name: string;
  size: number;
  age: number;
  meta?: Meta | undefined;
}

export const KEY = '.key';
export const KEY_BYTES = 32;
const META = '.meta';
const DRAFT = /^[\da-f]{16}\.tmp$/;
/** Small files are read several times as fast without the thread pool, so others get a turn after this many. */
const FILES_A_TURN = 64;

export const formatFolderIn = (folder: string): string => join(folder, 'v1');

export function undefinedIfAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

export const statOf = (folder: string, name: string): Stats | undefined =>
  lstatSync(join(formatFolderIn(folder), name), { throwIfNoEntry: false });

/** Undefined if it is absent, damaged or not ours. */
export function metaOf(folder: string, handle: string): Meta | undefined {
  try {
    const { type, sha256, limits } = JSON.parse(readFileSync(join(formatFolderIn(folder), handle + META), 'utf8'));
    if (typeof type !== 'string' || !/^[\x20-\x7e]+$/.test(type) || !/^[\da-f]{64}$/.test(sha256)) return undefined;
    return { type, sha256, limits: [limits?.maxBytes, limits?.ttlMs].every(Number.isFinite) ? limits : undefined };
  } catch {
    return undefined;
  }
}

/** Writes a draft, which `publish` then gives the name. */
export async function writeInto(
  folder: string,
  name: string,
  content: Buffer | string,
  publish = fs.rename,
): Promise<void> {
  const files = formatFolderIn(folder);
  // Each time, since the store may have been cleared.
  await fs.mkdir(files, { recursive: true, mode: 0o700 });
  const draft = join(files, `${randomBytes(8).toString('hex')}.tmp`);
  try {
    await fs.writeFile(draft, content, { mode: 0o600, flag: 'wx' });
    await publish(draft, join(files, name));
  } finally {
    await fs.rm(draft, { force: true });
  }
}

export const writeMeta = (folder: string, handle: string, meta: Meta): Promise<void> =>
  writeInto(folder, handle + META, JSON.stringify(meta));

/** Undefined if it has expired, is damaged or never was. */
export async function readFromDisk(folder: string, handle: string): Promise<Original | undefined> {
  if (!HANDLE.test(handle)) return undefined;
  const file = join(formatFolderIn(folder), handle);
  const [stats, body] = (await Promise.all([fs.stat(file), fs.readFile(file)]).catch(undefinedIfAbsent)) ?? [];
  const meta = metaOf(folder, handle);
  if (!stats || !body || !meta || Date.now() - stats.mtimeMs > (meta.limits?.ttlMs ?? Infinity)) return undefined;
  return meta.sha256 === hash('sha256', body) ? { body, type: meta.type } : undefined;
}

function ourFile(folder: string, name: string, names: Set<string>): StoreFile | undefined {
  const handle = name.slice(0, 16);
  const isLoneMeta = name === handle + META && !names.has(handle);
  const meta = HANDLE.test(handle) && (name === handle || isLoneMeta) ? metaOf(folder, handle) : undefined;
  const stats = meta || DRAFT.test(name) ? statOf(folder, name) : undefined;
  if (!stats?.isFile()) return undefined;
  return { name, size: stats.size, age: Date.now() - stats.mtimeMs, meta: isLoneMeta ? undefined : meta };
}

export async function ourFilesIn(folder: string): Promise<StoreFile[]> {
  const names = new Set(await fs.readdir(formatFolderIn(folder)).catch(undefinedIfAbsent));
  const files: (StoreFile | undefined)[] = [];
  for (const name of names) if (files.push(ourFile(folder, name, names)) % FILES_A_TURN === 0) await setImmediate();
  return files.filter((file) => file !== undefined);
}

/** The `.meta` goes last, since an original without it would no longer be known as ours. */
export function removeFrom(folder: string, { name, meta }: Pick<StoreFile, 'name' | 'meta'>): void {
  for (const each of meta ? [name, name + META] : [name]) rmSync(join(formatFolderIn(folder), each), { force: true });
}

/** Deletes every original in a store's folder, and says how many there were. */
export async function clearDiskStore(folder: string): Promise<number> {
  const files = await ourFilesIn(folder);
  for (const file of files) removeFrom(folder, file);
  if (statOf(folder, KEY)?.size === KEY_BYTES) removeFrom(folder, { name: KEY });
  // This fails, as it should, if anything is left.
  await fs.rmdir(formatFolderIn(folder)).catch(() => {});
  return files.filter(({ meta }) => meta).length;
}
