import { once } from 'node:events';
import net from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import zlib from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { acmeRules, HOST, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { OWN_PROCESS, serve } from '../support/cli.js';
import { begin, connect, connectTls, open, own, plainSocket, request, talk, WAYS } from '../support/client.js';
import { json } from '../support/upstream.js';

const JSON_TYPE = { 'Content-Type': 'application/json' };
const padded = (bytes) => `{"id":1,"noise":"${'n'.repeat(bytes)}"}`;
const buffered = async (proxy) =>
  Number(/^prunewire_buffered_bytes (\d+)/m.exec((await own(proxy, '/_prunewire/metrics')).text)[1]);

describe('past a limit, a response streams through whole and says why', () => {
  const world = useAcme([
    '--max-body',
    '1MiB',
    '--max-buffered',
    '1500KiB',
    '--store-size',
    '900KiB',
    '--buffer-idle',
    '1m',
    '--buffer-timeout',
    '1m',
  ]);
  const expectWhole = async (body, reason) => {
    const response = await request(world.proxy, ORDERS);
    expect(response.outcome).toBe(`skipped; reason=${reason}`);
    expect(response.body.equals(Buffer.from(body))).toBe(true);
    await expect.poll(() => buffered(world.proxy)).toBe(0);
  };

  it('when it declares too large a body', async () => {
    world.upstream.handle = json(padded(3 << 20));
    await expectWhole(padded(3 << 20), 'too-large');
  });

  it('when it turns out too large', async () => {
    world.upstream.handle = (_, response) => response.writeHead(200, JSON_TYPE).end(padded(3 << 20));
    await expectWhole(padded(3 << 20), 'too-large');
  });

  it('when it inflates too far', async () => {
    const bomb = zlib.gzipSync(padded(50 << 20));
    world.upstream.handle = json(bomb, { 'Content-Encoding': 'gzip' });
    await expectWhole(bomb, 'too-large');
  });

  it('when its original cannot be stored', async () => {
    world.upstream.handle = json(padded(950 << 10));
    await expectWhole(padded(950 << 10), 'not-stored');
  });

  it('when other responses have filled the buffers', async () => {
    world.upstream.handle = (_, response) => response.writeHead(200, JSON_TYPE).write(padded(900 << 10));
    const holder = (await begin(world.proxy, ORDERS)).on('error', () => {}).end();
    await expect.poll(() => buffered(world.proxy)).toBeGreaterThan(900 << 10);
    world.upstream.handle = json(padded(800 << 10));
    expect(await request(world.proxy, ORDERS)).toMatchObject({
      outcome: 'skipped; reason=busy',
      text: padded(800 << 10),
    });
    holder.destroy();
    await expect.poll(() => buffered(world.proxy)).toBe(0);
  });

  it('and the store evicts the oldest original first', async () => {
    const urls = [];
    for (const extra of [0, 1, 2]) {
      world.upstream.handle = json(padded((400 << 10) + extra));
      urls.push((await request(world.proxy, ORDERS)).headers['prunewire-original']);
      await own(world.proxy, urls[0]);
    }
    expect(await Promise.all(urls.map(async (url) => (await own(world.proxy, url)).status))).toEqual([410, 200, 200]);
  });
});

describe('with little patience', () => {
  const world = useAcme([
    '--buffer-timeout',
    '1s',
    '--buffer-idle',
    '300ms',
    '--client-timeout',
    '1s',
    '--stall-timeout',
    '1s',
    '--response-timeout',
    '2s',
    '--store-ttl',
    '1s',
  ]);

  it.each([
    ['falls silent', {}],
    ['takes too long', { 'Content-Length': TEXT.length }],
  ])('a body that %s streams through', async (_, headers) => {
    let rest;
    world.upstream.handle = (_, response) => {
      response.writeHead(200, { ...JSON_TYPE, ...headers }).write(TEXT.slice(0, 9));
      rest = () => response.end(TEXT.slice(9));
    };
    const response = await open(world.proxy, ORDERS);
    rest();
    expect([response.headers['prunewire-status'], String(await buffer(response))]).toEqual([
      'skipped; reason=too-slow',
      TEXT,
    ]);
  });

  it('an upstream that never answers gets 504', async () => {
    world.upstream.handle = () => {};
    expect((await request(world.proxy, ORDERS)).json()).toMatchObject({ status: 504, code: 'upstream-timeout' });
  });

  it('an original expires', async () => {
    const url = (await request(world.proxy, ORDERS)).headers['prunewire-original'];
    await expect.poll(async () => (await own(world.proxy, url)).status).toBe(410);
  });

  it('a client that never reads gives up its share of the buffers', async () => {
    world.upstream.handle = json(`{"kept":"${'k'.repeat(30 << 20)}",${padded(500).slice(1)}`);
    const socket = (await plainSocket(world.proxy)).pause();
    socket.write(`GET http://${ORDERS} HTTP/1.1\r\nHost: ${HOST}\r\n\r\n`);
    await expect.poll(() => buffered(world.proxy), { interval: 10 }).toBeGreaterThan(0);
    await expect.poll(() => buffered(world.proxy)).toBe(0);
    socket.destroy();
  });

  const places = [
    ['on the listener', () => plainSocket(world.proxy), `http://${ORDERS}`],
    ['inside TLS', () => connectTls(world.proxy, HOST), '/v1/orders'],
    ['inside a plain tunnel', async () => (await connect(world.proxy, `${HOST}:80`)).socket, '/v1/orders'],
  ];
  describe.each(places)('%s, the connection is closed on', (_, dial, target) => {
    it.concurrent.each([
      ['silence', ''],
      ['half a request', `GET ${target} HTTP/1.1\r\nHost: `],
      ['half a body', `PUT ${target} HTTP/1.1\r\nHost: ${HOST}\r\nContent-Length: 99\r\n\r\n{`],
      ['a bad header', `GET ${target} HTTP/1.1\r\nBad Header\0\r\n\r\n`],
      ['two framings', `POST ${target} HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`],
      ['a bad chunk', `POST ${target} HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n`],
      ['a bad target', 'GET http://[/ HTTP/1.1\r\nConnection: close\r\n\r\n'],
      ['a bad CONNECT', 'CONNECT a:b:c HTTP/1.1\r\n\r\n'],
    ])('%s', async (_, bytes) => {
      expect(await talk(await dial(), bytes)).toMatch(/^(HTTP\/1.1 4\d\d .*)?$/s);
      expect((await own(world.proxy, '/_prunewire/health')).status).toBe(200);
    });
  });

  it('half a TLS handshake is closed too', async () => {
    expect(await talk((await connect(world.proxy, `${HOST}:443`)).socket, '\x16\x03\x01\x02')).toBe('');
  });
});

describe('an upstream that fails', () => {
  const world = useAcme();

  describe.each(WAYS)('by %s', (way) => {
    it.each([{}, { 'Content-Length': 9999 }])('while its body is buffered gets 502 (%j)', async (headers) => {
      world.upstream.handle = (_, response) =>
        response.writeHead(200, { ...JSON_TYPE, ...headers }).write(TEXT, () => response.destroy());
      const response = await request(world.proxy, ORDERS, { way });
      expect(response.headers['content-type']).toBe('application/problem+json');
      expect(response.json()).toMatchObject({ status: 502, code: 'upstream-broken' });
    });

    it.each([{}, { 'Content-Length': 9999 }])('while its body streams breaks the connection (%j)', async (headers) => {
      let upstream;
      world.upstream.handle = (_, response) => {
        upstream = response.writeHead(200, headers);
        upstream.write('part');
      };
      const response = await open(world.proxy, ORDERS, { way });
      upstream.destroy();
      await expect(buffer(response)).rejects.toThrow('aborted');
    });

    it('is cancelled when the client leaves', async () => {
      world.upstream.handle = () => {};
      const outgoing = (await begin(world.proxy, ORDERS, { way })).on('error', () => {}).end();
      await expect.poll(() => world.upstream.seen).toHaveLength(1);
      outgoing.destroy();
      await expect.poll(() => world.upstream.seen[0].socket.destroyed).toBe(true);
    });
  });

  it('resets an HTTP/1.0 client, for which a close would look like the end', async () => {
    let upstream;
    world.upstream.handle = (_, response) => {
      upstream = response;
      response.write('part');
    };
    const socket = await plainSocket(world.proxy);
    socket.write(`GET http://${ORDERS} HTTP/1.0\r\n\r\n`);
    await once(socket, 'data');
    upstream.destroy();
    await expect(once(socket, 'close')).rejects.toThrow('ECONNRESET');
  });

  it.each([{ method: 'POST', body: '{}' }, { method: 'PUT' }, { method: 'DELETE' }])(
    'is never sent %j twice',
    async (options) => {
      await request(world.proxy, ORDERS);
      world.upstream.handle = ({ socket }) => socket.destroy();
      expect((await request(world.proxy, ORDERS, options)).status).toBe(502);
      expect(world.upstream.seen.map(({ method }) => method)).toEqual(['GET', options.method]);
    },
  );

  it('is sent a read once more, in case it had only closed an idle connection', async () => {
    world.upstream.handle = (incoming, response) =>
      world.upstream.seen.length === 1 ? incoming.socket.destroy() : json(TEXT)(incoming, response);
    expect((await request(world.proxy, ORDERS)).status).toBe(200);
  });

  it('delivers an answer that comes before the upload has ended', async () => {
    world.upstream.handle = (_, response) => response.writeHead(413).end('too large');
    const headers = { 'Content-Type': 'image/png', Connection: 'keep-alive' };
    expect(await request(world.proxy, ORDERS, { method: 'PUT', headers, body: Buffer.alloc(20 << 20) })).toMatchObject({
      status: 413,
      text: 'too large',
    });
  });

  it('survives a body ended by closing, to a client that reads slowly', async () => {
    world.upstream.handle = ({ socket }) =>
      socket.end(`HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n${'x'.repeat(8 << 20)}`);
    let received = 0;
    for await (const chunk of await open(world.proxy, ORDERS)) {
      received += chunk.length;
      await setTimeout(1);
    }
    expect(received).toBe(8 << 20);
  });

  it('to accept a connection gets 502 that names the cause, by request and by CONNECT', async () => {
    const closed = net.createServer().listen(0, '127.0.0.1');
    await once(closed, 'listening');
    const proxy = await serve(['--connect-to', `::127.0.0.1:${closed.address().port}`]);
    closed.close();
    expect((await request(proxy, ORDERS)).json()).toMatchObject({
      status: 502,
      detail: expect.stringMatching(/api\.acme\.test.*refused/),
    });
    expect((await connect(proxy, 'other.test:443')).status).toBe(502);
  });

  it('to show a trusted certificate gets 502, whatever the environment says', async () => {
    const proxy = await serve(world.upstream.flags.slice(0, -2), { env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } });
    expect((await request(proxy, ORDERS, { way: 'base URL' })).json()).toMatchObject({
      code: 'upstream-tls',
      detail: expect.stringContaining('--upstream-ca'),
    });
    expect(world.upstream.seen).toEqual([]);
  });

  it('is not to blame when a client rejects our certificate: the log names the host and the setting', async () => {
    await expect(
      connectTls(world.proxy, HOST, { ca: world.upstream.ca, headers: { 'User-Agent': 'node' } }),
    ).rejects.toThrow();
    await expect
      .poll(() => world.proxy.stderr)
      .toMatch(/certificate for api\.acme\.test\. Set NODE_EXTRA_CA_CERTS to \S+ca-bundle\.pem/);
  });

  it('SIGTERM lets a request finish, refuses new ones, and exits with 0', async () => {
    const proxy = await serve([...acmeRules(), ...world.upstream.flags], OWN_PROCESS);
    let finish;
    world.upstream.handle = (...args) => {
      finish = () => json(TEXT)(...args);
    };
    const pending = request(proxy, ORDERS, { way: 'HTTPS_PROXY' });
    await expect.poll(() => finish).toBeDefined();
    const stopped = proxy.stop();
    await expect
      .poll(() =>
        plainSocket(proxy).then(
          (socket) => socket.destroy() && 'open',
          ({ code }) => code,
        ),
      )
      .toBe('ECONNREFUSED');
    finish();
    expect((await pending).outcome).toMatch(/^pruned/);
    expect((await stopped).code).toBe(0);
  });
});
