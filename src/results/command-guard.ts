// The write-back guard, for a shell command: it finds what the line would send or save, and passes over what it only reads.
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { WriteBack } from '../engine/guard/guard.ts';
import type { Pruner } from '../engine/pruner.ts';
import { type Use, useOf } from '../rules/command-uses.ts';
import { pipelinesOf, type Stage } from '../rules/shell-line.ts';

/** More than any request names. */
const MAX_FILES = 100;
const MAX_PATH_CHARS = 4096;

const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());

/** A file is named as in `body.json`, `@body.json`, `--input=body.json`, `-d@body.json` or `file://body.json`. */
const fileNamedBy = (word: string): string => expandHome(word.replace(/^[^@=/]*[@=]+/, '').replace(/^fileb?:\/\//, ''));

async function readIfSmall(file: string, maxBytes: number): Promise<Buffer | undefined> {
  const stats = await stat(file);
  return stats.isFile() && stats.size <= maxBytes ? readFile(file) : undefined;
}

/** Each file that these words name, in any of the folders that the line may be in by then. */
async function namedFiles(words: string[], stages: Stage[], cwd: string, maxBytes: number): Promise<Buffer[]> {
  const folders = [cwd];
  for (const [program, folder] of stages.slice(0, MAX_FILES).map((stage) => stage.words)) {
    if (program === 'cd' && folder) folders.unshift(resolve(folders[0] as string, expandHome(folder)));
  }
  const names = new Set(words.filter(({ length }) => length <= MAX_PATH_CHARS).map(fileNamedBy));
  const files = [...names].flatMap((name) => folders.map((folder) => resolve(folder, name))).slice(0, MAX_FILES);
  const contents = await Promise.all(files.map((file) => readIfSmall(file, maxBytes).catch(() => undefined)));
  return contents.filter((content) => content !== undefined);
}

/** Whether a command line would save a document that we cut. `maxBytes` is the largest line or file that is checked. */
export async function writeBackIn(
  pruner: Pruner,
  line: string,
  cwd: string,
  maxBytes: number,
): Promise<WriteBack | undefined> {
  if (line.length > maxBytes) return undefined;
  const pipelines = pipelinesOf(line).map((stages) =>
    stages.map((stage) => ({ ...stage, ...useOf(pruner.rules, stage) })),
  );
  const isHarmless = ({ kind, savesOutput }: Stage & Use): boolean => kind === 'reads' && !savesOutput;
  const stages = pipelines.flat();
  const dataIn = (some: typeof pipelines): string[] => some.flat().flatMap(({ data }) => data);
  const data = dataIn(pipelines.filter((each) => !each.every(isHarmless)));
  // What goes into a file or a variable may be sent by a later command of the same line.
  const handsOn = ({ kind, savesOutput, words }: Stage & Use): boolean =>
    kind === 'sends' || savesOutput || words.length === 0;
  const sends = stages.some(({ kind }) => kind === 'sends');
  // A file is guarded where it is sent, and so is a part with no marker: a model may keep either as a note.
  const files = sends
    ? await namedFiles(dataIn(pipelines.filter((each) => each.some(handsOn))), stages, cwd, maxBytes)
    : [];
  for (const write of [...data.map((text) => Buffer.from(text)), ...files]) {
    const found = await pruner.findWriteBack(write, { marksOnly: !sends });
    if (found) return found;
  }
  return undefined;
}
