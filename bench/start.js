// How long Prunewire takes to start, and what it holds while idle, each beside a Node that does nothing.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BIN, execute, folderWith, launch, printed } from '../test/support/cli.js';
import { startUpstream } from '../test/support/upstream.js';
import { HOST, PATHS, SIZES } from './bodies.js';
import { Client } from './support/client.js';
import { atMost, median, megabytes, printMachine, printTable, rounded } from './support/figures.js';
import { Filter } from './support/filter.js';
import { readFlags } from './support/flags.js';
import { issuesOf, issuesPath, serveIssues } from './support/issues-api.js';
import { cleanUpAtExit, freePort, startPrunewire, startServer } from './support/programs.js';
import { residentBytes } from './support/usage.js';

const flags = readFlags({
  rounds: [9, 'Starts of each kind, after one to warm the file cache'],
  idle: [90, 'Seconds to go on watching memory after a few requests'],
});

const MOST_MS = 400;
const MOST_IDLE_MB = 100;
const small = issuesOf(SIZES['6KB']);

async function timeOf(work) {
  const started = performance.now();
  const result = await work();
  return [performance.now() - started, result];
}

async function timeBareNode() {
  const [ms] = await timeOf(() => execute(process.execPath, ['-e', '0']));
  return ms;
}

async function timeServe(home) {
  const port = await freePort();
  const client = new Client({ port, way: 'direct' });
  const args = [BIN, 'serve', '--port', String(port)];
  const [ms, running] = await timeOf(async () => {
    const started = await startServer(process.execPath, args, port, { env: { PRUNEWIRE_HOME: home } });
    const { status } = await client.fetch('/_prunewire/health');
    if (status !== 200) throw new Error(`Health was answered with ${status}.`);
    return started;
  });
  client.close();
  await running.stop();
  return ms;
}

async function timePrune(file, home, expected) {
  const args = [BIN, 'prune', '--url', `https://${HOST}${PATHS.issues}`, file];
  const [ms, { stdout, stderr }] = await timeOf(() =>
    execute(process.execPath, args, { env: { PRUNEWIRE_HOME: home } }),
  );
  if (!expected.isMarked(Buffer.from(stdout.trimEnd()), 0)) throw new Error(`prune gave a wrong answer: ${stderr}`);
  return ms;
}

async function startTimes() {
  const home = folderWith();
  const file = join(folderWith({ 'issues.json': small.first }), 'issues.json');
  const expected = small.map(new Filter('issues', 'lean').apply);
  const starts = [
    ['node -e 0', timeBareNode],
    ['serve, until health answers', () => timeServe(home), MOST_MS],
    ['serve for the first time, making its CA', () => timeServe(folderWith())],
    ['prune, on 6 KB', () => timePrune(file, home, expected), MOST_MS],
  ].map(([name, time, most]) => ({ name, time, most, times: [] }));
  for (let round = 0; round <= flags.rounds; round++) {
    for (const { time, times } of starts) times.push(await time());
  }
  return starts.map(({ name, most, times: [, ...times] }) => {
    const typical = rounded(median(times));
    return [name, rounded(Math.min(...times)), ...(most ? atMost(typical, most) : [typical])];
  });
}

async function bareMemory() {
  const bare = launch(process.execPath, ['-e', 'console.log("up"); setInterval(() => {}, 1000)']);
  await printed(bare, /up/);
  const bytes = residentBytes(bare.child.pid);
  bare.child.kill();
  return ['node, doing nothing', megabytes(bytes)];
}

async function idleMemory() {
  const upstream = await startUpstream(serveIssues);
  const proxy = await startPrunewire(upstream.flags);
  const now = () => megabytes(residentBytes(proxy.pid));
  await sleep(1000);
  const rows = [['serve, before any request', ...atMost(now(), MOST_IDLE_MB)]];

  const client = new Client({ port: proxy.port, way: 'tunnel', ca: proxy.ca });
  for (let serial = 0; serial < 10; serial++) {
    const { outcome } = await client.fetch(issuesPath(SIZES['6KB'], serial));
    if (!outcome?.startsWith('pruned')) throw new Error(`A response was not pruned: ${outcome}`);
  }
  client.close();
  rows.push(['just after 10 requests through a tunnel', now()]);
  // The saved tokens are counted in the first lull, so memory rises before it falls.
  const watched = [];
  while (watched.length < flags.idle * 4) watched.push(await sleep(250).then(now));
  rows.push(['the most while idle after them', Math.max(...watched)]);
  rows.push([`${flags.idle} s after them`, ...atMost(now(), MOST_IDLE_MB)]);
  await proxy.stop();
  upstream.close();
  return rows;
}

cleanUpAtExit();
printMachine();
printTable('Time to start', [['', 'best ms', 'median ms', 'target', ''], ...(await startTimes())]);
printTable('Resident memory', [['', 'MB', 'target', ''], await bareMemory(), ...(await idleMemory())]);
