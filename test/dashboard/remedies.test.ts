// Each remedy is followed as a user would follow it, and the request is then sent again.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FIXED } from '../../src/dashboard/remedy/fixed.ts';
import { BY_POLICY } from '../../src/dashboard/remedy/remedy.ts';
import { REASONS } from '../../src/engine/reasons.ts';
import { execute, folderWith, prunewire, serve } from '../support/cli.js';
import { request } from '../support/client.js';
import { latest, listed, startDashboard } from '../support/dashboard.js';
import { sidecar } from '../support/mcp-client.js';
import { textResult, wrapScript } from '../support/mcp-raw.js';
import { json, startUpstream } from '../support/upstream.js';

const rules = folderWith({
  'acme.yaml': `{ version: 1, name: acme, hosts: [api.acme.test], rules: [
    { id: hints, match: { path: [/safe, /both] }, drop: ["**.hint"] },
    { id: notes, match: { path: [/absent] }, drop: [absent] },
    { id: brief, level: lean, match: { path: [/lean, /absent] }, keep: [id] },
    { id: find, level: lean, match: { method: POST, path: /find }, keep: [id] } ] }`,
  'shut.yaml':
    '{ version: 1, name: shut, hosts: [api.shut.test], openTls: false, rules: [{ id: all, level: lean, keep: [id] }] }',
});
const ITEMS = [1, 2, 3, 4, 5, 6].map((id) => ({
  id,
  kind: 'a kind that all of them share. '.repeat(4),
  hint: `hint ${id} `.repeat(40),
  avatar_url: `https://img.acme.test/${`${id}abc`.repeat(40)}.png`,
}));
const BODY = JSON.stringify(ITEMS);
const GOT = 'got (https://github.com/sindresorhus/got)';
let upstream = null;

beforeAll(async () => {
  upstream = await startUpstream();
});
afterAll(() => upstream.close());

const start = (home, flags = []) =>
  serve(['--rules', rules, ...upstream.flags, ...flags], { env: { PRUNEWIRE_HOME: home } });

/** Sends a request through a new proxy, and gives what the dashboard then says of it. */
async function send(home, { url, way = 'HTTP_PROXY', agent = 'curl/8.5.0', method, headers, flags, answer }) {
  upstream.handle = answer ?? json(BODY);
  const proxy = await start(home, flags);
  const ca = [upstream.ca, readFileSync(proxy.caFile)];
  await request(proxy, url, { way, method, ca, headers: { 'User-Agent': agent, Connection: 'close', ...headers } });
  await expect.poll(async () => (await listed(proxy))[0]?.outcome ?? 'open').not.toBe('open');
  const detail = await latest(proxy);
  await proxy.stop();
  return detail;
}

function waysIn(remedy) {
  const starts = remedy.flatMap(({ or }, at) => (or || at === 0 ? at : []));
  return starts.map((start, at) => remedy.slice(start, starts[at + 1]));
}

/** Pastes a command. `prunewire` runs inside this process, where a sample needs its whole path. */
async function paste(code, home, path = 'things') {
  const sample = join(folderWith({ 'sample.json': BODY }), 'sample.json');
  const [program, ...args] = code.replace('sample.json', sample).replace('PATH', path).split(' ');
  const env = { PRUNEWIRE_HOME: home, PRUNEWIRE_RULES: rules };
  const { code: status, stderr } = await (program === 'prunewire'
    ? prunewire(args, { env })
    : execute('sh', ['-c', code]));
  expect(status, stderr).toBe(0);
}

/** The request as it is once these steps have been taken. */
async function follow(steps, home, given) {
  const changed = { flags: [], ...given };
  for (const { code = '' } of steps) {
    if (code.startsWith('--')) changed.flags = [...changed.flags, ...code.split(' ')];
    else if (code.startsWith('http')) changed.way = 'base URL';
    else if (code.startsWith('Prunewire-')) changed.headers = Object.fromEntries([code.split(': ')]);
    else if (code) await paste(code, home);
  }
  return changed;
}

describe('each way that a remedy offers gets the response pruned', () => {
  const sdk = 'acme-sdk.js/4.0.2 (x)';
  it.each([
    ['at level off', 'level-off', 2, { url: 'api.acme.test/safe', flags: ['--level', 'off'] }],
    [
      'where its own header says off',
      'level-off',
      1,
      { url: 'api.acme.test/lean', headers: { 'Prunewire-Level': 'off' } },
    ],
    ['where the rule is a lean one', 'no-rule', 2, { url: 'api.acme.test/lean' }],
    ['where the safe rule finds nothing', 'nothing-to-cut', 2, { url: 'api.acme.test/absent' }],
    ['for an SDK, whose rule is a lean one', 'client', 3, { url: 'api.acme.test/lean', agent: sdk }],
    ['for got, by base URL', 'client', 1, { url: 'api.acme.test/safe', agent: GOT, way: 'base URL' }],
    ['in a tunnel that its pack leaves shut', 'tls-not-opened', 2, { url: 'api.shut.test/things', way: 'HTTPS_PROXY' }],
    ['for a search that has a rule', 'no-rule', 2, { url: 'api.acme.test/find', method: 'POST' }],
    ['for a search that has none', 'method', 1, { url: 'api.acme.test/search', method: 'POST' }],
    ['for a search on a host with no pack', 'no-pack', 1, { url: 'new.test/search', method: 'POST' }],
    ['on a host with no pack', 'no-pack', 2, { url: 'new.test/things/Zk3v9QmB1xT0aLw2Zk3v9QmB' }],
    ['in a tunnel to a host with no pack', 'no-pack', 2, { url: 'new.test/things', way: 'HTTPS_PROXY' }],
    [
      'against no-transform',
      'no-transform',
      1,
      { url: 'api.acme.test/safe', headers: { 'Cache-Control': 'no-transform' } },
    ],
  ])('%s', async (_, reason, count, given) => {
    for (let way = 0; way < count; way++) {
      const home = folderWith();
      const { request: row, remedy } = await send(home, given);
      const ways = waysIn(remedy);
      expect([row.reason, ways.length], JSON.stringify(remedy)).toEqual([reason, count]);
      const after = await send(home, await follow(ways[way], home, given));
      expect(after.request, JSON.stringify(ways[way])).toMatchObject({ outcome: 'pruned' });
    }
  });
});

describe('a remedy', () => {
  it('exists for every reason', () => {
    expect(Object.keys(REASONS).filter((reason) => !FIXED[reason] && !BY_POLICY.includes(reason))).toEqual([]);
  });

  it.each([
    ['a package manager', { url: 'registry.new.test/left-pad', agent: 'npm/10.8.2' }],
    ['a write', { url: 'new.test/things/1', method: 'DELETE' }],
    ['an error', { url: 'new.test/things', answer: json(BODY, {}, 404) }],
    ['a page', { url: 'new.test/', answer: json('<p>', { 'Content-Type': 'text/html' }) }],
    ['GraphQL', { url: 'new.test/graphql', method: 'POST' }],
  ])('says that nothing would cut the answer to %s', async (_, given) => {
    expect((await send(folderWith(), given)).remedy).toEqual([
      { text: expect.stringMatching(/^No(thing| rule) would/) },
    ]);
  });

  it('does not offer to draft the same rule twice, but names the file to edit', async () => {
    const home = folderWith();
    const given = { url: 'new.test/things', answer: json(ITEMS.map(({ id, hint }) => ({ id, hint }))) };
    const [{ code }] = (await send(home, given)).remedy;
    const sample = join(folderWith({ 'a.json': JSON.stringify([{ id: 1, hint: ITEMS[0].hint }]) }), 'a.json');
    await paste(code.replace('sample.json', sample), home);

    const { remedy } = await send(home, given);
    const file = join(home, 'rules.d', 'new.yaml');
    expect([JSON.stringify(remedy).includes('rules learn'), remedy[0].text]).toEqual([
      false,
      expect.stringContaining(file),
    ]);
    writeFileSync(file, readFileSync(file, 'utf8').replace('# hint,', 'hint,'));
    const after = await send(home, await follow(waysIn(remedy)[0], home, given));
    expect(after.request.outcome).toBe('pruned');
  });
});

describe('a result that stays whole', () => {
  const home = folderWith({ 'config.yaml': 'port: 41557\n' });
  const env = { PRUNEWIRE_HOME: home };
  const ONE = JSON.stringify(ITEMS[0]);
  let dashboard = null;
  const newest = async (wanted) => {
    await expect.poll(async () => (await listed(dashboard))[0]).toMatchObject(wanted);
    return latest(dashboard);
  };
  beforeAll(async () => {
    dashboard = await startDashboard(env, ['--port', '0']);
  });

  it("is listed under the URL that the fetch tool fetched, with a draft for that URL's host", async () => {
    upstream.handle = json(ONE);
    const fetched = async () => {
      const tools = await sidecar(upstream.flags, { env });
      const { figures } = await tools.call('fetch_optimized_data', { url: 'https://fetched.test/things?key=hush' });
      await tools.close();
      return figures.status;
    };
    expect(await fetched()).toBe('skipped');
    const { remedy } = await newest({ way: 'tools', host: 'fetched.test', query: '?key=…', outcome: 'skipped' });
    expect(existsSync(join(home, 'rules.d'))).toBe(false);
    await paste(remedy[0].code, home);
    writeFileSync(
      join(home, 'rules.d', 'fetched.yaml'),
      readFileSync(join(home, 'rules.d', 'fetched.yaml'), 'utf8').replace('# hint,', 'hint,'),
    );
    expect(await fetched()).toBe('pruned');
  });

  it('is listed under its tool by mcp wrap, with a pack for that tool', async () => {
    const text = JSON.stringify({ id: 1, avatar_url: ITEMS[0].avatar_url.repeat(4) });
    const call = async () =>
      (await wrapScript({ 'tools/call get_thing': textResult(text) }, [], env).call('get_thing')).content[0].text;
    expect(await call()).toBe(text);
    const { remedy } = await newest({ way: 'wrap', tool: 'get_thing', outcome: 'skipped' });
    await paste(remedy[0].code, home);
    expect(await call()).toContain('_pruned');
  });

  it("gives base URLs on the proxy's port, and not on the page's", async () => {
    upstream.handle = json(BODY);
    const proxy = await start(home, ['--store', 'disk']);
    await request(proxy, 'other.test/things');
    await proxy.stop();
    const { remedy } = await newest({ host: 'other.test' });
    expect(remedy.map(({ code }) => code)).toContain('http://127.0.0.1:41557/http://other.test');
  });
});
