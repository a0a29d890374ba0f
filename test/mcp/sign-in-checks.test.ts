// What a sign-in refuses. Names resolve by a table, and every connection goes to our own server on loopback.
import { connect } from 'node:net';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { grantsFor } from '../../dist/app/grants.js';
import { openRemote } from '../../dist/app/remote.js';
import { objectLayer, settingsFrom } from '../../dist/app/resolve-settings.js';
import { askForChallenge, signInTo } from '../../dist/app/sign-in.js';
import { folderWith } from '../support/cli.js';
import { protectedServer } from '../support/mcp-authorization.js';
import { json, startUpstream } from '../support/upstream.js';

const upstream = await startUpstream();
afterAll(() => upstream.close());

const PUBLIC = '93.184.216.34';
const PRIVATE = '10.1.2.3';
const ORIGIN = 'https://mcp.acme.test';

async function attempt({ addresses = {}, flags = {}, visits = true, patienceMs, ...answers } = {}) {
  const server = Object.assign(protectedServer(ORIGIN, 'https://id.acme.test'), answers);
  upstream.handle = server.handle;
  const dialled = [];
  const network = {
    resolve: async (host) => [addresses[host]?.shift() ?? PUBLIC],
    connect(to) {
      dialled.push(...to);
      return connect(upstream.httpsPort, '127.0.0.1');
    },
  };
  const settings = settingsFrom(objectLayer({ upstreamCa: [upstream.caFile], ...flags }, String));
  const context = { settings, env: {}, home: { state: folderWith() } };
  const way = openRemote(context, `${ORIGIN}/mcp`, [], network);
  onTestFinished(way.close);
  const opened = [];
  let page;
  const open = (link) => {
    opened.push(link);
    if (visits) page = fetch(server.agree(link));
  };
  const outcome = await signInTo(context, way, await askForChallenge(way), {
    open,
    say() {},
    ...(patienceMs && { patienceMs }),
  });
  return { ...outcome, server, dialled, opened, page: await page, grant: grantsFor(context.home, way.url).read() };
}

const privately = () => Array(9).fill(PRIVATE);

it.each([
  ['its authorization server', { addresses: { 'id.acme.test': privately() } }],
  ['its own name, the second time', { addresses: { 'mcp.acme.test': [PUBLIC, ...privately()] } }],
  ['registration', { metadata: { registration_endpoint: `https://${PRIVATE}/register` } }],
  ['the token endpoint', { metadata: { token_endpoint: `https://${PRIVATE}/token` } }],
  ['the sign-in page', { metadata: { authorization_endpoint: `https://${PRIVATE}/authorize` } }],
])('follows a public server to no private address: %s', async (_, given) => {
  const { cause, dialled, opened } = await attempt(given);
  expect(cause).toMatch(/is not a public address/);
  expect([...dialled, ...opened].join()).not.toContain(PRIVATE);
});

it.each([
  ['the server is private too', { addresses: { 'mcp.acme.test': privately(), 'id.acme.test': privately() } }],
  ['the user allows it', { addresses: { 'id.acme.test': privately() }, flags: { allowHost: ['id.acme.test'] } }],
])('signs in at a private address if %s', async (_, given) => {
  expect(await attempt(given)).toMatchObject({ kind: 'signed-in', dialled: expect.arrayContaining([PRIVATE]) });
});

it.each(['file:///notes.txt', 'acme-app://authorize', 'http://id.acme.test/authorize'])(
  'does not open %s',
  async (url) => {
    const { cause, opened } = await attempt({ metadata: { authorization_endpoint: url } });
    expect([cause, opened]).toEqual([expect.stringMatching(/only https: is safe/), []]);
  },
);

it.each([
  ['another issuer', { callback: { iss: 'https://other.acme.test' } }, /issuer/i],
  ['another state', { callback: { state: 'other' }, patienceMs: 1 }, /not finished in the browser/],
  ['metadata of another server', { resourceMetadata: { resource: `${ORIGIN}/other/mcp` } }, /another server/],
  ['no PKCE', { metadata: { code_challenge_methods_supported: ['plain'] } }, /S256/],
  ['no registration', { metadata: { registration_endpoint: undefined } }, /registration/],
  ['no user', { visits: false, patienceMs: 1 }, /not finished in the browser/],
])('asks for no token after %s', async (_, given, message) => {
  const { cause, server, grant } = await attempt(given);
  expect([cause, server.tokenRequests, grant]).toEqual([expect.stringMatching(message), [], undefined]);
});

it("shows an authorization server's words as text", async () => {
  const { cause, page } = await attempt({ callback: { error: 'denied', error_description: '<b>No</b>\u001b[2J' } });
  expect(cause).toBe('It was refused (denied: <b>No</b> [2J).');
  expect([page.headers.get('content-type'), await page.text()]).toEqual([
    'text/plain; charset=utf-8',
    expect.stringContaining(cause),
  ]);
});

it.each([200, 400])('quotes nothing of a malformed token response with the status %i', async (status) => {
  const { kind, cause } = await attempt({ routes: { '/token': json('secret=1', {}, status) } });
  expect([kind, cause]).toEqual(['failed', expect.not.stringContaining('secret')]);
});

it('names the resource even to a server that has no metadata of its own', async () => {
  const missing = json({}, {}, 404);
  const { grant } = await attempt({
    routes: { '/about/mcp': missing, '/.well-known/oauth-authorization-server': missing },
  });
  expect(grant).toMatchObject({ resource: `${ORIGIN}/mcp`, tokens: { token_type: 'Bearer' } });
});

it('takes the name that a server gives itself, although the user left out its last slash', async () => {
  const { server } = await attempt({ resourceMetadata: { resource: `${ORIGIN}/mcp/` } });
  expect(server.tokenRequests).toMatchObject([{ resource: `${ORIGIN}/mcp/` }]);
});
