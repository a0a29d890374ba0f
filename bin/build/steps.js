// Runs the programs of a build. All goes to stderr: stdout belongs to the command that follows, and to `npm pack --json`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A failure that its message explains in full. */
export class BuildError extends Error {}

export const say = (words) => process.stderr.write(`prunewire: ${words}\n`);

export async function succeeded(child, what) {
  const [code] = await once(child, 'close');
  if (code !== 0) throw new BuildError(`${what} failed.`);
}

export const runScript = (what, args, cwd) =>
  succeeded(spawn(process.execPath, args, { cwd, stdio: ['ignore', 2, 2] }), what);
