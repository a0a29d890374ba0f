// The level `dense`, cutting and folding, against JSON.parse and JSON.stringify; and how it and unfolding grow.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { unfoldBytes } from '../dist/prune/fold/unfold.js';
import { HOST, listOf, PATHS } from './bodies.js';
import { atMost, median, printMachine, printTable, rounded } from './support/figures.js';
import { readFlags } from './support/flags.js';
import { randomFrom } from './support/random.js';

const flags = readFlags({
  rounds: [7, 'Turns that each contender takes, after two to warm up'],
  ms: [60, 'The length of a turn'],
  before: ['', 'A built clone of another version, to compare dense with'],
});

const SIZES = [150_000, 1_500_000, 15_000_000];
const MOST_COST = 2;
const MOST_GROWTH = 2;
const MOST_SLOWDOWN = 1.25;
const RECOVERY = `expand handle: ${'h'.repeat(16)}`;

/** Small objects, which have the most values for their size. */
function rowsOf(bytes) {
  const random = randomFrom(bytes);
  return Array.from({ length: bytes / 125 }, (_, id) => ({
    id,
    name: random.hex(8),
    state: random.chance(0.8) ? 'open' : 'closed',
    closed_at: null,
    url: `https://api.acme.test/rows/${id}`,
    size: { w: random.between(1, 3), h: 1 },
  }));
}

/** For a URL, what the build in a folder makes of a body at dense. */
async function denseOf(folder) {
  // Release 0.1.0 has the policy in one file.
  const policy = existsSync(resolve(folder, 'dist/engine/policy')) ? 'engine/policy/choose' : 'engine/choose';
  const modules = [policy, 'engine/json', 'http/target', 'rules/load'];
  const loaded = await Promise.all(modules.map((name) => import(pathToFileURL(resolve(folder, `dist/${name}.js`)))));
  const { choose, pruneJson, parseTarget, loadRules } = Object.assign({}, ...loaded);
  const rules = await loadRules();
  return (url) => {
    const choice = choose(rules, { target: parseTarget(url) }, { kind: 'caller', level: 'dense' });
    return (body) => pruneJson(body, choice, RECOVERY);
  };
}

const ours = await denseOf(fileURLToPath(new URL('..', import.meta.url)));
const theirs = flags.before ? await denseOf(resolve(process.env.INIT_CWD ?? '.', flags.before)) : undefined;
const lists = [
  ...Object.entries(PATHS).map(([kind, path]) => [kind, `https://${HOST}${path}`, (bytes) => listOf(kind, bytes)]),
  ['small rows', 'https://api.acme.test/rows', rowsOf],
];

function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Milliseconds of CPU time for one run of each, in each round. They take turns, so that a busy moment slows them alike. */
function race(runs) {
  const time = (run) => {
    const started = cpuTime();
    let count = 0;
    for (; count === 0 || cpuTime() - started < flags.ms; count++) run();
    return (cpuTime() - started) / count;
  };
  return Array.from({ length: flags.rounds + 2 }, () => runs.map(time)).slice(2);
}

const costs = [['list', 'rule', 'kept', 'dense ms', 'parse and stringify ms', 'ratio', 'target', '']];
const growths = [['list', 'work', '150 KB MB/s', '1.5 MB MB/s', '15 MB MB/s', 'ratio', 'target', '']];
const slowdowns = [['list', 'KB', 'ms', 'ms before', 'ratio', 'target', '']];

printMachine();
for (const [name, url, make] of lists) {
  const bodies = SIZES.map((size) => Buffer.from(JSON.stringify(make(size))));
  const dense = ours(url);
  const outcomes = bodies.map(dense);
  if (!outcomes.every(({ losses }) => losses?.folded)) throw new Error(`The list of ${name} was not folded.`);

  const text = bodies[0].toString();
  const rounds = race([() => dense(bodies[0]), () => JSON.stringify(JSON.parse(text))]);
  const times = [0, 1].map((at) => rounded(median(rounds.map((round) => round[at])), 2));
  const kept = `${rounded((100 * outcomes[0].body.length) / text.length)}%`;
  costs.push([
    name,
    outcomes[0].rule,
    kept,
    ...times,
    ...atMost(median(rounds.map(([folding, parsing]) => folding / parsing)), MOST_COST),
  ]);

  const earlier = theirs?.(url);
  for (const body of earlier ? bodies : []) {
    const turns = race([() => dense(body), () => earlier(body)]);
    const spent = [0, 1].map((at) => rounded(median(turns.map((turn) => turn[at])), 2));
    const ratio = median(turns.map(([now, before]) => now / before));
    slowdowns.push([name, rounded(body.length / 1000), ...spent, ...atMost(ratio, MOST_SLOWDOWN)]);
  }

  const works = { dense: (at) => dense(bodies[at]), unfold: (at) => unfoldBytes(outcomes[at].body) };
  for (const [work, run] of Object.entries(works)) {
    const turns = race(bodies.map((_, at) => () => run(at)));
    const speeds = bodies.map(({ length }, at) => length / 1000 / median(turns.map((turn) => turn[at])));
    growths.push([name, work, ...speeds.map((speed) => rounded(speed)), ...atMost(speeds[0] / speeds[2], MOST_GROWTH)]);
  }
}
printTable('Time of dense on 150 KB, over that of JSON.parse and JSON.stringify', costs);
printTable('Speed by the size of the original, and the cost per byte at 15 MB over that at 150 KB', growths);
if (theirs) printTable(`Time of dense, over that of ${flags.before}`, slowdowns);
