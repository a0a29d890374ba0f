// The write-back guard, for a shell command: it finds the documents that the line holds, and those that it sends.
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isJsonText } from '../engine/document.ts';
import type { WriteBack } from '../engine/guard.ts';
import type { Pruner } from '../engine/pruner.ts';
import { isClientProgram } from '../rules/commands.ts';
import { contentsOf } from '../rules/shell-line.ts';

/** More than any request names. */
const MAX_FILES = 100;

const expandHome = (path: string): string => path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => homedir());

async function readIfSmall(file: string, maxBytes: number): Promise<string> {
  const stats = await stat(file);
  return stats.isFile() && stats.size <= maxBytes ? readFile(file, 'utf8') : '';
}

/** The text of each file that the line names, in any of the folders that it may be in by then. */
async function namedFiles(texts: string[], folders: string[], maxBytes: number): Promise<string[]> {
  // A file is named as in `body.json`, `@body.json`, `--input=body.json` or `-d@body.json`.
  const names = new Set(texts.map((text) => expandHome(text.replace(/^[^@=/]*[@=]+/, ''))));
  const files = [...names].flatMap((name) => folders.map((folder) => resolve(folder, name))).slice(0, MAX_FILES);
  return Promise.all(files.map((file) => readIfSmall(file, maxBytes).catch(() => '')));
}

/** Whether a command line would save a document that we cut. `maxBytes` is the largest line or file that is checked. */
export async function writeBackIn(
  pruner: Pruner,
  line: string,
  cwd: string,
  maxBytes: number,
): Promise<WriteBack | undefined> {
  if (line.length > maxBytes) return undefined;
  const { commands, texts } = contentsOf(line);
  const folders = [cwd];
  for (const [program, folder] of commands.slice(0, MAX_FILES)) {
    if (program === 'cd' && folder) folders.unshift(resolve(folders[0] as string, expandHome(folder)));
  }
  // A file is guarded where it is sent, not where it is written: a model may keep a cut document as a note.
  const sends = commands.flat().some((word) => isClientProgram(pruner.rules, word));
  const files = sends ? await namedFiles(texts, folders, maxBytes) : [];
  // A word with no brace is no document, so `grep _pruned` may run.
  for (const text of [...texts, ...files].filter((each) => each.includes('{'))) {
    const found = pruner.findWriteBack(Buffer.from(isJsonText(text) ? text : JSON.stringify([text])));
    if (found) return found;
  }
  return undefined;
}
