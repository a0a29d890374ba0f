// Puts an entry into its file and takes it out again. A receipt of each change lets the file be restored byte for byte.
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceUserFile, writeWhole } from '../client-setup/files.ts';
import { withoutBom } from '../engine/document.ts';
import type { Entry } from './agent.ts';
import { linesOf, type Receipt, receiptFor, restored } from './receipts.ts';
import { settingsIn, textAt } from './user-files.ts';

/** The lines that only one of two texts has. They keep their ends. */
export interface Change {
  removed: string[];
  added: string[];
}

const receiptFileOf = (receipts: string, { file, name }: Entry): string =>
  join(receipts, `${hash('sha256', file)}${name ? `-${name}` : ''}.json`);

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

function linesOnlyIn(text: string, other: string): string[] {
  const counts = new Map<string, number>();
  for (const line of linesOf(other)) counts.set(line.trimEnd(), (counts.get(line.trimEnd()) ?? 0) + 1);
  return linesOf(text).filter((line) => {
    const count = counts.get(line.trimEnd()) ?? 0;
    counts.set(line.trimEnd(), count - 1);
    return count <= 0;
  });
}

/** The user's lines between two changes are no part of it: they may hold secrets. */
function changeOf(before: string, after: string): Change {
  const [removed, added] = [linesOf(withoutBom(before)), linesOf(withoutBom(after))];
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop();
  const [from, to] = [removed.join(''), added.join('')];
  return { removed: linesOnlyIn(from, to), added: linesOnlyIn(to, from) };
}

/** Throws if the file cannot be read. One that is missing is empty. */
export const textOf = ({ file }: Entry): string => withoutBom(read(file));

/** Throws if the file cannot be read or parsed. */
export const stateOf = (entry: Entry): ReturnType<Entry['stateIn']> => entry.stateIn(textOf(entry));

/** Removes `folder` and those above it, up to `outermost`, as far as they are empty and are not links. */
function removeEmpty(folder: string, outermost: string): void {
  const isEmpty = (at: string): boolean => statOf(at)?.isDirectory() === true && fs.readdirSync(at).length === 0;
  for (let at = folder; at.startsWith(outermost) && isEmpty(at); at = dirname(at)) fs.rmdirSync(at);
}

const receiptIn = (file: string): Partial<Receipt> => settingsIn(textAt(file));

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
    fs.mkdirSync(receipts, { recursive: true, mode: 0o700 });
    writeWhole(receiptFile, JSON.stringify(receiptFor(base, after, made)), 0o600);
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
