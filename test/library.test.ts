import { describe, expect, it } from 'vitest';
import { builtInTools, prune, startProxy, wrapFetch } from '../src/index.ts';
import { acmeRules, ORDERS, TEXT, useAcme } from './support/acme.js';
import { execute, prunewire, ROOT } from './support/cli.js';
import { request } from './support/client.js';
import { json } from './support/upstream.js';

const world = useAcme();
const rules = acmeRules().slice(1);

it('exports what it promises, and importing it starts nothing', async () => {
  // Node 24 sets its own dispatcher as soon as node:http is imported, so it is a change of dispatcher that is looked for.
  const script = `await import('node:http');
    const state = () => [process.eventNames().length, globalThis[Symbol.for('undici.globalDispatcher.1')]];
    const before = state();
    const names = Object.keys(await import('prunewire'));
    const busy = process.getActiveResourcesInfo().filter((name) => /Timeout|TCP|Port/.test(name));
    console.log(names.join(), busy.length, state().some((value, at) => value !== before[at]))`;
  const { stdout } = await execute(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
  expect(stdout).toBe('builtInTools,createPruner,prune,startProxy,unfold,wrapFetch 0 false\n');
});

describe('prune', () => {
  it('goes by URL, and returns the kind of body that it was given', async () => {
    const body = '{"items":[{"id":1},{"id":2}],"next":null,"_pruned":"fields omitted"}';
    expect(await prune(TEXT, { url: `https://${ORDERS}`, rules })).toEqual({
      pruned: true,
      body,
      rule: 'acme/orders',
      level: 'lean',
    });
    expect((await prune(new TextEncoder().encode(TEXT), { url: new URL(`https://${ORDERS}`), rules })).body).toEqual(
      Buffer.from(body),
    );
  });

  it('goes by a rule, which is checked', async () => {
    expect((await prune(TEXT, { rule: { keep: ['items.note'] } })).body).toContain('[{"note":"note 1"}');
    await expect(prune(TEXT, { rule: { kep: ['a'] } })).rejects.toThrow('there is no action "kep"');
  });

  it('hands back what it cannot prune, with the reason', async () => {
    expect(await prune('{"a":', { level: 'safe' })).toEqual({ pruned: false, body: '{"a":', reason: 'invalid-json' });
  });
});

it('startProxy starts a proxy that prunes, and close stops it', async () => {
  const { url, ca, close } = await startProxy({
    rules,
    connectTo: world.upstream.connectTo,
    upstreamCa: [world.upstream.caFile],
    upstreamProxy: 'none',
  });
  const proxy = { ca, port: Number(new URL(url).port) };
  expect((await request(proxy, ORDERS, { way: 'HTTPS_PROXY' })).outcome).toMatch(/^pruned/);
  await close();
  await expect(request(proxy, ORDERS)).rejects.toThrow('ECONNREFUSED');
});

describe('wrapFetch', () => {
  const toLoopback = (input, init) => {
    const url = (input.url ?? input).replace(/^https:\/\/[^/]*/, `http://127.0.0.1:${world.upstream.httpPort}`);
    return fetch(input.url ? new Request(url, input) : url, init);
  };
  const pruning = wrapFetch(toLoopback, { rules });
  const url = `https://${ORDERS}`;

  it("prunes, and answers for its marker's URL", async () => {
    const response = await pruning(new Request(url, { headers: { 'Prunewire-Level': 'lean', 'X-Own': '1' } }));
    const { items, _pruned } = await response.json();
    expect(items).toEqual([{ id: 1 }, { id: 2 }]);
    expect(await (await pruning(_pruned.split(' ').at(-1))).text()).toBe(TEXT);
    expect(world.upstream.seen.map(({ headers }) => [headers['x-own'], headers['prunewire-level']])).toEqual([
      ['1', undefined],
    ]);
  });

  it('passes on what it cannot prune, and an event stream at once', async () => {
    world.upstream.handle = json('{"a":');
    const broken = await pruning(url);
    expect([broken.headers.get('prunewire-status'), await broken.text()]).toEqual([
      'skipped; reason=invalid-json',
      '{"a":',
    ]);
    world.upstream.handle = (_, response) =>
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('data: 1\n\n');
    const reader = (await pruning(url)).body.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe('data: 1\n\n');
    await reader.cancel();
  });

  it('refuses a pruned document that is written back, and sends on any other', async () => {
    const put = { method: 'PUT', body: await (await pruning(url)).text() };
    expect([(await pruning(url, put)).status, (await pruning(new Request(url, put))).status]).toEqual([409, 409]);
    expect((await pruning(new Request(url, { ...put, body: TEXT }))).status).toBe(200);
    expect(world.upstream.seen).toHaveLength(2);
  });

  it('refuses it for a host with no pack too, once that host has been pruned', async () => {
    const other = 'https://packless.test/v1/orders';
    const body = await (await pruning(other, { headers: { 'Prunewire-Fields': 'items.id' } })).text();
    expect((await pruning(other, { method: 'PUT', body })).status).toBe(409);
  });

  it('prunes an SDK in the example', async () => {
    const sample = Object.values((await import('../examples/demo.json')).default).at(-1);
    world.upstream.handle = json(sample);
    // A proxy that prunes nothing is what sends the example's real host name to loopback.
    const { stdout } = await prunewire([
      'run',
      '--level',
      'off',
      ...world.upstream.flags,
      '--',
      process.execPath,
      'examples/pruned-fetch.js',
      'acme',
      'widgets',
    ]);
    expect(stdout).toMatch(
      new RegExp(`"_pruned".*\npruned; rule=github/repository.*has ${Object.keys(sample).length} fields`),
    );
  });
});

it("builtInTools gives the sidecar's tools", async () => {
  expect((await builtInTools()).map(({ name }) => name)).toEqual(expect.arrayContaining(['compress', 'expand']));
});
