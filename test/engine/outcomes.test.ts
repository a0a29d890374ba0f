import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, describe, expect, it } from 'vitest';
import { Pruner } from '../../src/engine/pruner.ts';
import { prune, wrapFetch } from '../../src/index.ts';
import { RuleSet } from '../../src/rules/rule-set.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { acmeRules, HOST, ORDERS, pictureRules, TEXT, useAcme } from '../support/acme.js';
import { folderWith, prunewire, ROOT } from '../support/cli.js';
import { own } from '../support/client.js';
import { handleIn, PREVIOUS, sidecar } from '../support/mcp-client.js';
import { orders, PAGE } from '../support/mcp-samples.js';

const world = useAcme();
const statsOf = async (home, ...flags) =>
  (await prunewire(['stats', ...flags], { env: { PRUNEWIRE_HOME: home } })).stdout;

describe('a document that already has a marker', async () => {
  const tools = await sidecar(['--level', 'lean', ...pictureRules()]);
  afterAll(() => tools.close());

  it('is fitted to a budget, and its marker still tells of the first cut', async () => {
    const first = await tools.call('compress', { input: orders(200) });
    const { text } = await tools.call('compress', { input: first.text, max_tokens: 1500 });
    const { items, _pruned } = JSON.parse(text);
    expect(countTokens(text)).toBeLessThanOrEqual(1500);
    expect(items.length).toBeGreaterThan(20);
    expect(_pruned).toBe(
      `fields omitted; no room for items.Customer; last ${200 - items.length} of 200 items omitted from items; ` +
        `cut before (fields omitted) from ${first.figures.handle}; expand handle: ${handleIn(text)}`,
    );
    expect((await tools.call('expand', { handle: handleIn(text) })).text).toBe(first.text);
  });

  it('is fitted by the library too, whatever its _pruned holds', async () => {
    const { body } = await prune(orders(200).replace('{', '{"_pruned":true,'), { maxTokens: 500 });
    expect(JSON.parse(body)._pruned).toMatch(/^fields omitted; .*last \d+ of 200 items omitted from items$/);
  });
});

describe('the fetch tool', () => {
  it.each([
    ['attachment; filename="report.html"', PAGE],
    ['inline; filename="index.html"', expect.stringMatching(/^# Kettles/)],
  ])('on a page with Content-Disposition: %s', async (disposition, text) => {
    world.upstream.handle = (_, response) =>
      response.writeHead(200, { 'Content-Type': 'text/html', 'Content-Disposition': disposition }).end(PAGE);
    const tools = await sidecar(world.upstream.flags);
    expect((await tools.call('fetch_optimized_data', { url: `https://${HOST}/report` })).text).toEqual(text);
    await tools.close();
  });
});

describe.each([
  ['a Blob', (text) => new Blob([text])],
  ['an ArrayBuffer', (text) => new TextEncoder().encode(text).buffer],
  ['a DataView', (text) => new DataView(new TextEncoder().encode(text).buffer)],
  ['a web stream', (text) => new Blob([text]).stream()],
  ['a Node stream', (text) => Readable.from([Buffer.from(text)])],
])('wrapFetch, with a body in %s', (_, bodyOf) => {
  const echo = async (url, init) => new Response(await new Request(url, init).text());
  const patch = (text) =>
    wrapFetch(echo, { rules: acmeRules().slice(1) })(`https://${ORDERS}`, {
      method: 'PATCH',
      body: bodyOf(text),
      duplex: 'half',
    });

  it('refuses a pruned document', async () => {
    expect((await patch('{"id":1,"_pruned":"fields omitted"}')).status).toBe(409);
  });

  it.each([TEXT, 'not JSON'])('sends any other whole', async (text) => {
    expect(await (await patch(text)).text()).toBe(text);
  });
});

it('rules explain says that the proxy skips GraphQL and writes, and why', async () => {
  const explain = async (...args) => (await prunewire(['rules', 'explain', ...acmeRules(), ...args])).stdout;
  const graphql = await explain(`https://${HOST}/graphql`);
  expect(graphql).toContain('a GraphQL response holds only what was asked for (skipped; reason=graphql)');
  expect(graphql).not.toContain('wins');
  expect(await explain('--method', 'PUT', ORDERS)).toContain('skipped; reason=method');
});

describe("the library's prune says when a budget cannot be met", () => {
  it.each([
    [orders(50), true],
    [`{"n":${'1234567890'.repeat(50)}}`, false],
  ])('%#', async (text, pruned) => {
    expect(await prune(text, { maxTokens: 5 })).toMatchObject({ pruned, overBudget: true });
    expect(await prune(text, { maxTokens: 1000 })).not.toHaveProperty('overBudget');
  });
});

it('a tool call at /mcp is logged by name without its arguments, and its saving is on the dashboard', async () => {
  const params = { input: TEXT, url: `https://${ORDERS}?key=hush` };
  await own(world.proxy, '/mcp', {
    method: 'POST',
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'compress', params }),
  });
  await expect
    .poll(() => world.proxy.log().filter(({ tool }) => tool))
    .toMatchObject([{ way: 'tools', tool: 'compress', outcome: 'pruned', rule: 'acme/orders' }]);
  expect(world.proxy.stderr).not.toMatch(/hush|note 1/);
  const { saved } = (await own(world.proxy, '/_prunewire/api/savings/hour')).json();
  expect(saved.rules.rows).toMatchObject([{ name: 'acme/orders', ways: ['tools'], responses: 1 }]);
});

it('stats counts what the tools and mcp wrap save, by rule and way in, less what is expanded', async () => {
  const env = { PRUNEWIRE_HOME: folderWith() };
  const tools = await sidecar(['--level', 'lean', ...acmeRules(), ...world.upstream.flags], { env });
  // The model wrote this one, so it adds a response and no saving.
  await tools.call('compress', { input: ` ${TEXT}`, url: `https://${ORDERS}` });
  const { text } = await tools.call('fetch_optimized_data', { url: `https://${ORDERS}` });
  const part = await tools.call('expand', { handle: handleIn(text), jq: '.items[0].note' });
  const server = [process.execPath, join(ROOT, 'test', 'support', 'mcp-server.js')];
  const wrap = await sidecar(['wrap', ...pictureRules(), '--', ...server], { env, revision: PREVIOUS });
  await wrap.call('untyped');
  await Promise.all([tools.close(), wrap.close()]);

  const { byWay } = JSON.parse(await statsOf(env.PRUNEWIRE_HOME, '--json'));
  const bytesSaved = TEXT.length - text.length - part.text.length;
  expect(byWay.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
    {
      name: 'tools',
      rules: [{ name: 'acme/orders', responses: 2, inputsReduced: 1, originalsFetched: 1, bytesSaved }],
    },
    { name: 'wrap', rules: [{ name: 'any/pictures', responses: 1 }] },
  ]);
  expect(await statsOf(env.PRUNEWIRE_HOME)).toMatch(/acme\/orders +2 +tools /);
});

it.each([
  ['on the spot', undefined],
  ['on a worker', { tokens: 10 }],
])('a bug that throws %s lets the document through, and is reported as ours', async (_, budget) => {
  const stacks = [];
  const listener = { crashed: (stack) => stacks.push(stack) };
  const pruner = new Pruner({ rules: () => new RuleSet([]), workTimeout: 50_000, listener });
  // No way in lets such a rule through, so it stands for a bug.
  const reader = { kind: 'caller', level: 'lean', budget, rules: [{ name: 'broken', spec: { keep: [7] } }] };
  const outcome = await pruner.prune({ format: 'json', bytes: Buffer.from(TEXT) }, {}, reader);
  expect(outcome).toMatchObject({ kind: 'skipped', reason: 'internal-error' });
  expect(stacks).toEqual([expect.stringMatching(/^TypeError.*parsePath/s)]);
});
