// Finds transcripts, and reads each a line at a time.
import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../agents/agent.ts';
import { withoutBom } from '../engine/document.ts';
import { readLines } from '../mcp/lines.ts';
import { claude } from './formats/claude.ts';
import { codex } from './formats/codex.ts';
import { pi } from './formats/pi.ts';
import type { Entry, Format, Step } from './steps.ts';

const FORMATS: Format[] = [claude, codex, pi];

/** A line holds a result twice, and any pictures in it. */
const MAX_LINE_BYTES = 128 << 20;

export interface Transcript {
  file: string;
  bytes: number;
}

/** Where the agents keep this user's conversations. */
export const usualFolders = (place: Place): string[] => FORMATS.flatMap(({ folders }) => folders(place));

/** The files that are named, and the `.jsonl` files below the folders that are. Each comes once, however it is reached. */
export function findTranscripts(paths: string[], unreadable: (error: Error) => void): Transcript[] {
  const met = new Set<string>();
  const find = (path: string, named: boolean): Transcript[] => {
    try {
      const stats = statSync(path);
      const isFolder = stats.isDirectory();
      if (!isFolder && !named && !(stats.isFile() && /\.jsonl$/i.test(path))) return [];
      // A pipe has no path of its own.
      const real = isFolder || stats.isFile() ? realpathSync(path) : path;
      if (met.has(real)) return [];
      met.add(real);
      if (!isFolder) return [{ file: path, bytes: stats.size }];
      return readdirSync(path)
        .sort()
        .flatMap((name) => find(join(path, name), false));
    } catch (error) {
      unreadable(error as Error);
      return [];
    }
  };
  return paths.flatMap((path) => find(path, true));
}

/** A line's steps and the agent that wrote it, or a line that cannot be read. */
type Line = { number: number; agent: string; steps: Step[] } | 'damaged';

export interface Watcher {
  /** So many more bytes have been read. */
  advanced(bytes: number): void;
  unreadable(error: Error): void;
}

/** Passes over lines that hold no step, such as a title, and a file that cannot be read: an agent deletes old ones as it starts. */
export async function* linesOf(file: string, watcher: Watcher): AsyncGenerator<Line> {
  const readers = FORMATS.map(({ title, readerOf }) => ({ agent: title, read: readerOf(file) }));
  const lineOf = (text: string, number: number): Line | undefined => {
    if (text.trim() === '') return undefined;
    try {
      const entry: Entry = JSON.parse(withoutBom(text));
      for (const { agent, read } of readers) {
        const steps = read(entry);
        if (steps) return { number, agent, steps };
      }
      return undefined;
    } catch {
      return 'damaged';
    }
  };
  let number = 0;
  try {
    for await (const raw of readLines(createReadStream(file), MAX_LINE_BYTES)) {
      number++;
      watcher.advanced(raw.kind === 'line' ? raw.bytes.length : MAX_LINE_BYTES);
      const line = raw.kind === 'line' ? lineOf(raw.bytes.toString(), number) : 'damaged';
      if (line) yield line;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    watcher.unreadable(error as Error);
  }
}
