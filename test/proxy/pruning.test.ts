import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { countTokens } from '../../src/text/tokens.ts';
import { DOCUMENT, HOST, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { connect, connectTls, own, request, talk, WAYS } from '../support/client.js';
import { json } from '../support/upstream.js';

const world = useAcme();
const get = (options, url = ORDERS) => request(world.proxy, url, options);
const answer = (...args) => {
  world.upstream.handle = json(...args);
};

describe.each(WAYS)('by %s', (way) => {
  it('prunes a response, says so, and serves the original byte for byte', async () => {
    const pretty = JSON.stringify(DOCUMENT, null, 2);
    answer(pretty);
    const { json, headers, body, outcome } = await get({ way });
    const url = headers['prunewire-original'];
    expect(json()).toEqual({
      items: [
        { id: 1, note: 'note 1' },
        { id: 2, note: 'note 2' },
      ],
      next: null,
      _pruned: `fields omitted; original: ${url}`,
    });
    expect(url).toMatch(new RegExp(`^${world.proxy.url}/_prunewire/o/[\\w-]{16}$`));
    expect(countTokens(json()._pruned)).toBeLessThanOrEqual(45);
    expect(outcome).toBe(`pruned; rule=acme/noise; level=safe; from=${pretty.length}; to=${body.length}`);
    expect((await own(world.proxy, url)).text).toBe(pretty);
    expect(world.upstream.seen).toHaveLength(1);
  });

  it('leaves a host with no pack alone', async () => {
    const body = `{"webSocketDebuggerUrl":"ws://127.0.0.1:9222/x","avatar_url":"https://a.test/${'a'.repeat(300)}"}`;
    answer(body);
    expect(await get({ way, ca: world.upstream.ca }, 'other.test/json')).toMatchObject({
      text: body,
      outcome: undefined,
    });
  });
});

describe('a tunnel', () => {
  it('that carries plain HTTP is pruned', async () => {
    const { socket } = await connect(world.proxy, `${HOST}:80`);
    expect(await talk(socket, `GET /v1/orders HTTP/1.1\r\nHost: ${HOST}\r\nConnection: close\r\n\r\n`)).toContain(
      '"_pruned"',
    );
  });

  it.each(['git/2.45.0', 'npm/10.8.2 node/v20.19.0', 'pip/24.0 {}'])('for %s is not opened', async (agent) => {
    const socket = await connectTls(world.proxy, HOST, { ca: world.upstream.ca, headers: { 'User-Agent': agent } });
    expect(socket.authorized).toBe(true);
    socket.destroy();
  });

  it.each([`not${HOST}`, `${HOST}.other.test`])(
    'to %s is not opened, since hosts match on whole labels',
    async (host) => {
      expect((await get({ way: 'HTTPS_PROXY', ca: world.upstream.ca }, `${host}/v1/orders`)).text).toBe(TEXT);
    },
  );

  it('goes where its CONNECT said, whatever Host says inside it', async () => {
    await get({ way: 'HTTPS_PROXY', headers: { Host: 'other.test' } });
    expect(world.upstream.seen[0].headers.host).toBe(HOST);
  });
});

describe('who reads decides how much is cut', () => {
  const safe = /^pruned; rule=acme\/noise; level=safe/;
  const lean = /^pruned; rule=acme\/orders; level=lean/;
  it.each([
    ['HTTP_PROXY', { 'User-Agent': 'curl/8.5.0' }, safe],
    ['HTTP_PROXY', { 'User-Agent': 'Python/3.12 aiohttp/3.9' }, safe],
    ['HTTP_PROXY', { 'User-Agent': 'GitHub CLI 2.50.0', Accept: '*/*' }, safe],
    [
      'HTTP_PROXY',
      { 'User-Agent': 'GitHub CLI 2.50.0', Accept: 'application/vnd.github.merge-info-preview+json' },
      /reason=client$/,
    ],
    ['HTTP_PROXY', { 'User-Agent': 'acme-sdk/1.0 node' }, /reason=client$/],
    ['HTTP_PROXY', { 'User-Agent': 'acme-sdk/1.0', 'Prunewire-Level': 'LEAN' }, lean],
    ['HTTP_PROXY', { 'Prunewire-Level': 'off' }, /reason=level-off$/],
    ['base URL', { 'User-Agent': 'acme-sdk/1.0' }, safe],
    ['base URL', { 'User-Agent': 'npm/10.8.2', 'Prunewire-Level': 'lean' }, /reason=package-manager$/],
  ])('%s with %j', async (way, headers, outcome) => {
    expect((await get({ way, headers })).outcome).toMatch(outcome);
    expect(world.upstream.seen[0].rawHeaders.join()).not.toMatch(/prunewire/i);
  });

  it('steps back to safe when lean meets another shape', async () => {
    answer({ message: 'moved', noise: 'n'.repeat(300) });
    expect((await get({ headers: { 'Prunewire-Level': 'lean' } })).outcome).toMatch(safe);
  });

  it('prunes a POST only where a rule names it', async () => {
    const post = async (path) =>
      (await get({ method: 'POST', body: '{}', headers: { 'Prunewire-Level': 'lean' } }, HOST + path)).outcome;
    expect(await post('/v1/search')).toMatch(/^pruned; rule=acme\/search/);
    expect(await post('/v1/orders')).toBe('skipped; reason=method');
  });

  it('spares a field that the request asked for', async () => {
    const { items } = (await get({ headers: { 'Prunewire-Level': 'lean' } }, `${ORDERS}?expand[]=items.note`)).json();
    expect(items[0]).toEqual({ id: 1, note: 'note 1' });
  });

  it('takes a keep list from Prunewire-Fields', async () => {
    expect((await get({ headers: { 'Prunewire-Fields': 'items.note, next' } })).json().items).toEqual([
      { note: 'note 1' },
      { note: 'note 2' },
    ]);
  });

  it('meets Prunewire-Max-Tokens by a real count, and says how many items are left out', async () => {
    answer({ total: 120, slugs: Array.from({ length: 120 }, (_, at) => `r${at}`) });
    const { text, json } = await get({ headers: { 'Prunewire-Max-Tokens': '150' } });
    expect(countTokens(text)).toBeLessThanOrEqual(150);
    expect(countTokens(text)).toBeGreaterThan(140);
    expect(json()._pruned).toMatch(`last ${120 - json().slugs.length} of 120 items omitted; original: http`);
  });

  it('goes to lean before a budget costs any text or item', async () => {
    answer({ items: [{ id: 1, note: 'word '.repeat(500) }] });
    const { json, outcome } = await get({ headers: { 'Prunewire-Max-Tokens': '200' } });
    expect(outcome).toMatch(lean);
    expect(json()._pruned).toMatch(/^fields omitted; original/);
  });

  it('cuts nothing on a host with no pack when the request asks for lean', async () => {
    answer({ id: 1, ok: false, count: 0, avatar_url: `https://a.test/${'a'.repeat(300)}` });
    const { json, outcome } = await get({ headers: { 'Prunewire-Level': 'lean' } }, 'other.test/x');
    expect(outcome).toBe('skipped; reason=no-rule');
    expect(Object.keys(json())).toEqual(['id', 'ok', 'count', 'avatar_url']);
  });

  it.each([{ 'Prunewire-Level': 'max' }, { 'Prunewire-Max-Tokens': '-1' }, { 'Prunewire-Fields': 'a..b' }])(
    'refuses %j',
    async (headers) => {
      expect((await get({ headers })).status).toBe(400);
      expect(world.upstream.seen).toEqual([]);
    },
  );
});

describe('passes through byte for byte', () => {
  it.each([
    ['status', { status: 404 }],
    ['content-type', { headers: { 'Content-Type': 'text/plain' } }],
    ['graphql', { path: '/graphql?query=%7Bid%7D' }],
    ['raw-content', { headers: { 'Content-Disposition': 'attachment; filename=a.json' } }],
    ['raw-content', { asked: { Accept: 'application/vnd.acme.raw+json' } }],
    ['range', { asked: { Range: 'bytes=0-' } }],
    ['no-transform', { asked: { 'Cache-Control': 'no-transform' } }],
    ['no-transform', { headers: { 'Cache-Control': 'public, no-transform' } }],
    ['signed', { headers: { Signature: 'sig1=:YQ==:' } }],
    ['invalid-json', { body: TEXT.slice(0, -9) }],
    ['invalid-json', { body: '' }],
    ['invalid-utf8', { body: Buffer.from(TEXT.replace('note 1', '\xe9'), 'latin1') }],
    ['unknown-coding', { headers: { 'Content-Encoding': 'zstd' } }],
    ['invalid-coding', { body: zlib.gzipSync(TEXT).subarray(0, -9), headers: { 'Content-Encoding': 'gzip' } }],
    ['nothing-to-cut', { body: zlib.gzipSync('{"id":1}'), headers: { 'Content-Encoding': 'gzip' } }],
    ['no-saving', { body: '{"id":1,"noise":0}' }],
    ['no-marker-place', { body: `[[${TEXT}]]` }],
  ])('for the reason %s', async (reason, { body = TEXT, headers, status = 200, asked, path = '/v1/orders' }) => {
    answer(body, { ETag: '"real"', ...headers }, status);
    const response = await get({ headers: asked }, HOST + path);
    expect(response).toMatchObject({ status, body: Buffer.from(body), outcome: `skipped; reason=${reason}` });
    expect(response.headers).toMatchObject({ etag: '"real"' });
    expect(response.headers['content-encoding']).toBe(headers?.['Content-Encoding']);
  });
});

describe('codings', () => {
  it.each([
    ['gzip', zlib.gzipSync],
    ['deflate', zlib.deflateSync],
    ['deflate', zlib.deflateRawSync],
    ['br', zlib.brotliCompressSync],
  ])('reads %s, and sends headers that describe the bytes sent', async (coding, compress) => {
    answer(compress(TEXT), { 'Content-Encoding': coding });
    const { headers, body, json } = await get();
    expect(json()._pruned).toBeDefined();
    expect([headers['content-encoding'], Number(headers['content-length'])]).toEqual([undefined, body.length]);
    expect((await own(world.proxy, headers['prunewire-original'])).text).toBe(TEXT);
  });

  it('offers upstream only what it can read, and only where it may prune', async () => {
    await get({ headers: { 'Accept-Encoding': 'gzip, zstd, br;q=0.5' } });
    await get({ headers: { 'Accept-Encoding': 'gzip, zstd' } }, 'other.test/');
    expect(world.upstream.seen.map(({ headers }) => headers['accept-encoding'])).toEqual([
      'gzip, br;q=0.5',
      'gzip, zstd',
    ]);
  });

  it('prunes each line of JSON Lines', async () => {
    answer(`${TEXT}\n${TEXT}\n`, { 'Content-Type': 'application/x-ndjson' });
    const lines = (await get()).text.trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line).items[0])).toEqual([
      { id: 1, note: 'note 1' },
      { id: 1, note: 'note 1' },
    ]);
  });

  it('prunes a body too large for the event loop just the same', async () => {
    const large = JSON.stringify({
      items: Array.from({ length: 20_000 }, (_, id) => ({ id, noise: 'n'.repeat(300) })),
    });
    answer(zlib.gzipSync(large), { 'Content-Encoding': 'gzip' });
    const { json, headers } = await get();
    expect(json().items.at(-1)).toEqual({ id: 19_999 });
    expect((await own(world.proxy, headers['prunewire-original'])).text === large).toBe(true);
  });
});

describe('an original', () => {
  const originalUrl = async () => (await get()).headers['prunewire-original'];

  it('has the same handle each time, and another body has another', async () => {
    const [first, second] = [await originalUrl(), await originalUrl()];
    answer(`${TEXT} `);
    expect([second === first, (await originalUrl()) === first]).toEqual([true, false]);
  });

  it('is not pruned again when it is fetched through the proxy, or through a tunnel to it', async () => {
    const { host, pathname } = new URL(await originalUrl());
    expect((await get({ headers: { 'Prunewire-Level': 'lean' } }, host + pathname)).text).toBe(TEXT);
    const { socket } = await connect(world.proxy, host);
    expect(await talk(socket, `GET ${pathname} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`)).toContain(
      TEXT,
    );
  });

  it('answers a jq filter, with large ids intact', async () => {
    answer(`{"id":725653563933458432,"noise":"${'n'.repeat(300)}"}`);
    const url = await originalUrl();
    expect((await own(world.proxy, `${url}?jq=.id`)).text).toBe('725653563933458432\n');
    expect((await own(world.proxy, `${url}?jq=.[`)).json()).toMatchObject({ status: 400, code: 'bad-filter' });
  });

  it('that is unknown gets 410, which says not to retry and what to do', async () => {
    const { status, json } = await own(world.proxy, '/_prunewire/o/AAAAAAAAAAAAAAAA');
    expect(status).toBe(410);
    expect(json().detail).toMatch(/Do not retry.*Prunewire-Level: off/);
  });
});

it('logs one line a request, with no query value, credential or handle', async () => {
  const { headers } = await get({ headers: { Authorization: 'Bearer hush' } }, `${HOST}/v1/logged?key=hush`);
  await own(world.proxy, `${headers['prunewire-original']}?jq=hush`);
  await get({}, `${HOST}/v1/last`);
  await expect.poll(() => world.proxy.stderr).toContain('/v1/last');
  const lines = world.proxy.log().filter(({ path }) => path === '/v1/logged');
  expect(lines).toMatchObject([{ host: HOST, status: 200, outcome: 'pruned', rule: 'acme/noise', from: TEXT.length }]);
  expect(world.proxy.stderr).not.toMatch(new RegExp(`hush|${headers['prunewire-original'].slice(-16)}`));
});

it('counts requests in Prometheus text, with no host or path as a label', async () => {
  await get();
  const { text, headers } = await own(world.proxy, '/_prunewire/metrics');
  expect(headers['content-type']).toMatch(/^text\/plain; version=0.0.4/);
  expect(text).toMatch(/^prunewire_requests_total\{way="proxy",outcome="pruned",reason=""\} [1-9]/m);
  expect(text).not.toMatch(/acme\.test|v1/);
});
