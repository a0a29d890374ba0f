import { readFileSync } from 'node:fs';
import { readFromDisk } from '../../originals/disk-files.ts';
import type { Original } from '../../originals/store.ts';
import { FolderReader } from '../../report/folder-reader.ts';
import { type Cut, decodeCut } from './cut.ts';
import type { Saved, Stored } from './journal.ts';
import { listFolderIn, receivedFolderIn } from './list-files.ts';

const isRow = ({ id, way, method, host, outcome, time, expires }: Saved): boolean =>
  [id, way, method, host, outcome].every((text) => typeof text === 'string') && [time, expires].every(Number.isFinite);

/** A line that is still being written is passed over, as is a damaged one. */
function rowsIn(line: string): Saved[] {
  try {
    return [JSON.parse(line)].filter(isRow);
  } catch {
    return [];
  }
}

export function readRows(file: string): Saved[] {
  try {
    return readFileSync(file, 'utf8').split('\n').flatMap(rowsIn);
  } catch {
    // Its process has just deleted it.
    return [];
  }
}

/** Reads what the journals of all processes have written. It changes nothing. */
export class JournalReader {
  readonly #folder: string;
  readonly #list: FolderReader<Saved[]>;

  constructor(folder: string) {
    this.#folder = folder;
    this.#list = new FolderReader(listFolderIn(folder), readRows);
  }

  get rows(): Saved[] {
    const now = Date.now();
    const files = this.#list.read((name) => /\.(jsonl|open)$/.test(name));
    return files.flat().filter(({ expires }) => expires > now);
  }

  original({ folder, handle }: Stored): Promise<Original | undefined> {
    return readFromDisk(folder, handle);
  }

  async cut(stored: Stored): Promise<Cut | undefined> {
    const encoded = await readFromDisk(receivedFolderIn(this.#folder), stored.cut);
    return encoded && decodeCut(encoded.body);
  }
}
