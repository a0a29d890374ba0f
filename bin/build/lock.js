// Lets one process build at a time. It uses no package, since it guards their installation.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { changedAt, WORKSHOP } from './stamp.js';
import { say } from './steps.js';

const LOCK = join(WORKSHOP, 'lock');
/** The holder touches the lock every second. A process id would mean nothing in a sandbox, or after a restart. */
const ABANDONED_MS = 15_000;
/** A folder of that age was left by a build that was killed. */
const LEFT_OVER_MS = 3_600_000;

function take() {
  try {
    writeFileSync(LOCK, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    const touched = changedAt(LOCK);
    if (touched && Math.abs(Date.now() - touched) > ABANDONED_MS) rmSync(LOCK, { force: true });
    return false;
  }
}

const remove = (path) => rmSync(path, { recursive: true, force: true, maxRetries: 3 });

/** Takes the lock until this process ends, and gives an empty folder of its own that lasts as long. */
export async function enterWorkshop() {
  mkdirSync(WORKSHOP, { recursive: true });
  for (let tries = 0; !take(); tries++) {
    if (tries === 10) say('waiting for another process, which is building');
    await setTimeout(100);
  }
  const left = readdirSync(WORKSHOP).map((name) => join(WORKSHOP, name));
  for (const path of left) if (Date.now() - changedAt(path) > LEFT_OVER_MS) remove(path);
  const folder = mkdtempSync(join(WORKSHOP, 'run-'));
  setInterval(() => changedAt(LOCK) && utimesSync(LOCK, new Date(), new Date()), 1000).unref();
  process.on('exit', () => [LOCK, folder].forEach(remove));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
  return folder;
}
