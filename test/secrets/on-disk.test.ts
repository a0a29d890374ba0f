// Whichever way a credential comes in, it is in no file afterwards, and its original can still be had.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { GuardedStore } from '../../src/originals/guarded-store.ts';
import { MemoryStore } from '../../src/originals/memory-store.ts';
import { BIN, folderWith, prunewire } from '../support/cli.js';
import { connectTo, handleIn, sidecar } from '../support/mcp-client.js';
import { json, startUpstream } from '../support/upstream.js';

const WORD = 'hush-now';
const KEY = '9f86d081884c7d659a2feaa0c55ad015';
const many = (item) => Array.from({ length: 40 }, (_, id) => ({ id, region: 'north-by-northwest', ...item }));
const PLAIN = { items: many({ value: WORD }) };
const PACK = `version: 1
name: shop
hosts: api.shop.test
rules:
  - { id: codes, match: { path: /codes, tool: list_codes }, secret: true }
  - { id: tills, match: { shape: { object: till } }, secret: true }
`;

const filesWith = (word, home) =>
  readdirSync(home, { recursive: true }).filter(
    (name) => statSync(join(home, name)).isFile() && readFileSync(join(home, name), 'utf8').includes(word),
  );

/** What the hook leaves on disk of a command's output, or a tool's, whose original it must give back. */
async function leftBy(call, document) {
  const home = folderWith({ 'rules.d/shop.yaml': PACK });
  const hook = await connectTo([BIN, 'hook', 'opencode'], { env: { PRUNEWIRE_HOME: home } });
  const output = JSON.stringify(document, null, 2);
  const event = call.name
    ? { kind: 'result', call, content: [{ type: 'text', text: output }], limits: {} }
    : { kind: 'printed', command: call, output, metadata: { exit: 0 }, limits: {} };
  const { text } = await hook.call('event', event);
  expect((await hook.call('expand', { handle: handleIn(text) })).text).toBe(output);
  await hook.close();
  return home;
}

describe('a hook', () => {
  it.each([
    ['kubectl -n shop get secrets -o json', PLAIN],
    ['kubectl get -f all.yaml -o json', { items: [...many({ kind: 'Role' }), { kind: 'Secret', data: { a: WORD } }] }],
    ['aws --region north ssm get-parameters-by-path --path /prod', PLAIN],
    ['az keyvault secret show --vault-name acme -n db', PLAIN],
    ['curl -s https://vault.acme.test/v1/secret/data/db', PLAIN],
    ['curl -s https://api.acme.test/login -d user=a', { access_token: WORD, teams: many({}) }],
    ['curl -s https://api.shop.test/codes', PLAIN],
    [`curl -s https://api.acme.test/v6/${KEY}/teams`, { next: `/v6/${KEY}/teams?page=2`, ...PLAIN }],
    ['curl -s https://api.acme.test/tills', { items: many({ object: 'till', value: WORD }) }],
    [{ name: 'list_codes', args: {} }, PLAIN],
    [{ name: 'call_cloud', args: { line: 'aws secretsmanager batch-get-secret-value' } }, PLAIN],
    [{ name: 'list', args: {} }, { items: many({ Type: 'SecureString', Value: WORD }) }],
  ])('writes nothing of %j', async (call, document) => {
    expect(filesWith(WORD, await leftBy(call, document))).toEqual([]);
  });

  it('writes an ordinary answer, and lists its request without the key in its path', async () => {
    const home = await leftBy(`curl -s https://api.acme.test/v6/${KEY}/teams`, { ...PLAIN, next_page_token: 'abc' });
    expect([WORD, '/v6/…/teams', KEY].map((word) => filesWith(word, home).length)).toEqual([2, 1, 0]);
  });

  it('writes an answer that repeats the id in its path', async () => {
    const home = await leftBy(`curl -s https://api.acme.test/v6/builds/${KEY}/steps`, { ...PLAIN, build: KEY });
    expect(filesWith(WORD, home)).toHaveLength(2);
  });
});

describe('the fetch tool', async () => {
  const upstream = await startUpstream();
  afterAll(() => upstream.close());

  it.each([
    ['/v1/secret/db', PLAIN],
    ['/users', { passwords: PLAIN }],
  ])('writes nothing that a filter picks out of %s', async (path, document) => {
    upstream.handle = json(JSON.stringify(document));
    const env = { PRUNEWIRE_HOME: folderWith() };
    const tools = await sidecar([...upstream.flags, '--level', 'dense'], { env });
    const { text } = await tools.call('fetch_optimized_data', {
      url: `https://api.acme.test${path}`,
      jq: '.passwords // .',
    });
    expect((await tools.call('expand', { handle: handleIn(text) })).text).toContain(WORD);
    await tools.close();
    expect(filesWith(WORD, env.PRUNEWIRE_HOME)).toEqual([]);
  });
});

it('a replica refuses a credential, which only it could give back', async () => {
  const shared = new MemoryStore({ maxBytes: 1 << 20, ttlMs: 60_000 });
  const store = new GuardedStore(shared, undefined);
  const put = (key) => store.put(key, { body: Buffer.from(`{"${key}":"a"}`), type: 'application/json' });
  expect([await put('password'), shared.has('password'), await put('name')]).toEqual([false, false, true]);
  store.close();
});

it("clear leaves the user's files in the state folder", async () => {
  const home = folderWith({
    'requests/login.http': WORD,
    'requests/list/v1/notes.jsonl': WORD,
    'originals/v1/a': WORD,
  });
  await prunewire(['clear'], { env: { PRUNEWIRE_HOME: home } });
  expect(filesWith(WORD, home)).toHaveLength(3);
});
