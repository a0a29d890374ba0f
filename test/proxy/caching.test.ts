import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { SENTINEL } from '../../src/prune/marker.ts';
import { acmeRules, HOST, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { serve } from '../support/cli.js';
import { own, request, WAYS } from '../support/client.js';
import { json } from '../support/upstream.js';

const world = useAcme();
const send = (options, url = ORDERS) => request(world.proxy, url, options);

describe('no cache can mistake a pruned response for the real one', () => {
  const validators = {
    ETag: '"v1"',
    'Last-Modified': 'Mon, 04 May 2026 10:00:00 GMT',
    'Cache-Control': 'public, max-age=600',
  };
  function conditional() {
    world.upstream.handle = (incoming, response) => {
      const { 'if-none-match': etags, 'if-modified-since': since } = incoming.headers;
      if (etags ? etags.includes('"v1"') : since) response.writeHead(304, validators).end();
      else json(TEXT, { ...validators, 'Content-Digest': 'sha-256=:YQ==:', 'Content-MD5': 'YQ==' })(incoming, response);
    };
  }

  it('by its headers', async () => {
    conditional();
    const { headers } = await send();
    expect(headers['cache-control']).toBe('private, no-cache');
    expect(headers.etag).toMatch(/^"pw1\./);
    expect(Object.keys(headers).filter((name) => /modified|digest|md5/.test(name))).toEqual([]);
  });

  it("and the upstream's no-store stands", async () => {
    world.upstream.handle = json(TEXT, { 'Cache-Control': 'no-store' });
    expect((await send()).headers['cache-control']).toBe('no-store');
  });

  it('yet it revalidates under the same rule and level', async () => {
    conditional();
    const { etag } = (await send()).headers;
    const { status, headers } = await send({ headers: { 'If-None-Match': etag } });
    expect([status, headers.etag, headers['cache-control'], headers['last-modified']]).toEqual([
      304,
      etag,
      'private, no-cache',
      undefined,
    ]);
  });

  it.each([{ 'Prunewire-Level': 'off' }, { 'Prunewire-Level': 'lean' }, { 'Prunewire-Fields': 'items.id' }])(
    'and not with %j',
    async (other) => {
      conditional();
      const { etag } = (await send()).headers;
      expect((await send({ headers: { 'If-None-Match': etag, ...other } })).status).toBe(200);
    },
  );

  it('while a whole copy revalidates as a whole copy', async () => {
    conditional();
    expect(await send({ headers: { 'If-None-Match': '"v1"' } })).toMatchObject({
      status: 304,
      headers: { etag: '"v1"' },
    });
  });

  describe('and a 304 never confirms a marker that has stopped working', () => {
    const start = (...args) => serve([...acmeRules(), ...world.upstream.flags, ...args]);
    const revalidate = (proxy, { headers }, url = ORDERS) =>
      request(proxy, url, { headers: { 'If-None-Match': headers.etag, 'If-Modified-Since': headers.date } });

    it('since a date alone cannot say which marker the client has, unless nothing would be pruned', async () => {
      conditional();
      const headers = { 'If-Modified-Since': (await send()).headers.date };
      expect((await send({ headers })).outcome).toMatch(/^pruned/);
      expect((await send({ headers: { ...headers, 'Prunewire-Level': 'off' } })).status).toBe(304);
      expect((await request(world.proxy, 'other.test/', { headers })).status).toBe(304);
    });

    it.each(['memory', 'disk'])('since its original has expired from %s, while each 304 renews it', async (store) => {
      conditional();
      const proxy = await start('--store', store, '--store-ttl', '3s');
      const first = await request(proxy, ORDERS);
      for (const _ of [1, 2, 3]) {
        await setTimeout(1100);
        expect((await revalidate(proxy, first)).status).toBe(304);
      }
      expect((await own(proxy, first.headers['prunewire-original'])).text).toBe(TEXT);
      await setTimeout(3100);
      const again = await revalidate(proxy, first);
      expect([again.status, (await own(proxy, again.headers['prunewire-original'])).text]).toEqual([200, TEXT]);
    });

    it('since it names another proxy, or one that has been restarted', async () => {
      conditional();
      const proxy = await start();
      const first = await request(proxy, ORDERS);
      await proxy.stop();
      await send();
      expect((await revalidate(world.proxy, first)).json()._pruned).toContain(world.proxy.url);
      expect((await revalidate(await start('--port', String(proxy.port)), first)).status).toBe(200);
    });

    it('on the word of another resource with the same ETag', async () => {
      conditional();
      expect((await revalidate(world.proxy, await send(), `${HOST}/v1/other`)).status).toBe(200);
    });
  });

  it.each(WAYS)('and HEAD by %s has the headers of GET, less the length', async (way) => {
    conditional();
    const [head, get] = [await send({ way, method: 'HEAD' }), await send({ way })];
    const shared = ({ headers }) =>
      Object.entries(headers).filter(([name]) => !/^(prunewire-|date|content-length)/.test(name));
    expect(shared(head)).toEqual(shared(get));
    expect([head.headers['content-length'], world.upstream.seen[0].method]).toEqual([undefined, 'HEAD']);
    expect((await send({ way, method: 'HEAD', headers: { 'Prunewire-Level': 'off' } })).headers).toMatchObject({
      etag: '"v1"',
      'content-length': String(TEXT.length),
    });
  });

  it('and a conditional write carries the real ETag', async () => {
    conditional();
    const { etag } = (await send()).headers;
    await send({ method: 'PUT', body: '{}', headers: { 'If-Match': `"other", ${etag}`, 'Prunewire-Level': 'off' } });
    expect(world.upstream.seen[1].headers['if-match']).toBe('"other", "v1"');
  });
});

describe('a pruned document that is written back', () => {
  const asJson = { 'Content-Type': 'application/json' };
  const echo = () => {
    world.upstream.handle = async (incoming, response) => response.end(await buffer(incoming));
  };

  it.each(WAYS)('by %s gets 409 and the way to the original, and the upstream sees nothing', async (way) => {
    const { body, headers } = await send({ way });
    const refusal = await send({ way, method: 'PUT', headers: asJson, body });
    expect(refusal.json()).toMatchObject({ status: 409, original: headers['prunewire-original'] });
    expect(world.upstream.seen).toHaveLength(1);
  });

  it('to a host with no pack gets 409 once that host has been pruned, with no header of ours', async () => {
    const url = 'packless.test/v1/orders';
    const { body } = await send({ headers: { 'Prunewire-Fields': 'items.id' } }, url);
    expect((await send({ method: 'PUT', headers: asJson, body }, url)).status).toBe(409);
  });

  it.each([
    ['labelled as a form, as curl -d does', 'application/x-www-form-urlencoded', '{"_pruned":"x"}'],
    ['with a shortened string', 'application/merge-patch+json', `{"body":"text${SENTINEL}"}`],
    ['with the marker at the end of 7 MiB', 'application/json', `{"a":"${'a'.repeat(7 << 20)}","_pruned":"x"}`],
  ])('is caught when %s', async (_, type, body) => {
    expect((await send({ method: 'PATCH', headers: { 'Content-Type': type }, body })).status).toBe(409);
  });

  it.each([
    ['quotes pruned text in a string', ORDERS, JSON.stringify({ body: 'It said {"_pruned":"fields omitted"}' })],
    ['goes to a host with no pack', 'other.test/', '{"_pruned":"x"}'],
    ['is past 8 MiB', ORDERS, `{"_pruned":"x","a":"${'a'.repeat(9 << 20)}"}`],
  ])('is forwarded whole if it %s', async (_, url, body) => {
    echo();
    expect((await send({ method: 'POST', headers: asJson, body }, url)).text === body).toBe(true);
  });
});
