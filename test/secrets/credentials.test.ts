import { describe, expect, it } from 'vitest';
import { listOf } from '../../bench/bodies.js';
import { holdsCredential } from '../../src/originals/credentials.ts';
import { shownEntry } from '../../src/report/redact.ts';

const holds = (text) => holdsCredential(Buffer.from(text));
const json = JSON.stringify;
const RANDOM = 'q7Zr2mXw9Lk4Tb8Vn3Hs6Dj1Fp5Gc0Ya';
const PEM = `-----BEGIN EC PRIVATE ${'KEY'}-----\nAAAA\n`;

describe('a credential is found', () => {
  const names = `access_token refreshToken id_token token password Password2 DB_PASS passphrase private_key privateKeyData
    client_secret SecretAccessKey SessionToken SecretString x-api-key apikey SECRET_KEY_BASE client_token Authorization
    connectionString client-key-data password_hash PGPASSWORD spring.datasource.password _authToken next_access_token
    tls.key kubeconfig pin card_pin cvc`;

  it.each(names.split(/\s+/))('under %s, in every syntax', async (name) => {
    const texts = [
      json({ a: 1, [name]: 'hunter' }),
      json({ [name]: 'hunter' }, null, 2).replaceAll('\n', '\r\n'),
      json({ body: json({ inner: json({ [name]: 'hunter' }) }) }),
      `{'${name}': b'hunter'}`,
      `user: a\n${name}: hunter two\n`,
      json({ file: `a:\n  ${name}: |\n    hunter\n` }),
      `12:00 INFO signed in ${name}=hunter user=a`,
      `12:00 \x1b[1m${name}\x1b[0m: hunter2 was sent`,
      `<user><${name}>hunter</${name}></user>`,
      json([{ name, value: 'hunter' }]),
      json([{ Value: 'hunter', Type: 'String', Name: `/prod/${name}` }]),
      `env:\n  - name: ${name}\n    value: hunter\n`,
      json({ Env: [`${name}=hunter`] }),
      json({ [name]: { S: 'hunter' } }),
      json({ [name]: ['hunter'] }),
      json({ columns: ['id', name], rows: [[1, 'hunter']] }),
      `id,${name},city\r\n1,hunter,Oslo\r\n`,
      json([[name, 'hunter']]),
      json({ args: [`--${name}`, 'hunter'] }),
      json({ content: btoa(`# The settings of the shop\n${name}=hunter\n`) }),
    ];
    const missed = await Promise.all(texts.map(async (text) => ((await holds(text)) ? [] : text)));
    expect(missed.flat()).toEqual([]);
  });

  it.each([
    'HTTP/2 200\r\nset-cookie: sid=abc; Path=/\r\n\r\n{}',
    '> Authorization: Basic YTpi\n',
    json({ password: 482_913 }),
    json({ pin: 4821 }),
    json({ next: `https://api.acme.test/weather?q=Oslo&appid=${'0a1b'.repeat(8)}` }),
    json({ password: '"quoted' }),
    json({ password: '$ecret' }),
    json({ password: '$(7xq' }),
    '{"password"\n:\n"hunter"}',
    '{"pass\\u0077ord":"hunter"}',
    json({ key: RANDOM }),
    json({ api_key: { description: 'Mine', value: 'hunter' } }),
    json({ secrets: [{ name: 'db', value: 'hunter' }] }),
    json({ data: PEM }),
    json({ 'tls.pem': btoa(PEM) }),
    json({ db: 'postgres://app:hunter@db.acme.test/shop' }).replaceAll('/', '\\/'),
    json({ db: 'redis://:hunter@cache' }),
    json({ link: `https://files.acme.test/a?sv=1&sig=${RANDOM}` }),
    ...['ghp_', 'glpat-', 'xoxb-', 'sk_live_', 'sk-ant-', 'npm_', 'AIza'].map(
      (prefix) => `use ${prefix}${RANDOM} here`,
    ),
    `${btoa('{"alg":"HS256"}')}.${btoa('{"sub":"1"}')}.abc`,
  ])('in %j', async (text) => expect(await holds(text)).toBe(true));

  it('wherever it lies in a long text', async () => {
    for (const at of [0, (256 << 10) - 5, 600_000])
      expect(await holds(`${' '.repeat(at)}"password":"hunter"`)).toBe(true);
  });
});

it.each([
  ...['next_page_token', 'nextPageToken', 'NextToken', 'nextSyncToken', 'NextContinuationToken', 'ClientToken'].map(
    (name) => json({ [name]: RANDOM }),
  ),
  json({ next: `https://api.acme.test/a?pageToken=${RANDOM}&$skiptoken=${RANDOM}` }),
  ...[null, true, false, '', '********', '[REDACTED]', {}, []].map((password) => json({ password, a: 'b' }, null, 1)),
  json({ password: '', temp_clone_token: '' }),
  "{'password': None, 'token': False}",
  'password:\nuser: a\n',
  'curl -H "Authorization: Bearer YOUR_TOKEN"',
  json({
    token_type: 'Bearer',
    secret_name: 'db',
    tokens_url: 'https://a.test',
    PasswordLastUsed: '2026-01-02T03:04:05Z',
  }),
  json({ usage: { total_tokens: 12_345, tokens: 12_345 } }),
  json({ secret_scanning: { status: 'enabled' }, secret_scanning_push_protection: { status: 'disabled' } }),
  json({ license: { key: 'mit' }, author: 'octo-dev', topics: ['password', 'token', 'jwt'], bypass: 'always' }),
  json({ labels: [{ name: 'token', color: 'fff' }], secrets: [{ name: 'DB_PASSWORD', created_at: '2026' }] }),
  json({ name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }),
  json({ body: 'The password is wrong. Unexpected token: expected a comma.\nconst token = read();' }),
  json({ body: `token: $${'{{ secrets.TOKEN }}'}\nAuthorization: Bearer <token>` }),
  json({ ssh_url: 'ssh://git@acme.test:22/a.git', home: 'https://acme.test:8443/@octo', cookie: '0.7.1' }),
])('none is found in %j', async (text) => expect(await holds(text)).toBe(false));

it('none is found in lists of issues and pull requests', async () => {
  for (const kind of ['issues', 'pulls']) expect(await holds(json(listOf(kind, 100_000)))).toBe(false);
});

it.each([
  ['/v6/9f86d081884c7d659a2feaa0c55ad015/teams', '/v6/…/teams'],
  ['/ping/0b7c1f3e-5a52-4c1d-9e77-2f6a8d4b9c10?a=1', '/ping/…'],
  ['/hooks/T01/AbCdEfGhIjKlMnOpQrStUvWx', '/hooks/T01/…'],
  ['/K7Q2M9X4B1T8W3Z6.json', '/….json'],
  ['/api/apikey/hunter/users;jsessionid=abc', '/api/apikey/…/users;jsessionid=…'],
  ['/repos/acme/kubernetes-client-v2/pulls/1234567/requested_reviewers', undefined],
])('the path %s is logged and listed without a key', (path, shown = path) =>
  expect(shownEntry({ path }).path).toBe(shown),
);
