// Runs the command inside the test's process. A process of its own would spend a second on loading libraries and
// starting workers, which here all commands share. Each command finds its own stand-in under the global `process`.
import { AsyncLocalStorage } from 'node:async_hooks';
import { EventEmitter } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import os from 'node:os';
import hooks from 'node:perf_hooks';
import real from 'node:process';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import v8 from 'node:v8';

const standIns = new AsyncLocalStorage();
const { stdout, stderr } = Object.getOwnPropertyDescriptors(real);

/** The thread that counts savings ends after two idle seconds, and each new one loads the tokenizer again. */
async function keepCounting() {
  const { countTokensOf } = await import('../../dist/engine/jobs.js');
  setInterval(() => countTokensOf([], { timeoutMs: 60_000 }).catch(() => {}), 500).unref();
}

let installed = false;

function install() {
  installed = true;
  void keepCounting();
  const lookUp = (get) => ({ get, configurable: true });
  Object.defineProperties(globalThis, { process: lookUp(() => standIns.getStore() ?? real) });
  const { homedir } = os;
  os.homedir = () => standIns.getStore()?.env.HOME ?? homedir();
  // `serve` tunes the collector for a small heap, which this process does not have.
  v8.setFlagsFromString = () => {};
  hooks.PerformanceObserver = class {
    observe() {}
  };
  syncBuiltinESMExports();
  // Commander imports the real one.
  Object.defineProperties(real, {
    stdout: lookUp(() => standIns.getStore()?.stdout ?? stdout.get()),
    stderr: lookUp(() => standIns.getStore()?.stderr ?? stderr.get()),
  });
}

/** What `spawn` would give for this command line: its three streams, `kill`, and the events `exit` and `close`. */
export function spawnInProcess(argv, { env, cwd = real.cwd() }) {
  if (!installed) install();
  const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  let exit;
  const exited = new Promise((resolve) => {
    exit = resolve;
  });
  const signals = new EventEmitter();
  const [on, once, off] = [signals.on, signals.once, signals.off].map((method) => method.bind(signals));
  const own = { ...streams, argv, env, cwd: () => cwd, exitCode: undefined, exit, on, once, off };
  const standIn = Object.create(real, Object.getOwnPropertyDescriptors(own));

  const child = Object.assign(new EventEmitter(), streams, {
    /** Nothing here can be killed, so SIGKILL asks for the quickest orderly end. */
    kill(signal = 'SIGTERM') {
      if (signal !== 'SIGKILL') return standIns.run(standIn, () => signals.emit(signal, signal));
      streams.stdin.end();
      setTimeout(exit, 5000).unref();
      return child.kill('SIGINT');
    },
  });

  standIns.run(standIn, async () => {
    try {
      await (await import('../../dist/cli/main.js')).main(argv);
    } catch (error) {
      streams.stderr.write(`${error.stack}\n`);
      standIn.exitCode = 1;
    }
    // A last message may set the exit code once it is written.
    streams.stderr.write('', () => exit());
  });

  void exited.then(async (given) => {
    const code = given ?? standIn.exitCode ?? 0;
    await Promise.allSettled([streams.stdout, streams.stderr].map((stream) => finished(stream.end().resume())));
    for (const event of ['exit', 'close']) child.emit(event, code, null);
  });
  return child;
}
