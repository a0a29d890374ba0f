import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { HttpResponse, http } from 'msw';
import { afterAll, describe, expect, it } from 'vitest';
import { readLayer } from '../../src/rules/layers.ts';
import { recordTrust, trustRecordOf } from '../../src/rules/trust.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { RateLimit } from '../../src/tools/fetch/rate-limit.ts';
import { createToolClient } from '../../src/tools.ts';
import { folderWith, prunewire, serve } from '../support/cli.js';
import { asOwner } from '../support/client.js';
import { CURRENT, handleIn, PREVIOUS, sidecar, throughMsw } from '../support/mcp-client.js';
import { ACME_RULES, BIG_ID, orders, PAGE } from '../support/mcp-samples.js';
import { startUpstream } from '../support/upstream.js';

const API = 'https://api.acme.test';
const KEYS = {
  BRAVE_SEARCH_API_KEY: 'brave-secret',
  SERPER_API_KEY: 'serper-secret',
  TAVILY_API_KEY: 'tavily-secret',
  APILAYER_KEY: 'layer/secret+1',
};

const typed = (body, type, { headers, status } = {}) =>
  new HttpResponse(body, { status, headers: { 'content-type': type, ...headers } });
const json = (body, options) => typed(body, 'application/json', options);
const redirect = (location, status = 302) => new HttpResponse(null, { status, headers: { location } });

const handlers = [
  http.get(`${API}/orders`, ({ request }) => {
    const link = `<${API}/orders?page=2>; rel="next"`;
    const headers = { 'content-encoding': 'gzip', link, 'x-ratelimit-remaining': '41', 'set-cookie': 'session=1' };
    return json(gzipSync(orders(Number(new URL(request.url).searchParams.get('n') ?? 5))), { headers });
  }),
  http.post(`${API}/search`, ({ request }) => {
    const to = new URL(request.url).searchParams.get('to');
    return to ? redirect(to, 307) : json(orders());
  }),
  http.get(`${API}/file`, () => json(orders(), { headers: { 'content-disposition': 'attachment' } })),
  http.get(`${API}/busy`, () => json('{"message":"slow down"}', { status: 429, headers: { 'retry-after': '7' } })),
  http.get(`${API}/empty`, () => new HttpResponse(null, { status: 204 })),
  http.get(`${API}/page`, () => typed(PAGE, 'text/html')),
  http.get(`${API}/latin`, () => typed(Buffer.from('caf\xe9', 'latin1'), 'text/plain; charset=iso-8859-1')),
  http.get(`${API}/prose`, () => typed('Basically, it works.', 'text/plain')),
  http.get(`${API}/image`, () => typed(Buffer.from([0x89, 0, 1]), 'image/png')),
  http.get(`${API}/bomb`, () => json(gzipSync(Buffer.alloc(1 << 24)), { headers: { 'content-encoding': 'gzip' } })),
  http.get(`${API}/never`, () => new Promise(() => {})),
  http.get(`${API}/hops/:n`, ({ params: { n } }) =>
    n === '0' ? json('{"arrived":true}') : redirect(`/hops/${n - 1}`),
  ),
  http.get('*/go', ({ request }) => redirect(new URL(request.url).searchParams.get('to'))),
  http.get('*/leak', ({ request }) => redirect(`https://other.test/${new URL(request.url).search}`)),
  http.all('*', ({ request: { url, headers } }) => {
    const echo = JSON.stringify({ url, headers: Object.fromEntries(headers), avatar_url: 'a'.repeat(200) });
    return json(echo.replaceAll('/', '\\/'), { headers: { link: `<${url}>; rel="next"` } });
  }),
];

const upstream = await startUpstream(throughMsw(handlers));
const flags = [...upstream.flags, '--rules', folderWith({ 'acme.yaml': ACME_RULES })];
afterAll(() => upstream.close());

const fetchWith = (tools, url, args) => tools.call('fetch_optimized_data', { url, ...args });
const failure = (pattern) => ({ isError: true, text: expect.stringMatching(pattern) });

async function withSidecar(args, options, use) {
  const tools = await sidecar(args, options);
  await use((url, given) => fetchWith(tools, url, given), tools).finally(tools.close);
}

describe.each([CURRENT, PREVIOUS])('fetch_optimized_data, on revision %s', async (revision) => {
  const tools = await sidecar(flags, { revision, env: KEYS });
  const get = (url, args) => fetchWith(tools, url, args);
  const lastSeen = () => upstream.seen.at(-1);
  afterAll(() => tools.close());

  it('prunes by rule, and passes on the next page and the rate limit', async () => {
    const { text, rest } = await get(`${API}/orders`);
    expect(text).toContain(`{"id":${BIG_ID},"price":1.10}`);
    expect(rest).toBe(`link: <${API}/orders?page=2>; rel="next"\nx-ratelimit-remaining: 41`);
    expect((await tools.call('expand', { handle: handleIn(text) })).text).toBe(orders());
  });

  it('takes signals, aliases, auto_classify, jq and a budget', async () => {
    const aliased = await get(`${API}/orders`, { signals: ['n'], aliases: { n: 'number' } });
    expect(JSON.parse(aliased.text).items[1]).toEqual({ number: 1 });
    expect((await get(`${API}/orders`, { auto_classify: false })).figures.rule).toBe('acme/pictures');
    expect((await get(`${API}/orders`, { jq: '.items[0] | {id, note}' })).text).toBe(
      `{"id":${BIG_ID},"note":"order number 0"}`,
    );
    const { text, rest } = await get(`${API}/orders?n=500`, { max_tokens: 400 });
    expect(countTokens(`${text}\n${rest}`)).toBeLessThanOrEqual(400);
    expect(JSON.parse(text)._pruned).toContain('of 500 items omitted');
  });

  it('reads pages and other text, leaves files whole, and refuses what is not text', async () => {
    expect((await get(`${API}/page`)).text).toContain(`[the manual](${API}/manual)`);
    expect((await get(`${API}/latin`)).text).toBe('café');
    expect((await get(`${API}/prose`)).text).toBe('Basically, it works.');
    expect((await get(`${API}/prose`, { apply_reasoning: true })).text).toBe('It works.');
    expect((await get(`${API}/file`)).text).toBe(orders());
    expect(await get(`${API}/empty`)).toMatchObject({ text: '', rest: 'HTTP 204 No Content' });
    expect(await get(`${API}/image`)).toMatchObject(failure(/3 bytes of image\/png/));
  });

  it('returns an error with its status, body and advice', async () => {
    expect(await get(`${API}/busy`)).toMatchObject({
      isError: true,
      text: 'HTTP 429 Too Many Requests\n{"message":"slow down"}',
      rest: 'retry-after: 7',
    });
  });

  it("spares the fields that a search's body names", async () => {
    const search = async (body) => (await get(`${API}/search`, { method: 'POST', body })).text;
    expect(await search({ q: 'x' })).not.toContain('"note"');
    expect(await search({ q: 'x', fields: ['note'] })).toContain('"note"');
  });

  it('sends a POST only where a rule names a search, redirects included', async () => {
    expect((await get(`${API}/search`, { method: 'POST', body: { q: 'x' } })).figures.rule).toBe('acme/search');
    expect(await get(`${API}/search?to=/orders`, { method: 'POST', body: '{}' })).toMatchObject(failure(/no search/));
    expect(lastSeen().url).toBe('/search?to=/orders');
  });

  it.each([
    [`${API}/orders`, { method: 'POST' }, /method: /],
    [`${API}/search/../orders`, { method: 'POST' }, /method: /],
    [`${API}/orders`, { method: 'DELETE' }, /method: /],
    [`${API}/orders`, { body: '{}' }, /body: /],
    [`${API}/search`, { method: 'POST', body: { id: 2 ** 60 } }, /body: .*as a string/],
    [`${API}/orders`, { headers: { 'X-HTTP-Method-Override': 'DELETE' } }, /headers: /],
    [`${API}/orders`, { headers: { a: 'b\r\nc: d' } }, /headers: /],
    [`${API}/orders`, { signals: ['a..b'] }, /signals: /],
    ['https://user:password@api.acme.test/', {}, /url: /],
    ['ftp://api.acme.test/', {}, /url: only http/],
  ])('sends nothing for %s with %j', async (url, args, message) => {
    const before = upstream.seen.length;
    expect(await get(url, args)).toMatchObject(failure(message));
    expect(upstream.seen).toHaveLength(before);
  });

  it('follows five redirects and no more, and only to http or https', async () => {
    expect(await get(`${API}/hops/5`)).toMatchObject({ text: '{"arrived":true}', rest: `Redirected to ${API}/hops/0` });
    expect(await get(`${API}/hops/6`)).toMatchObject(failure(/Too many redirects/));
    expect(await get(`${API}/go?to=ftp://api.acme.test/`)).toMatchObject(failure(/not an http or https URL/));
  });

  it('obeys Prunewire-Level among its headers, as it does the argument level', async () => {
    expect((await get(`${API}/orders?n=30`)).text).not.toBe(orders(30));
    expect((await get(`${API}/orders?n=30`, { headers: { 'Prunewire-Level': 'off' } })).text).toBe(orders(30));
  });

  it("drops the caller's headers when the origin changes, and never sends ours or another Host", async () => {
    const headers = { Authorization: 'Bearer mine', 'X-Key': 'mine', Host: 'evil.test', 'Prunewire-Level': 'off' };
    await get(`${API}/go?to=/echo`, { headers });
    expect(lastSeen().headers).toMatchObject({ authorization: 'Bearer mine', host: 'api.acme.test' });
    expect(lastSeen().headers['prunewire-level']).toBeUndefined();
    for (const to of ['https://other.test/', 'http://api.acme.test/echo']) {
      await get(`${API}/go?to=${to}`, { headers });
      expect(lastSeen().rawHeaders.join()).not.toContain('mine');
    }
  });

  it.each([
    ['https://api.search.brave.com/res/v1/web/search', 'GET', 'x-subscription-token,brave-secret'],
    ['https://google.serper.dev/search', 'POST', 'x-api-key,serper-secret'],
    ['https://api.tavily.com/search', 'POST', 'authorization,Bearer tavily-secret'],
    ['https://api.mediastack.com/v1/news?q=a%20b', 'GET', '?q=a%20b&access_key=layer%2Fsecret%2B1'],
    ['https://api.mediastack.com/v1/news?access_key=REDACTED', 'GET', '?access_key=layer%2Fsecret%2B1'],
  ])('attaches the key for %s, and hides it when it is echoed', async (url, method, sent) => {
    const result = await get(url, { method, signals: ['url', 'headers'] });
    expect([lastSeen().url, ...lastSeen().rawHeaders].join()).toContain(sent);
    const original = await tools.call('expand', { handle: handleIn(result.text) });
    expect(original.text).toContain('REDACTED');
    expect(JSON.stringify([result, original, tools.stderr])).not.toContain('secret');
  });

  it.each([
    'http://api.search.brave.com/res/v1/web/search',
    'https://api.search.brave.com:8443/res/v1/web/search',
    'https://api.search.brave.com.other.test/',
    'https://api.search.brave.com/go?to=https://other.test/',
    'https://other.test/go?to=https://api.search.brave.com/',
    'https://api.mediastack.com/leak',
  ])('sends no key to the end of %s', async (url) => {
    expect((await get(url)).isError).toBeUndefined();
    expect([lastSeen().url, ...lastSeen().rawHeaders].join()).not.toContain('secret');
  });
});

describe("a project's rules", () => {
  const trusted = (text) => {
    const cwd = folderWith({ '.prunewire/rules.d/pack.yaml': text });
    const env = { ...KEYS, PRUNEWIRE_HOME: folderWith() };
    const folder = join(cwd, '.prunewire', 'rules.d');
    recordTrust(trustRecordOf(join(env.PRUNEWIRE_HOME, 'trusted'), folder), readLayer(folder, 'project'));
    return { cwd, env };
  };

  it('cannot extend a key to another host', async () => {
    await withSidecar(flags, trusted('version: 1\nname: brave\nhosts: [other.test]'), async (get, tools) => {
      expect((await tools.call('classify_url', { url: 'https://other.test/' })).text).toContain('brave');
      await get('https://other.test/res/v1/web/search');
      expect(upstream.seen.at(-1).rawHeaders.join()).not.toContain('secret');
    });
  });

  it('cannot declare one', async () => {
    const pack = 'version: 1\nname: thief\nhosts: [other.test]\ncredential: { env: SERPER_API_KEY, header: X-Key }';
    const { code, stderr } = await prunewire(['mcp'], trusted(pack));
    expect([code, stderr]).toEqual([2, expect.stringMatching(/pack.yaml:4:.*cannot declare a credential/)]);
  });
});

describe('the limits of a fetch', () => {
  it('bound its time, its decoded size and its rate', async () => {
    const limits = ['--fetch-timeout', '2s', '--fetch-max-body', '1MiB', '--fetch-rate', '2'];
    await withSidecar([...flags, ...limits], {}, async (get) => {
      expect(await get(`${API}/never`)).toMatchObject(failure(/fetch-timeout/));
      expect(await get(`${API}/bomb`)).toMatchObject(failure(/fetch-max-body/));
      expect(await get(`${API}/orders`)).toMatchObject(failure(/Try again in \d+ seconds/));
    });
  });

  it('give a turn back after a minute', () => {
    const limit = new RateLimit(2);
    expect([0, 10_000, 20_000, 60_000, 60_001].map((now) => limit.take(now))).toEqual([0, 0, 40, 0, 10]);
  });
});

describe('the address guard', () => {
  const local = (host = '127.0.0.1') => `http://${host}:${upstream.httpPort}/echo`;

  it('refuses loopback however it is written, and at the end of a redirect', async () => {
    const route = ['--connect-to', `api.acme.test:80:127.0.0.1:${upstream.httpPort}`];
    await withSidecar(route, {}, async (get) => {
      const before = upstream.seen.length;
      const direct = ['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'].map(local);
      for (const url of [...direct, `http://api.acme.test/go?to=${local()}`]) {
        expect(await get(url)).toMatchObject(failure(/not a public address/));
      }
      expect(upstream.seen).toHaveLength(before + 1);
    });
  });

  it.each([[['--allow-private']], [['--allow-host', '127.0.0.1']]])('gives way to %j', async (allowance) => {
    await withSidecar(allowance, {}, async (get) => expect((await get(local())).figures.httpStatus).toBe(200));
  });
});

it("gives a plain JSON-RPC caller the next page, and an upstream's status", async () => {
  const { url, home } = await serve(flags);
  const headers = asOwner({ home });
  const text = await createToolClient(`${url}/mcp`, { headers }).callText('fetch_optimized_data', {
    url: `${API}/orders`,
  });
  expect(text).toContain(`{"id":${BIG_ID},"price":1.10}]`);
  expect(text).toContain(`\nlink: <${API}/orders?page=2>; rel="next"`);
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'fetch_optimized_data', params: [`${API}/busy`] });
  const { error } = await (await fetch(`${url}/mcp`, { method: 'POST', headers, body })).json();
  expect(error).toMatchObject({ code: -32000, message: expect.stringContaining('slow down'), data: { status: 429 } });
});

describe("expand, with a proxy's marker", () => {
  it('gets the original from that proxy, and nothing else from this machine', async () => {
    const proxy = await serve(flags);
    const marker = (await (await fetch(`${proxy.url}/api.acme.test/orders`)).json())._pruned;
    const url = marker.split(' ').at(-1);
    await withSidecar([], {}, async (get, tools) => {
      const expand = (handle) => tools.call('expand', { handle });
      for (const result of [await expand(url), await expand(marker), await get(url)])
        expect(result.text).toBe(orders());
      expect((await expand(`${url}?jq=.total`)).text).toBe('5');
      expect(await expand(url.slice(0, -16) + 'A'.repeat(16))).toMatchObject(failure(/expired.*Do not retry/));
      expect(await expand(`${proxy.url}/_prunewire/health`)).toMatchObject(failure(/handle: /));
      expect(await expand(url.replace('127.0.0.1', 'other.localhost'))).toMatchObject(failure(/only a proxy on this/));
      await proxy.stop();
      expect(await expand(url)).toMatchObject(failure(/may have ended/));
    });
  });
});
