import { readFileSync, rmSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { WorkerPool } from '../../src/workers/pool.ts';
import { pictureRules } from '../support/acme.js';
import { folderWith, launch, printed, ROOT } from '../support/cli.js';
import { handleIn, sidecar } from '../support/mcp-client.js';
import { log, orders, PAGE } from '../support/mcp-samples.js';

const entry = new URL('../support/jobs-worker.js', import.meta.url);
const limits = { timeoutMs: 50_000 };
const poolOf = (kind) => new WorkerPool({ entry, kind, heapMb: 128, size: 1 });

describe('a job in a child process', () => {
  it.each(['abort', 'fillHeap', 'fillBuffers'])('that does %s fails alone, and the next is answered', async (job) => {
    const pool = poolOf('process');
    const [failed, next] = await Promise.allSettled([pool.run(job, [], limits), pool.run('name', [], limits)]);
    expect(failed.reason).toMatchObject({ code: 'out-of-memory' });
    expect(next.value).toMatch(/^\d+\.0$/);
  });

  it('ends when its parent is killed, however busy it is', async () => {
    const script = `const { WorkerPool } = await import('./dist/workers/pool.js');
      const pool = new WorkerPool({ entry: new URL(${JSON.stringify(entry)}), kind: 'process', heapMb: 128, size: 1 });
      const name = await pool.run('name', [], { timeoutMs: 50000 });
      pool.run('spin', [], { timeoutMs: 50000 });
      setTimeout(console.log, 100, name);`;
    const parent = launch(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
    const [, pid] = await printed(parent, /(\d+)\.0/);
    const isRunning = () => {
      try {
        // Where nothing reaps an orphan, as in some containers, it stays behind as a zombie.
        return process.platform === 'linux'
          ? !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
          : process.kill(Number(pid), 0);
      } catch {
        return false;
      }
    };
    expect(isRunning()).toBe(true);
    parent.child.kill('SIGKILL');
    await expect.poll(isRunning).toBe(false);
  });
});

it('jobs that come one at a time all go to one worker, so that a second is left to end', async () => {
  const pool = new WorkerPool({ entry, kind: 'thread', heapMb: 128 });
  const name = () => pool.run('name', [], limits);
  expect(new Set(await Promise.all([name(), name()])).size).toBe(2);
  expect(new Set([await name(), await name(), await name()]).size).toBe(1);
});

it.each(['thread', 'process'])('cancelling a queue of short jobs starts no new %s', async (kind) => {
  const pool = poolOf(kind);
  const before = await pool.run('name', [], limits);
  const stops = Array.from({ length: 500 }, () => new AbortController());
  const calls = stops.map(({ signal }) => pool.run('name', [], { ...limits, signal }).catch(({ code }) => code));
  // The pool's grace for the one job that has begun cannot run out, however slow this machine is.
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  for (const stop of stops) stop.abort();
  vi.useRealTimers();
  expect(new Set(await Promise.all(calls))).toEqual(new Set(['cancelled']));
  expect(await pool.run('name', [], limits)).toBe(before);
});

const JOBS = [
  ['estimate_tokens', { text: 'hello' }, /"estimatedTokens":1/],
  ['compress', { input: PAGE }, /^# Kettles/],
  ['reduce', { command: './deploy.sh', output: log() }, /_pruned: lines omitted/],
  ['compress', { input: orders(100), max_tokens: 300 }, /of 100 items omitted/],
];

it('endless jq filters hold up no other kind of job', async () => {
  const tools = await sidecar(['--work-timeout', '1h', ...pictureRules()]);
  const handle = handleIn((await tools.call('compress', { input: orders() })).text);
  const stop = new AbortController();
  const endless = [1, 2, 3, 4].map(() =>
    tools.call('expand', { handle, jq: 'def f: f; f' }, stop).catch(() => 'stopped'),
  );
  for (const [name, args, text] of JOBS) expect((await tools.call(name, args)).text).toMatch(text);
  stop.abort();
  expect(await Promise.all(endless)).toEqual(Array(4).fill('stopped'));
  await tools.close();
});

it('every kind of job works after the working folder is deleted', async () => {
  const cwd = folderWith();
  const tools = await sidecar([], { cwd });
  rmSync(cwd, { recursive: true });
  for (const [name, args, text] of JOBS) expect((await tools.call(name, args)).text).toMatch(text);
  expect(tools.stderr).toBe('');
  await tools.close();
});
