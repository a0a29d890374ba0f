// What the commands that read saved conversations share.

import { existsSync } from 'node:fs';
import { UsageError } from '../http/errors.ts';
import { findTranscripts, type Transcript, usualFolders, type Watcher } from '../replay/transcripts.ts';
import { counted } from '../report/summary.ts';
import { placeOf } from './agents.ts';
import type { Invocation } from './define.ts';
import { printable, warn } from './terminal.ts';

/** A terminal's line is rewritten, and a log gets a new one. */
const PROGRESS_MS = { terminal: 200, log: 10_000 };

const unreadable = ({ message }: Error): void => warn(`Skipping what cannot be read: ${printable(message)}`);

/** The transcripts at the paths that were typed or, given none, in the agents' own folders. `where` names the places. */
export function transcriptsAt({ args: paths, env }: Invocation): { transcripts: Transcript[]; where: string } {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`${printable(missing)} does not exist. Check the path.`);
  const places = paths.length > 0 ? paths : usualFolders(placeOf(env));
  return { transcripts: findTranscripts(places.filter(existsSync), unreadable), where: printable(places.join(', ')) };
}

/** Shows on stderr how far the reading is. */
export function showProgress(transcripts: Transcript[]): Watcher & { end(): void } {
  const { stderr } = process;
  const total = transcripts.reduce((sum, { bytes }) => sum + bytes, 0);
  const task = `Reading ${counted(transcripts.length, 'file')}, ${(total / 1e6).toFixed(1)} MB`;
  const rewrite = (text: string): void => void stderr.write(`\r\x1b[K${text}`);
  let read = 0;
  let due = 0;
  return {
    unreadable,
    advanced(bytes) {
      if (performance.now() >= due) {
        due = performance.now() + PROGRESS_MS[stderr.isTTY ? 'terminal' : 'log'];
        (stderr.isTTY ? rewrite : warn)(`${task}: ${Math.min(100, Math.floor((100 * read) / (total || 1)))}%`);
      }
      read += bytes;
    },
    end: () => (stderr.isTTY ? rewrite('') : undefined),
  };
}
