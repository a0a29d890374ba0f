import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { acmeRules, HOST, ORDERS, useAcme } from '../support/acme.js';
import { serve } from '../support/cli.js';
import { begin, connect, connectTls, open, plainSocket, request, talk, WAYS } from '../support/client.js';

// Short limits, so that a stream which outlives them shows that it is not subject to them.
const world = useAcme(['--buffer-timeout', '500ms', '--response-timeout', '20s', '--stall-timeout', '3s']);
const sha = (bytes) => createHash('sha256').update(bytes).digest('hex');
const without = (rawHeaders, pattern) => rawHeaders.filter((_, at) => !pattern.test(rawHeaders[at - (at % 2)]));

describe.each(WAYS)('by %s', (way) => {
  const send = (options, url = ORDERS) => request(world.proxy, url, { way, ...options });
  const handle = (handler) => {
    world.upstream.handle = handler;
  };

  it('path bytes arrive as sent', async () => {
    const path = '/a/../b//%2f%7E/./c;d|e{f}?x=%zz&y=a+b&&z';
    await send({}, HOST + path);
    expect(world.upstream.seen[0].url).toBe(path);
  });

  it('request headers keep their order, case and duplicates, less those of the hop', async () => {
    const kept = ['x-Lower', 'a', 'X-DUP', '1', 'Authorization', 'Bearer b', 'X-DUP', '2', 'X-Big', 'c'.repeat(30_000)];
    const hop = [
      'Proxy-Authorization',
      'Basic eDp5',
      'Proxy-Connection',
      'keep-alive',
      'Connection',
      'close, X-Hop',
      'X-Hop',
      '1',
      'TE',
      'trailers',
    ];
    await send({ headers: [...hop, ...kept] });
    expect(without(world.upstream.seen[0].rawHeaders, /^(host|connection)$/i)).toEqual(kept);
  });

  it('response headers keep their order, case, duplicates and bytes', async () => {
    const name = 'attachment; filename="\xc3\xa9.txt"';
    const kept = [
      'x-Lower',
      '\xe9',
      'X-Twice',
      'a=1',
      'X-Big',
      'c'.repeat(30_000),
      'X-Twice',
      'b=2',
      'Content-Length',
      '1',
      'Content-Disposition',
      name,
    ];
    handle(({ socket }) => {
      socket.write(
        `HTTP/1.1 200 Fine\r\n${kept.map((text, at) => (at % 2 ? `${text}\r\n` : `${text}: `)).join('')}Connection: close\r\n\r\n`,
        'latin1',
      );
      socket.end('x');
    });
    const ours = /^(prunewire|connection|keep-alive|content-security|content-length)/i;
    expect(without((await send()).rawHeaders, ours)).toEqual(without(kept, ours));
  });

  it.each([
    ['HEAD', 200, { 'Content-Type': 'text/plain', 'Content-Length': '900' }, ''],
    ['GET', 204, {}, ''],
    ['GET', 304, { ETag: '"a"', 'Content-Length': '900' }, ''],
    ['GET', 307, { Location: 'https://other.test/' }, ''],
    ['GET', 206, { 'Content-Type': 'application/json', 'Content-Range': 'bytes 0-1/900' }, '{"'],
  ])('%s answered by %i passes', async (method, status, headers, text) => {
    handle((_, response) => response.writeHead(status, headers).end(text));
    const lower = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
    expect(await send({ method })).toMatchObject({ status, text, headers: lower });
  });

  it('early hints do not disturb a response, and trailers arrive', async () => {
    handle((_, response) => {
      response.writeEarlyHints({ link: '</a.css>; rel=preload' });
      response.write('body');
      response.addTrailers({ 'X-Sum': 'abc' });
      response.end();
    });
    expect(await send()).toMatchObject({ status: 200, text: 'body', trailers: { 'x-sum': 'abc' } });
  });

  it.each([
    ['PUT', 'application/octet-stream', { Expect: '100-continue', 'Content-Length': String(20 << 20) }],
    ['DELETE', 'application/octet-stream', { 'Transfer-Encoding': 'chunked' }],
    ['POST', 'application/json', { 'Transfer-Encoding': 'chunked' }],
  ])('a large %s of %s with %j arrives whole', async (method, type, headers) => {
    const body = Buffer.concat([Buffer.from('['), randomBytes((20 << 20) - 1)]);
    handle(async (incoming, response) => response.end(sha(await buffer(incoming))));
    expect((await send({ method, body, headers: { 'Content-Type': type, ...headers } })).text).toBe(sha(body));
  });

  it('an upload reaches the upstream before it has ended', async () => {
    handle((incoming, response) => incoming.once('data', (chunk) => response.end(chunk)));
    const outgoing = await begin(world.proxy, ORDERS, {
      way,
      method: 'POST',
      headers: { 'Content-Type': 'text/plain' },
    });
    outgoing.on('error', () => {}).write('first');
    const [response] = await once(outgoing, 'response');
    expect(String(await buffer(response))).toBe('first');
    outgoing.destroy();
  });

  it('an event stream delivers its headers and each event at once, however long it is quiet', async () => {
    let stream;
    handle((_, response) => {
      stream = response.writeHead(200, { 'Content-Type': 'text/event-stream' });
      stream.flushHeaders();
    });
    const response = await open(world.proxy, ORDERS, { way });
    for (const event of ['data: 1\n\n', 'data: 2\n\n']) {
      await setTimeout(400);
      stream.write(event);
      expect(String((await once(response, 'data'))[0])).toBe(event);
    }
    response.destroy();
  });

  it('a client that does not read holds the upstream back', async () => {
    const total = 128;
    let written = 0;
    handle(async (_, response) => {
      for (const chunk = Buffer.alloc(1 << 20); written < total; written++)
        if (!response.write(chunk)) await once(response, 'drain');
      response.end();
    });
    const response = await open(world.proxy, ORDERS, { way });
    await setTimeout(700);
    expect(written).toBeLessThan(total / 2);
    let received = 0;
    for await (const chunk of response) received += chunk.length;
    expect(received).toBe(total << 20);
  });
});

it('pipelined requests are sent on one at a time, and none after the client has left', async () => {
  const get = (path, last) => `GET http://${HOST}${path} HTTP/1.1\r\n${last ? 'Connection: close\r\n' : ''}\r\n`;
  world.upstream.handle = (incoming, response) => incoming.url === '/hang' || response.end(`<${incoming.url}>`);
  expect((await talk(await plainSocket(world.proxy), get('/a') + get('/b', true))).match(/<.*?>/g)).toEqual([
    '</a>',
    '</b>',
  ]);
  const socket = await plainSocket(world.proxy);
  socket.write(get('/hang') + get('/never'));
  await expect.poll(() => world.upstream.seen).toHaveLength(3);
  socket.destroy();
  await expect.poll(() => world.upstream.seen[2].socket.destroyed).toBe(true);
  expect(world.upstream.seen).toHaveLength(3);
});

it('an offer of h2c is declined, and the request is served with its body', async () => {
  world.upstream.handle = async (incoming, response) =>
    response.end(`got ${await buffer(incoming)} ${incoming.headers.upgrade}`);
  const head = `POST http://${ORDERS} HTTP/1.1\r\nHost: ${HOST}\r\nConnection: Upgrade, close\r\nUpgrade: h2c\r\nContent-Length: 4\r\n\r\n`;
  expect(await talk(await plainSocket(world.proxy), `${head}body`)).toMatch(/got body undefined$/);
});

it('a protocol that is not HTTP passes through a tunnel to a ruled host, even if the server speaks first', async () => {
  const server = net.createServer((socket) =>
    socket.on('data', (data) => socket.end(data)).write('SSH-2.0-server\r\n'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = await serve([...acmeRules(), '--connect-to', `::127.0.0.1:${server.address().port}`]);
  const { socket } = await connect(proxy, `${HOST}:22`);
  expect(String((await once(socket, 'data'))[0])).toBe('SSH-2.0-server\r\n');
  expect(await talk(socket, 'SSH-2.0-client\r\n')).toBe('SSH-2.0-client\r\n');
  server.close();
});

describe('a WebSocket', () => {
  let handshake;
  beforeAll(() => {
    const sockets = new WebSocketServer({ noServer: true });
    for (const server of world.upstream.servers) {
      server.on('upgrade', (incoming, socket, head) => {
        handshake = incoming;
        if (incoming.url === '/refuse') socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 2\r\n\r\nno');
        else if (incoming.url === '/hang') socket.on('end', () => socket.destroy()).resume();
        else sockets.handleUpgrade(incoming, socket, head, (peer) => peer.on('message', (data) => peer.send(data)));
      });
    }
  });
  const headers = { 'X-Mixed-Case': '1', 'Proxy-Authorization': 'Basic eDp5' };
  const through = (socket, scheme) =>
    new WebSocket(`${scheme}://${HOST}/a%2fb//c?d`, { headers, createConnection: () => socket });
  const upgrade = (path) =>
    `GET http://${HOST}${path} HTTP/1.1\r\nHost: ${HOST}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n`;

  it.each([
    ['ws in a tunnel', async () => through((await connect(world.proxy, `${HOST}:80`)).socket, 'ws')],
    ['wss in an opened tunnel', async () => through(await connectTls(world.proxy, HOST), 'wss')],
    ['by base URL', async () => new WebSocket(`ws://127.0.0.1:${world.proxy.port}/${HOST}/a%2fb//c?d`, { headers })],
  ])('works as %s', async (_, dial) => {
    const socket = await dial();
    await once(socket, 'open');
    const message = randomBytes(1 << 20);
    socket.send(message);
    expect(sha((await once(socket, 'message'))[0])).toBe(sha(message));
    expect(handshake).toMatchObject({ url: '/a%2fb//c?d', headers: { host: HOST } });
    expect(handshake.rawHeaders).toContain('X-Mixed-Case');
    expect(handshake.headers['proxy-authorization']).toBeUndefined();
    socket.terminate();
    await expect.poll(() => handshake.socket.destroyed).toBe(true);
  });

  it('that is refused passes the refusal on', async () => {
    expect(await talk(await plainSocket(world.proxy), upgrade('/refuse'))).toMatch(/^HTTP\/1.1 403.*no$/s);
  });

  it('leaves no upstream socket when the client goes mid-handshake', async () => {
    const socket = await plainSocket(world.proxy);
    socket.write(upgrade('/hang'));
    await expect.poll(() => handshake?.url).toBe('/hang');
    socket.destroy();
    await expect.poll(() => handshake.socket.destroyed).toBe(true);
  });
});
