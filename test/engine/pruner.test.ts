import { describe, expect, it } from 'vitest';
import { Pruner } from '../../src/engine/pruner.ts';
import { createPruner, unfold } from '../../src/index.ts';
import { handleMaker } from '../../src/originals/handles.ts';
import { cutResult } from '../../src/results/result.ts';
import { RuleSet } from '../../src/rules/rule-set.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { folderWith } from '../support/cli.js';
import { handleIn } from '../support/mcp-client.js';

const LOG = Array.from({ length: 400 }, (_, n) => `step ${n + 1}`).join('\n');
const items = Array.from({ length: 60 }, (_, id) => ({ id, name: `pump ${id}`, site: 'Kiln Street', checked: false }));
const TEXT = JSON.stringify({ items }, null, 2);

describe('createPruner', async () => {
  const pruner = await createPruner();

  it('folds a result, and gives back its original or a part of that', async () => {
    const { text, changed } = await pruner.prune(TEXT, { tool: 'list_pumps' });
    expect([changed, JSON.parse(unfold(text)).items]).toEqual([true, items]);
    expect(await pruner.expand(handleIn(text))).toBe(TEXT);
    expect(await pruner.expand(handleIn(text), { jq: '.items[59].name' })).toBe('"pump 59"');
  });

  it('takes a value as its JSON', async () => {
    expect(await pruner.prune({ items })).toEqual(await pruner.prune(JSON.stringify({ items })));
  });

  it.each([
    ['a file by its tool', { tool: 'read_file' }],
    ['a file by its argument', { tool: 'show', input: { path: 'pumps.json' } }],
    ['a file by its URL', { url: 'https://git.acme.test/snippets/12/raw' }],
    ['what cat printed', { command: 'cat pumps' }],
    ['a failed call', { tool: 'list_pumps', failed: true }],
  ])('leaves %s as it is, unless it is over the budget', async (_, facts) => {
    expect(await pruner.prune(TEXT, facts)).toEqual({ text: TEXT, changed: false });
    const { text } = await pruner.prune(TEXT, { ...facts, maxTokens: 300 });
    expect(countTokens(text)).toBeLessThanOrEqual(300);
    expect(await pruner.expand(handleIn(text))).toBe(TEXT);
  });

  it('says so when a file fits its budget only without its white space', async () => {
    const file = JSON.stringify({ is_pruned: false, sizes: [...items.keys()] }, null, 8);
    const { text } = await pruner.prune(file, { tool: 'read_file', maxTokens: 200 });
    expect(JSON.parse(text)).toEqual({ ...JSON.parse(file), _pruned: expect.stringMatching(/^white space removed; /) });
  });

  it('gives the lines of a long string as text, and a long original in pages', async () => {
    const handle = handleIn((await pruner.prune({ id: 7, log: LOG }, { maxTokens: 200 })).text);
    expect(await pruner.expand(handle, { jq: '.log', startLine: 200, endLine: 201 })).toBe('step 200\nstep 201\n');
    expect(await pruner.expand(handle, { maxTokens: 200 })).toMatch(/\n_pruned: characters 0 to (\d+) .* offset: \1;/);
  });

  it('rejects an unknown handle', async () => {
    await expect(pruner.expand('A'.repeat(16))).rejects.toThrow('expired or never existed');
  });

  it('keeps originals on disk for the next process, if asked', async () => {
    const options = { store: 'disk', storeDir: folderWith() };
    const [first, second] = [await createPruner(options), await createPruner(options)];
    const { text } = await first.prune(TEXT);
    await first.close();
    expect(await second.expand(handleIn(text))).toBe(TEXT);
    await second.close();
  });
});

it('stores and counts nothing until a cut is committed, and counts nothing that could not be stored', async () => {
  const done = [];
  let room = 3;
  const store = { put: async () => room-- > 0 && done.push('stored') > 0 };
  const pruner = new Pruner({
    rules: () => new RuleSet([]),
    originals: { store, handleOf: handleMaker() },
    listener: { pruned: ({ apart }) => done.push(`counted as ${apart}`) },
    workTimeout: 50_000,
  });
  const { changed, drafts } = await cutResult(pruner, {}, [TEXT, `${TEXT} `], { level: 'dense', expandName: 'expand' });
  expect([changed, done]).toEqual([true, []]);
  const counting = { previewed: true };
  expect([await pruner.commitAll(drafts, counting), await pruner.commitAll(drafts, counting)]).toEqual([true, false]);
  expect(done).toEqual(['stored', 'stored', 'counted as completed', 'counted as completed', 'stored']);
});
