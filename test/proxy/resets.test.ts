// A body with no length ends when its connection does, so only the way of that ending says whether it is whole.
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { ORDERS, useAcme } from '../support/acme.js';
import { connect, open, request, WAYS } from '../support/client.js';

const world = useAcme();
const BODY = 'id,name\n1,a\n2,b\n';
const head = (type, more = '') => `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nConnection: close\r\n${more}\r\n`;

/** Resets the TCP connection under a socket, which may be TLS. */
const reset = ({ remotePort }) =>
  [...world.upstream.sockets].find((each) => each.remotePort === remotePort).resetAndDestroy();

const bodyBy = async (way) => {
  const response = await open(world.proxy, ORDERS, { way });
  if (response.statusCode !== 200) throw new Error(`Status ${response.statusCode}`);
  return text(response);
};

describe.each(WAYS)('by %s, a body with no length', (way) => {
  it('is whole after an orderly close', async () => {
    world.upstream.handle = ({ socket }) => socket.end(head('text/csv') + BODY);
    expect(await bodyBy(way)).toBe(BODY);
  });

  it('fails after a reset that follows it', async () => {
    world.upstream.handle = ({ socket }) => socket.write(head('text/csv') + BODY);
    const response = await open(world.proxy, ORDERS, { way });
    reset(world.upstream.seen[0].socket);
    await expect(text(response)).rejects.toThrow('aborted');
  });

  it.each([
    ['text/csv', BODY],
    ['application/x-ndjson', `{"noise":"${'n'.repeat(500)}"}\n`],
  ])('of %s fails after a reset that comes with it', async (type, body) => {
    world.upstream.handle = ({ socket }) => socket.write(head(type) + body, () => reset(socket));
    await expect(bodyBy(way)).rejects.toThrow(/aborted|hang up|502/);
  });
});

it.each(WAYS)('by %s, a body that has all of its length is whole whatever follows', async (way) => {
  const reply = head('text/csv', `Content-Length: ${BODY.length}\r\n`) + BODY;
  world.upstream.handle = ({ socket }) => socket.write(reply, () => reset(socket));
  expect((await request(world.proxy, ORDERS, { way })).text).toBe(BODY);
});

it('a tunnel that is not opened passes a reset on', async () => {
  world.upstream.handle = ({ socket }) => socket.write(head('text/csv') + BODY);
  const { socket } = await connect(world.proxy, 'other.test:80');
  socket.write('GET / HTTP/1.1\r\nHost: other.test\r\n\r\n');
  await once(socket, 'data');
  reset(world.upstream.seen[0].socket);
  await expect(once(socket, 'close')).rejects.toThrow('ECONNRESET');
});
