// Bodies past the limits must arrive whole in bounded memory, and a large one within them must not hold up the rest.
import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32, createGunzip, deflateRawSync } from 'node:zlib';
import { startUpstream } from '../test/support/upstream.js';
import { PATHS, SIZES } from './bodies.js';
import { Client } from './support/client.js';
import { atMost, median, megabytes, printMachine, printTable, rounded, sum } from './support/figures.js';
import { Filter } from './support/filter.js';
import { readFlags } from './support/flags.js';
import { issuesOf, issuesPath } from './support/issues-api.js';
import { cleanUpAtExit, startModule, startPrunewire } from './support/programs.js';
import { GZIP_HEADER, gzipTrailer, openBlocks } from './support/series.js';
import { peakBytes } from './support/usage.js';

const flags = readFlags({
  only: [['declared', 'chunked', 'gzip', 'delay'], 'Which cases'],
  rounds: [5, 'How many times the 50 MB body is pruned'],
});

const MOST_MB = 400;
const MOST_DELAY_MS = 100;
const lengthOf = (pieces) => sum(pieces.map(({ length }) => length));

/** A JSON array of at least `bytes`, as the same items again and again. */
function repeated(items, bytes) {
  const middle = Buffer.concat([items, Buffer.from(',')]);
  return [Buffer.from('['), ...Array(Math.ceil(bytes / middle.length)).fill(middle), Buffer.from('{}]')];
}

function gzipped(pieces) {
  const blocks = new Map([...new Set(pieces)].map((piece) => [piece, openBlocks(piece)]));
  const crc = pieces.reduce((soFar, piece) => crc32(piece, soFar), 0);
  const trailer = gzipTrailer(crc, lengthOf(pieces));
  return [GZIP_HEADER, ...pieces.map((piece) => blocks.get(piece)), deflateRawSync(''), trailer];
}

async function digestOf(...stages) {
  const hash = createHash('sha256');
  await pipeline(...stages, async (chunks) => {
    for await (const chunk of chunks) hash.update(chunk);
  });
  return hash.digest('hex');
}

const hugeList = () => repeated(issuesOf(SIZES['150KB']).first.subarray(1, -1), 150e6);
const OVERSIZED = {
  declared: { name: '150 MB with a length', content: hugeList, declared: true },
  chunked: { name: '150 MB in chunks', content: hugeList },
  gzip: {
    name: 'gzip that inflates to 1 GB',
    content: () => repeated(Buffer.from(Array(100_000).fill('{"id":1}').join()), 1e9),
    declared: true,
    gzip: true,
  },
};

/** Each case has a new proxy, so that the peak is its own. */
async function carry({ name, content, declared, gzip }) {
  const pieces = content();
  const wire = gzip ? gzipped(pieces) : pieces;
  const upstream = await startUpstream((_request, response) => {
    response.writeHead(200, {
      'Content-Type': 'application/json',
      ...(declared && { 'Content-Length': lengthOf(wire) }),
      ...(gzip && { 'Content-Encoding': 'gzip' }),
    });
    return pipeline(wire, response);
  });
  const proxy = await startPrunewire(upstream.flags);
  const client = new Client({ port: proxy.port, way: 'tunnel', ca: proxy.ca });
  const response = await client.send(PATHS.issues, { headers: { 'accept-encoding': 'gzip' } });
  const received = await digestOf(response, ...(gzip ? [createGunzip({ chunkSize: 1 << 20 })] : []));
  if (received !== (await digestOf(pieces))) throw new Error(`${name}: the body did not arrive whole.`);
  const peak = megabytes(peakBytes(proxy.pid));
  client.close();
  await proxy.stop();
  upstream.close();
  return [name, rounded(lengthOf(wire) / 1e6, 1), response.headers['prunewire-status'], ...atMost(peak, MOST_MB)];
}

/** The small requests have a client and an upstream of their own, so that only the proxy is busy with both kinds. */
async function delays() {
  const bytes = 50e6;
  const api = new URL('./support/upstream-process.js', import.meta.url);
  const [small, large] = await Promise.all([SIZES['6KB'], bytes].map((size) => startModule(api, { sizes: [size] })));
  const expected = issuesOf(bytes).map(new Filter('issues', 'safe').apply);
  const proxy = await startPrunewire(['--connect-to', `:80:127.0.0.1:${small.ready.httpPort}`, ...large.ready.flags]);
  const client = new Client({ port: proxy.port, way: 'tunnel', ca: proxy.ca });
  // The first tunnel loads the certificate code, which is a cost of starting and not of a large body.
  await client.fetch(issuesPath(SIZES['6KB'], 0));
  const prober = await startModule(new URL('./support/prober-process.js', import.meta.url), { port: proxy.port });
  const probing = async (work) => {
    await prober.ask();
    const started = performance.now();
    const result = await work();
    return { result, ms: performance.now() - started, latencies: await prober.ask() };
  };

  const [beside, alone] = [[], []];
  for (let serial = 0; serial < flags.rounds; serial++) {
    const { result, ms, latencies } = await probing(() => client.fetch(issuesPath(bytes, serial)));
    if (!expected.isMarked(result.body, serial)) throw new Error(`The 50 MB body came wrong: ${result.outcome}`);
    beside.push(latencies);
    alone.push((await probing(() => sleep(ms))).latencies);
  }
  client.close();
  prober.stop();
  await proxy.stop();
  for (const upstream of [small, large]) upstream.stop();

  const row = (name, rounds, judge) => {
    const worst = rounds.map((latencies) => rounded(latencies.reduce((most, ms) => Math.max(most, ms))));
    return [
      name,
      rounds.flat().length,
      rounded(median(rounds.flat()), 1),
      worst.join(' '),
      ...judge(Math.max(...worst)),
    ];
  };
  return [
    row('alone', alone, (worst) => [worst]),
    row('while 50 MB is pruned', beside, (worst) => atMost(worst, MOST_DELAY_MS)),
  ];
}

cleanUpAtExit();
printMachine();
const carried = [];
for (const name of flags.only) if (name in OVERSIZED) carried.push(await carry(OVERSIZED[name]));
if (carried.length > 0) {
  printTable('Bodies past the limits, through intercepted TLS, each verified by SHA-256', [
    ['', 'MB sent', 'status', 'peak MB', 'target', ''],
    ...carried,
  ]);
}
if (flags.only.includes('delay')) {
  printTable('Small requests, one after another', [
    ['', 'requests', 'p50 ms', 'worst by round', 'worst ms', 'target', ''],
    ...(await delays()),
  ]);
}
