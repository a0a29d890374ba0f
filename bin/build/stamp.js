// The record of what dist/ was built from. Every start of the command reads it, so this file imports next to nothing.
import { readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Ends with a separator. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const STAMP = `${ROOT}dist/.built`;
/** Holds the lock, and all that is not yet ready to be moved into place. */
export const WORKSHOP = `${ROOT}.build`;

export const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/**
 * `digest` is of the sources' content. `outline` and `files` pair paths with their times of change, and `retired` says
 * since when each file of an earlier build has been out of use. It is empty if nothing has been built.
 */
export function readStamp() {
  try {
    return JSON.parse(readFileSync(STAMP, 'utf8'));
  } catch {
    return {};
  }
}

/** A quick look sees all that git does, since git replaces a file and so changes its folder. It misses an edit in place. */
export function isUntouched({ quick }) {
  const { outline, files } = readStamp();
  const isAsRecorded = ([path, time]) => changedAt(ROOT + path) === time;
  return Boolean(outline?.every(isAsRecorded) && (quick || files.every(isAsRecorded)));
}
