// Every account on a machine can reach its loopback, so the owner's data and tools need the owner's secret.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startProxy } from '../../src/index.ts';
import { acmeRules, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { folderWith, prunewire, serve } from '../support/cli.js';
import { request } from '../support/client.js';
import { listed, startDashboard } from '../support/dashboard.js';

const world = useAcme(['--store', 'disk'], { env: { BRAVE_SEARCH_API_KEY: 'key' } });
const tokenOf = async (home, env) =>
  (await prunewire(['token'], { env: { PRUNEWIRE_HOME: home, ...env } })).stdout.trim();
const bearer = (token) => ({ Authorization: `Bearer ${token}` });
const statusOf = async ({ url }, path, headers) => (await fetch(url + path, { headers })).status;

describe('prunewire token', () => {
  it('prints one secret, however many ask at once, from a file that only its owner can read', async () => {
    const home = join(folderWith(), 'new');
    const [first, ...others] = await Promise.all([1, 2, 3].map(() => tokenOf(home)));
    expect([first, ...others]).toEqual([expect.stringMatching(/^[0-9a-f]{48}$/), first, first]);
    expect([readdirSync(home), statSync(join(home, 'token')).mode & 0o777]).toEqual([['token'], 0o600]);
    expect(await tokenOf(folderWith())).not.toBe(first);
  });

  it('prints the token instead, where one is set', async () => {
    expect(await tokenOf(folderWith(), { PRUNEWIRE_TOKEN: 'sesame' })).toBe('sesame');
  });

  it('names a file that has been emptied', async () => {
    const result = await prunewire(['token'], { env: { PRUNEWIRE_HOME: folderWith({ token: '\n' }) } });
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('token is empty') });
  });
});

describe('serve', () => {
  it('has no secret that an empty one could match', async () => {
    const proxy = await serve([], { env: { PRUNEWIRE_HOME: folderWith({ token: '' }) } });
    for (const headers of [{}, bearer(''), bearer('undefined'), { Authorization: `Basic ${btoa(':')}` }])
      expect(await statusOf(proxy, '/_prunewire/api/requests', headers)).toBe(401);
  });

  it('opens each data route and the tools to the secret alone', async () => {
    await request(world.proxy, ORDERS);
    const secret = await tokenOf(world.proxy.home);
    const { id } = (await listed(world.proxy)).find(({ outcome }) => outcome === 'pruned');
    const parts = ['', '/original', '/received', '/lines', '/find?text=id'].map((part) => `requests/${id}${part}`);
    const data = ['welcome', 'requests', 'savings/day', ...parts].map((path) => `/_prunewire/api/${path}`);
    for (const path of [...data, '/mcp/introspect']) {
      const statuses = [{}, bearer(secret.slice(1)), bearer(secret)].map((each) => statusOf(world.proxy, path, each));
      expect(await Promise.all(statuses), path).toEqual([401, 401, 200]);
    }
  });

  it("spends none of the owner's keys for a stranger, who may also come through the proxy itself", async () => {
    const params = { url: 'https://api.search.brave.com/res/v1/web/search?q=a' };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'fetch_optimized_data', params });
    const direct = await fetch(`${world.proxy.url}/mcp`, { method: 'POST', body });
    const proxied = await request(world.proxy, `127.0.0.1:${world.proxy.port}/mcp`, { method: 'POST', body });
    expect([direct.status, proxied.status, world.upstream.seen]).toEqual([401, 401, []]);
    expect(proxied.json().detail).toContain('prunewire token');
  });

  it("gives the page a session, which opens neither the tools nor another server's data", async () => {
    const path = '/_prunewire/api/requests';
    const signedIn = await fetch(world.proxy.url + path, { headers: bearer(await tokenOf(world.proxy.home)) });
    const session = bearer(signedIn.headers.get('prunewire-session'));
    const other = await serve([], { env: { PRUNEWIRE_HOME: world.proxy.home } });
    const tries = [
      statusOf(world.proxy, path, session),
      statusOf(world.proxy, '/mcp/introspect', session),
      statusOf(other, path, session),
    ];
    expect(await Promise.all(tries)).toEqual([200, 401, 401]);
    expect((await fetch(world.proxy.url + path)).headers.has('prunewire-session')).toBe(false);
  });

  it('prints into a log a link that signs in once, to this process alone, and is not the secret', async () => {
    const [proxy, other] = [await serve(), await serve()];
    const code = bearer(/Dashboard: \S+#token=(\w+)/.exec(proxy.stdout)[1]);
    const path = '/_prunewire/api/requests';
    expect([await statusOf(proxy, '/mcp/introspect', code), await statusOf(other, path, code)]).toEqual([401, 401]);
    const session = bearer((await fetch(proxy.url + path, { headers: code })).headers.get('prunewire-session'));
    expect([await statusOf(proxy, path, session), await statusOf(proxy, path, code)]).toEqual([200, 401]);
    expect(proxy.stdout).not.toContain(await tokenOf(proxy.home));
  });

  it('leaves open proxying, health, metrics, the empty page and an original by its handle', async () => {
    const { headers } = await request(world.proxy, ORDERS);
    expect(await (await fetch(headers['prunewire-original'])).text()).toBe(TEXT);
    for (const path of ['health', 'metrics', '', 'page/main.js'])
      expect(await statusOf(world.proxy, `/_prunewire/${path}`), path).toBe(200);
  });

  it('lets a link from elsewhere lead to the page, and to nothing else', async () => {
    const link = { 'Sec-Fetch-Site': 'cross-site', 'Sec-Fetch-Mode': 'navigate', 'Sec-Fetch-Dest': 'document' };
    const headers = { ...link, ...bearer(await tokenOf(world.proxy.home)) };
    const follow = async (path) => (await request(world.proxy, path, { way: 'base URL', headers })).status;
    const paths = ['_prunewire/', '_prunewire/api/requests', 'mcp/introspect', ORDERS];
    expect(await Promise.all(paths.map(follow))).toEqual([200, 403, 403, 403]);
  });

  it('shuts out a secret once its file is deleted, and writes it to no log or record', async () => {
    const home = folderWith();
    const old = await tokenOf(home);
    const proxy = await serve([...acmeRules(), '--store', 'disk'], { env: { PRUNEWIRE_HOME: home } });
    expect(await statusOf(proxy, '/mcp/introspect', bearer(old))).toBe(200);
    rmSync(join(home, 'token'));
    expect(await statusOf(proxy, '/mcp/introspect', bearer(old))).toBe(401);
    expect(await statusOf(proxy, '/mcp/introspect', bearer(await tokenOf(home)))).toBe(200);
    const { stdout, stderr } = await proxy.stop();
    const files = readdirSync(home, { recursive: true }).filter((name) => statSync(join(home, name)).isFile());
    const written = [stdout, stderr, ...files.map((name) => readFileSync(join(home, name), 'utf8'))].join();
    expect([written.includes('unauthorized'), written.includes(old)]).toEqual([true, false]);
  });

  it('with a token takes the secret too for its own routes, but not for proxying', async () => {
    const proxy = await serve(world.upstream.flags, { env: { PRUNEWIRE_TOKEN: 'sesame' } });
    const secret = await tokenOf(proxy.home);
    for (const each of ['sesame', secret]) expect(await statusOf(proxy, '/mcp/introspect', bearer(each))).toBe(200);
    expect(await statusOf(proxy, `/${ORDERS}`, { 'Prunewire-Token': secret })).toBe(401);
  });
});

it('dashboard prints a link with the secret in its fragment, and its data needs that', async () => {
  const dashboard = await startDashboard({});
  const secret = await tokenOf(dashboard.home);
  expect(dashboard.stdout).toContain(`${dashboard.url}/_prunewire/#token=${secret}\n`);
  const path = '/_prunewire/api/requests';
  expect([await statusOf(dashboard, path), await statusOf(dashboard, path, bearer(secret))]).toEqual([401, 200]);
});

it.each([undefined, 'sesame'])('startProxy with the token %s gives its caller what opens it', async (token) => {
  const proxy = await startProxy({ token });
  onTestFinished(proxy.close);
  expect(proxy.token).toEqual(token ?? expect.stringMatching(/^[0-9a-f]{48}$/));
  for (const path of ['/mcp/introspect', '/_prunewire/api/requests'])
    expect([await statusOf(proxy, path), await statusOf(proxy, path, bearer(proxy.token))]).toEqual([401, 200]);
});
