import { randomBytes } from 'node:crypto';
import fs, { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const draftOf = (file: string): string => `${file}.${randomBytes(6).toString('hex')}.tmp`;

/** Writes a draft, and gives it the file's name once `finish` has seen it. */
function publish(file: string, text: string, mode: number, finish?: (draft: string) => void): void {
  const draft = draftOf(file);
  try {
    fs.writeFileSync(draft, text, { mode });
    finish?.(draft);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** Replaces a file of ours in one step, so that another process never reads half of it. */
export const writeWhole = (file: string, text: string, mode = 0o644): void => publish(file, text, mode);

/** The same for a file of the user's, which a failure leaves as it was. A link stays a link, and the mode and owner stay. */
export function replaceUserFile(file: string, text: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    replaceUserFile(resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file)), text);
    return;
  }
  // A rename would replace even a file that is read-only.
  if (stats) fs.accessSync(file, fs.constants.W_OK);
  publish(file, text, stats ? 0o600 : 0o666, (draft) => {
    const descriptor = fs.openSync(draft, 'r+');
    try {
      if (stats) fs.fchownSync(descriptor, stats.uid, stats.gid);
      if (stats) fs.fchmodSync(descriptor, stats.mode);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/**
 * Makes a private file that appears in one step: of two processes that start at once, one makes it and both use it.
 * Gives the code of the error, if there is no such file afterwards.
 */
export function writeOnce(file: string, text: string): string | undefined {
  const draft = draftOf(file);
  try {
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(draft, text, { mode: 0o600 });
    fs.linkSync(draft, file);
  } catch (error) {
    if (!fs.existsSync(file)) return (error as NodeJS.ErrnoException).code;
  } finally {
    if (fs.existsSync(draft)) fs.rmSync(draft);
  }
  return undefined;
}

/** The text of a file, or of each file in a folder. What is missing or forbidden has none: its own program lacks it too. */
export function textsAt(path: string, onlyFile = false): string[] {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return [readFileSync(path, 'utf8')];
    return stats.isDirectory() && !onlyFile ? readdirSync(path).flatMap((name) => textsAt(join(path, name), true)) : [];
  } catch (error) {
    // A shortage of descriptors passes, and must not be taken for a file that is not there.
    if (['EMFILE', 'ENFILE'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return [];
  }
}
