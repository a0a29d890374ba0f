import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Reporter } from '../src/report/reporter.ts';
import { Savings } from '../src/report/savings.ts';
import { describeSummary, summarise } from '../src/report/summary.ts';
import { readTotals } from '../src/report/totals.ts';
import { folderWith, prunewire } from './support/cli.js';
import { textResult, wrapScript } from './support/mcp-raw.js';

const bytes = (length) => Buffer.alloc(length, 'a');
const handle = 'Zk3v9QmB1xT0aLw2';
const saving = { host: 'api.acme.test', rule: 'acme/orders', handle, original: bytes(9000), pruned: bytes(1000) };

/** What is saved to disk of some events, at one token a byte. */
async function summaryOf(report) {
  const totalsFolder = folderWith();
  const countTokens = async (bodies) => bodies.map(({ length }) => length);
  const reporter = new Reporter({ logger: console, totalsFolder, countTokens });
  report(reporter);
  await reporter.savings.close();
  return summarise(readTotals(totalsFolder).rows);
}

describe('a saving', () => {
  it('at the hook is less what was fetched back', async () => {
    const summary = await summaryOf((reporter) => {
      reporter.listenerFor('hook').pruned(saving);
      reporter.listenerFor('hook').fetched(handle, bytes(500));
    });
    expect(describeSummary(summary)).toBe(
      'saved 7,500 tokens (83%) on 1 pruned response, less 1 original fetched back',
    );
  });

  it.each([
    ['completed', { previewsCompleted: 1, tokensCompleted: 1000 }, '1 output arrived complete instead of as a preview'],
    ['fitted', { previewsFitted: 1 }, "1 output arrived fitted to the agent's cap"],
    ['written', { inputsReduced: 1 }, '1 text came from the model itself'],
  ])('is not claimed for what is %s, and a fetch of that is no loss', async (apart, counts, words) => {
    const summary = await summaryOf((reporter) => {
      reporter.listenerFor('hook').pruned({ ...saving, apart });
      reporter.listenerFor('hook').fetched(handle, bytes(18));
    });
    expect(summary).toMatchObject({ responses: 1, tokensSaved: 0, bytesSaved: 0, tokensFetchedApart: 18, ...counts });
    expect(describeSummary(summary)).toBe(
      `saved no tokens on 1 pruned response, with 1 original fetched back; of those, ${words}`,
    );
  });

  it('is told with one count of responses, and is under 100% while anything is left', async () => {
    const summary = await summaryOf((reporter) => {
      reporter.listenerFor('hook').pruned({ ...saving, pruned: bytes(1) });
      reporter.listenerFor('hook').pruned({ ...saving, apart: 'completed' });
    });
    expect(describeSummary(summary)).toMatch(/^saved 8,999 tokens \(99%\) on 2 pruned responses; of those, 1 /);
  });

  it.each([
    ['claude-code', 300, { previewsCompleted: 0, tokensSaved: expect.toSatisfy((saved) => saved > 1000) }],
    ['claude-code', 1500, { previewsCompleted: 1, tokensSaved: 0 }],
    ['claude-code', 30_000, { previewsFitted: 1, tokensSaved: 0 }],
    ['one with no known cap', 1500, { previewsCompleted: 0, tokensSaved: expect.toSatisfy((saved) => saved > 1000) }],
  ])('by mcp wrap for %s, on %i items, heeds what it would have shown', async (name, length, wanted) => {
    const env = { PRUNEWIRE_HOME: folderWith() };
    const text = JSON.stringify(Array.from({ length }, (_, id) => ({ id, region: 'eu-west-1', plan: 'monthly' })));
    const client = wrapScript({ 'tools/call list': textResult(text) }, [], env);
    await client.greet(name);
    await client.call('list');
    client.child.stdin.end();
    await client.exited;
    expect(JSON.parse((await prunewire(['stats', '--json'], { env })).stdout)).toMatchObject({
      responses: 1,
      ...wanted,
    });
  });

  it('on the wire is labelled an upper bound', async () => {
    const summary = await summaryOf((reporter) => reporter.listenerFor('proxy').pruned(saving));
    expect(summary).toMatchObject({ tokensSaved: 8000, upperBound: true });
    expect(describeSummary(summary)).toContain('an upper bound');
  });
});

describe('the totals', () => {
  const countTokens = async (bodies) => bodies.map(({ length }) => length);

  it('call a loss a loss', async () => {
    const summary = await summaryOf((reporter) => {
      reporter.listenerFor('proxy').pruned(saving);
      reporter.listenerFor('proxy').fetched(handle, bytes(9000));
    });
    expect(describeSummary(summary)).toBe(
      'saved nothing, at a loss of 1,000 tokens, on 1 pruned response, with 1 original fetched back',
    );
  });

  it('leave out a bad row with a warning, and count the rest of its file', async () => {
    const measure = (tokens) => ({ count: 1, bytes: tokens, countedBytes: tokens, tokens });
    const good = { time: 0, host: 'h', rule: 'r', dryRun: false, original: measure(9), pruned: measure(2) };
    good.fetched = { ...measure(0), count: 0 };
    const rows = [null, 7, { time: 0 }, { ...good, pruned: { count: 'x' } }, { ...good, completed: null }, good];
    const home = folderWith({ 'totals/1970-01-01-a.json': JSON.stringify({ version: 1, rows }) });
    const { code, stdout, stderr } = await prunewire(['stats'], { env: { PRUNEWIRE_HOME: home } });
    expect([code, stdout]).toEqual([0, expect.stringContaining('saved 7 tokens (78%) on 1 pruned response')]);
    expect(stderr).toContain('1970-01-01-a.json has 5 damaged rows');
  });

  it('of version 1 keep what was made complete apart, with what was fetched of it', async () => {
    const measure = (count, tokens) => ({ count, bytes: tokens, countedBytes: tokens, tokens });
    const row = { time: 0, host: 'h', rule: 'r', dryRun: false, fetched: measure(1, 18), completed: measure(1, 500) };
    const rows = [
      { ...row, original: measure(0, 0), pruned: measure(0, 0) },
      { ...row, original: measure(1, 900), pruned: measure(1, 200) },
    ];
    const summary = summarise(readTotals(folderWith({ 'a.json': JSON.stringify({ version: 1, rows }) })).rows);
    expect(summary).toMatchObject({ responses: 3, previewsCompleted: 2, originalsFetched: 2, tokensSaved: 682 });
  });

  it('estimate a body that is too large to count from itself, and not from the others', async () => {
    const totalsFolder = folderWith();
    // A token for each `a`, and none for a space.
    const countLetters = async (bodies) => bodies.map((body) => body.toString().replaceAll(' ', '').length);
    const reporter = new Reporter({ logger: console, totalsFolder, countTokens: countLetters });
    reporter.listenerFor('proxy').pruned(saving);
    reporter.listenerFor('proxy').pruned({ ...saving, original: Buffer.alloc(4_000_000, 'a   ') });
    await reporter.savings.close();
    expect(summarise(readTotals(totalsFolder).rows)).toMatchObject({ tokensBefore: 1_009_000, estimated: true });
  });

  it('never make a loss of a small saving on a large body', async () => {
    const totalsFolder = folderWith();
    const countLetters = async (bodies) => bodies.map((body) => body.toString().replaceAll(' ', '').length);
    const reporter = new Reporter({ logger: console, totalsFolder, countTokens: countLetters });
    // Each slice of the original is nearly all spaces, and those of the shorter body fall anywhere.
    const original = Buffer.alloc(128 * 32_768, ' '.repeat(500) + 'a'.repeat(524));
    reporter.listenerFor('proxy').pruned({ ...saving, original, pruned: original.subarray(0, -50_000) });
    await reporter.savings.close();
    expect(summarise(readTotals(totalsFolder).rows).tokensSaved).toBeGreaterThan(0);
  });

  it('start from zero when their folder is deleted under a running process', async () => {
    const totalsFolder = join(folderWith(), 'totals');
    const reporter = new Reporter({ logger: console, totalsFolder, countTokens });
    for (const handle of ['a', 'b']) reporter.listenerFor('proxy').pruned({ ...saving, handle });
    await expect.poll(() => readTotals(totalsFolder).rows.length).toBe(1);
    rmSync(totalsFolder, { recursive: true });
    reporter.listenerFor('proxy').pruned(saving);
    expect(summarise(reporter.savings.history().rows).responses).toBe(1);
    await reporter.savings.close();
    expect(summarise(readTotals(totalsFolder).rows)).toMatchObject({ responses: 1, tokensSaved: 8000 });
  });

  it('keep an estimate of what cannot be counted soon at exit', async () => {
    const totalsFolder = folderWith();
    const never = (_, signal) => once(signal, 'abort').then(() => Promise.reject(signal.reason));
    const reporter = new Reporter({ logger: console, totalsFolder, countTokens: never });
    reporter.listenerFor('proxy').pruned({ ...saving, original: bytes(2_000_000) });
    await reporter.savings.close();
    expect(summarise(readTotals(totalsFolder).rows)).toMatchObject({ responses: 1, estimated: true });
  });
});

it("a hook's saving is on disk at once, since its agent may end without waiting", async () => {
  const totalsFolder = folderWith();
  const savings = new Savings({ totalsFolder, countTokens: async (bodies) => bodies.map(() => 1), warn: () => {} });
  savings.addPruned({ way: 'hook', host: '', rule: 'fold', dryRun: false }, bytes(3000), bytes(300));
  expect(readTotals(totalsFolder).rows).toMatchObject([{ way: 'hook', pruned: { count: 1, bytes: 300 } }]);
  await savings.close();
});
