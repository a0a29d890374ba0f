// The proxy frees a body as soon as its reply has gone. Whatever outlives the reply must have a copy.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { countTokens } from '../../src/text/tokens.ts';
import { ORDERS, useAcme } from '../support/acme.js';
import { request } from '../support/client.js';
import { api, listed, own } from '../support/dashboard.js';
import { json } from '../support/upstream.js';

const listOf = (bytes) => {
  const item = (id) => ({ id, note: `note ${id} of ${bytes} `.repeat(30), noise: 'n'.repeat(400) });
  return JSON.stringify({ items: Array.from({ length: bytes / 1000 }, (_, id) => item(id)) });
};

describe.each(['memory', 'disk'])('after a reply, with the store in %s', (store) => {
  const world = useAcme(['--store', store]);
  const partOf = async (id, part) => (await own(world.proxy, `api/requests/${id}/${part}`)).text();

  it.each([
    [60_000, 'identity'],
    [150_000, 'gzip'],
    [900_000, 'identity'],
    [3_000_000, 'identity'],
  ])('an original of %i bytes (%s) and what was made of it are still whole', async (bytes, coding) => {
    const text = listOf(bytes);
    world.upstream.handle = json(coding === 'gzip' ? gzipSync(text) : text, { 'Content-Encoding': coding });
    const answer = await request(world.proxy, ORDERS, { headers: { 'Accept-Encoding': coding } });
    expect(answer.text.includes('"noise"')).toBe(false);
    await expect.poll(async () => (await listed(world.proxy))[0]?.from).toBe(text.length);
    const [{ id }] = await listed(world.proxy);
    expect((await partOf(id, 'received')) === answer.text).toBe(true);
    expect((await (await fetch(answer.headers['prunewire-original'])).text()) === text).toBe(true);
  });
});

describe('after a reply', () => {
  const world = useAcme();

  it('its tokens are counted from its own bytes', async () => {
    const text = listOf(150_000);
    world.upstream.handle = json(text);
    const answer = await request(world.proxy, ORDERS);
    const saved = countTokens(text) - countTokens(answer.text);
    await expect.poll(async () => (await api(world.proxy, 'savings/day')).saved.total.tokensSaved).toBe(saved);
  });

  it('the dashboard shows what each of several readers of one rule got', async () => {
    const url = `${ORDERS}/7`;
    const readers = [{}, { headers: { 'Prunewire-Level': 'lean' } }, { way: 'base URL' }, {}];
    world.upstream.handle = json(JSON.stringify({ next: `https://${url}`, noise: 'n'.repeat(900) }, null, 2));
    const texts = [];
    for (const reader of readers) texts.push((await request(world.proxy, url, reader)).text);
    expect(new Set(texts).size).toBe(3);
    const rows = (await listed(world.proxy)).slice(0, readers.length).reverse();
    const shown = rows.map(async ({ id }) => (await own(world.proxy, `api/requests/${id}/received`)).text());
    expect(await Promise.all(shown)).toEqual(texts);
  });
});
