import { expect, it } from 'vitest';
import { Pruner } from '../../src/engine/pruner.ts';
import { unfold } from '../../src/index.ts';
import { cutResult } from '../../src/results/result.ts';
import { loadRules } from '../../src/rules/load.ts';
import { folderWith } from '../support/cli.js';
import { indented, pumps } from '../support/results.js';

const PACK = `version: 1
name: acme
rules:
  - { id: pumps, level: lean, match: { tool: list_pumps }, keep: [id, name] }
  - { id: typed, level: lean, match: { shape: { object: pumps } }, drop: [items.serial] }
`;
const rules = await loadRules({ extra: [folderWith({ 'acme.yaml': PACK })] });
const pruner = new Pruner({ rules: () => rules, workTimeout: 50_000 });
const ROWS = pumps().map((row) => ({ ...row, serial: `${(row.id + 7) ** 9}` }));
const KEPT = ROWS.map(({ id, name }) => ({ id, name }));

async function seen(result, call, level = 'dense') {
  const { texts } = await cutResult(pruner, call, [indented(result)], { level, expandName: 'expand' });
  return JSON.parse(unfold(texts[0].text));
}

it.each(['lean', 'dense'])(
  'cuts the document in an envelope by its rule, and nothing of the envelope, at %s',
  async (level) => {
    const call = { tool: 'list_pumps', envelope: ['reply.body', 'reply.data'] };
    expect(await seen({ server: 'acme', reply: { data: ROWS, status: 200 } }, call, level)).toEqual({
      server: 'acme',
      reply: { data: KEPT, status: 200 },
      _pruned: expect.stringMatching(/^fields omitted/),
    });
  },
);

it('reaches it in the string of a lone block', async () => {
  const call = { tool: 'list_pumps', envelope: ['content.text'] };
  const { content } = await seen({ content: [{ type: 'text', text: indented(ROWS) }] }, call);
  expect(content).toEqual([{ type: 'text', text: JSON.stringify(KEPT) }]);
});

it('knows it by its shape', async () => {
  const { data } = await seen({ data: { object: 'pumps', items: ROWS } }, { tool: 'run', envelope: ['data'] });
  expect(data.items).toEqual(pumps());
});

it('only folds an envelope that holds something else', async () => {
  const result = { id: 7, errors: ROWS };
  expect(await seen(result, { tool: 'list_pumps', envelope: ['data'] })).toEqual({ ...result, _pruned: 'folded' });
});
