import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { text as readText } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { pictureRules } from '../support/acme.js';
import { launch, prunewire } from '../support/cli.js';
import { CURRENT, callOf, expandAll, handleIn, INITIALIZE, lines, PREVIOUS, sidecar } from '../support/mcp-client.js';
import { rawClient } from '../support/mcp-raw.js';
import { BIG_ID, orders } from '../support/mcp-samples.js';
import { json, startUpstream } from '../support/upstream.js';

const EVERYTHING = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
const SECRET = 'sesame-7f3a';
const REMOTE = 'https://mcp.acme.test/mcp';

const upstream = await startUpstream();
afterAll(() => upstream.close());

/** Answers the handshake with a new session each time, and leaves the rest to `answer(message, request, response)`. */
function speak(answer) {
  let sessions = 0;
  upstream.seen.length = 0;
  upstream.handle = async (request, response) => {
    const message = JSON.parse((await readText(request)) || '{}');
    request.message = message;
    if (message.method === 'initialize') {
      const result = { protocolVersion: PREVIOUS };
      json({ jsonrpc: '2.0', id: message.id, result }, { 'Mcp-Session-Id': `s${++sessions}` })(request, response);
    } else if (request.method === 'POST' && message.id === undefined) response.writeHead(202).end();
    else answer(message, request, response);
    if (request.method !== 'POST' && !response.headersSent) response.writeHead(405).end();
  };
}

const events = (response) => response.writeHead(200, { 'Content-Type': 'text/event-stream' });
const wrapUrl = (flags = [], env = {}) => rawClient(['wrap', ...upstream.flags, REMOTE, ...flags], env);

describe.each([CURRENT, PREVIOUS])('in front of an SDK server, on revision %s', (revision) => {
  it('lists, calls, prunes and expands, over TLS through --connect-to', async () => {
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'shop', version: '1.0.0' });
      const inputSchema = z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) });
      server.registerTool('orders', { inputSchema }, () => ({ content: [{ type: 'text', text: orders() }] }));
      return server;
    });
    upstream.seen.length = 0;
    upstream.handle = toNodeHandler(handler);
    const session = await sidecar(['wrap', '--level', 'lean', ...pictureRules(), ...upstream.flags, REMOTE], {
      revision,
    });
    onTestFinished(() => session.close());
    const { text } = await session.call('orders', { region: 'Zürich' });
    expect(text).toContain(`{"id":${BIG_ID},"n":0,"price":1.10`);
    expect(await expandAll(session, { handle: handleIn(text) })).toBe(orders());
    expect((await session.client.listTools()).tools.map(({ name }) => name)).toEqual(['orders', 'expand']);
    const mirrored = upstream.seen.flatMap(({ headers }) => headers['mcp-param-region'] ?? []);
    expect(mirrored).toEqual(revision === CURRENT ? [`=?base64?${Buffer.from('Zürich').toString('base64')}?=`] : []);
    expect(session.stderr).toBe('');
  });

  it('closes the stream of a call that is cancelled', async () => {
    const handler = toNodeHandler(
      createMcpHandler(() => new McpServer({ name: 'shop', version: '1.0.0' }, { capabilities: { tools: {} } })),
    );
    const stop = new AbortController();
    let closed;
    upstream.handle = async (request, response) => {
      const message = JSON.parse((await readText(request)) || 'null') ?? undefined;
      if (message?.method !== 'tools/call') return handler(request, response, message);
      closed = once(response, 'close');
      stop.abort('enough');
    };
    const session = await sidecar(['wrap', ...upstream.flags, REMOTE], { revision });
    onTestFinished(() => session.close());
    await expect(session.call('slow', {}, { signal: stop.signal })).rejects.toThrow(/enough/);
    await closed;
    expect((await session.client.listTools()).tools).toHaveLength(1);
  });
});

it('carries sessions, progress and sampling for the "everything" server, on a loopback URL', async () => {
  const free = createServer();
  await once(free.listen(0, '127.0.0.1'), 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  // The server would listen on every interface, so its `listen` is given the host.
  const loopback = `import { Server } from "node:net"; const { listen } = Server.prototype; Server.prototype.listen = function (port, done) { return listen.call(this, port, "127.0.0.1", done); };`;
  const server = launch(
    process.execPath,
    ['--import', `data:text/javascript,${loopback}`, EVERYTHING, 'streamableHttp'],
    { env: { PORT: port } },
  );
  onTestFinished(() => void server.child.kill());
  await vi.waitFor(() => expect(server.stderr).toContain('listening'), 20_000);
  // A client that tries the current revision first must be able to fall back.
  const session = await sidecar(['wrap', `http://127.0.0.1:${port}/mcp`], {
    revision: 'auto',
    capabilities: { sampling: {} },
  });
  const content = { type: 'text', text: 'sampled' };
  session.client.setRequestHandler('sampling/createMessage', () => ({ role: 'assistant', model: 'mock', content }));
  expect((await session.call('echo', { message: 'héllo 😀' })).text).toBe('Echo: héllo 😀');
  expect((await session.call('trigger-sampling-request', { prompt: 'hello' })).text).toContain('sampled');
  const onprogress = vi.fn();
  await session.call('trigger-long-running-operation', { duration: 0.3, steps: 3 }, { onprogress });
  expect(onprogress).toHaveBeenCalled();
  await session.close();
  await vi.waitFor(() => expect(server.stdout).toContain('session termination'));
});

it('relays numbers as they were written, answers what was piped in, and ends the session', async () => {
  const result = `{\r\n"n":${BIG_ID},\n"price":1.10}`;
  speak(({ id, method }, request, response) => {
    const answer = `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
    if (method === 'plain') json(answer)(request, response);
    // This stream is never ended.
    if (method === 'streamed')
      events(response).write(`: hello\n\ndata: ${answer.replace(/\r?\n/g, '\r\ndata: ')}\r\n\r\n`);
  });
  const input = lines(INITIALIZE, { id: 1, method: 'plain' }, { id: 2, method: 'streamed' });
  const { code, stdout } = await prunewire(['mcp', 'wrap', ...upstream.flags, REMOTE], { input });
  const answers = [1, 2].map((id) => `{"jsonrpc":"2.0","id":${id},"result":{ "n":${BIG_ID}, "price":1.10}}`);
  expect([code, stdout.trimEnd().split('\n').slice(1).sort()]).toEqual([0, answers]);
  const sent = upstream.seen.map(({ method, headers }) => [
    method,
    headers['mcp-session-id'],
    headers['mcp-protocol-version'],
  ]);
  expect(sent).toEqual([
    ['POST', undefined, undefined],
    ...['POST', 'POST', 'DELETE'].map((method) => [method, 's1', PREVIOUS]),
  ]);
});

it('relays a reply that arrives in many reads byte for byte', async () => {
  const answer = JSON.stringify({ jsonrpc: '2.0', id: 7, result: { text: 'several words '.repeat(50_000) } });
  speak((message, request, response) => message.id === 7 && json(answer)(request, response));
  const input = lines(INITIALIZE, { jsonrpc: '2.0', id: 7, method: 'acme/read' });
  const { stdout } = await prunewire(['mcp', 'wrap', ...upstream.flags, REMOTE], { input });
  expect(stdout.trimEnd().split('\n')[1] === answer).toBe(true);
});

it("hears the server's own messages, and takes up a stream that was closed early", async () => {
  let called;
  speak((message, { method, headers }, response) => {
    if (message.method === 'slow') {
      called = message.id;
      events(response).end('id: call-1\nretry: 10\ndata:\n\n');
    }
    const after = headers['last-event-id'];
    if (method !== 'GET') return;
    if (after === 'call-1') events(response).end(`data: {"jsonrpc":"2.0","id":${called},"result":{"done":true}}\n\n`);
    else if (after === 'own-1') events(response).write('data: {"jsonrpc":"2.0","method":"notifications/second"}\n\n');
    else events(response).end('id: own-1\nretry: 10\ndata: {"jsonrpc":"2.0","method":"notifications/first"}\n\n');
  });
  const client = wrapUrl();
  await client.greet();
  expect((await client.ask('slow')).result).toEqual({ done: true });
  await client.next(({ method }) => method === 'notifications/second');
  expect(client.heard.filter((line) => line.includes('notifications/first'))).toHaveLength(1);
  client.child.kill('SIGTERM');
  expect(await client.exited).toBe(0);
  expect(upstream.seen.at(-1).method).toBe('DELETE');
});

it('starts a new session, once, when the server has forgotten the old one', async () => {
  speak(({ id }, request, response) => {
    if (id === undefined) return;
    const session = request.headers['mcp-session-id'];
    json({ jsonrpc: '2.0', id, result: { session } }, {}, session === 's1' ? 404 : 200)(request, response);
  });
  const client = wrapUrl();
  await client.greet();
  const answers = await Promise.all([client.ask('ping'), client.ask('ping')]);
  expect(answers.map(({ result }) => result.session)).toEqual(['s2', 's2']);
  expect(client.heard).toHaveLength(3);
});

it('answers a call that the server refuses, breaks off or leaves unanswered, and carries on', async () => {
  const own = { code: -32022, message: 'Unsupported version' };
  speak(({ method }, request, response) => {
    if (method === 'refused') json({ jsonrpc: '2.0', id: null, error: own }, {}, 400)(request, response);
    if (method === 'down') response.writeHead(503).end('<html>');
    if (method === 'page') response.writeHead(200, { 'Content-Type': 'text/html' }).end('<html>');
    if (method === 'broken') events(response).write('data: {"jsonrpc"', () => response.destroy());
  });
  const client = wrapUrl();
  expect((await client.ask('refused')).error).toEqual(own);
  expect((await client.ask('down')).error.message).toBe('mcp.acme.test answered HTTP 503.');
  expect((await client.ask('page')).error.message).toMatch(/without an answer. Check that the URL/);
  expect((await client.ask('broken')).error.message).toMatch(/connection to mcp.acme.test failed/);
});

describe('headers', () => {
  it('come from flags and the environment, and a 401 says what to do without quoting them', async () => {
    upstream.seen.length = 0;
    upstream.handle = (request, response) =>
      json({ error: `bad ${request.headers.authorization}` }, {}, 401)(request, response);
    const env = {
      TOKEN: SECRET,
      PRUNEWIRE_HEADERS: `X-Team: core\r\nauthorization: older\r\nX-Key: a$B-${SECRET}\r\n`,
    };
    const client = wrapUrl(['--header', 'Authorization: Bearer $TOKEN', '--level', 'dense'], env);
    const { error } = await client.greet();
    expect(upstream.seen[0].headers).toMatchObject({
      authorization: `Bearer ${SECRET}`,
      'x-team': 'core',
      'x-key': `a$B-${SECRET}`,
    });
    expect(error.message).toMatch(/^mcp.acme.test answered HTTP 401.*--header/);
    await vi.waitFor(() => expect(client.stderr).toBe(`prunewire: ${error.message}\n`));
    expect(client.heard.join()).not.toContain(SECRET);
  });

  it('follow a redirect only within the origin', async () => {
    upstream.seen.length = 0;
    upstream.handle = async (request, response) => {
      const { id, params } = JSON.parse(await readText(request));
      if (request.url === '/mcp') response.writeHead(307, { Location: params.name }).end();
      else json({ jsonrpc: '2.0', id, result: { key: request.headers['x-key'] } })(request, response);
    };
    const client = wrapUrl(['-H', `X-Key: ${SECRET}`]);
    expect(await client.call('/mcp/')).toEqual({ key: SECRET });
    for (const [at, location] of ['https://other.acme.test/mcp/', 'http://mcp.acme.test/mcp/'].entries()) {
      client.send(callOf(at, location));
      expect((await client.next(({ id }) => id === at)).error.message).toContain(
        `redirects to ${new URL(location).origin},`,
      );
    }
    expect(upstream.seen.map(({ url }) => url)).toEqual(['/mcp', '/mcp/', '/mcp', '/mcp']);
  });

  it.each([
    [['--header', SECRET, REMOTE], /"Name: value"/],
    [['--header', `X-Key: ${SECRET}\nX: y`, REMOTE], /one line/],
    [['--header', 'X-Key: $ABSENT_TOKEN', REMOTE], /ABSENT_TOKEN, which is not set/],
    [[REMOTE, '--header', 'X-Key:', SECRET], /in quotes/],
    [[`https://me:${SECRET}@mcp.acme.test/mcp`], /user name/],
    [['--header', `X-Key: ${SECRET}`, '--', 'node'], /is for a URL/],
  ])('are checked before anything is sent: %j', async (args, message) => {
    const { code, stderr } = await prunewire(['mcp', 'wrap', ...upstream.flags, ...args]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toContain(SECRET);
  });
});
