// Many clients give a server ten seconds to start, and then kill it, while the user is still in the browser. So `wrap`
// leaves a sign-in to `mcp login`, in a process that outlives it, and the next start finds the tokens.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { SignInAsked } from '../app/sign-in.ts';
import { SCRIPT } from '../app/version.ts';
import { flagsOf, type Invocation } from './define.ts';
import { warn } from './terminal.ts';

/** Settles once the user has signed in. At `leaving` it lets go of the process, which goes on. */
export async function signInApart(
  { args, flags, env }: Invocation,
  { challenge, reach }: SignInAsked,
  leaving: AbortSignal,
): Promise<void> {
  const given = [...flagsOf(flags, ['upstream']), `--challenge=${challenge}`, `--reach=${reach}`];
  const child = spawn(process.execPath, [SCRIPT, 'mcp', 'login', ...given, ...args], {
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const letGo = (): void => {
    warn('The sign-in is not finished. Finish it in the browser, and then connect again.');
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  };
  leaving.addEventListener('abort', letGo);
  createInterface(child.stdout).on('line', warn);
  try {
    const [[code], failure] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
    if (code !== 0) throw new Error(/^prunewire: (.*)/m.exec(failure)?.[1] ?? 'The sign-in was cut short. Try again.');
  } finally {
    leaving.removeEventListener('abort', letGo);
  }
}
