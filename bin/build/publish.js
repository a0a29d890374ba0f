// Moves a new build into dist/, under the feet of processes that still load their modules from there.
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { ROOT, readStamp, STAMP } from './stamp.js';

const DIST = join(ROOT, 'dist');
/** A file whose name tells its content, so that no later build writes anything else there. */
const HASHED = /^bundle\/.*-[\w-]{8}\.\w+$/;
/** For so long after a build is replaced, a process that began with it finds all its files. */
const KEPT_MS = 7 * 86_400_000;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith('.') && statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll(sep, '/'));

export function writeStamp(stamp, workshop) {
  writeFileSync(join(workshop, 'stamp'), JSON.stringify(stamp));
  renameSync(join(workshop, 'stamp'), STAMP);
}

/** Each file is replaced in one step, and the entry points after the files that they import. Gives the stamp's `retired`. */
export function publish(built) {
  const fresh = new Set(filesIn(built).sort((a, b) => HASHED.test(b) - HASHED.test(a)));
  for (const name of fresh) {
    mkdirSync(dirname(join(DIST, name)), { recursive: true });
    renameSync(join(built, name), join(DIST, name));
  }
  const before = readStamp().retired ?? {};
  const retired = {};
  for (const name of filesIn(DIST).filter((each) => !fresh.has(each))) {
    const since = before[name] ?? Date.now();
    if (HASHED.test(name) && Date.now() - since < KEPT_MS) retired[name] = since;
    else rmSync(join(DIST, name));
  }
  writeFileSync(join(DIST, '.npmignore'), ['.built', ...Object.keys(retired)].join('\n'));
  return retired;
}
