import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { acmeRules, HOST, ORDERS, useAcme } from '../support/acme.js';
import { BIN, folderWith, launch, printed } from '../support/cli.js';
import { asOwner, open, own, plainSocket, request, secretOf } from '../support/client.js';
import { json } from '../support/upstream.js';

const MIB = 1 << 20;
const world = useAcme(['--max-buffered', '30MiB', '--stall-timeout', '2s']);
const call = (method, params) => ({ method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) });

describe('a reply that is not read counts against max-buffered, until stall-timeout ends it', () => {
  const large = JSON.stringify({ text: 'a'.repeat(12 * MIB), noise: 'n'.repeat(500) });
  const buffered = async () =>
    Number(/^prunewire_buffered_bytes (\d+)/m.exec((await own(world.proxy, '/_prunewire/metrics')).text)[1]);
  const unread = async (path, options) =>
    (
      await open(world.proxy, path.replace(/^http:\/\/[^/]*\//, ''), {
        way: 'base URL',
        ...options,
        headers: asOwner(world.proxy),
      })
    ).on('error', () => {});
  async function original() {
    world.upstream.handle = json(large);
    return (await request(world.proxy, ORDERS)).headers['prunewire-original'];
  }

  it('and further originals are refused meanwhile', async () => {
    const url = await original();
    const replies = await Promise.all([url, url, url].map((each) => unread(each)));
    expect(replies.map(({ statusCode }) => statusCode).sort()).toEqual([200, 200, 503]);
    await expect.poll(buffered, { timeout: 20_000 }).toBe(0);
    expect((await own(world.proxy, url)).text === large).toBe(true);
  });

  it.each([
    ["a filter's result", async () => unread(`${await original()}?jq=.text`)],
    [
      "a tool's result",
      () => unread('mcp', call('strip_ansi', { text: 'a'.repeat(12 * MIB), max_tokens: 99_000_000 })),
    ],
    ['a pruned response', async () => (await original()) && unread(ORDERS)],
  ])('if it is %s', async (_, start) => {
    expect((await start()).statusCode).toBe(200);
    expect(await buffered()).toBeGreaterThan(11 * MIB);
    await expect.poll(buffered, { timeout: 20_000 }).toBe(0);
  });
});

it.skipIf(process.platform === 'win32')('every feature works once a shortage of descriptors has passed', async () => {
  const env = { PRUNEWIRE_HOME: folderWith() };
  const ca = ['--ca-cert', world.proxy.caFile, '--ca-key', `${world.proxy.home}/ca-key.pem`];
  const args = [process.execPath, BIN, 'serve', '--port', '0', ...ca, ...acmeRules(), ...world.upstream.flags];
  const running = launch('sh', ['-c', 'ulimit -n 128 && exec "$@"', 'sh', ...args], { env });
  const proxy = { port: Number((await printed(running, /listening on \S+:(\d+) /))[1]), caFile: world.proxy.caFile };
  proxy.home = env.PRUNEWIRE_HOME;
  const headers = `Host: localhost\r\nAuthorization: Bearer ${secretOf(proxy)}\r\n`;
  const get = (path) => `GET ${path} HTTP/1.1\r\n${headers}\r\n`;
  const { body } = call('compress', { input: 'A line of prose.' });
  const asks = [
    ...['/mcp/introspect', '/_prunewire/', '/_prunewire/metrics', `/${ORDERS}`].map(get),
    `POST /mcp HTTP/1.1\r\n${headers}Content-Length: ${body.length}\r\n\r\n${body}`,
    `CONNECT ${HOST}:443 HTTP/1.1\r\n\r\n\x16\x03\x01\x00\x04\x01\x00\x00\x00`,
  ];
  const sockets = [];
  while (sockets.length < 200) sockets.push(await plainSocket(proxy));
  // The proxy turns away the connections for which it has no descriptor.
  await expect.poll(() => sockets.at(-1).resume().closed).toBe(true);
  await Promise.all(asks.map((ask, at) => sockets[at].write(ask) && once(sockets[at], 'data').catch(() => {})));
  for (const socket of sockets) socket.destroy();

  await expect.poll(async () => (await own(proxy, '/_prunewire/health')).status).toBe(200);
  for (const path of ['/mcp/introspect', '/_prunewire/', '/_prunewire/metrics'])
    expect((await own(proxy, path)).status, path).toBe(200);
  expect((await own(proxy, '/mcp', call('compress', { input: 'A line of prose.' }))).text).toContain('"result"');
  expect((await request(proxy, ORDERS, { way: 'HTTPS_PROXY' })).outcome).toMatch(/^pruned/);
  running.child.kill();
  expect((await running.done).code).toBe(0);
});
