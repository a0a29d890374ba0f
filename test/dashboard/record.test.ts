import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Journal } from '../../src/dashboard/record/journal.ts';
import { JournalReader } from '../../src/dashboard/record/journal-reader.ts';
import { shownCommand } from '../../src/report/redact.ts';
import { acmeRules, ORDERS, TEXT } from '../support/acme.js';
import { BIN, folderWith, launch, printed, prunewire, ROOT, serve } from '../support/cli.js';
import { api, latest, listed, own, startDashboard } from '../support/dashboard.js';
import { connectTo, handleIn, PREVIOUS, sidecar } from '../support/mcp-client.js';
import { json, startUpstream } from '../support/upstream.js';

const SECRET = 'hush-0123456789';
const env = { PRUNEWIRE_HOME: folderWith() };
const record = join(env.PRUNEWIRE_HOME, 'requests');
let upstream = null;
let dashboard = null;

const textOf = async (id, part) => (await own(dashboard, `api/requests/${id}/${part}`)).text();
const pathsIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const newest = async (wanted) => {
  await expect.poll(async () => (await listed(dashboard))[0]).toMatchObject(wanted);
  return (await listed(dashboard))[0];
};

/** `run` of a program that prints one response, and then holds a tunnel open until it is ended. */
function runAgent(flags = [], home = env) {
  const program = `
    const url = 'https://${ORDERS}?page=2&api_key=${SECRET}';
    console.log(await (await fetch(url, { headers: { Authorization: 'Bearer ${SECRET}' } })).text());
    await fetch('https://model.test/');`;
  upstream.handle = (request, response) => request.url === '/' || json(TEXT)(request, response);
  const command = [process.execPath, '--input-type=module', '-e', program];
  return launch(
    process.execPath,
    [BIN, 'run', '--level', 'safe', ...flags, ...acmeRules(), ...upstream.flags, '--', ...command],
    {
      env: home,
    },
  );
}

beforeAll(async () => {
  upstream = await startUpstream();
  dashboard = await startDashboard(env);
});
afterAll(() => upstream.close());

describe('the dashboard with no proxy', () => {
  it("shows a run's requests while it runs, and after it", async () => {
    const run = runAgent();
    const [received] = await printed(run, /^.*_pruned.*$/m);
    await newest({ outcome: 'open', host: 'model.test', elsewhere: true });
    const { id, query } = (await listed(dashboard)).find(({ outcome }) => outcome === 'pruned');
    expect([query, await textOf(id, 'received')]).toEqual(['?page=2&api_key=…', received]);

    run.child.kill('SIGTERM');
    expect((await run.done).stderr).toMatch(/prunewire dashboard\n$/);
    await newest({ outcome: 'tunnelled', host: 'model.test' });
    expect([await textOf(id, 'original'), await textOf(id, 'received')]).toEqual([TEXT, received]);
    expect((await api(dashboard, 'savings/hour')).saved.total).toMatchObject({ responses: 1, originalsFetched: 0 });
  });

  it("shows a hook's cut, and charges it for what another process fetches back", async () => {
    const hook = await connectTo([BIN, 'hook', ...acmeRules(), 'opencode'], { env, revision: PREVIOUS });
    const command = `curl -s -H 'Authorization: Bearer ${SECRET}' 'https://${ORDERS}?token=${SECRET}'`;
    const event = { kind: 'printed', command, output: TEXT, metadata: { exit: 0 }, limits: {} };
    const { output } = JSON.parse((await hook.call('event', event)).text);
    const { id } = await newest({ way: 'hook', host: 'api.acme.test', path: '/v1/orders', rule: 'acme/orders' });
    expect(await textOf(id, 'received')).toBe(output);
    await hook.close();

    const tools = await sidecar([], { env });
    await tools.call('expand', { handle: handleIn(output) });
    await newest({ outcome: 'original', host: 'api.acme.test', rule: 'acme/orders' });
    await tools.close();
  });

  it('shows what mcp wrap cut, from JSON and from a log', async () => {
    const server = [process.execPath, join(ROOT, 'test', 'support', 'mcp-server.js')];
    const wrap = await sidecar(['wrap', '--', ...server], { env, revision: PREVIOUS });
    for (const [tool, needle] of Object.entries({ numbers: '49999', text: 'chunk 2500 ' })) {
      const { text } = await wrap.call(tool, {});
      const { id } = await newest({ way: 'wrap', tool });
      expect(await textOf(id, 'received')).toBe(text);
      expect((await api(dashboard, `requests/${id}/find?text=${needle}`)).findings).toMatchObject([{ fate: 'cut' }]);
    }
    await wrap.close();
  });

  it('checks Host, Origin and the token, and proxies nothing', async () => {
    const guarded = await startDashboard({ ...env, PRUNEWIRE_TOKEN: SECRET + SECRET });
    const statusOf = (headers, path = '/_prunewire/api/requests') =>
      new Promise((resolve) => get(guarded.url, { path, headers }, (answer) => resolve(answer.resume().statusCode)));
    const token = { Authorization: `Bearer ${SECRET}${SECRET}` };
    const tries = [token, {}, { ...token, Host: 'other.test' }, { ...token, Origin: 'https://other.test' }];
    expect(await Promise.all(tries.map((headers) => statusOf(headers)))).toEqual([200, 401, 403, 403]);
    expect(await statusOf(token, `http://127.0.0.1:${upstream.httpPort}/`)).toBe(404);
    expect((await guarded.stop()).code).toBe(0);
  });
});

describe('the record', () => {
  it('is shown by a proxy of this user, but not by one that others reach', async () => {
    const [local, shared] = [await serve([], { env }), await serve(['--public-url', 'http://proxy.test'], { env })];
    expect([(await latest(local)).request.way, await listed(shared)]).toEqual(['wrap', []]);
    await Promise.all([local.stop(), shared.stop()]);
  });

  it('is private, holds no credential, and goes with clear', async () => {
    const paths = pathsIn(record);
    expect([record, ...paths].filter((path) => statSync(path).mode & 0o077)).toEqual([]);
    const all = paths.flatMap((path) => (statSync(path).isFile() ? readFileSync(path, 'utf8') : [])).join();
    expect([all.includes('api_key'), all.includes(SECRET)]).toEqual([true, false]);
    await prunewire(['clear'], { env });
    expect([existsSync(record), await listed(dashboard)]).toEqual([false, []]);
  });

  it('is not written without the disk store', async () => {
    const home = { PRUNEWIRE_HOME: folderWith() };
    const run = runAgent(['--store', 'memory'], home);
    await printed(run, /_pruned/);
    run.child.kill('SIGTERM');
    expect((await run.done).stderr).not.toContain('dashboard');
    expect(readdirSync(home.PRUNEWIRE_HOME)).toEqual(['totals']);
  });

  it('is done without, and originals stay in memory, where the state folder cannot be written', async () => {
    const home = { PRUNEWIRE_HOME: folderWith({ originals: 'a file in the place of the folder' }) };
    const tools = await sidecar(acmeRules(), { env: home });
    const { text } = await tools.call('compress', { input: TEXT, url: `https://${ORDERS}` });
    expect((await tools.call('expand', { handle: handleIn(text) })).text).toBe(TEXT);
    await tools.close();
    expect(readdirSync(home.PRUNEWIRE_HOME)).not.toContain('requests');
  });

  it('keeps within its share of the store and within its lifetime, whichever process wrote it', async () => {
    const folder = folderWith({ 'list/v1/other-1.jsonl': 'null\n{"id":7}\n{"id":"half' });
    const store = { folder, maxBytes: 1 << 20, ttlMs: 60_000 };
    const row = (id, time) => ({ id, time, way: 'hook', method: '', host: 'h'.repeat(1000), outcome: 'pruned' });
    for (let process = 0; process < 60; process++) {
      const journal = new Journal({ folder, store }, `p${process}`, () => []);
      journal.add(row(`fresh-${process}`, Date.now()));
      journal.add(row('stale', Date.now() - 61_000));
      await journal.close();
    }
    const ids = new JournalReader(folder).rows.map(({ id }) => id);
    expect([ids.includes('fresh-59'), ids.includes('fresh-0'), ids.includes('stale')]).toEqual([true, false, false]);
    expect(pathsIn(join(folder, 'list', 'v1')).reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(
      36 << 10,
    );
  });

  it('names a command without its arguments', () => {
    const commands = ['gh pr list --json title', `mysql -p${SECRET}`, `TOKEN=${SECRET} acme list`];
    expect(commands.map(shownCommand)).toEqual(['gh pr …', 'mysql …', 'a command']);
  });
});
