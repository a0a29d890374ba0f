// The first release wrote credentials to disk. This takes them off again, and gives the rest of what it wrote the limits
// that every file now carries. Those limits also mark a file as vetted, so each is read only once.
import fs from 'node:fs/promises';
import { join } from 'node:path';
import { writeWhole } from '../client-setup/files.ts';
import { listLimitsOf, receivedLimitsOf, type Saved } from '../dashboard/record/journal.ts';
import { readRows } from '../dashboard/record/journal-reader.ts';
import {
  linesOf,
  listFilesIn,
  listFolderIn,
  partName,
  RELEASED_PART,
  receivedFolderIn,
  sweepList,
} from '../dashboard/record/list-files.ts';
import { shownRow } from '../dashboard/record/row.ts';
import { parseTarget } from '../http/target.ts';
import { holdsCredential } from '../originals/credentials.ts';
import { ourFilesIn, readFromDisk, removeFrom, statOf, writeMeta } from '../originals/disk-files.ts';
import type { Limits } from '../originals/limits.ts';
import type { Original } from '../originals/store.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { type Provenance, secrecyOf } from '../rules/secrets.ts';
import { diskDefaultsOf, type Home, journalFolderOf } from './home.ts';
import type { Settings } from './settings.ts';

/** That release's defaults. Its files do not say what limits they were written under. */
const RELEASED_LIMITS: Limits = { maxBytes: 128 << 20, ttlMs: 7 * 86_400_000 };

export interface Upgrade {
  settings: Settings;
  home: Home | undefined;
  /** Asked only if there is something to vet. */
  rules(): RuleSet | Promise<RuleSet>;
  /** Takes an original that must leave the disk. */
  rescue?: ((handle: string, original: Original) => unknown) | undefined;
}

function provenanceOf({ host = '', path = '/', tool, rule }: Partial<Saved> = {}): Provenance {
  const url = `https://${host}${encodeURI(path)}`;
  return { target: host && URL.canParse(url) ? parseTarget(url) : undefined, tool, command: tool, rule };
}

/** `vet` gives the limits of an original that may stay. */
async function vetStore(
  folder: string,
  vet: (handle: string, original: Original) => Promise<Limits | undefined>,
): Promise<void> {
  for (const file of await ourFilesIn(folder)) {
    if (!file.meta || file.meta.limits) continue;
    const original = await readFromDisk(folder, file.name);
    const limits = original && (await vet(file.name, original));
    if (limits) await writeMeta(folder, file.name, { ...file.meta, limits });
    else removeFrom(folder, file);
  }
}

async function rewritePart(journal: string, name: string, rows: Saved[], limits: Limits): Promise<void> {
  const file = join(listFolderIn(journal), name);
  const { mtime, size } = await fs.stat(file);
  // A process of that release may still be running, and begin this part anew.
  const renamed = join(listFolderIn(journal), partName(`${name.replace('.jsonl', '')}at${size}`, limits));
  writeWhole(renamed, linesOf(rows.map((row) => shownRow(isStored(row) ? row : { ...row, stored: undefined }))), 0o600);
  await fs.utimes(renamed, mtime, mtime);
  await fs.rm(file, { force: true });
}

const isStored = ({ stored }: Partial<Saved> = {}): boolean => Boolean(stored && statOf(stored.folder, stored.handle));

/** It never rejects: what cannot be done now is tried again at the next start. */
export async function vetReleased({ settings, home, rules, rescue }: Upgrade): Promise<void> {
  const journal = home && journalFolderOf(home);
  const names = journal ? await listFilesIn(journal).catch(() => []) : [];
  const parts = names
    .filter((name) => RELEASED_PART.test(name))
    .map((name) => ({ name, rows: readRows(join(listFolderIn(journal as string), name)) }));
  const cuts = parts.flatMap(({ rows }) => rows.filter(({ stored }) => stored));
  const [byHandle, byCut] = (['handle', 'cut'] as const).map(
    (key) => new Map(cuts.map((row) => [row.stored?.[key], row])),
  );
  const limitsOf = (row: Saved | undefined): Limits => ({
    maxBytes: Math.max(settings.storeSize, RELEASED_LIMITS.maxBytes),
    ttlMs: row ? row.expires - row.time : Math.max(settings.storeTtl, RELEASED_LIMITS.ttlMs),
  });

  const stores = [
    settings.storeDir,
    home && diskDefaultsOf(home).storeDir,
    ...cuts.map(({ stored }) => stored?.folder),
  ];
  for (const folder of new Set(stores.flatMap((each) => each ?? []))) {
    await vetStore(folder, async (handle, original) => {
      const row = byHandle?.get(handle);
      const { known, declarations } = secrecyOf(await rules(), [provenanceOf(row)]);
      if (!known && !(await holdsCredential(original.body, declarations))) return limitsOf(row);
      await rescue?.(handle, original);
      return undefined;
    }).catch(() => {});
  }
  if (!journal) return;

  // A folded document hides its names from a search, so it stays only beside an original that has been vetted.
  await vetStore(receivedFolderIn(journal), async (name) => {
    const row = byCut?.get(name);
    return isStored(row) ? receivedLimitsOf(limitsOf(row)) : undefined;
  }).catch(() => {});
  for (const { name, rows } of parts) {
    await rewritePart(journal, name, rows, listLimitsOf(limitsOf(rows[0]))).catch(() => {});
  }
  await sweepList(journal).catch(() => {});
}
