import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Reporter } from '../src/report/reporter.ts';
import { describeSummary, summarise } from '../src/report/summary.ts';
import { readTotals } from '../src/report/totals.ts';
import { folderWith, prunewire } from './support/cli.js';

const bytes = (length) => Buffer.alloc(length, 'a');
const saving = { host: 'api.acme.test', rule: 'acme/orders', handle: 'h', original: bytes(9000), pruned: bytes(1000) };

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
      reporter.listenerFor('hook').fetched('h', bytes(500));
    });
    expect(describeSummary(summary)).toBe(
      'saved 7,500 tokens (83%) on 1 pruned response, less 1 original fetched back',
    );
  });

  it('is not claimed for a preview that was made complete', async () => {
    const summary = await summaryOf((reporter) =>
      reporter.listenerFor('hook').pruned({ ...saving, preview: bytes(3000) }),
    );
    expect(summary).toMatchObject({ responses: 1, tokensSaved: 0, previewsCompleted: 1, tokensCompleted: 1000 });
    expect(describeSummary(summary)).toContain('1 output arrived complete instead of as a preview');
  });

  it('is measured from the preview, once, where items had to be left out', async () => {
    const summary = await summaryOf((reporter) => {
      const listener = reporter.listenerFor('hook');
      listener.pruned({ ...saving, handle: 'a', preview: bytes(300), partial: true });
      listener.pruned({ ...saving, handle: 'b', preview: bytes(0), partial: true });
    });
    expect(summary).toMatchObject({ tokensBefore: 300, tokensSaved: -1700, previewsCompleted: 0 });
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
      reporter.listenerFor('proxy').fetched('h', bytes(9000));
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
