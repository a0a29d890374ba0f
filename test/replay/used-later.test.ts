import { expect, it } from 'vitest';
import { calls, jsonl, mcp, orders, replay, reportOn, says, user } from '../support/transcripts.js';

const listed = () => mcp('list_orders', orders(12));
const valuesIn = async (...entries) => (await reportOn(entries)).usedLater.values.map(({ value }) => value);

it.each([
  ['an id', 'See tr3x9f3k.', 'tr3x9f3k', 'audit.trace'],
  ['a number', 'Stamp 88004', '88004', 'audit.stamp'],
  ['a string', 'It is "pink_shade_b"', 'pink_shade_b', 'audit.shade'],
  ['an id inside a string', 'Label 5f3a9c2e', '5f3a9c2e', 'links.label'],
  [
    'a link, but not its id again',
    'At https://cdn.shop.test/labels/5f3a9c2e/print',
    'https://cdn.shop.test/labels/5f3a9c2e/print',
    'links.label',
  ],
])('lists %s that was cut and that the model wrote, once', async (_, text, value, field) => {
  const { usedLater } = await reportOn(listed(), says(text), says(text));
  expect(usedLater).toMatchObject({
    count: 1,
    values: [{ value, field, rule: 'shop/orders', tool: 'mcp__shop__list_orders', line: 3 }],
  });
});

it("finds a value in a tool's input, behind its escapes", async () => {
  expect(await valuesIn(listed(), calls('Write', { rows: [{ text: 'a\ntr3x9f3k' }, 88_004] }, 'ok'))).toEqual([
    'tr3x9f3k',
    '88004',
  ]);
});

it.each([
  ['the user gave', [user('Find tr3x9f3k'), listed(), says('tr3x9f3k')]],
  ['the model had sent', [mcp('list_orders', orders(12), { q: 'tr3x9f3k' }), says('tr3x9f3k')]],
  ['a later result showed, escaped', [listed(), mcp('note', String.raw`{"text":"a\ntr3x9f3k"}`), says('tr3x9f3k')]],
  ['is only folded', [listed(), says('https://shop.test/orders/7005/view-the-whole-order')]],
  ['is a common word', [listed(), says('It is the default')]],
  [
    'is a key',
    [
      mcp(
        'list_orders',
        orders(12, () => ({ ref_99999: 1 })),
      ),
      says('ref_99999'),
    ],
  ],
  ['is a part of a longer word', [listed(), says('tr3x9f3kz 188004')]],
])('does not list a value that %s', async (_, entries) => {
  expect(await reportOn(entries)).toMatchObject({ changed: 1, usedLater: { count: 0 } });
});

it("does not blame a cut for what was past the agent's cap", async () => {
  expect(await reportOn(mcp('list_orders', orders(300)), says('tr299x9f3k'))).toMatchObject({
    pastCap: { changed: 1 },
    usedLater: { count: 0 },
  });
});

it('is not satisfied by a longer word that was shown', async () => {
  expect(await valuesIn(user('tr3x9f3kz'), listed(), says('tr3x9f3k'))).toEqual(['tr3x9f3k']);
});

it.each([
  'drop: [audit, links]',
  'keep: [id, item]',
  'dropAlways: [audit, links]',
  'drop: [audit.*], dropLinks: ["**"]',
  'narrow: { audit: [mode] }, drop: [links]',
])('prints YAML that keeps the values, under a rule with %s', async (actions) => {
  const packs = {
    'shop.yaml': `version: 1\nname: shop\nrules: [{ id: all, level: lean, match: { tool: list_orders }, ${actions} }]`,
  };
  const text = orders(12, (n) => ({
    'a.b *': `odd${n}key`,
    filler: `${n} of many words that no one reads `.repeat(5),
  }));
  const files = { 'talk.jsonl': jsonl(mcp('list_orders', text), says('tr3x9f3k odd2key')) };
  const { stdout } = await replay(files, [], { packs });
  expect(stdout).toContain('2 values that a cut would have hidden');
  const pasted = { ...packs, 'keep.yaml': /^version: 1\n.*/ms.exec(stdout)[0] };
  expect(JSON.parse((await replay(files, ['--json'], { packs: pasted })).stdout)).toMatchObject({
    changed: 1,
    usedLater: { count: 0 },
  });
});

it('offers no YAML for an item that a budget dropped', async () => {
  const files = { 'talk.jsonl': jsonl(mcp('list_orders', orders(100)), says('7099')) };
  const { stdout } = await replay(files, ['--max-tokens', '300']);
  expect(stdout).toMatch(/"7099".*\n.*No path in a rule is to blame/);
  expect(stdout).not.toContain('alwaysKeep');
});

it.each([
  ['by its key', { api_key: 'k9Xw2LmQ7vRt5NbZ' }],
  ['by the name beside it', { env: [{ name: 'DB_PASSWORD', value: 'k9Xw2LmQ7vRt5NbZ' }] }],
  ['in a link', { hook: 'https://ada:k9Xw2LmQ7vRt5NbZ@shop.test/hook' }],
])('counts a value that is a credential %s, and does not print it', async (_, secret) => {
  const files = {
    'talk.jsonl': jsonl(
      mcp(
        'list_orders',
        orders(12, () => secret),
      ),
      says('Use k9Xw2LmQ7vRt5NbZ'),
    ),
  };
  const [text, json] = [(await replay(files)).stdout, (await replay(files, ['--json'])).stdout];
  expect([JSON.parse(json).usedLater.count, text]).toEqual([1, expect.stringContaining('not shown')]);
  expect(text + json).not.toContain('k9Xw2LmQ7vRt5NbZ');
});

const throughGateway = (json) =>
  mcp('execute_action', JSON.stringify({ execution_result: { data: json } }), {
    server_name: 'shop',
    action_name: 'list_orders',
  });

it.each([
  ['in a fence', (json) => mcp('list_orders', `Found these:\n\`\`\`json\n${json}\n\`\`\``)],
  ['as a Python literal', (json) => mcp('list_orders', JSON.stringify(JSON.parse(json)).replaceAll('"', "'"))],
  ["in a gateway's envelope", throughGateway],
])('gives YAML that keeps a value of a document that came %s', async (_, result) => {
  const files = { 'talk.jsonl': jsonl(result(orders(12)), says('tr3x9f3k')) };
  const lossesWith = async (packs) => JSON.parse((await replay(files, ['--json'], { packs })).stdout).usedLater.values;
  const [{ field, keep }] = await lossesWith({});
  expect([field, await lossesWith({ 'keep.yaml': keep.yaml })]).toEqual(['audit.trace', []]);
});
