// Brings the build up to date before a command runs. If that fails, an earlier build still serves.
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { surveySources } from './sources.js';
import { changedAt, ROOT, STAMP, WORKSHOP } from './stamp.js';

/** Without a network npm takes a minute to give up, and an agent's every tool call must not wait for that. */
const RETRY_MS = 10 * 60_000;

export function refresh() {
  const hasBuild = existsSync(STAMP);
  const failure = join(WORKSHOP, `failed-${surveySources().digest}`);
  const failedAt = changedAt(failure);
  if (!hasBuild || failedAt < changedAt(STAMP) || Date.now() - failedAt > RETRY_MS) {
    // Our stdin and stdout may carry a protocol.
    const { status } = spawnSync(process.execPath, [join(ROOT, 'bin', 'build.js')], { stdio: ['ignore', 2, 2] });
    if (status === 0) return;
    if (!hasBuild) process.exit(1);
    try {
      writeFileSync(failure, '');
    } catch {
      // The folder cannot be written, which the build has just said, and finds out at once.
    }
  }
  writeSync(2, `prunewire: running an earlier build, since the new one failed. Run "npm run build" in ${ROOT}\n`);
}
