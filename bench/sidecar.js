// Times `prunewire mcp` from its start to the list of tools, `reduce` through it, a flood of calls and of
// cancellations, and its exit. Run `npm run build` first.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { countTokens } from '../dist/text/tokens.js';

const BIN = fileURLToPath(new URL('../bin/prunewire.js', import.meta.url));
const RUNS = 9;
const FAILURE = 'Error: the one failure, in the middle';
const home = mkdtempSync(join(tmpdir(), 'prunewire-bench-'));
const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);

async function start() {
  const began = performance.now();
  const env = { ...process.env, PRUNEWIRE_HOME: home };
  const child = spawn(process.execPath, [BIN, 'mcp', '--level', 'lean'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;
  const ask = async (method, params) => {
    send({ id: ++id, method, params });
    for (;;) {
      const answer = JSON.parse((await answers.next()).value);
      if (answer.id === id) return answer.result;
    }
  };
  const clientInfo = { name: 'bench', version: '1.0.0' };
  await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  const { tools } = await ask('tools/list', {});
  const stop = (signal) => once((signal ? child.kill(signal) : child.stdin.end()) && child, 'close');
  return { ms: performance.now() - began, tools, send, answers, ask, stop };
}

async function timeReduce({ ask }, bytes) {
  const lines = Array.from({ length: bytes / 50 }, (_, n) => `2025-01-01T00:00:00Z INFO uploaded chunk ${1e7 + n}`);
  const output = lines.with(lines.length >> 1, FAILURE).join('\n');
  const began = performance.now();
  const { content } = await ask('tools/call', {
    name: 'reduce',
    arguments: { command: './deploy.sh', output, exitCode: 1 },
  });
  if (!content[0].text.includes(FAILURE)) throw new Error('the failure was lost');
  return performance.now() - began;
}

async function timed(work) {
  const began = performance.now();
  await work();
  return Math.round(performance.now() - began);
}

/** The time to answer 3,000 calls or, if they are cancelled, to answer the next call after them. */
async function timeFlood(cancelled) {
  const { send, answers, ask, stop } = await start();
  const params = { name: 'estimate_tokens', arguments: { text: 'hello' } };
  const ids = Array.from({ length: 3000 }, (_, n) => `flood-${n}`);
  const ms = await timed(async () => {
    for (const id of ids) send({ id, method: 'tools/call', params });
    if (!cancelled) {
      for (const _ of ids) await answers.next();
      return;
    }
    await ask('ping');
    for (const requestId of ids) send({ method: 'notifications/cancelled', params: { requestId } });
    await ask('tools/call', params);
  });
  await stop();
  return ms;
}

/** The time to exit after a result whose saving is slow to count. */
async function timeExit(signal) {
  const { ask, stop } = await start();
  const noise = Buffer.from(randomBytes(2_000_000).map((byte) => 97 + (byte % 26))).toString();
  await ask('tools/call', {
    name: 'apply_json_semantic',
    arguments: { json: JSON.stringify({ id: 1, noise }), signals: ['id'] },
  });
  return timed(() => stop(signal));
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
const starts = [];
for (let run = 0; run < RUNS; run++) {
  const { ms, stop } = await start();
  starts.push(ms);
  await stop();
}
console.log(
  `Start to tools/list: median ${median(starts)} ms, slowest ${Math.round(Math.max(...starts))} ms (target 600)`,
);

const session = await start();
console.log(
  `The list of ${session.tools.length} tools: ${countTokens(JSON.stringify(session.tools))} tokens (target 1,800)`,
);
console.log(`First reduce, of 200 KB: ${Math.round(await timeReduce(session, 200_000))} ms (target 2,000)`);
const rows = [];
for (const bytes of [200_000, 500_000, 1_000_000, 2_000_000]) {
  const runs = [await timeReduce(session, bytes), await timeReduce(session, bytes), await timeReduce(session, bytes)];
  rows.push({ KB: bytes / 1000, 'median ms': median(runs), 'ms per MB': Math.round((median(runs) * 1e6) / bytes) });
}
console.table(rows);
await session.stop();
const [answered, cancelled] = [await timeFlood(false), await timeFlood(true)];
console.log(
  `3,000 calls: answered in ${answered} ms, cancelled in ${(cancelled / answered).toFixed(2)} of that (target 2)`,
);
console.log(
  `Exit: ${await timeExit()} ms after stdin's end, ${await timeExit('SIGTERM')} ms after SIGTERM (target 2,500)`,
);
rmSync(home, { recursive: true });
