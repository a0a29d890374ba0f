// `mcp wrap URL` in front of servers that restart, balance their load, compress, and refuse their stream for a while.
import { text } from 'node:stream/consumers';
import { brotliCompressSync, createGzip, gzipSync } from 'node:zlib';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { rawClient } from '../support/mcp-raw.js';
import { json, startUpstream } from '../support/upstream.js';

const upstream = await startUpstream();
afterAll(() => upstream.close());

const EVENTS = { 'Content-Type': 'text/event-stream' };
const eventually = (check) => vi.waitFor(check, 20_000);

/** `log` has each request as "session method subject". `own(message, request, response)` may answer first. */
async function start({ forgotten = 404, own = () => {}, flags = [] } = {}) {
  let sessions = 0;
  const server = {
    log: [],
    streams: [],
    restart() {
      server.session = undefined;
      for (const stream of server.streams.splice(0)) stream.end();
    },
  };
  upstream.seen.length = 0;
  upstream.handle = async (request, response) => {
    const message = JSON.parse((await text(request)) || '{}');
    const { id, method = request.method, params } = message;
    const session = request.headers['mcp-session-id'];
    const answer = (body, ...rest) => json({ jsonrpc: '2.0', id, ...body }, ...rest)(request, response);
    server.log.push([session, method, params?.uri ?? params?.level].filter(Boolean).join(' '));
    if (own({ id, method }, request, response)) return;
    if (method === 'initialize') {
      server.session = `s${++sessions}`;
      answer({ result: { protocolVersion: '2025-11-25' } }, { 'Mcp-Session-Id': server.session });
    } else if (session !== server.session) answer({ error: { code: -32000, message: 'Bad Request' } }, {}, forgotten);
    else if (method === 'GET') {
      server.streams.push(response.writeHead(200, EVENTS));
      response.write('retry: 10\ndata: {"jsonrpc":"2.0","method":"notifications/open"}\n\n');
    } else if (id === undefined) response.writeHead(202).end();
    else if (params?.uri === 'x:refused')
      answer({ error: { code: -32602, message: 'No such session report' } }, {}, 400);
    else answer({ result: { session } });
  };
  const client = rawClient(['wrap', ...upstream.flags, ...flags, 'https://mcp.acme.test/mcp']);
  // Its goodbye must not reach the next test's server.
  onTestFinished(async () => void (await Promise.all([client.child.kill('SIGINT'), client.exited])));
  await client.greet();
  return { server, client };
}

const noStream =
  (status) =>
  ({ method }, _request, response) =>
    method === 'GET' && response.writeHead(status).end();

it("sends cookies back, beside the user's own, on the GET too", async () => {
  const cookies = ['zone=b; Expires=Fri, 01 Jan 2100 00:00:00 GMT', 'node=n2+x/y==; Secure', 'far=1; Path=/other'];
  const own = ({ method }, _request, response) =>
    void (method === 'initialize' && response.setHeader('Set-Cookie', cookies));
  const { client } = await start({ own, flags: ['-H', 'Cookie: mine=1; zone=a'] });
  await client.next(({ method }) => method === 'notifications/open');
  const later = 'mine=1; zone=b; node=n2+x/y==';
  expect(upstream.seen.map(({ headers }) => headers.cookie)).toEqual(['mine=1; zone=a', later, later]);
});

it.each([400, 404])(
  'starts one new session after a restart that answers %i, with what the client had asked for',
  async (forgotten) => {
    const { server, client } = await start({ forgotten, own: noStream(405) });
    for (const uri of ['x:kept', 'x:ended', 'x:refused']) await client.ask('resources/subscribe', { uri });
    await client.ask('resources/unsubscribe', { uri: 'x:ended' });
    for (const level of ['info', 'debug']) await client.ask('logging/setLevel', { level });
    expect(server.log.filter((line) => /refused|initialize$/.test(line))).toEqual([
      'initialize',
      's1 resources/subscribe x:refused',
    ]);
    server.restart();
    const heard = client.heard.length;
    const answers = await Promise.all([client.ask('work'), client.ask('work')]);
    expect(answers.map(({ result }) => result.session)).toEqual(['s2', 's2']);
    expect(server.log.filter((line) => /^s2 (?!GET)/.test(line)).sort()).toEqual([
      's2 logging/setLevel debug',
      's2 notifications/initialized',
      's2 resources/subscribe x:kept',
      's2 work',
      's2 work',
    ]);
    expect([client.heard.length - heard, client.stderr]).toEqual([2, '']);
  },
);

it.each([400, 404])('notices a restart that answers %i while the client is idle', async (forgotten) => {
  const { server, client } = await start({ forgotten });
  await client.ask('resources/subscribe', { uri: 'x:kept' });
  await eventually(() => expect(server.streams).toHaveLength(1));
  server.restart();
  await eventually(() =>
    expect(server.log).toEqual(expect.arrayContaining(['s2 GET', 's2 resources/subscribe x:kept'])),
  );
});

it('makes no new session for a server that has no GET route', async () => {
  const { server } = await start({ own: noStream(404) });
  await eventually(() => expect(server.log.length).toBeGreaterThan(3));
  expect(server.log.slice(2, 4)).toEqual(['s1 GET', 's1 GET']);
});

it('asks for its stream again after 408, 400 and 429, and says that it is missing', async () => {
  const refusals = [];
  const own = ({ method }, _request, response) =>
    method === 'GET' && refusals.length > 0 && response.writeHead(refusals.shift(), { 'Retry-After': '0' }).end();
  const { server, client } = await start({ own });
  await eventually(() => expect(server.streams).toHaveLength(1));
  refusals.push(408, 400, 429);
  server.streams[0].end();
  await eventually(() => expect(server.streams).toHaveLength(2));
  expect([server.session, client.stderr]).toEqual([
    's1',
    expect.stringMatching(/^prunewire: No notifications .* 429.\n$/),
  ]);
});

it('decodes a reply that was compressed unasked, and names a coding that it cannot', async () => {
  const own = ({ id, method }, request, response) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id, result: { method } });
    const whole = { gzip: gzipSync(body), br: brotliCompressSync(body), deflate: 'broken', other: body }[method];
    if (whole) json(whole, { 'Content-Encoding': method })(request, response);
    if (method === 'streamed') {
      const gzip = createGzip();
      gzip.pipe(response.writeHead(200, { ...EVENTS, 'Content-Encoding': 'gzip' }));
      gzip.write(`data: ${body}\n\n`, () => gzip.flush());
    }
    return response.headersSent;
  };
  const { client } = await start({ own });
  for (const method of ['gzip', 'br', 'streamed']) expect((await client.ask(method)).result).toEqual({ method });
  for (const coding of ['deflate', 'other']) {
    expect((await client.ask(coding)).error.message).toContain(`compressed its reply as "${coding}"`);
  }
});
