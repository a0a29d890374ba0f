// Puts an entry into its file and takes it out again. A receipt of each change lets the file be restored byte for byte.
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceUserFile, writeWhole } from '../client-setup/files.ts';
import { withoutBom } from '../engine/document.ts';
import type { Entry } from './agent.ts';
import { settingsIn, textAt } from './user-files.ts';

/** The lines that differ between two texts. They keep their ends. */
export interface Change {
  at: number;
  removed: string[];
  added: string[];
}

/**
 * A Change in lines (version 1) or in characters (version 2). It holds nothing else of the file, and a line can be
 * too much: settings that are saved on one line have their secrets there.
 */
interface Receipt extends Change {
  version: 1 | 2;
  /** Of the file as we left it. */
  sha256: string;
  /** The file, or the outermost folder, that we made. */
  made?: string | undefined;
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const charactersOf = (text: string): string[] => [...text];
const receiptFileOf = (receipts: string, { file }: Entry): string => join(receipts, `${hash('sha256', file)}.json`);

/** A link counts, even if what it leads to is missing. */
const statOf = (path: string): fs.Stats | undefined => fs.lstatSync(path, { throwIfNoEntry: false });

function read(file: string): string {
  const bytes = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
  // Writing it back would replace the bytes that cannot be decoded.
  if (!isUtf8(bytes)) throw new Error('it is not UTF-8');
  return bytes.toString();
}

/** An edit of a text that keeps its byte-order mark. */
const edited = (text: string, edit: (text: string) => string): string =>
  text.slice(0, text.length - withoutBom(text).length) + edit(withoutBom(text));

function changeOf(before: string, after: string, split = linesOf): Change {
  const [removed, added] = [split(before), split(after)];
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop();
  let at = 0;
  while (at < removed.length && removed[at] === added[at]) at++;
  return { at, removed: removed.slice(at), added: added.slice(at) };
}

/** Throws if the file cannot be read or parsed. */
export const stateOf = (entry: Entry): ReturnType<Entry['stateIn']> => entry.stateIn(withoutBom(read(entry.file)));

/** Removes `folder` and those above it, up to `outermost`, as far as they are empty and are not links. */
function removeEmpty(folder: string, outermost: string): void {
  const isEmpty = (at: string): boolean => statOf(at)?.isDirectory() === true && fs.readdirSync(at).length === 0;
  for (let at = folder; at.startsWith(outermost) && isEmpty(at); at = dirname(at)) fs.rmdirSync(at);
}

const receiptIn = (file: string): Partial<Receipt> => settingsIn(textAt(file));

/** The text as it was before `install`, unless it has been changed since. */
function restored(
  text: string,
  { version, sha256, at = 0, added = [], removed = [] }: Partial<Receipt>,
): string | undefined {
  if ((version !== 1 && version !== 2) || sha256 !== hash('sha256', text)) return undefined;
  return (version === 1 ? linesOf : charactersOf)(text)
    .toSpliced(at, added.length, ...removed)
    .join('');
}

/** For an entry that is absent or stale. `receipts` is the folder of receipts. */
export function install(entry: Entry, receipts: string): Change {
  const { file } = entry;
  const receiptFile = receiptFileOf(receipts, entry);
  const earlier = stateOf(entry) === 'stale' ? receiptIn(receiptFile) : {};
  const before = read(file);
  const base = restored(before, earlier) ?? before;
  const after = edited(base, entry.add);
  // This throws where the user's own text leaves no place for ours, before anything is written.
  if (entry.stateIn(withoutBom(after)) !== 'current') throw new Error('it has no place for the entry');
  const made = statOf(file) ? earlier.made : (fs.mkdirSync(dirname(file), { recursive: true }) ?? file);
  // A text that has an entry of ours already is nothing to go back to.
  if (entry.stateIn(withoutBom(base)) === 'absent') {
    const receipt: Receipt = {
      version: 2,
      sha256: hash('sha256', after),
      made,
      ...changeOf(base, after, charactersOf),
    };
    fs.mkdirSync(receipts, { recursive: true, mode: 0o700 });
    writeWhole(receiptFile, JSON.stringify(receipt), 0o600);
  }
  replaceUserFile(file, after);
  return changeOf(before, after);
}

/** For an entry that is ours. If the file has changed since, only our part is taken out. */
export function uninstall(entry: Entry, receipts: string): Change {
  const { file } = entry;
  const receiptFile = receiptFileOf(receipts, entry);
  const receipt = receiptIn(receiptFile);
  const before = read(file);
  const original = restored(before, receipt);
  const after = original ?? edited(before, entry.remove);
  if (entry.stateIn(withoutBom(after)) !== 'absent') throw new Error('its prunewire entry must be removed by hand');
  const wasThere = original !== undefined && !receipt.made;
  if (after === '' && !wasThere && statOf(file)?.isFile()) fs.rmSync(file);
  else replaceUserFile(file, after);
  if (fs.existsSync(receiptFile)) {
    fs.rmSync(receiptFile);
    removeEmpty(receipts, dirname(receipts));
  }
  if (receipt.made) removeEmpty(dirname(file), receipt.made);
  return changeOf(before, after);
}
