import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { parseTarget } from '../../src/http/target.ts';
import { prune } from '../../src/index.ts';
import { withRules } from '../../src/rules/learn/add-rules.ts';
import { routeOf } from '../../src/rules/learn/routes.ts';
import { folderWith, prunewire } from '../support/cli.js';

describe.concurrent('rules learn', () => {
  const order = (id) => ({
    id,
    note: 'word '.repeat(50),
    avatar_url: `https://a.test/${id}.png`,
    'a.b, "c"\n#': 1,
    metadata: { secret: 1 },
  });
  const sample = JSON.stringify({ items: [order(1), order(2)], by: { 'dev@acme.test': { a: 1 } } });

  it('drafts a pack, costliest fields first, that cuts only noise as it stands', async () => {
    const env = { PRUNEWIRE_HOME: folderWith() };
    const learn = (...args) =>
      prunewire(['rules', 'learn', '--url', 'https://api.acme.test/v1/shops/42/orders?key=hush', ...args], {
        env,
        input: sample,
      });
    const { stdout } = await learn();
    const [noise, orders] = parse(stdout).rules;
    expect(noise.drop).toEqual(['items.avatar_url']);
    expect([orders.match.path, orders.drop]).toEqual(['/v1/shops/:id/orders', ['items.avatar_url']]);
    expect(/^ +# (\S+), /m.exec(stdout)[1]).toBe('items.note');
    expect(stdout).not.toMatch(/hush|secret|dev@|word|a\.test/);

    expect([(await learn('--save')).code, (await learn('--save')).code]).toEqual([0, 0]);
    expect((await prunewire(['rules', 'test', 'acme'], { env })).stdout).toMatch(/1 example of yours.*none failed/);
    const pruned = await prunewire(['prune', '--url', 'api.acme.test/v1/shops/7/orders'], { env, input: sample });
    expect(JSON.parse(pruned.stdout)).toEqual({
      ...JSON.parse(sample, (key, value) => (key === 'avatar_url' ? undefined : value)),
      _pruned: 'fields omitted',
    });
  });

  it('reads a HAR file', async () => {
    const entry = (url, content, method = 'GET') => ({
      request: { method, url },
      response: { status: 200, content: { mimeType: 'application/json', ...content } },
    });
    const entries = [
      entry('https://api.acme.test/v1/orders', { text: sample }),
      entry('https://api.acme.test/v1/orders/1', {
        text: Buffer.from(JSON.stringify(order(1))).toString('base64'),
        encoding: 'base64',
      }),
      entry('https://api.acme.test/v1/login', { text: '{"a":1}' }, 'POST'),
      entry('https://cdn.other.test/a.json', { text: '{"a":1}' }),
      entry('https://api.acme.test/empty', {}),
    ];
    const { stdout, stderr } = await prunewire(['rules', 'learn'], {
      input: `\ufeff${JSON.stringify({ log: { version: '1.2', entries } })}`,
    });
    expect(parse(stdout).rules.map(({ id, match }) => [id, match?.path])).toEqual([
      ['noise', ['/v1/orders', '/v1/orders/:id']],
      ['orders', '/v1/orders'],
      ['orders-item', '/v1/orders/:id'],
    ]);
    expect(stderr).toContain('cdn.other.test');
  });

  const issue = (number) => ({
    number,
    title: 'Leak',
    state: 'open',
    node_id: 'I_abcdefghijklmnop',
    locked: false,
    body: 'It drips.',
    closed_at: null,
    url: `https://git.acme.test/api/v3/repos/north/kiln/issues/${number}`,
    repository_url: 'https://git.acme.test/api/v3/repos/north/kiln',
    labels_url: `https://git.acme.test/api/v3/repos/north/kiln/issues/${number}/labels{/name}`,
    timeline_url: `https://git.acme.test/api/v3/repos/north/kiln/issues/${number}/timeline`,
    author_association: 'NONE',
    user: { login: 'octo-dev', id: 5, node_id: 'U_abcdefgh', site_admin: false, avatar_url: 'https://a.test/5.png' },
  });
  const issues = JSON.stringify([issue(1), issue(2), issue(3)]);

  it.each(['https://git.acme.test/api/v3', 'https://api.github.com'])(
    'builds on the rule that knows the response, and takes nothing from other endpoints, at %s',
    async (base) => {
      const url = `${base}/repos/north/kiln/issues`;
      const { stdout } = await prunewire(['rules', 'learn', '--url', url], { input: issues });
      expect(parse(stdout).rules.at(-1)).toMatchObject({ extends: 'github/issues' });
      expect(stdout).not.toMatch(/north|kiln/);
      const rules = [folderWith({ 'draft.yaml': stdout })];
      for (const level of ['safe', 'lean', 'dense']) {
        for (const [at, body] of [
          [url, issues],
          [`${base}/other`, issues],
          [`${base}/other`, sample],
        ]) {
          const [drafted, without] = [
            await prune(body, { url: at, level, rules }),
            await prune(body, { url: at, level }),
          ];
          expect(drafted.body).toBe(without.body);
        }
      }
      const edited = [folderWith({ 'draft.yaml': stdout.replace('# title,', 'title,') })];
      expect((await prune(issues, { url, rules: edited })).body).not.toMatch(/Leak|avatar_url/);
    },
  );

  it('cuts only links at safe, and other noise too at lean', async () => {
    const url = 'https://api.acme.test/v1/themes';
    const theme = { id: 1, text_css_class: 'wide', logo: 'https://a.test/a/long/way/to/the/logo.png', owner: null };
    const input = JSON.stringify([{ ...theme, search: 'https://a.test/find{?q}' }, theme]);
    const rules = [folderWith({ 'a.yaml': (await prunewire(['rules', 'learn', '--url', url], { input })).stdout })];
    const keysAt = async (level) => Object.keys(JSON.parse((await prune(input, { url, level, rules })).body)[0]);
    expect(await keysAt('safe')).toEqual(expect.arrayContaining(['id', 'text_css_class', 'owner']));
    expect((await keysAt('safe')).join()).not.toMatch(/logo|search/);
    expect((await keysAt('lean')).join()).not.toMatch(/logo|search|css/);
  });

  const each = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]));
  const user = { seats: 1, avatar_url: `https://a.test/${'a'.repeat(60)}.png` };
  it.each([
    ['ids', ['usr_a7Kq', 'usr_Zp2m', 'usr_9xTe'], ['usr_a7Kq', 'usr_Lm4w', 'usr_c8Rd'], user],
    ['names', ['ines', 'kofi'], ['ines', 'mara', 'tuan'], user],
    ['one name', ['ines'], ['mara', 'tuan'], user],
    ['codes', ['eur', 'gbp', 'jpy'], ['eur', 'chf', 'sek', 'nok'], 0.9],
    ['dates', ['Jan-01', 'Jan-02'], ['Feb-01', 'Feb-02'], { n: 1 }],
  ])('does not take %s that key a map for fields', async (_, sampled, later, value) => {
    const url = 'https://api.acme.test/v1/report';
    const input = JSON.stringify({ ok: true, by: each(sampled, value) });
    const { stdout } = await prunewire(['rules', 'learn', '--url', url], { input });
    expect(sampled.filter((key) => new RegExp(`\\b${key}\\b`).test(stdout))).toEqual([]);
    const rules = [folderWith({ 'a.yaml': stdout })];
    expect((await prunewire(['rules', 'test', ...rules])).code).toBe(0);
    const { body } = await prune(JSON.stringify({ ok: true, by: each(later, value), more: 1 }, null, 2), {
      url,
      rules,
    });
    const { _pruned, ...left } = JSON.parse(body);
    expect(left).toEqual({ ok: true, by: each(later, value === user ? { seats: 1 } : value), more: 1 });
  });

  it("adds to the user's pack for the host, once", async () => {
    const mine =
      'version: 1 # ours\nname: shop\nhosts: "*.acme.test"\nbasePaths: /v1\nrules:\n- id: orders   # by hand\n  drop: by\n';
    const env = { PRUNEWIRE_HOME: folderWith({ 'rules.d/ours.yml': mine }) };
    const learn = () =>
      prunewire(['rules', 'learn', '--url', 'api.acme.test/v1/orders', '--save'], { env, input: sample });
    expect((await learn()).stderr).toContain('added to');
    expect((await learn()).stderr).toMatch(/it has the rule shop\/orders-2 already.*nothing to add/s);
    const text = readFileSync(join(env.PRUNEWIRE_HOME, 'rules.d/ours.yml'), 'utf8');
    expect(text.slice(0, mine.length)).toBe(mine);
    expect(parse(text).rules.slice(1)).toMatchObject([
      { id: 'orders-2', match: { path: '/orders' }, extends: 'shop/orders' },
    ]);
  });

  it.each([
    ['an OpenAPI file in JSON', '{"openapi":"3.0.3","paths":{}}', {}, 'rules check --openapi'],
    ['an OpenAPI file in YAML', '# Acme\nswagger: "2.0"\npaths: {}', {}, 'rules check --openapi'],
    ['to write over what is no pack', sample, { 'out.yaml': 'shopping: [milk]' }, 'out.yaml:1:1'],
    [
      'to give a new host a credential',
      sample,
      { 'out.yaml': 'version: 1\nname: a\nhosts: a.test\ncredential: {env: KEY, header: X-Key}' },
      'has a credential',
    ],
  ])('refuses %s', async (_, input, files, message) => {
    const args = ['rules', 'learn', '--url', 'api.acme.test/v1/orders', '--out', 'out.yaml'];
    expect(await prunewire(args, { input, cwd: folderWith(files) })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

it.each([
  ['/v2/shops/north/orders', {}, '/v2/shops/:id/orders'],
  ['/repos/north/kiln/issues/7', {}, '/repos/:id/:id/issues/:id'],
  ['/repos/north2/kiln/issues', {}, '/repos/:id/:id/issues'],
  ['/users/7/profile/photos', {}, '/users/:id/profile/photos'],
  ['/users/Octo-Dev', { login: 'octo-dev' }, '/users/:id'],
  ['/teams/admins', { slug: 'admins' }, '/teams/:id'],
  ['/north/kiln/builds', [{ project: { full_name: 'north/kiln' } }], '/:id/:id/builds'],
  ['/orders/search', { type: 'search' }, '/orders/search'],
  ['/api/tables', [{ name: 'tables' }, { name: 'api' }], '/api/tables'],
])('leaves ids and names out of %s', (path, body, route) => {
  const sample = { target: parseTarget(`https://api.acme.test${path}`), body: Buffer.from(JSON.stringify(body)) };
  expect(`/${routeOf(sample).join('/')}`).toBe(route);
});

it.each([
  ['rules before other keys', 'rules:\n    - id: a # note\n\n# Where\nhosts: a.test', undefined, ['a', 'b']],
  [
    'CRLF, a byte-order mark and no last line end',
    '\ufeffhosts: a.test\r\nrules:\r\n- id: a # note',
    undefined,
    ['a', 'b'],
  ],
  ['rules in brackets', 'hosts: a.test # note\nrules: [{ id: a }]\n', undefined, ['a', 'b']],
  ['a lone rule', 'hosts: a.test\nrules:\n  id: a # note\n', undefined, ['a', 'b']],
  ['an empty list', 'hosts: a.test # note\nrules: []\n', undefined, ['b']],
  ['no rules, and another host', '# note\nhosts: a.test\n', 'b.test', ['b']],
])('adds rules to a pack with %s', (_, text, host, ids) => {
  const added = withRules(text, { rules: ['# new', '- id: b', '  drop: x'] }, host);
  const { hosts, rules } = parse(added);
  expect([[hosts].flat(), rules.map(({ id }) => id)]).toEqual([['a.test', ...(host ? [host] : [])], ids]);
  expect(added).toMatch(/# note.*# new/s);
});
