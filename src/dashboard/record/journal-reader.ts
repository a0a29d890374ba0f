import { readFileSync } from 'node:fs';
import { readFromDisk } from '../../originals/disk-files.ts';
import type { Original } from '../../originals/store.ts';
import { FolderReader } from '../../report/folder-reader.ts';
import { type Cut, decodeCut } from './cut.ts';
import type { SavedTally } from './hosts-file.ts';
import type { Saved, Stored } from './journal.ts';
import { isHostsName, listFolderIn, receivedFolderIn } from './list-files.ts';
import { KINDS } from './unruled.ts';

const isRow = ({ id, way, method, host, outcome, time, expires }: Saved): boolean =>
  [id, way, method, host, outcome].every((text) => typeof text === 'string') && [time, expires].every(Number.isFinite);

const isTally = ({ kind, host, count, bytes, expires }: SavedTally): boolean =>
  KINDS.includes(kind) && typeof host === 'string' && [count, bytes, expires].every(Number.isFinite);

/** A line that is still being written is passed over, as is a damaged one. */
function readLines<Line>(file: string, isSound: (line: Line) => boolean): Line[] {
  const parsed = (line: string): Line[] => {
    try {
      return [JSON.parse(line)].filter(isSound);
    } catch {
      return [];
    }
  };
  try {
    return readFileSync(file, 'utf8').split('\n').flatMap(parsed);
  } catch {
    // Its process has just deleted it.
    return [];
  }
}

export const readRows = (file: string): Saved[] => readLines(file, isRow);

const unexpired = <Line extends { expires: number }>(files: Line[][], now = Date.now()): Line[] =>
  files.flat().filter(({ expires }) => expires > now);

/** Reads what the journals of all processes have written. It changes nothing. */
export class JournalReader {
  readonly #folder: string;
  readonly #list: FolderReader<Saved[]>;
  readonly #hosts: FolderReader<SavedTally[]>;

  constructor(folder: string) {
    this.#folder = folder;
    this.#list = new FolderReader(listFolderIn(folder), readRows);
    this.#hosts = new FolderReader(listFolderIn(folder), (file) => readLines(file, isTally));
  }

  get rows(): Saved[] {
    return unexpired(this.#list.read((name) => /\.(jsonl|open)$/.test(name) && !isHostsName(name)));
  }

  get tallies(): SavedTally[] {
    return unexpired(this.#hosts.read(isHostsName));
  }

  original({ folder, handle }: Stored): Promise<Original | undefined> {
    return readFromDisk(folder, handle);
  }

  async cut(stored: Stored): Promise<Cut | undefined> {
    const encoded = await readFromDisk(receivedFolderIn(this.#folder), stored.cut);
    return encoded && decodeCut(encoded.body);
  }
}
