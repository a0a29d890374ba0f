import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'bin', 'prunewire.js');

const folders = [];
const children = new Set();

/** Ends what the tests of a file started, and removes their folders. */
export function cleanUp() {
  for (const child of children) child.kill('SIGKILL');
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

/** Starts a program. `stdout` and `stderr` grow as it writes; `done` gives them with `code`, `signal` and `bytes`. */
export function launch(command, args, { env, cwd, input, detached } = {}) {
  const child = spawn(command, args, { env: cleanEnv(env), cwd, detached });
  children.add(child);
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
    children.delete(child);
    const bytes = Buffer.concat(chunks);
    return { code, signal, bytes, stdout: bytes.toString(), stderr: running.stderr };
  });
  return running;
}

export const execute = (command, args, options) => launch(command, args, options).done;

export const prunewire = (args, options) => execute(process.execPath, [BIN, ...args], options);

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
export async function serve(args = [], { env = {}, cwd } = {}) {
  const home = env.PRUNEWIRE_HOME ?? folderWith();
  const running = launch(process.execPath, [BIN, 'serve', '--port', '0', ...args], {
    env: { ...env, PRUNEWIRE_HOME: home },
    cwd,
  });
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
