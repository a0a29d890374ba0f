import { buffer } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { SENTINEL } from '../../src/prune/marker.ts';
import { ORDERS, TEXT, useAcme } from '../support/acme.js';
import { request, WAYS } from '../support/client.js';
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
      if (incoming.headers['if-none-match'] === '"v1"') response.writeHead(304, validators).end();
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
