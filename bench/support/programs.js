import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { cleanUp, folderWith, launch, printed, ROOT } from '../../test/support/cli.js';

/** Ends what a benchmark started, however the benchmark ends. */
export function cleanUpAtExit() {
  process.on('exit', cleanUp);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function accepts(port) {
  const socket = connect(port, '127.0.0.1');
  const accepted = await once(socket, 'connect').then(
    () => true,
    () => false,
  );
  socket.destroy();
  return accepted;
}

const stopperOf =
  ({ child, done }) =>
  (signal = 'SIGTERM') => {
    child.kill(signal);
    return done;
  };

/** Starts a program, and waits until it listens on `port`. */
export async function startServer(command, args, port, options) {
  const running = launch(command, args, options);
  let fault;
  running.done.then(
    ({ stdout, stderr }) => {
      fault = `it ended, saying:\n${stdout}${stderr}`;
    },
    ({ message }) => {
      fault = `${message}. Install it, or put it on PATH.`;
    },
  );
  for (const deadline = Date.now() + 45_000; !(await accepts(port)); await sleep(5)) {
    if (Date.now() > deadline) fault ??= `it does not listen on port ${port}.`;
    if (fault) throw new Error(`Cannot start ${command}: ${fault}`);
  }
  return Object.assign(running, { port, pid: running.child.pid, stop: stopperOf(running) });
}

export function startNginx(config, port, directives = '') {
  const file = join(folderWith({ 'nginx.conf': config }), 'nginx.conf');
  return startServer('nginx', ['-e', 'stderr', '-c', file, '-g', `daemon off; ${directives}`], port);
}

/** Starts `serve` with its usual logging, to a file. `clone` is the built checkout that it runs from. */
export async function startPrunewire(args, nodeFlags = [], clone = ROOT) {
  const home = folderWith();
  const bin = join(clone, 'bin', 'prunewire.js');
  const command = [...nodeFlags, bin, 'serve', '--port', '0', '--log-file', join(home, 'log'), ...args];
  const running = launch(process.execPath, command, { env: { PRUNEWIRE_HOME: home } });
  const [, port] = await printed(running, /listening on \S+:(\d+) /);
  const ca = readFileSync(join(home, 'ca.pem'));
  return Object.assign(running, { port: Number(port), pid: running.child.pid, ca, stop: stopperOf(running) });
}

/** Runs a module in a process of its own. Its first message is `ready`, and it answers each `ask` with one more. */
export async function startModule(url, settings = {}) {
  const child = fork(fileURLToPath(url), [JSON.stringify(settings)], { execArgv: [], serialization: 'advanced' });
  const ended = () => {
    throw new Error(`${url} ended before its time.`);
  };
  child.on('exit', ended);
  const next = async () => (await once(child, 'message'))[0];
  return {
    ready: await next(),
    ask(question = '') {
      child.send(question);
      return next();
    },
    stop: () => child.off('exit', ended).disconnect(),
  };
}
