import { once } from 'node:events';
import net from 'node:net';
import { join } from 'node:path';
import tls from 'node:tls';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { folderWith, prunewire, serve } from '../support/cli.js';
import { asOwner } from '../support/client.js';
import { api, latest, listed, own, totalsOn } from '../support/dashboard.js';
import { sidecar } from '../support/mcp-client.js';
import { json, startUpstream } from '../support/upstream.js';

const PACK = `
version: 1
name: acme
hosts: [api.acme.test]
links: [next]
rules:
  - id: noise
    drop: ["**.noise"]
  - id: brief
    level: lean
    keep: [id, next]
`;
const NOISE = 'a rendering hint '.repeat(40);
const PLAIN = { id: 1, noise: NOISE };
const TOKEN = 'open-sesame-0123456789';

let upstream = null;
let proxy = null;

const start = (args = [], options = {}) =>
  serve(['--rules', folderWith({ 'acme.yaml': PACK }), ...upstream.flags, ...args], options);

async function call(through, body, { path = 'api.acme.test/things', headers = {}, answer } = {}) {
  upstream.handle = json(body, answer);
  const response = await fetch(`${through.url}/${path}`, { headers });
  return { text: await response.text(), original: response.headers.get('prunewire-original') };
}

async function tunnelTo(host) {
  const socket = net.connect(proxy.port, '127.0.0.1');
  socket.write(`CONNECT ${host}:443 HTTP/1.1\r\nUser-Agent: curl/8.5.0\r\n\r\n`);
  await once(socket, 'data');
  return socket;
}

beforeAll(async () => {
  upstream = await startUpstream();
  proxy = await start();
});
afterAll(() => upstream.close());

describe('the page', () => {
  it('comes under a policy that allows nothing inline, foreign or framed', async () => {
    const response = await own(proxy, '');
    const policy = response.headers.get('content-security-policy');
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'.*require-trusted-types-for 'script'/);
    expect(policy).not.toMatch(/unsafe|\*|http/);
    const links = [...(await response.text()).matchAll(/(?:href|src)="(.*?)"/g)].map(([, link]) => link);
    expect(links.length).toBeGreaterThan(2);
    for (const link of links) expect([link, (await own(proxy, link)).status]).toEqual([link, 200]);
  });

  it.each([
    'nothing',
    'page/missing.js',
    'page/main.d.ts',
    'page/..%2Froutes.js',
    'api/savings/constructor',
    'api/requests/x',
    'api/requests/x/original',
  ])('has nothing at %s', async (path) => {
    expect(await (await own(proxy, path)).json()).toMatchObject({ status: 404, code: 'not-found' });
  });

  it('needs the token for the page, its files and its data, and does not list its own refusals', async () => {
    const guarded = await start([], { env: { PRUNEWIRE_TOKEN: TOKEN } });
    await call(guarded, PLAIN, { headers: { 'Prunewire-Token': TOKEN } });
    const authorization = `Basic ${btoa(`anyone:${TOKEN}`)}`;
    const [{ id }] = await listed(guarded, { authorization });
    const parts = ['', '/original', '/received', '/lines', '/find?text=id'].map((part) => `api/requests/${id}${part}`);
    for (const path of ['', 'page/main.js', 'api/welcome', 'api/requests', 'api/savings/day', ...parts]) {
      const refused = await own(guarded, path, {});
      expect([refused.status, refused.headers.get('www-authenticate')]).toEqual([401, expect.stringMatching(/Basic/)]);
      expect((await own(guarded, path, { authorization })).status).toBe(200);
    }
    expect(await listed(guarded, { authorization })).toHaveLength(1);
    await guarded.stop();
  });
});

describe('a request', () => {
  it('shows the names in its query, and only values that cannot be secrets', async () => {
    const path = 'api.acme.test/hook/Zk3v9QmB1xT0aLw2Zk3v9QmB?page=2&state=open&key=hush&pin=123&q=hush&hush0123456789';
    const { original } = await call(proxy, PLAIN, { path });
    const detail = await latest(proxy);
    expect(detail.request).toMatchObject({ path: '/hook/…', query: '?page=2&state=open&key=…&pin=…&q=…&…' });
    expect(JSON.stringify([await listed(proxy), detail])).not.toMatch(new RegExp(`hush|${original.split('/').at(-1)}`));
  });

  it.each(['safe', 'lean', 'dense'])('gives both its documents byte for byte at %s', async (level) => {
    const items = Array.from({ length: 30 }, (_, id) => ({
      id,
      next: `https://api.acme.test/things/${id}`,
      noise: NOISE,
    }));
    const body = JSON.stringify(items, null, 2);
    const { text } = await call(proxy, body, { headers: { 'Prunewire-Level': level } });
    const { id } = (await latest(proxy)).request;
    const received = await own(proxy, `api/requests/${id}/received`);
    expect(received.headers.get('content-disposition')).toBe('attachment');
    expect(await received.text()).toBe(text);
    expect(text).toContain(`${proxy.url}/api.acme.test/things/`);
    expect(text.includes('_folded')).toBe(level === 'dense');
    expect(await (await own(proxy, `api/requests/${id}/original`)).text()).toBe(body);
  });

  it('says so when its original has gone', async () => {
    const small = await start(['--store-size', '64KiB']);
    for (const id of [1, 2]) await call(small, { id, noise: NOISE.repeat(60) });
    const [, { id }] = await listed(small);
    expect(await api(small, `requests/${id}/lines`)).toMatchObject({ code: 'original-expired' });
    await small.stop();
  });

  it('is listed while its upstream hangs, and keeps its id when it ends', async () => {
    const asked = new Promise((resolve) => {
      upstream.handle = (...pair) => resolve(pair);
    });
    const answered = fetch(`${proxy.url}/api.acme.test/slow`).then((response) => response.text());
    const pair = await asked;
    const [open] = await listed(proxy);
    expect(open).toMatchObject({ outcome: 'open', path: '/slow' });
    json(PLAIN)(...pair);
    await answered;
    expect((await listed(proxy)).filter(({ id }) => id === open.id)).toMatchObject([{ outcome: 'pruned' }]);
  });

  it('is listed while it is a tunnel, which is then not counted as a request', async () => {
    const socket = await tunnelTo('blind.test');
    expect((await listed(proxy))[0]).toMatchObject({
      outcome: 'open',
      host: 'blind.test',
      why: 'the host has no pack',
    });
    socket.destroy();
    await expect
      .poll(async () => (await api(proxy, 'savings/day')).unruled)
      .toMatchObject({ json: { rows: [] }, tunnels: { rows: [{ host: 'blind.test', count: 1 }] } });
  });

  it('is listed as failed, with the fix, if its client does not trust our CA', async () => {
    await once(tls.connect({ socket: await tunnelTo('api.acme.test'), servername: 'api.acme.test' }), 'error');
    await expect.poll(async () => (await listed(proxy))[0]).toMatchObject({ outcome: 'failed', host: 'api.acme.test' });
    expect((await latest(proxy)).remedy[0].text).toContain(`CURL_CA_BUNDLE to ${join(proxy.home, 'ca-bundle.pem')}`);
  });
});

describe('the list', () => {
  it('is filtered among all requests that are kept, and not only the latest', async () => {
    await call(proxy, PLAIN, { path: 'needle.test/' });
    for (let count = 0; count < 210; count++) await call(proxy, { id: 1 });
    expect((await api(proxy, 'requests?filter=NEEDLE+no-pack')).requests).toMatchObject([{ host: 'needle.test' }]);
  });

  it('has the URL that the fetch tool fetched over /mcp, once', async () => {
    const fresh = await start();
    upstream.handle = json(PLAIN);
    const params = { url: 'https://whole.test/things' };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'fetch_optimized_data', params });
    await (await fetch(`${fresh.url}/mcp`, { method: 'POST', body, headers: asOwner(fresh) })).text();
    expect(await listed(fresh)).toMatchObject([{ way: 'tools', host: 'whole.test', outcome: 'skipped' }]);
    expect((await latest(fresh)).remedy[0].code).toContain('--url https://whole.test/things ');
    await fresh.stop();
  });
});

describe('the savings', () => {
  it('are net of originals fetched back, and looking at a request is no fetch', async () => {
    const fresh = await start();
    const { original } = await call(fresh, PLAIN);
    const { id } = (await latest(fresh)).request;
    for (const part of ['original', 'received', 'lines']) await (await own(fresh, `api/requests/${id}/${part}`)).text();
    const before = await api(fresh, 'savings/hour');
    expect(before.saved.total).toMatchObject({ responses: 1, originalsFetched: 0 });
    expect(before.saved.hosts.rows).toMatchObject([{ name: 'api.acme.test' }]);
    expect(before.fetchedBack.rows).toEqual([]);

    const whole = await (await fetch(original)).text();
    const after = await api(fresh, 'savings/hour');
    expect(after.saved.total.bytesSaved).toBe(before.saved.total.bytesSaved - whole.length);
    expect(after.fetchedBack.rows).toMatchObject([{ name: 'acme/noise', originalsFetched: 1 }]);
    await fresh.stop();
  });

  it('charge a fetch to the rule whose marker was followed', async () => {
    const at = (level) => call(proxy, PLAIN, { headers: { 'Prunewire-Level': level } });
    const originals = { 'acme/brief': (await at('lean')).original, 'acme/noise': (await at('safe')).original };
    for (const [rule, url] of Object.entries(originals)) {
      await (await fetch(url)).text();
      expect((await listed(proxy))[0]).toMatchObject({ outcome: 'original', host: 'api.acme.test', rule });
      const { fetchedBack } = await api(proxy, 'savings/hour');
      expect(fetchedBack.rows).toContainEqual(expect.objectContaining({ name: rule, originalsFetched: 1 }));
    }
  });

  it("include earlier processes', and keep a dry run's apart", async () => {
    const first = await start();
    await call(first, PLAIN);
    await first.stop();
    const dry = await start(['--dry-run'], { env: { PRUNEWIRE_HOME: first.home } });
    for (const id of [1, 2]) await call(dry, { ...PLAIN, id });
    const counts = async () => {
      const { saved, wouldHaveSaved } = await api(dry, 'savings/month');
      return [saved, wouldHaveSaved].map(({ periods }) => periods.reduce((sum, { responses }) => sum + responses, 0));
    };
    await expect.poll(counts).toEqual([1, 2]);
    const { lines } = await api(dry, `requests/${(await latest(dry)).request.id}/lines`);
    expect(lines.filter(({ fate }) => fate === 'cut')).toMatchObject([{ key: '"noise"' }]);
    await dry.stop();
  });

  it('of all time agree with stats, and a shorter range says what it leaves out', async () => {
    const env = { PRUNEWIRE_HOME: folderWith({ ...totalsOn(400), ...totalsOn(40), ...totalsOn(2, [null]) }) };
    const fresh = await start([], { env });
    const [month, all] = [await api(fresh, 'savings/month'), await api(fresh, 'savings/all')];
    expect(month).toMatchObject({ earlier: 2, saved: { total: { responses: 1 } }, faults: [expect.any(String)] });
    expect(JSON.parse((await prunewire(['stats', '--json'], { env })).stdout)).toMatchObject(all.saved.total);
    expect(all.saved.periods.reduce((sum, { responses }) => sum + responses, 0)).toBe(3);
    await fresh.stop();
  });

  it('have tables that add up to the total, however many hosts there are', async () => {
    const measure = (bytes, countedBytes) => ({ count: 1, bytes, countedBytes, tokens: Math.round(countedBytes / 3) });
    const rows = Array.from({ length: 14 }, (_, at) => ({
      time: Date.now() - at * 3_600_000,
      ...{ host: `h${at}.test`, rule: `acme/r${at % 12}`, dryRun: false },
      ...{ original: measure(9000 * at + 901, (at % 2) * 700), pruned: measure(800, 0), fetched: measure(at, 0) },
    }));
    const fresh = await start([], { env: { PRUNEWIRE_HOME: folderWith(totalsOn(0, rows)) } });
    const { total, hosts, rules, periods } = (await api(fresh, 'savings/day')).saved;
    for (const parts of [[...hosts.rows, hosts.others], [...rules.rows, rules.others], periods]) {
      const sum = (figure) => parts.reduce((all, part) => all + part[figure], 0);
      expect([sum('tokensSaved'), sum('responses')]).toEqual([total.tokensSaved, 15]);
    }
    await fresh.stop();
  });

  it('have none of the samples of demo, nor a fetch of one', async () => {
    const fresh = await start();
    const env = { PRUNEWIRE_HOME: fresh.home };
    await prunewire(['demo', '--record'], { env });
    const { id } = (await listed(fresh)).find(({ outcome }) => outcome === 'pruned');
    const [, handle] = /\/o\/([\w-]+)/.exec(await (await own(fresh, `api/requests/${id}/received`)).text());
    const tools = await sidecar([], { env });
    expect((await tools.call('expand', { handle })).isError).toBeUndefined();
    await tools.close();
    expect(await api(fresh, 'requests')).toMatchObject({ real: 0, samples: 12 });
    expect((await api(fresh, 'savings/all')).saved.total).toMatchObject({ responses: 0, originalsFetched: 0 });
    await fresh.stop();
  });
});
