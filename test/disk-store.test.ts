import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { clearDiskStore } from '../src/originals/disk-files.ts';
import { DiskStore } from '../src/originals/disk-store.ts';
import { execute, folderWith, ROOT } from './support/cli.js';

const HOUR = 3_600_000;
const handle = (id) => String(id).padStart(16, 'h');
const original = (id, size = 100) => ({ body: Buffer.alloc(size, `${id},`), type: 'application/json' });

function open(options = {}) {
  const { folder = join(folderWith(), 'originals') } = options;
  const faults = [];
  const store = new DiskStore({ folder, maxBytes: 1 << 20, ttlMs: HOUR, onChange: (f) => faults.push(f), ...options });
  store.close();
  return { store, folder, files: join(folder, 'v1'), faults };
}

describe('the disk store', () => {
  it('gives another process the same key and the same bytes, and no other user', async () => {
    const { store, folder, files } = open();
    const keys = await Promise.all([store, open({ folder }).store].map((each) => each.handleKey()));
    expect(keys[0]).toEqual(keys[1]);
    expect(await store.put(handle(1), original(1))).toBe(true);
    expect(await open({ folder }).store.get(handle(1))).toEqual(original(1));
    const paths = [folder, files, ...readdirSync(files).map((name) => join(files, name))];
    expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700, 0o600, 0o600, 0o600]);
  });

  it('reads format 1', async () => {
    const sha256 = '44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a';
    const meta = JSON.stringify({ type: 'application/json', sha256 });
    const folder = folderWith({ [`v1/${handle(1)}`]: '{}', [`v1/${handle(1)}.meta`]: meta });
    expect(await open({ folder }).store.get(handle(1))).toEqual({ body: Buffer.from('{}'), type: 'application/json' });
  });

  it('stays within its size, keeps the newest, and refuses what cannot fit', async () => {
    const { store, files } = open();
    for (let id = 0; id < 40; id++) {
      expect(await store.put(handle(id), original(id, 10_000 * (id % 20)))).toBe(true);
      const sizes = readdirSync(files).map((name) => statSync(join(files, name), { throwIfNoEntry: false })?.size ?? 0);
      expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(1 << 20);
    }
    expect([await store.get(handle(1)), await store.get(handle(38))]).toEqual([undefined, original(38, 180_000)]);
    expect(await store.put(handle(99), original(99, 2 << 20))).toBe(false);
  });

  it('forgets what is too old, and the next process deletes it, with abandoned drafts', async () => {
    const { store, folder, files } = open();
    await store.put(handle(1), original(1));
    writeFileSync(join(files, '0123456789abcdef.tmp'), 'x');
    const then = new Date(Date.now() - 2 * HOUR);
    for (const name of readdirSync(files)) utimesSync(join(files, name), then, then);
    expect(await store.get(handle(1))).toBeUndefined();
    open({ folder });
    await expect.poll(() => readdirSync(files)).toEqual([]);
  });

  it('neither sweeps nor clears what it did not make', async () => {
    const own = ['.key', 'docs/intro.md', 'notes.tmp', 'openapi.yaml', 'sixteen_letters_', 'sixteen_letters_.meta'];
    const { store, folder, files } = open({
      folder: folderWith(Object.fromEntries(own.map((name) => [`v1/${name}`, '{}']))),
    });
    for (const name of readdirSync(files)) utimesSync(join(files, name), 0, 0);
    await store.handleKey();
    for (let id = 0; id < 3; id++) await store.put(handle(id), original(id, 400_000));
    expect(await clearDiskStore(folder)).toBe(2);
    expect(own.map((name) => readFileSync(join(files, name), 'utf8'))).toEqual(own.map(() => '{}'));
    expect(readdirSync(files)).toHaveLength(own.length);
  });

  it.each([{ ttlMs: 2000 }, { maxBytes: 64 << 10 }])(
    "leaves another process's originals alone under %j",
    async (limits) => {
      const { store, folder, files } = open();
      const ids = [0, 1, 2, 3, 4, 5];
      for (const id of ids) await store.put(handle(id), original(id));
      const small = open({ folder, ...limits }).store;
      for (const id of [0, 6]) await small.put(handle(id), original(id));
      const then = new Date(Date.now() - 5000);
      for (const name of readdirSync(files)) utimesSync(join(files, name), then, then);
      for (let id = 10; id < 20; id++) await small.put(handle(id), original(id));
      expect(await Promise.all(ids.map((id) => small.get(handle(id))))).toEqual(ids.map((id) => original(id)));
      expect(await store.get(handle(6))).toBeUndefined();
    },
  );

  it('never serves a damaged original, and mends it when it is stored again', async () => {
    const { store, files } = open();
    const damage = fc.record({ suffix: fc.constantFrom('', '.meta'), at: fc.nat(99), insert: fc.uint8Array() });
    const property = fc.asyncProperty(damage, async ({ suffix, at, insert }) => {
      await store.put(handle(1), original(1));
      expect(await store.get(handle(1))).toEqual(original(1));
      const file = join(files, handle(1) + suffix);
      writeFileSync(file, Buffer.concat([readFileSync(file).subarray(0, at), insert]));
      expect([undefined, original(1).body]).toContainEqual((await store.get(handle(1)))?.body);
    });
    await fc.assert(property, { seed: 20_261_226, numRuns: 50 });
  });

  it('leaves no draft behind when a write fails', async () => {
    const { store, files } = open();
    mkdirSync(join(files, `${handle(1)}.meta`), { recursive: true });
    expect([await store.put(handle(1), original(1)), readdirSync(files)]).toEqual([false, [`${handle(1)}.meta`]]);
  });

  it('takes nothing but a handle for a name', async () => {
    const { store } = open();
    await store.handleKey();
    expect([await store.get('.key'), await store.put('../outside', original(1))]).toEqual([undefined, false]);
  });

  it('says when it cannot write, and when it can again', async () => {
    const { store, folder, faults } = open();
    writeFileSync(folder, '');
    expect([await store.put(handle(1), original(1)), store.ready]).toEqual([false, false]);
    rmSync(folder);
    expect([await store.put(handle(1), original(1)), store.ready]).toEqual([true, true]);
    expect(faults).toEqual([expect.stringContaining('ENOTDIR'), undefined]);
  });

  it('can be cleared while it is in use, and leaves a later format alone', async () => {
    const { store, folder } = open();
    await store.put(handle(1), original(1));
    mkdirSync(join(folder, 'v2'));
    expect([await clearDiskStore(folder), readdirSync(folder)]).toEqual([1, ['v2']]);
    expect([await store.get(handle(1)), await store.put(handle(2), original(2))]).toEqual([undefined, true]);
  });

  it('serves processes that write and evict at once the right bytes or nothing', async () => {
    const script = `
      const { DiskStore } = await import('./dist/originals/disk-store.js');
      const store = new DiskStore({ folder: process.argv[1], maxBytes: 1 << 19, ttlMs: 60000, onChange: console.log });
      let found = 0;
      for (let turn = 0; turn < 100; turn++) {
        const handle = String(turn % 25).padStart(16, 'h');
        const body = Buffer.alloc(30000, handle);
        if (!(await store.put(handle, { body, type: 'text/plain' }))) console.log('not stored');
        const got = await store.get(handle);
        if (got && !got.body.equals(body)) console.log('wrong');
        if (got) found++;
      }
      console.log(found > 50);`;
    const args = ['--input-type=module', '-e', script, folderWith()];
    const runs = await Promise.all([1, 2, 3].map(() => execute(process.execPath, args, { cwd: ROOT })));
    expect(runs.map(({ stdout, stderr }) => stdout + stderr)).toEqual(['true\n', 'true\n', 'true\n']);
  });
});
