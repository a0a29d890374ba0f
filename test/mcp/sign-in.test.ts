// `mcp wrap URL` and the commands beside it, against a server that wants OAuth.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it, vi } from 'vitest';
import { folderWith, OWN_PROCESS, prunewire } from '../support/cli.js';
import { protectedServer } from '../support/mcp-authorization.js';
import { INITIALIZE } from '../support/mcp-client.js';
import { rawClient } from '../support/mcp-raw.js';
import { json, startUpstream } from '../support/upstream.js';

const upstream = await startUpstream();
afterAll(() => upstream.close());

const ORIGIN = `http://127.0.0.1:${upstream.httpPort}`;
const scripts = folderWith({
  'user.mjs': 'console.log("a noisy browser"); await fetch(process.argv[2]);',
  'idle.mjs': '',
});
const browser = (name) => `"${process.execPath}" "${join(scripts, `${name}.mjs`)}" %s`;

function setUp({ origin = ORIGIN, issuer = origin, user = 'user', flags = [] } = {}) {
  const server = protectedServer(origin, issuer);
  upstream.seen.length = 0;
  upstream.handle = server.handle;
  const env = { PRUNEWIRE_HOME: folderWith(), BROWSER: browser(user) };
  const wrap = (path = '/mcp', ...more) => rawClient(['wrap', ...flags, ...more, origin + path], env, OWN_PROCESS);
  return { server, env, wrap };
}

const linkIn = (client) => vi.waitFor(() => /open (http\S+)\n/.exec(client.stderr)[1], 20_000);
const grantTypes = (server) => server.tokenRequests.map((form) => form.grant_type);

it('signs in, keeps the tokens private, refreshes once for all calls and processes, and forgets', async () => {
  const { server, env, wrap } = setUp();
  const first = wrap();
  expect((await first.greet()).result).toEqual({ protocolVersion: '2025-11-25' });
  expect(server.authorizations).toMatchObject([
    { code_challenge_method: 'S256', resource: `${ORIGIN}/mcp`, scope: 'read' },
  ]);
  expect(await linkIn(first)).toContain(`${ORIGIN}/authorize?`);
  const folder = join(env.PRUNEWIRE_HOME, 'sign-ins');
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);

  const second = wrap();
  await second.greet();
  for (let round = 0; round < 2; round++) {
    await Promise.all([first.ask('ping'), second.ask('ping')]);
    server.accessTokens.clear();
    const answers = await Promise.all([first, first, first, second, second].map((client) => client.ask('ping')));
    expect(answers.map(({ result }) => result)).toEqual(Array(5).fill({}));
  }
  expect(grantTypes(server)).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);
  expect([...first.heard, first.stderr].join()).not.toMatch(/secret-|noisy/);
  expect(second.stderr).toBe('');

  const logout = async (...args) => (await prunewire(['mcp', 'logout', ...args], { env, ...OWN_PROCESS })).stdout;
  expect(await logout(`${ORIGIN}/other/mcp`)).toMatch(/no sign-in to that URL/);
  expect(await logout()).toBe('Forgot 1 sign-in.\n');
  expect(readdirSync(folder)).toEqual([]);
});

it('asks for more scope, once, and for a new sign-in only when a refresh is refused', async () => {
  const { server, wrap } = setUp();
  const client = wrap();
  expect((await client.ask('needs/write')).result).toEqual({});
  for (let call = 0; call < 2; call++) {
    expect((await client.ask('needs/the-impossible')).error.message).toMatch(/HTTP 403/);
  }
  expect(server.authorizations.map(({ scope }) => scope)).toEqual(['read', 'read write', 'read write the-impossible']);

  server.accessTokens.clear();
  server.routes['/token'] = json('secret-in-a-page', {}, 503);
  expect((await client.ask('ping')).error.message).toMatch(
    /^The sign-in could not be refreshed. \S+ answered HTTP 503.$/,
  );
  server.routes['/token'] = (request, response) => {
    server.routes = {};
    json({ error: 'invalid_grant' }, {}, 400)(request, response);
  };
  expect((await client.ask('ping')).result).toEqual({});
  expect(server.authorizations.map(({ client_id }) => client_id)).toEqual(['c1', 'c2', 'c3', 'c3']);
});

it('lets the user finish although the client has killed us, through --connect-to and --upstream-ca', async () => {
  const where = { origin: 'https://mcp.acme.test', issuer: 'https://id.acme.test' };
  const { server, wrap } = setUp({ ...where, user: 'idle', flags: upstream.flags });
  const impatient = wrap('/mcp', '-H', 'X-Team: core');
  impatient.send(INITIALIZE);
  const link = await linkIn(impatient);
  impatient.child.kill('SIGKILL');
  await impatient.exited;
  const back = server.agree(link);
  expect((await fetch(back.replace('state=', 'state=x'))).status).toBe(400);
  expect(server.tokenRequests).toEqual([]);
  expect(await (await fetch(back)).text()).toMatch(/signed in to mcp.acme.test/);
  expect((await wrap().greet()).result).toBeDefined();
  const atIssuer = upstream.seen.filter(({ headers }) => headers.host === 'id.acme.test');
  expect(atIssuer.map(({ headers }) => headers['x-team'] ?? headers.authorization)).toEqual(Array(3).fill(undefined));
});

it('tells the client of a refusal, tries again at its next request, and keeps a token that only the GET refuses', async () => {
  const { server, wrap } = setUp();
  server.callback = { code: '', error: 'access_denied' };
  const client = wrap();
  expect((await client.greet()).error.message).toMatch(
    /HTTP 401. The sign-in failed. It was refused \(access_denied\)/,
  );
  server.callback = {};
  server.tokens = { refresh_token: undefined };
  server.routes['/mcp'] = (request, response) =>
    request.method === 'GET'
      ? response.writeHead(401).end()
      : server.handle(Object.assign(request, { url: '/mcp/' }), response);
  expect((await client.greet()).result).toBeDefined();
  await vi.waitFor(
    () => expect(upstream.seen.filter(({ method, url }) => method + url === 'GET/mcp').length).toBeGreaterThan(1),
    20_000,
  );
  expect((await client.ask('ping')).result).toEqual({});
  expect(server.authorizations).toHaveLength(2);
});

it('sends a token only to the server that it was issued for', async () => {
  const { server, env, wrap } = setUp();
  expect((await prunewire(['mcp', 'login', `${ORIGIN}/a/mcp`], { env, ...OWN_PROCESS })).code).toBe(0);
  const redirect = (Location) => (_request, response) => response.writeHead(307, { Location }).end();
  const client = wrap('/a/mcp');
  server.routes['/a/mcp'] = redirect('/a/mcp/');
  expect((await client.ask('ping')).result).toEqual({});
  server.routes['/a/mcp'] = redirect('/b/mcp');
  expect((await client.ask('ping')).error.message).toMatch(/redirects to another path/);
  const neighbour = wrap('/b/mcp');
  neighbour.send({ method: 'notifications/initialized' });
  await vi.waitFor(() => expect(neighbour.stderr).toMatch(/HTTP 401/), 20_000);
  const atOther = upstream.seen.filter(({ url }) => url === '/b/mcp');
  expect(atOther.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);

  server.routes = {};
  expect((await wrap('/a/mcp', '-H', 'Authorization: Bearer mine').ask('ping')).error.message).toMatch(/HTTP 401/);
  expect([upstream.seen.at(-1).headers.authorization, server.authorizations.length]).toEqual(['Bearer mine', 1]);
});
