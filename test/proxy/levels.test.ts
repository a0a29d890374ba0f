// The level that a client has as the user name of its proxy's URL, as `env` gives it.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HOST, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { connectTls, request, talk } from '../support/client.js';

const as = (pair) => ({ 'Proxy-Authorization': `Basic ${btoa(pair)}` });

/** The outcome of a plain request, and that of one inside a tunnel whose CONNECT has the credential. */
async function outcomes(proxy, pair, headers = {}) {
  const plain = await request(proxy, ORDERS, { headers: { ...as(pair), ...headers } });
  const lines = Object.entries({ Connection: 'close', ...headers }).map((header) => `${header.join(': ')}\r\n`);
  const socket = await connectTls(proxy, HOST, { headers: as(pair) });
  const reply = await talk(socket, `GET /v1/orders HTTP/1.1\r\n${lines.join('')}\r\n`);
  return [plain.outcome, /Prunewire-Status: (.*)/.exec(reply)[1]];
}
const both = (text) => Array(2).fill(expect.stringContaining(text));

describe.each([
  ['no token', {}, 'x'],
  ['a token', { PRUNEWIRE_TOKEN: 'open:sesame' }, 'open:sesame'],
])('with %s', (_, env, password) => {
  const world = useAcme([], { env });

  it.each([
    ['off', 'reason=level-off'],
    ['lean', 'level=lean'],
    ['LEAN', 'level=lean'],
    ['prunewire', 'level=safe'],
  ])('the user name %s gives %s', async (user, outcome) => {
    expect(await outcomes(world.proxy, `${user}:${password}`)).toEqual(both(outcome));
    expect(world.upstream.seen.map(({ headers }) => headers['proxy-authorization'])).toEqual([undefined, undefined]);
  });

  it("a request's own header comes first, and a program is still left alone", async () => {
    expect(await outcomes(world.proxy, `off:${password}`, { 'Prunewire-Level': 'lean' })).toEqual(both('level=lean'));
    expect(await outcomes(world.proxy, `lean:${password}`, { 'User-Agent': 'Wget/1.21' })).toEqual(both('=client'));
  });
});

describe('at off', () => {
  const world = useAcme();
  const trusting = (ca, client) =>
    connectTls(world.proxy, HOST, { ca, headers: { ...as('off:x'), 'User-Agent': client } });

  it("a program that may not read our CA is shown the host's own certificate", async () => {
    const socket = await trusting(world.upstream.ca, 'Mozilla/5.0 Chrome/140.0');
    expect(await talk(socket, `GET / HTTP/1.1\r\nHost: ${HOST}\r\nConnection: close\r\n\r\n`)).toContain(TEXT);
  });

  it('a general client is shown ours, so that its headers can ask for more', async () => {
    const socket = await trusting(readFileSync(world.proxy.caFile), 'curl/8.5.0');
    expect(socket.destroy().authorized).toBe(true);
  });
});

describe('in a dry run', () => {
  const world = useAcme(['--dry-run']);

  it("off does not hide what the proxy's level would save", async () => {
    expect(await outcomes(world.proxy, 'off:x')).toEqual(both('reason=dry-run'));
  });
});
