import { describe, expect, it } from 'vitest';
import { countTokensOf, runJq } from '../../src/engine/jobs.ts';
import { JQ_MAX_FILTER_BYTES } from '../../src/originals/jq/jq.ts';

const limits = { timeoutMs: 55_000 };
const jq = (json: string, filter: string): Promise<string> => runJq(Buffer.from(json), filter, limits);
const failure = (code: string, message: string): object => ({ code, message: expect.stringContaining(message) });
const ENDLESS = 'def f: f; f';

describe('jq', () => {
  it('keeps large ids and decimals as written', async () => {
    const json = '{"id":725653563933458432,"price":1.10}';
    expect(await jq(json, '{id, price}')).toBe(json);
  });

  it('reads JSON Lines and writes one value a line', async () => {
    expect(await jq('{"a": [1, "é"]}\n{"a": 2}\n', '.a')).toBe('[1,"é"]\n2');
    expect(await jq('1', 'empty')).toBe('');
  });

  it.each([
    ['{}', '.a |', 'syntax error'],
    ['{"a":', '.', 'Unfinished JSON'],
    ['1 {"a":2}', '.a', 'Cannot index number'],
    ['1', '.\0 | error', 'NUL'],
    ['1', ' '.repeat(JQ_MAX_FILTER_BYTES + 1), 'longer than'],
  ])('says what is wrong with %s and its filter', async (json, filter, message) => {
    await expect(jq(json, filter)).rejects.toMatchObject(failure('failed', message));
  });

  it('never takes a filter for an option', async () => {
    expect(await jq('{"n":1}', '-.n')).toBe('-1');
    await expect(jq('1', '--version')).rejects.toMatchObject(failure('failed', 'version/0 is not defined'));
  });

  it('sees no environment and no files', async () => {
    expect(await jq('1', '[env, $ENV, input_filename]')).toBe('[{},{},"/dev/stdin"]');
    const filter = `import "package" as $p {search: ${JSON.stringify(process.cwd())}}; $p`;
    await expect(jq('1', filter)).rejects.toMatchObject(failure('failed', 'module not found'));
  });

  it('stops at its limits of memory and output, and then works again', async () => {
    await expect(jq('1', '[range(1e9)]')).rejects.toMatchObject(failure('out-of-memory', '1024 MiB'));
    await expect(jq('1', '"x" * 1e5 | repeat(.)')).rejects.toMatchObject(failure('failed', '64 MiB'));
    expect(await jq('1', '. + 1')).toBe('2');
  });

  it('stops an endless filter at the deadline', async () => {
    await expect(runJq(Buffer.from('1'), ENDLESS, { timeoutMs: 300 })).rejects.toMatchObject({ code: 'deadline' });
  });

  it('does not hold up counting, and stops when cancelled', async () => {
    const control = new AbortController();
    const busy = [1, 2].map(() => runJq(Buffer.from('1'), ENDLESS, { ...limits, signal: control.signal }));
    expect(await countTokensOf(['hello'], limits)).toEqual([1]);
    control.abort();
    await Promise.all(busy.map((job) => expect(job).rejects.toMatchObject({ code: 'cancelled' })));
  });

  it('answers a query on a 64 MiB original', async () => {
    const item = JSON.stringify({ id: 1, state: 'open', user: { login: 'a', id: 2 }, body: 'text '.repeat(40) });
    const count = Math.floor((64 * 2 ** 20) / (item.length + 1));
    expect(await jq(`[${Array(count).fill(item)}]`, 'map(.user.id) | add')).toBe(String(count * 2));
  });
});
