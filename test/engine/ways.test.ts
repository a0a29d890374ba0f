import { describe, expect, it } from 'vitest';
import { unfold } from '../../src/index.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { DOCUMENT, HOST, PACK, TEXT } from '../support/acme.js';
import { useWays } from '../support/ways.js';

const MORE = `  - { id: files, match: { path: /files/**, tool: a.json }, raw: true }
  - { id: pumps, level: lean, match: { shape: { kind: Pump } }, keep: [kind, id] }
  - { id: repairs, level: lean, match: { path: /v1/repairs, tool: repairs }, drop: "**.noise" }
`;
const ways = useWays(PACK + MORE);
const without = (...names) => Object.entries(ways).filter(([name]) => !names.includes(name));

const MARKER = '"_pruned":"fields omitted"';
const NOISE = `"noise":"${'n'.repeat(400)}"`;
const SAFE = `{"items":[{"id":1,"note":"note 1"},{"id":2,"note":"note 2"}],"next":null,${MARKER}}`;
const LEAN = `{"items":[{"id":1},{"id":2}],"next":null,${MARKER}}`;

// biome-ignore format: a table reads best one row to a line
const TABLE = [
  ['a host-wide rule', '/v1/orders', 'safe', TEXT, { rule: 'acme/noise', body: SAFE }],
  ["an endpoint's rule", '/v1/orders', 'lean', JSON.stringify(DOCUMENT, null, 2), { rule: 'acme/orders', body: LEAN }],
  ['another shape than the rule expects', '/v1/orders', 'lean', `{"error":1.10,${NOISE}}`, { rule: 'acme/noise', body: `{"error":1.10,${MARKER}}` }],
  ['a rule that goes by shape', '/v1/pumps/1', 'lean', `{"kind":"Pump","id":1,"a":2,${NOISE}}`, { rule: 'acme/pumps', body: `{"kind":"Pump","id":1,${MARKER}}` }],
  ['a field that the request asks for', '/v1/a?fields=noise', 'safe', TEXT, { reason: 'nothing-to-cut' }],
  ['level off', '/v1/orders', 'off', TEXT, { reason: 'level-off' }],
  ['GraphQL', '/graphql', 'lean', TEXT, { reason: 'graphql' }],
  ['a raw file', '/files/a.json', 'lean', TEXT, { reason: 'raw-content' }],
  ['a marked document', '/v1/a', 'lean', `{${NOISE},${MARKER}}`, { reason: 'already-pruned' }],
  ['a cut smaller than its marker', '/v1/a', 'safe', '{"id":1,"noise":0}', { reason: 'no-saving' }],
];

describe.each(TABLE)('%s', (_, path, level, text, expected) => {
  it('meets the same fate by every way in', async () => {
    // These documents are known by their URL, which mcp wrap is not told.
    const taken = /pumps|files/.test(path) ? without() : without('mcp wrap');
    const { body = text, ...cause } = expected;
    const told = {
      prune: { body },
      createPruner: { body },
      'the hook': { body },
      'mcp wrap': { body },
      'rules explain': cause,
    };
    const fates = {};
    for (const [name, way] of taken) fates[name] = await way({ url: `https://${HOST}${path}`, level, text });
    expect(fates).toEqual(Object.fromEntries(taken.map(([name]) => [name, told[name] ?? expected])));
  });
});

describe('a list', () => {
  const url = `https://${HOST}/v1/repairs`;
  const items = Array.from({ length: 120 }, (_, id) => ({
    id,
    title: `Repair ${id}`,
    hours: id % 7,
    shop: 'Kiln Street',
  }));
  const text = JSON.stringify({
    items: items.map((item) => ({ ...item, noise: `${item.id} ${'noise '.repeat(30)}` })),
  });

  it('is folded to the same bytes by every way in', async () => {
    const bodies = {};
    for (const [name, way] of without('rules explain')) bodies[name] = (await way({ url, level: 'dense', text })).body;
    expect(bodies.prune).toContain('_folded');
    expect(JSON.parse(unfold(bodies.prune))).toEqual({ items, _pruned: 'fields omitted: items.noise' });
    expect(bodies).toEqual(Object.fromEntries(Object.keys(bodies).map((name) => [name, bodies.prune])));
  });

  it.each(without('rules explain'))('keeps its first items, each whole, under a budget: %s', async (_, way) => {
    const { body } = await way({ url, level: 'lean', text, maxTokens: 600 });
    const kept = JSON.parse(body);
    // The way to the original, which `body` lacks, takes the room of up to three items.
    expect(countTokens(body)).toBeLessThanOrEqual(600);
    expect(countTokens(body)).toBeGreaterThan(520);
    expect(kept.items).toEqual(items.slice(0, kept.items.length));
    expect(kept._pruned).toContain(`last ${120 - kept.items.length} of 120 items omitted`);
  });
});
