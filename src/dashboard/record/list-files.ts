// The files of the journal's list, in `list/v1/`. A process writes only to its own, so there is no lock.
//   PROCESS-PART.TTL.SIZE.jsonl   a row on each line, for each request that has ended, kept within the limits in its name
//   PROCESS-PART.jsonl            the same, from a release that hid less of a path
//   PROCESS-hosts.TTL.SIZE.jsonl  a line for each host with no pack, from a process that writes no rows
//   PROCESS.open                  the rows of requests under way, rewritten while there are any
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { undefinedIfAbsent } from '../../originals/disk-files.ts';
import { type Limits, pastLimits } from '../../originals/limits.ts';

/** The rows of open requests are believed for this long, so those of a process that was killed go by themselves. */
export const OPEN_MS = 5000;
/** The least that a file counts for, which bounds their number. */
const LEAST_BYTES = 2048;

const PART = /^\w+-\w+\.(\d+)\.(\d+)\.jsonl$/;
export const RELEASED_PART = /^[\da-f]{12}-\d+\.jsonl$/;
const OPEN = /^[\da-f]{12}\.(open|open\.tmp|tmp)$/;

export const listFolderIn = (folder: string): string => join(folder, 'list', 'v1');
export const receivedFolderIn = (folder: string): string => join(folder, 'received');

export const partName = (part: string, { ttlMs, maxBytes }: Limits): string =>
  `${part}.${Math.round(ttlMs)}.${Math.round(maxBytes)}.jsonl`;

export const hostsName = (process: string, limits: Limits): string => partName(`${process}-hosts`, limits);
export const isHostsName = (name: string): boolean => /-hosts\..*\.jsonl$/.test(name);

export const linesOf = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** The files that we made. The state folder may be one that has files of the user's. */
export const listFilesIn = async (folder: string): Promise<string[]> =>
  ((await fs.readdir(listFolderIn(folder)).catch(undefinedIfAbsent)) ?? []).filter((name) =>
    [PART, RELEASED_PART, OPEN].some((kind) => kind.test(name)),
  );

/** Deletes the files of any process that are past their limits. */
export async function sweepList(folder: string): Promise<void> {
  const names = (await listFilesIn(folder)).filter((name) => !RELEASED_PART.test(name));
  const files = await Promise.all(
    names.map(async (name) => {
      const file = join(listFolderIn(folder), name);
      const { size = 0, mtimeMs = Date.now() } = (await fs.stat(file).catch(undefinedIfAbsent)) ?? {};
      const [, ttlMs = OPEN_MS, maxBytes = Infinity] = PART.exec(name) ?? [];
      const limits = { ttlMs: Number(ttlMs), maxBytes: Number(maxBytes) };
      return { file, limits, age: Date.now() - mtimeMs, weight: Math.max(size, LEAST_BYTES) };
    }),
  );
  for (const { file } of pastLimits(files)) await fs.rm(file, { force: true });
}
