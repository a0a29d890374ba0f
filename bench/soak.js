// Mixed requests, a tenth of them with faults. It fails on a wrong body, a hang, a leak or memory that keeps growing.
import { setTimeout as sleep } from 'node:timers/promises';
import { print } from '../dist/cli/terminal.js';
import { ROOT } from '../test/support/cli.js';
import { FAULTS } from './soak/faults.js';
import { Scene, WrongAnswer } from './soak/scene.js';
import { openStage, STORE_BYTES } from './soak/stage.js';
import { TRAFFIC } from './soak/traffic.js';
import { median, megabytes, printMachine, printTable, rounded } from './support/figures.js';
import { readFlags } from './support/flags.js';
import { cleanUpAtExit } from './support/programs.js';
import { openSockets, residentBytes } from './support/usage.js';

const scenarios = [...TRAFFIC, ...FAULTS].map(([scenario]) => scenario);
const flags = readFlags({
  requests: [100_000, 'How many scenarios to play'],
  first: [1, 'The serial to start from; with --requests 1, it plays a failure again'],
  seed: [1, 'Decides every choice'],
  only: [scenarios.map(({ name }) => name), 'Which scenarios'],
  concurrency: [48, 'Scenarios at once'],
  minutes: [10, 'A run that takes longer is stopped, and fails'],
  clone: [ROOT, 'The built checkout whose proxy is soaked'],
  'node-flags': ['', 'For Prunewire, as in --node-flags=--heapsnapshot-signal=SIGUSR2'],
});

const FAULT_ODDS = 0.1;
const HANG_MS = 30_000;
const SETTLE_MS = 20_000;
/** The last three tenths over the three before them. Until then, the store and the heap are still filling. */
const MOST_GROWTH = 1.15;
/** A shorter run ends before they have filled. */
const LEAST_TO_JUDGE_MEMORY = 20_000;

const deckOf = (shares) =>
  shares.flatMap(([scenario, share]) => (flags.only.includes(scenario.name) ? Array(share).fill(scenario) : []));
const decks = [deckOf(FAULTS), deckOf(TRAFFIC)].filter((deck) => deck.length > 0);
const tallies = new Map(scenarios.map((scenario) => [scenario, { played: 0, wrong: 0, hung: 0, broken: 0 }]));
const failures = [];
const residentByTenth = Array.from({ length: 10 }, () => []);

class Hang extends Error {}

async function play(serial) {
  const scene = new Scene(stage, flags.seed, serial);
  const scenario = scene.random.pick(scene.random.chance(FAULT_ODDS) ? decks[0] : decks.at(-1));
  const tally = tallies.get(scenario);
  let timer;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Hang(`it did not end in ${HANG_MS / 1000} s`)), HANG_MS);
      scenario(scene).then(resolve, reject);
    });
  } catch (error) {
    tally[error instanceof WrongAnswer ? 'wrong' : error instanceof Hang ? 'hung' : 'broken']++;
    failures.push(`${serial} ${scenario.name} ${JSON.stringify(scene.choices)}: ${error.message}`);
  }
  clearTimeout(timer);
  scene.end();
  tally.played++;
}

async function playAll() {
  const deadline = Date.now() + flags.minutes * 60_000;
  let begun = 0;
  const keepPlaying = async () => {
    while (begun < flags.requests && Date.now() < deadline) {
      if (begun % 50 === 0) residentByTenth[Math.floor((10 * begun) / flags.requests)].push(residentBytes(proxy.pid));
      await play(flags.first + begun++);
    }
  };
  await Promise.all(Array.from({ length: flags.concurrency }, keepPlaying));
  return begun;
}

/** Every client has gone, so the proxy has only to let its idle upstream connections expire. */
async function socketsWhenSettled(before) {
  for (const client of Object.values(stage.clients)) client.close();
  const deadline = Date.now() + SETTLE_MS;
  while (openSockets(proxy.pid) > before && Date.now() < deadline) await sleep(100);
  return openSockets(proxy.pid);
}

async function bufferedBytes() {
  const { body } = await stage.clients.direct.fetch('/_prunewire/metrics');
  return Number(/^prunewire_buffered_bytes (\d+)/m.exec(body)[1]);
}

cleanUpAtExit();
printMachine();
const stage = await openStage(flags['node-flags'].split(' ').filter(Boolean), flags.clone);
const { proxy } = stage;
proxy.child.once('exit', (code, signal) => {
  print(`The proxy died (${signal ?? code}):`, proxy.stderr, ...failures.slice(0, 20));
  process.exit(1);
});

const idle = residentBytes(proxy.pid);
const socketsBefore = openSockets(proxy.pid);
const started = performance.now();
const played = await playAll();
const seconds = rounded((performance.now() - started) / 1000);
const socketsAfter = await socketsWhenSettled(socketsBefore);
const buffered = await bufferedBytes();

const [earlier, later] = [4, 7].map((from) => median(residentByTenth.slice(from, from + 3).flat()));
const growth = played >= LEAST_TO_JUDGE_MEMORY ? rounded(later / earlier, 2) : undefined;
const checks = [
  ['scenarios played', played, played >= flags.requests],
  ['wrong, hung or broken', failures.length, failures.length === 0],
  [`open sockets, from ${socketsBefore} before`, socketsAfter, socketsAfter <= socketsBefore],
  ['bytes still buffered', buffered, buffered === 0],
  ...(growth === undefined ? [] : [['memory in tenths 8–10, over 5–7', growth, growth <= MOST_GROWTH]]),
];

printTable(`Seed ${flags.seed}, ${seconds} s`, [
  ['', 'played', 'wrong', 'hung', 'broken'],
  ...[...tallies].map(([{ name }, tally]) => [name, ...Object.values(tally)]),
]);
printTable('Median resident memory', [
  ['tenth', ...residentByTenth.map((_, at) => at + 1)],
  ['MB', ...residentByTenth.map((samples) => (samples.length > 0 ? megabytes(median(samples)) : ''))],
]);
if (growth === undefined) print('The run was too short to judge whether memory is level.');
else
  print(
    `It started at ${megabytes(idle)} MB, and ended ${megabytes(later - idle - STORE_BYTES)} MB above that and the store.`,
  );
printTable(
  'At the end',
  checks.map(([name, value, holds]) => [name, value, holds ? 'ok' : 'FAILED']),
);
if (failures.length > 0) print('', 'The first failures, by serial', ...failures.slice(0, 20));
stage.upstream.close();
process.exit(checks.every(([, , holds]) => holds) ? 0 : 1);
