import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BIN, folderWith, prunewire, serve } from '../support/cli.js';
import { connect, request } from '../support/client.js';
import { api, latest, listed, own } from '../support/dashboard.js';
import { connectTo, PREVIOUS } from '../support/mcp-client.js';
import { json, startUpstream } from '../support/upstream.js';

const list = (length) => Array.from({ length }, (_, id) => ({ id, region: 'eu-west-1', plan: 'standard monthly' }));
let upstream = null;

const start = (home = folderWith()) => serve(upstream.flags, { env: { PRUNEWIRE_HOME: home } });
const unruled = async (proxy, kind = 'json') => (await api(proxy, 'savings/day')).unruled[kind].rows;
const hosts = async (proxy, kind) => (await unruled(proxy, kind)).map(({ host }) => host);

function get(proxy, url, body, headers, answer) {
  upstream.handle = json(body, answer);
  return request(proxy, url, { headers: { 'User-Agent': 'curl/8.5.0', ...headers } });
}

beforeAll(async () => {
  upstream = await startUpstream();
});
afterAll(() => upstream.close());

describe('the hosts with no pack', () => {
  it('are ranked by what the reader got, and are only those where a pack could act', async () => {
    const proxy = await start();
    const large = Buffer.from(JSON.stringify(list(2000)));
    await get(proxy, 'plain.test/', list(700));
    await get(proxy, 'gzip.test/', gzipSync(large), {}, { 'Content-Encoding': 'gzip' });
    await get(proxy, 'br.test/', brotliCompressSync(JSON.stringify(list(900))), {}, { 'Content-Encoding': 'br' });
    const { body } = await get(proxy, 'folded.test/', list(50), { 'Prunewire-Level': 'dense' });
    await get(proxy, 'pages.test/', '<p>', {}, { 'Content-Type': 'text/html' });
    await get(proxy, 'queries.test/graphql', list(9));
    await get(proxy, 'registry.test/left-pad', list(9), { 'User-Agent': 'npm/10.8.2' });
    for (const [host, agent] of Object.entries({ 'registry.test': 'pip/24.0', 'blind.test': 'curl/8.5.0' }))
      (await connect(proxy, `${host}:443`, { 'User-Agent': agent })).socket.destroy();

    await expect
      .poll(async () => (await listed(proxy)).filter(({ outcome }) => outcome === 'tunnelled').length)
      .toBe(2);
    expect(await unruled(proxy)).toMatchObject([
      { host: 'gzip.test', count: 1, bytes: large.length },
      { host: 'br.test' },
      { host: 'plain.test' },
      { host: 'folded.test', bytes: body.length },
    ]);
    expect(await hosts(proxy, 'tunnels')).toEqual(['blind.test']);
    await proxy.stop();
  });

  it('outlast a restart, leave once they have a pack, and go with clear', async () => {
    const first = await start();
    const env = { PRUNEWIRE_HOME: first.home };
    for (const [at, host] of ['a.test', 'b.test'].entries()) await get(first, `${host}/things`, list(20 - at));
    const before = await unruled(first);
    await first.stop();
    const second = await start(first.home);
    expect([await unruled(second), before.length]).toEqual([before, 2]);

    const sample = join(folderWith({ 'sample.json': JSON.stringify(list(20)) }), 'sample.json');
    await prunewire(['rules', 'learn', '--url', 'http://a.test/things', sample, '--save'], { env });
    await expect.poll(() => hosts(second)).toEqual(['b.test']);
    await prunewire(['clear'], { env });
    expect(await hosts(second)).toEqual([]);
    await second.stop();
  });
});

describe("the hook's outputs", () => {
  const env = { PRUNEWIRE_HOME: folderWith() };
  let proxy = null;
  let hook = null;
  const tell = async (event) => JSON.parse((await hook.call('event', { limits: {}, ...event })).text);
  const printed = (command, output) => tell({ kind: 'printed', command, output, metadata: { exit: 0 } });
  const newest = async (wanted) => {
    await expect.poll(async () => (await listed(proxy))[0]).toMatchObject(wanted);
    return (await latest(proxy)).request;
  };
  beforeAll(async () => {
    proxy = await start(env.PRUNEWIRE_HOME);
    hook = await connectTo([BIN, 'hook', 'opencode'], { env, revision: PREVIOUS });
  });
  afterAll(() => Promise.all([hook.close(), proxy.stop()]));

  it("have a row with a reason if they stay whole, but only an API's answer", async () => {
    await printed('ls -l', 'total 0\n');
    await printed('cat a.json', JSON.stringify(list(30)));
    await printed('curl -s https://small.test/me?token=hush', '{"id":1}');
    await newest({ way: 'hook', host: 'small.test', query: '?token=…', outcome: 'skipped', from: 8 });
    await printed('curl -si https://small.test/gone', `HTTP/2 404\r\n\r\n${JSON.stringify(list(30))}`);
    await newest({ path: '/gone', reason: 'status' });
    await printed('curl -s https://small.test/ping', 'pong');
    await newest({ path: '/ping', reason: 'content-type' });
    expect(await listed(proxy)).toHaveLength(3);
  });

  it('bring their hosts and their tools to the list of those with no rule', async () => {
    await printed('curl -s https://folded.test/things', JSON.stringify(list(30)));
    const content = [{ type: 'text', text: JSON.stringify(list(30)) }];
    await tell({ kind: 'result', call: { name: 'list_things', args: {} }, content });
    await expect.poll(() => hosts(proxy, 'tools')).toEqual(['list_things']);
    expect(await hosts(proxy)).toEqual(['folded.test', 'small.test']);
  });

  it('are shown with the lines around their document, unless those hold a credential', async () => {
    const received = async ({ id }) => (await own(proxy, `api/requests/${id}/received`)).text();
    const answer = (header) => `HTTP/2 200\r\n${header}\r\n\r\n${JSON.stringify(list(31))}`;
    const { output } = await printed('curl -si https://folded.test/open', answer('etag: "1"'));
    expect([await received(await newest({ path: '/open' })), output.startsWith('HTTP/2 200')]).toEqual([output, true]);

    await printed('curl -si https://folded.test/cookie', answer('set-cookie: session=hush0123456789abcdef'));
    const row = await newest({ path: '/cookie' });
    expect(await received(row)).toMatch(/^\{"_pruned"/);
    expect(await api(proxy, `requests/${row.id}/lines`)).toMatchObject({ withheld: true });
  });

  it('are compared as JSON where they came as a Python literal', async () => {
    const text = JSON.stringify(list(30)).replaceAll('"', "'").replaceAll(/[:,]/g, '$& ');
    await tell({ kind: 'result', call: { name: 'list_python', args: {} }, content: [{ type: 'text', text }] });
    const { id } = await newest({ tool: 'list_python', outcome: 'pruned' });
    expect(await api(proxy, `requests/${id}/lines`)).toMatchObject({ format: 'json', recast: true });
    expect((await api(proxy, `requests/${id}/find?text=.[3].plan`)).findings).toMatchObject([
      { fate: 'folded', count: 1 },
    ]);
  });
});
