import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { decode } from '../../src/http/codings.ts';
import { free } from '../../src/workers/copy.ts';

describe('decoding gzip, whose last bytes give a length', () => {
  const decoded = async (bytes) => {
    const pieces = await decode(bytes, 'gzip', () => undefined);
    return typeof pieces === 'string' ? pieces : Buffer.concat(pieces).toString();
  };

  it.each([100_000, 3_000_000])('gives all of %i bytes, though the last member is short', async (length) => {
    const long = 'a'.repeat(length);
    expect((await decoded(Buffer.concat([gzipSync(long), gzipSync('end')]))) === `${long}end`).toBe(true);
  });

  it('refuses a body whose length is false, or too short to have one', async () => {
    const forged = gzipSync('{"a":1}');
    forged.writeUInt32LE(2 ** 32 - 1, forged.length - 4);
    expect(await decoded(forged)).toBe('invalid-coding');
    expect(await decoded(forged.subarray(0, 3))).toBe('invalid-coding');
  });
});

describe('freeing a chunk', () => {
  it('empties one that has a buffer to itself', () => {
    const chunk = Buffer.alloc(100_000);
    free(chunk);
    expect(chunk.buffer.byteLength).toBe(0);
  });

  it('leaves one that shares its buffer with other bytes', () => {
    const read = Buffer.alloc(100_000, 'a');
    free(read.subarray(0, 90_000));
    expect(read.toString('latin1', 99_997)).toBe('aaa');
  });
});
