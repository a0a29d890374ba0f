import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HANDLE, handleMaker } from '../src/originals/handles.ts';
import { Ledger } from '../src/originals/ledger.ts';
import { MemoryStore } from '../src/originals/memory-store.ts';

it.each([10, 100_000, 9 << 20])(
  'the handle of %i bytes depends on the key and on every part of the body',
  async (length) => {
    const handleOf = handleMaker('key');
    const body = Buffer.alloc(length, 'a');
    const changedAt = (at) => Buffer.from(body).fill('b', at, at + 1);
    const others = [0, length >> 1, length - 1].map(changedAt).concat(Buffer.concat([body, Buffer.alloc(1)]));
    const handles = await Promise.all([
      handleOf(body),
      handleMaker('other')(body),
      handleOf(body, 'lean'),
      ...others.map((other) => handleOf(other)),
    ]);
    expect(new Set(handles).size).toBe(7);
    expect(handles[0]).toMatch(HANDLE);
    expect(await handleMaker('key')(Buffer.from(body))).toBe(handles[0]);
  },
);

it('the memory store gives back the right bytes or nothing, holds the newest, and stays within its bound', async () => {
  const maxBytes = 64_000;
  const bodyOf = (id) => Buffer.alloc(id % 5 === 0 ? id * 90 : id * 4, `${id},`);
  const property = fc.asyncProperty(fc.array(fc.nat(200), { minLength: 100, maxLength: 300 }), async (ids) => {
    const store = new MemoryStore({ maxBytes, ttlMs: 60_000 });
    const fetched = [];
    for (const id of ids) {
      expect(await store.put(`${id}`, { body: bodyOf(id), type: `type/${id}` })).toBe(true);
      fetched.push([id, await store.get(`${id}`)]);
    }
    const held = await Promise.all([...new Set(ids)].map(async (id) => [id, await store.get(`${id}`)]));
    const kept = held.filter(([, original]) => original);
    store.close();
    expect(kept.reduce((sum, [, { body }]) => sum + body.length, 0)).toBeLessThanOrEqual(maxBytes);
    expect(
      [...fetched, ...kept].every(([id, { body, type }]) => body.equals(bodyOf(id)) && type === `type/${id}`),
    ).toBe(true);
  });
  await fc.assert(property, { seed: 20_260_101, numRuns: 30 });
});

it('a ledger finds the latest value of each of its last keys, and nothing that lies across two', () => {
  const key = fc.stringMatching(/^[ab]{3}$/);
  const property = fc.property(fc.array(key, { maxLength: 20 }), key, (keys, wanted) => {
    const ledger = new Ledger(5, 3);
    for (const [at, each] of keys.entries()) ledger.add(each, at);
    const last = keys.lastIndexOf(wanted);
    expect(ledger.find(wanted)).toBe(last >= Math.max(0, keys.length - 5) ? last : undefined);
    expect(ledger.find(wanted.slice(1))).toBeUndefined();
  });
  fc.assert(property, { seed: 20_270_101, numRuns: 500 });
});
