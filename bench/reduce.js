// Shows that the time to reduce a log or a page grows linearly, and how large the result is.
import { cpus } from 'node:os';
import { foldLog, htmlToMarkdown, reduceTerminal } from '../dist/engine/jobs.js';

const LOG_SIZES = [200_000, 2_000_000, 16 * 2 ** 20];
const PAGE_SIZES = [200_000, 2_000_000];
const LIMITS = { timeoutMs: 300_000 };
const FAILURE = 'Error: the one failure, in the middle';

const word = (n) => ((n * 2654435761) % 2 ** 32).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
const log = (command, line) => ({
  line,
  sizes: LOG_SIZES,
  reduce: (output) => reduceTerminal({ command, output, exitCode: 1 }, LIMITS),
});
const page = (line, opening = '') => ({
  line,
  sizes: PAGE_SIZES,
  reduce: (html) => htmlToMarkdown(opening + html, 'https://example.test/docs/', LIMITS),
});

const TEXTS = {
  'a routine log': log('./deploy.sh', (n) => `2025-01-01T00:00:00Z INFO uploaded chunk ${n} to the bucket`),
  'a test run': log('npx vitest run', (n) => ` \x1b[32m✓\x1b[0m test/größe-${n}.test.ts (12 tests) 🎉 ${n % 90}ms`),
  'only errors': log('npx tsc', (n) => `src/file${n}.ts(${n % 300},7): error TS2322: Type 'string' is not 'number'.`),
  'no two lines alike': log('./job', (n) => [1, 2, 3, 4, 5, 6].map((place) => word(n * 7 + place)).join(' ')),
  'a log, unasked': {
    line: (n) => `build\tTest\t2025-01-01T00:00:00Z ${n % 9 ? 'waiting for the depot' : `part ${n} is in`}`,
    sizes: LOG_SIZES,
    reduce: (text) => foldLog(text, LIMITS),
  },
  'a manual': page((n) => `<h2>Step ${n}</h2><p>See <a href="${n}">10<sup>3</sup> more</a>.</p><pre>run(${n})</pre>`),
  'a table with spans': page((n) => `<tr><td rowspan="99" colspan="99">${n}</td><td>in stock</td></tr>`, '<table>'),
  'a long base URL': page((n) => `<a href="${n}">part ${n}</a>`, `<base href="/${'a'.repeat(100_000)}/">`),
};

function textOf(line, bytes) {
  const lines = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(lines.at(-1)) + 1) lines.push(line(lines.length));
  return lines.with(lines.length >> 1, FAILURE).join('\n');
}

async function measure({ line, reduce }, bytes) {
  const text = textOf(line, bytes);
  const start = performance.now();
  const reduced = await reduce(text);
  if (!reduced.includes(FAILURE)) throw new Error('The failure was lost');
  return { ms: performance.now() - start, share: reduced.length / text.length };
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
const cold = await measure(TEXTS['a routine log'], LOG_SIZES[0]);
console.log(`First call on 200 KB, with starting the worker and loading tokenjuice: ${Math.round(cold.ms)} ms`);

const rows = [];
for (const [name, kind] of Object.entries(TEXTS)) {
  let baseline;
  for (const bytes of kind.sizes) {
    const runs = [await measure(kind, bytes), await measure(kind, bytes), await measure(kind, bytes)];
    const { ms, share } = runs.sort((a, b) => a.ms - b.ms)[1];
    baseline ??= ms / bytes;
    rows.push({
      text: name,
      KB: Math.round(bytes / 1000),
      'median ms': Math.round(ms),
      'cost per byte vs 200 KB': Number((ms / bytes / baseline).toFixed(2)),
      'size of result': `${(share * 100).toFixed(1)}%`,
    });
  }
}
console.table(rows);
