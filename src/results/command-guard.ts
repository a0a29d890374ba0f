// The write-back guard, for a shell command: it finds what the line would send or save, and passes over what it only reads.
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { normalize, resolve } from 'node:path';
import type { WriteBack } from '../engine/guard/guard.ts';
import type { Pruner } from '../engine/pruner.ts';
import { type Use, useOf } from '../rules/command-uses.ts';
import { pipelinesOf, type Stage } from '../text/shell-line.ts';

/**
 * A marker with no document around it and no way to an original, as a commit message or a pattern may quote one. One that
 * has a handle may be all that a budget left of a document.
 */
const MARKER_ALONE = /^\{\s*"_pruned": ?"[^"\\;]*"\s*\}$/;
/** More than any request names. */
const MAX_FILES = 200;
const MAX_PATH_CHARS = 4096;

const expandHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => homedir());

/** A file is named as in `body.json`, `-d@body.json`, `--from-file=a=body.json`, `a=<body.json;type=T` or `file://body.json`. */
function filesNamedBy(word: string): string[] {
  if (word.length > MAX_PATH_CHARS) return [];
  const bare = word.replace(/;\w+=.*/, '');
  const names = [bare.replace(/^[^@=/]*[@=<]+/, ''), bare.replace(/^[^/]*[@=<]/, '')];
  return names.map((name) => expandHome(name.replace(/^fileb?:\/\//, '')));
}

type Step = Stage & Use;

const isSender = ({ kind }: Step): boolean => kind === 'sends';
const isHarmless = ({ kind, outputs }: Step): boolean => kind === 'reads' && outputs.length === 0;
const dataIn = (steps: Step[]): string[] => steps.flatMap(({ data }) => data);

/** The names in what reaches a client: by a pipe, a variable, or a file that an earlier command of the line saves. */
function sentBy(pipelines: Step[][]): Set<string> {
  const names = new Set<string>();
  const handsOn = ({ words, outputs }: Step): boolean =>
    words.length === 0 || outputs.flatMap(filesNamedBy).some((name) => names.has(normalize(name)));
  for (const steps of pipelines.toReversed()) {
    const feeding = steps.some(handsOn) ? steps : steps.slice(0, steps.findLastIndex(isSender) + 1);
    for (const name of dataIn(feeding).flatMap(filesNamedBy)) names.add(normalize(name));
  }
  return names;
}

async function readIfSmall(file: string, maxBytes: number): Promise<Buffer | undefined> {
  const stats = await stat(file);
  return stats.isFile() && stats.size <= maxBytes ? readFile(file) : undefined;
}

/** Each file of these names, in any of the folders that the line may be in by then. */
async function namedFiles(names: Set<string>, stages: Stage[], cwd: string, maxBytes: number): Promise<Buffer[]> {
  const folders = [cwd];
  for (const [program, folder] of stages.slice(0, MAX_FILES).map((stage) => stage.words)) {
    if (program === 'cd' && folder) folders.unshift(resolve(folders[0] as string, expandHome(folder)));
  }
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
  const stages = pipelines.flat();
  const sends = stages.some(isSender);
  const data = dataIn(pipelines.filter((each) => !each.every(isHarmless)).flat()).filter(
    (text) => !MARKER_ALONE.test(text),
  );
  // A file is guarded where it is sent, and so is a part with no marker: a model may keep either as a note.
  const files = sends ? await namedFiles(sentBy(pipelines), stages, cwd, maxBytes) : [];
  for (const write of [...data.map((text) => Buffer.from(text)), ...files]) {
    const found = await pruner.findWriteBack(write, { marksOnly: !sends });
    if (found) return found;
  }
  return undefined;
}
