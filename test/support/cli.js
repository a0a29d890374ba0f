import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { spawnInProcess } from './in-process.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'bin', 'prunewire.js');

const folders = [];
/** Each program that is running, with a promise of its end. */
const children = new Map();

export function endChildren() {
  for (const child of children.keys()) child.kill('SIGKILL');
  return Promise.all(children.values());
}

/** Ends what the tests of a file started, and removes their folders. */
export function cleanUp() {
  void endChildren();
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** A new folder, with these files in it. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'prunewire-test-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The environment, less anything of the developer's that would steer a test, and with a home of its own. */
export function cleanEnv(extra = {}) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/_proxy$|^PRUNEWIRE_|^NODE_OPTIONS$|^npm_|^WGETRC$/i.test(name),
  );
  return {
    ...Object.fromEntries(kept),
    SHELL: '/bin/sh',
    PRUNEWIRE_HOME: extra.PRUNEWIRE_HOME ?? folderWith(),
    ...extra,
  };
}

function tracked(child) {
  const forget = () => children.delete(child);
  children.set(child, once(child, 'exit').then(forget, forget));
  return child;
}

/** These start other programs, or outlive their `main`. */
const COMMANDS_APART = ['run', 'doctor', 'dashboard'];
/** Node and the system read these from the real environment. */
const VARIABLES_APART = /^(HOME|PATH|TMPDIR|TZ|(NODE|XDG)_.*)$/;

/** The option for a test of signals, pipes, process ids or memory, or of what a wrapped server inherits. */
export const OWN_PROCESS = { ownProcess: true };

/** Whether the command gets a process of its own. */
export function runsApart([command], { env = {}, cwd, detached, ownProcess } = {}) {
  if (ownProcess || detached || !process.env.TEST_IN_PROCESS || COMMANDS_APART.includes(command)) return true;
  // Inside this process, a relative path starts from our own folder. The hook has only one, to a project's rules.
  if (command === 'hook') return cwd !== undefined && existsSync(join(cwd, '.prunewire'));
  return cwd !== undefined || Object.keys(env).some((name) => VARIABLES_APART.test(name));
}

/** Starts `prunewire`, inside this process where that makes no difference. */
export function spawnPrunewire(args, options = {}) {
  const { cwd, detached } = options;
  const env = cleanEnv(options.env);
  return tracked(
    runsApart(args, options)
      ? spawn(process.execPath, [BIN, ...args], { env, cwd, detached })
      : spawnInProcess([process.execPath, BIN, ...args], { env, cwd }),
  );
}

/** Starts a program. `stdout` and `stderr` grow as it writes; `done` gives them with `code`, `signal` and `bytes`. */
export const launch = (command, args, { env, cwd, input, detached } = {}) =>
  follow(tracked(spawn(command, args, { env: cleanEnv(env), cwd, detached })), input);

function follow(child, input) {
  const chunks = [];
  const running = { child, stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => {
    chunks.push(chunk);
    running.stdout += chunk;
  });
  child.stderr.on('data', (chunk) => {
    running.stderr += chunk;
  });
  child.stdin.on('error', () => {}).end(input);
  running.done = once(child, 'close').then(([code, signal]) => {
    const bytes = Buffer.concat(chunks);
    return { code, signal, bytes, stdout: bytes.toString(), stderr: running.stderr };
  });
  return running;
}

export const execute = (command, args, options) => launch(command, args, options).done;

export const prunewire = (args, options) => follow(spawnPrunewire(args, options), options?.input).done;

/** Resolves with the first match of `pattern` in a launched program's stdout. */
export function printed(running, pattern) {
  return new Promise((resolve, reject) => {
    const check = () => pattern.test(running.stdout) && resolve(pattern.exec(running.stdout));
    running.child.stdout.on('data', check);
    check();
    running.done.then(({ stderr }) => reject(new Error(`It ended before printing ${pattern}: ${stderr}`)), reject);
  });
}

/** Starts `prunewire serve` on a free port. */
export async function serve(args = [], { env = {}, ...options } = {}) {
  const home = env.PRUNEWIRE_HOME ?? folderWith();
  const running = follow(
    spawnPrunewire(['serve', '--port', '0', ...args], { ...options, env: { ...env, PRUNEWIRE_HOME: home } }),
  );
  const [, url] = await printed(running, /listening on (\S+).*Dashboard/s);
  return Object.assign(running, {
    url,
    port: Number(new URL(url).port),
    home,
    caFile: join(home, 'ca.pem'),
    log: () =>
      running.stderr
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    stop() {
      running.child.kill('SIGTERM');
      return running.done;
    },
  });
}
