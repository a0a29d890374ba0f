// Prunewire against what a user would otherwise script, and against nginx as the limit. Every answer is verified.
import { setTimeout as sleep } from 'node:timers/promises';
import { print } from '../dist/cli/terminal.js';
import { SIZES } from './bodies.js';
import { CONTENDERS, pruningIn } from './support/contenders.js';
import { megabytes, percentile, printMachine, printTable, rounded, sum } from './support/figures.js';
import { Filter } from './support/filter.js';
import { readFlags } from './support/flags.js';
import { issuesOf } from './support/issues-api.js';
import { Load } from './support/load.js';
import { cleanUpAtExit, startModule } from './support/programs.js';
import { targetRows } from './support/proxy-targets.js';
import { cpuMicroseconds, forgetPeak, peakBytes } from './support/usage.js';

const flags = readFlags({
  only: [Object.keys(CONTENDERS), 'Which proxies'],
  before: ['', 'Another checkout, built, to prune beside this one'],
  sizes: [Object.keys(SIZES), 'Which bodies'],
  transports: [['plain', 'tls'], 'Plain HTTP, or intercepted TLS'],
  codings: [['identity', 'gzip'], "The upstream's coding"],
  rows: [['kept', 'handshake', 'indented'], 'Kept connections; a new CONNECT and handshake each time; indented bodies'],
  level: ['safe', 'The level of the rule that all filter by'],
  rounds: [5, 'Turns that each proxy takes in a cell, after one to warm up'],
  seconds: [0.8, 'The length of a turn'],
  'warm-up': [30_000, 'Small requests for each proxy before the first cell, within twenty seconds'],
  connections: [16, 'Requests at once; at 15 MB there are two'],
  'node-flags': ['', 'For Prunewire, as in --node-flags="--cpu-prof --cpu-prof-dir=profiles"'],
});

const SMALL = SIZES['6KB'];
const WARM_UP_SECONDS = 20;
const ways = flags.transports.flatMap((transport) => flags.codings.map((coding) => ({ transport, coding })));
/** Beyond the usual ways, each with the sizes that it is measured at. */
const VARIANTS = [
  { variant: 'handshake', transport: 'tls', coding: 'identity', reconnect: true, sizes: ['6KB'] },
  { variant: 'indented', transport: 'plain', coding: 'identity', indent: 2, sizes: ['6KB', '150KB'] },
].filter(({ variant }) => flags.rows.includes(variant));
const waysAt = (size) => [
  ...(flags.rows.includes('kept') ? ways : []),
  ...VARIANTS.filter((way) => way.sizes.includes(size)),
];
const sizes = [...new Set([SMALL, ...flags.sizes.map((size) => SIZES[size])])];
const filter = new Filter('issues', flags.level);
// The filter must have met every key before mitmproxy is given its steps.
for (const bytes of sizes) filter.apply(issuesOf(bytes).first);
for (const bytes of sizes) issuesOf(bytes).pieces(0, 'gzip');

function loadOn({ name, clients, output }, { transport, coding, indent, reconnect }, bytes, connections) {
  const original = issuesOf(bytes, indent);
  // At safe, Prunewire keeps the layout. The peers minify, which costs them less.
  const layout = output === 'marked' && flags.level === 'safe' ? indent : 0;
  const filtered = original.map((body) => Buffer.from(JSON.stringify(JSON.parse(filter.apply(body)), null, layout)));
  const isRight = {
    original: (body, serial) => original.is(body, serial, coding),
    filtered: (body, serial) => filtered.is(body, serial),
    marked: (body, serial) => filtered.isMarked(body, serial),
  }[output];
  return new Load({ name, client: clients[transport], bytes, coding, indent, reconnect, connections, isRight });
}

function after(seconds) {
  const deadline = performance.now() + seconds * 1000;
  return () => performance.now() >= deadline;
}

/**
 * In a lull Prunewire counts the tokens that it saved, which would take a core from whoever has the next turn. A
 * trickle of requests stands for the sustained load that is being measured.
 */
function trickleTo(contender) {
  const load = loadOn(contender, ways[0], SMALL, 1);
  let stopped = false;
  const flowing = (async () => {
    while (!stopped) await Promise.all([load.ask(), sleep(250)]);
    await load.close();
  })();
  return () => {
    stopped = true;
    return flowing;
  };
}

async function warmUp(contender) {
  const all = waysAt('6KB');
  for (const way of all) {
    const load = loadOn(contender, way, SMALL, flags.connections);
    const late = after(WARM_UP_SECONDS / all.length);
    await load.run((requests) => requests >= flags['warm-up'] / all.length || late());
    await load.close();
  }
}

async function takeTurn({ running: { pid } }, load) {
  const accepted = await upstream.ask();
  const [cpu, started] = [cpuMicroseconds(pid), performance.now()];
  const latencies = await load.run(after(flags.seconds));
  const spent = { cpu: cpuMicroseconds(pid) - cpu, seconds: (performance.now() - started) / 1000 };
  return { ...spent, latencies, dialled: (await upstream.ask()) - accepted };
}

function summarise({ contender, turns }) {
  const total = (field) => sum(turns.map((turn) => turn[field]));
  const latencies = turns.flatMap((turn) => turn.latencies);
  const byTurn = turns.map((turn) => turn.cpu / turn.latencies.length).sort((a, b) => a - b);
  // The best and the worst turn are left out, since one may have met a timer that fires once in minutes.
  const usual = byTurn.length > 2 ? byTurn.slice(1, -1) : byTurn;
  const cpu = sum(usual) / usual.length;
  const row = [
    contender.name,
    rounded(cpu),
    `${rounded(byTurn[0])}–${rounded(byTurn.at(-1))}`,
    rounded(latencies.length / total('seconds')),
    ...[0.5, 0.99].map((share) => rounded(percentile(latencies, share), 1)),
    megabytes(peakBytes(contender.running.pid)),
    latencies.length,
    total('dialled'),
  ];
  return { name: contender.name, cpu, row };
}

async function measure(size, way) {
  const bytes = SIZES[size];
  const connections = size === '15MB' ? 2 : flags.connections;
  const entries = contenders.map((contender) => {
    forgetPeak(contender.running.pid);
    return { contender, load: loadOn(contender, way, bytes, connections), turns: [] };
  });
  for (let round = 0; round <= flags.rounds; round++) {
    for (const { contender, load, turns } of round % 2 ? entries : entries.toReversed()) {
      const turn = await takeTurn(contender, load);
      if (round > 0) turns.push(turn);
    }
  }
  await Promise.all(entries.map(({ load }) => load.close()));
  const results = entries.map(summarise);
  const { length } = issuesOf(bytes, way.indent).first;
  printTable(
    `${length.toLocaleString('en')} bytes, ${way.transport}, ${way.variant ?? way.coding}, ${connections} connections`,
    [
      ['', 'CPU µs', 'by round', 'requests/s', 'p50 ms', 'p99 ms', 'peak MB', 'verified', 'upstream dials'],
      ...results.map(({ row }) => row),
    ],
  );
  return { size, length, ...way, cpu: Object.fromEntries(results.map(({ name, cpu }) => [name, cpu])) };
}

cleanUpAtExit();
printMachine();
print('The client and the upstream share the machine with the proxy. That bounds requests/s, but not CPU per request.');
const upstream = await startModule(new URL('./support/upstream-process.js', import.meta.url), { sizes });
const nodeFlags = flags['node-flags'].split(' ').filter(Boolean);
const setup = { upstream: upstream.ready, level: flags.level, filter, nodeFlags };
const contenders = [];
for (const name of flags.only) contenders.push({ name, ...(await CONTENDERS[name](setup)) });
if (flags.before) contenders.push({ name: 'before', ...(await pruningIn(flags.before, setup)) });
const trickles = contenders.map(trickleTo);
for (const contender of contenders) await warmUp(contender);

// Smallest first, because a process keeps much of the memory that it once needed.
const cells = [];
for (const size of flags.sizes) for (const way of waysAt(size)) cells.push(await measure(size, way));
printTable('CPU per request', [
  ['', 'body', 'transport', 'coding or row', 'ratio', 'target', ''],
  ...targetRows(cells),
]);

await Promise.all(trickles.map((stop) => stop()));
await Promise.all(contenders.map(({ running }) => running.stop()));
upstream.stop();
