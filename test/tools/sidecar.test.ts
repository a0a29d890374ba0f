import { afterAll, describe, expect, it } from 'vitest';
import { SENTINEL } from '../../src/prune/marker.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { pictureRules } from '../support/acme.js';
import { folderWith } from '../support/cli.js';
import { isSubset, withoutMarker } from '../support/documents.js';
import { CURRENT, expandAll, handleIn, PREVIOUS, sidecar } from '../support/mcp-client.js';
import { ACME_RULES, BIG_ID, FAILURE, log, orders, PAGE } from '../support/mcp-samples.js';

const ORDERS_URL = 'https://api.acme.test/orders';
const NOISE = `"avatar_url":"https://img.acme.test/${'a'.repeat(400)}"`;

describe.each([CURRENT, PREVIOUS])('the tools, on revision %s', async (revision) => {
  const tools = await sidecar(['--level', 'lean', '--rules', folderWith({ 'acme.yaml': ACME_RULES })], { revision });
  afterAll(() => tools.close());

  it('lists nine read-only tools in at most 1,800 tokens', async () => {
    const { tools: listed } = await tools.client.listTools();
    expect(tools.client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(listed).toHaveLength(9);
    expect(countTokens(JSON.stringify(listed))).toBeLessThanOrEqual(1800);
    for (const { name, annotations } of listed) {
      expect(annotations).toEqual({ readOnlyHint: true, openWorldHint: name === 'fetch_optimized_data' });
    }
  });

  describe('JSON', () => {
    it('prunes by the rule of the URL, keeps numbers as written, and gives the original back', async () => {
      const result = await tools.call('compress', { input: orders(), url: ORDERS_URL });
      expect(result.text).toContain(`{"id":${BIG_ID},"price":1.10}`);
      expect(result.content).toHaveLength(1);
      expect(result.structuredContent).toBeUndefined();
      expect(result.figures).toMatchObject({ rule: 'acme/orders', from: orders().length, to: result.text.length });
      expect(JSON.parse(result.text)._pruned).toBe(`fields omitted; expand handle: ${result.figures.handle}`);
      expect((await tools.call('expand', { handle: handleIn(result.text) })).text).toBe(orders());
    });

    it('cuts only noise at safe, and nothing at off', async () => {
      const safe = await tools.call('compress', { input: orders(), url: ORDERS_URL, level: 'safe' });
      expect(safe.figures.rule).toBe('acme/noise');
      expect((await tools.call('compress', { input: orders(), url: ORDERS_URL, level: 'off' })).text).toBe(orders());
    });

    it('lets signals win over the rule, at any depth, in any letter case, or as paths', async () => {
      const args = { json: orders(), url: ORDERS_URL, signals: ['NAME', 'items.note'] };
      const { items, total } = JSON.parse((await tools.call('apply_json_semantic', args)).text);
      expect(total).toBeUndefined();
      expect(items[4]).toEqual({ note: 'order number 4', Customer: { Name: 'c4' } });
    });

    it('finds a path below a wrapper that the caller did not know of', async () => {
      const { text } = await tools.call('apply_json_semantic', { json: orders(), signals: ['customer.name'] });
      expect(JSON.parse(text).items[4]).toEqual({ Customer: { Name: 'c4' } });
    });

    it('keeps a signal that no item of a list has', async () => {
      const { text } = await tools.call('apply_json_semantic', { json: orders(), signals: ['total'] });
      expect(withoutMarker(JSON.parse(text))).toEqual({ total: 5 });
    });

    it('renames by aliases, with or without signals', async () => {
      const aliases = { note: 'memo' };
      const signalled = await tools.call('apply_json_semantic', { json: orders(), signals: ['memo'], aliases });
      expect(JSON.parse(signalled.text).items[0]).toEqual({ memo: 'order number 0' });
      const ruled = await tools.call('apply_json_semantic', { json: orders(), url: ORDERS_URL, aliases });
      expect(ruled.text).toContain('"price":1.10,"memo":"order number 0"}');
    });

    it('leaves a document under the threshold alone, and one that the marker would make larger', async () => {
      const json = `{"id":1,"x":"${'x'.repeat(200)}"}`;
      expect((await tools.call('apply_json_semantic', { json, signals: ['id'] })).text).toBe(json);
      const lowered = await tools.call('apply_json_semantic', { json, signals: ['id'], smallThreshold: 0 });
      expect(lowered.figures.status).toBe('pruned');
      const tiny = { json: '{"id":1,"x":0}', signals: ['id'], smallThreshold: 0 };
      expect((await tools.call('apply_json_semantic', tiny)).text).toBe(tiny.json);
    });

    it('strips escape sequences in strings only on request', async () => {
      const json = String.raw`{"a":"\u001b[31mred\u001b[0m \"x\"","b":"\u00e9\\","n":1.10}`;
      expect((await tools.call('apply_json_semantic', { json })).text).toBe(json);
      const { text } = await tools.call('apply_json_semantic', { json, stripAnsiCodes: true });
      expect(text).toBe(String.raw`{"a":"red \"x\"","b":"\u00e9\\","n":1.10}`);
    });

    it.each([
      '"values":[0,false,"",null,1]',
      '"constructor":1,"toString":2,"__proto__":{"a":1}',
      `"total":120,"slugs":${JSON.stringify(Array.from({ length: 120 }, (_, n) => `r${n}`))}`,
      '"webSocketDebuggerUrl":"ws://127.0.0.1:9222/x"',
    ])('keeps %s', async (members) => {
      const { text } = await tools.call('compress', { input: `{${members},${NOISE}}` });
      expect(text).toContain(`{${members},"_pruned":`);
    });

    it.each([' ', '\n'])('prunes each of several values in a row', async (between) => {
      const { text } = await tools.call('compress', { input: [1, 2].map((a) => `{"a":${a},${NOISE}}`).join(between) });
      expect(text.split('\n').map((line) => withoutMarker(JSON.parse(line)))).toEqual([{ a: 1 }, { a: 2 }]);
    });

    it('fits the default budget, says how many items are left out, and pages the original', async () => {
      const input = orders(3000);
      const { text } = await tools.call('compress', { input });
      expect(countTokens(text)).toBeLessThanOrEqual(20_000);
      const { items, _pruned } = JSON.parse(text);
      expect(_pruned).toContain(`last ${3000 - items.length} of 3000 items omitted`);
      const first = await tools.call('expand', { handle: handleIn(text) });
      expect(countTokens(`${first.text}\n${first.rest}`)).toBeLessThanOrEqual(20_000);
      expect(first.rest).toContain(`offset: ${first.text.length}`);
      expect(await expandAll(tools, { handle: handleIn(text) })).toBe(input);
      expect((await tools.call('expand', { handle: handleIn(text), jq: '.items[2999] | [.id, .n]' })).text).toBe(
        `[${BIG_ID},2999]`,
      );
    });

    it('puts the marker in a second block where JSON has no place for it', async () => {
      const input = JSON.stringify(Array.from({ length: 5000 }, (_, n) => n));
      const { text, rest } = await tools.call('compress', { input, max_tokens: 300 });
      expect(JSON.parse(text).slice(0, 3)).toEqual([0, 1, 2]);
      expect(rest).toMatch(/of 5000 items omitted; rest: jq \.\[\d+:\]; expand handle: [\w-]{16}$/);
      expect(countTokens(`${text}\n${rest}`)).toBeLessThanOrEqual(300);
    });

    it('stays valid and marked where nothing can be made to fit', async () => {
      const { text } = await tools.call('compress', { input: `{"n":${'1234567890'.repeat(500)}}`, max_tokens: 100 });
      expect(JSON.parse(text)._pruned).toMatch(/^everything omitted/);
    });

    it('prunes JSON that a command printed, unless the command shows a file', async () => {
      const printed = await tools.call('reduce', { command: 'acme orders', output: orders() });
      expect(printed.figures.status).toBe('pruned');
      expect(isSubset(withoutMarker(JSON.parse(printed.text)), JSON.parse(orders()))).toBe(true);
      expect((await tools.call('reduce', { command: 'cat orders.json', output: orders() })).text).toBe(orders());
    });
  });

  describe('text', () => {
    it.each([
      ['reduce', { command: './deploy.sh', output: log(), exitCode: 1, cwd: '/nowhere' }],
      ['compress', { input: log() }],
    ])('%s keeps a failure in the middle of a log, with its context', async (name, args) => {
      const { text } = await tools.call(name, args);
      expect(text).toContain(`chunk 899 to the bucket\n${FAILURE}\nuploaded chunk 901`);
      expect(text.length).toBeLessThan(log().length / 10);
      expect(await expandAll(tools, { handle: handleIn(text) })).toBe(log());
      const range = await tools.call('expand', { handle: handleIn(text), start_line: 901, end_line: 901 });
      expect(range.text).toBe(`${FAILURE}\n`);
    });

    it('keeps the failure under a very small budget', async () => {
      const { text } = await tools.call('reduce', { command: './deploy.sh', output: log(), max_tokens: 60 });
      expect(text).toContain(FAILURE);
      expect(countTokens(text)).toBeLessThanOrEqual(60);
    });

    it('fits a log of nothing but errors to the budget', async () => {
      const output = Array.from({ length: 5000 }, (_, n) => `src/f${n}.ts(1,7): error TS2322: wrong type`).join('\n');
      const { text } = await tools.call('reduce', { command: 'tsc', output, max_tokens: 500 });
      expect(countTokens(text)).toBeLessThanOrEqual(500);
      expect(text).toMatch(/^src\/f0\.ts.*_pruned: lines omitted; expand handle/s);
    });

    it('keeps a late failure in a log of JSON Lines, and every line valid', async () => {
      const entry = (n) => JSON.stringify(n === 4000 ? { level: 'error', msg: 'disk full' } : { level: 'info', n });
      const output = Array.from({ length: 5000 }, (_, n) => entry(n)).join('\n');
      const { text } = await tools.call('reduce', { command: './serve', output, exitCode: null, max_tokens: 500 });
      const kept = text.split('\n').map((line) => JSON.parse(line));
      expect(kept).toContainEqual({ level: 'error', msg: 'disk full' });
      expect(kept.at(-1)._pruned).toContain(`${5001 - kept.length} of 5000 lines omitted`);
      expect(countTokens(text)).toBeLessThanOrEqual(500);
    });

    it('offers the rest of a long page as Markdown', async () => {
      const input = PAGE.replace('</main>', `${'<p>Descale it monthly, with vinegar.</p>'.repeat(300)}</main>`);
      const { text } = await tools.call('compress', { input, max_tokens: 300 });
      expect(countTokens(text)).toBeLessThanOrEqual(300);
      const [, offset, handle] = /from offset (\d+) of ([\w-]{16});/.exec(text);
      const rest = await tools.call('expand', { handle, offset: Number(offset) });
      expect(text.split(SENTINEL)[0] + rest.text).toBe(
        (await tools.call('compress', { input })).text.split('\n_pruned')[0],
      );
    });

    it('turns a page into Markdown', async () => {
      const { text } = await tools.call('compress', { input: PAGE, url: 'https://acme.test/kettles' });
      for (const part of ['# Kettles', '(https://acme.test/manual)', '```sh\nkettle --boil', '| K1 | 2200 |']) {
        expect(text).toContain(part);
      }
      expect(text).not.toMatch(/track\(\)|Shop navigation/);
      expect((await tools.call('expand', { handle: handleIn(text) })).text).toBe(PAGE);
    });

    it('ends prose that is over budget with the sentinel, and the offset of the rest', async () => {
      const input = Array.from({ length: 900 }, (_, n) => `Chapter ${n} ends 😀 well.`).join(' ');
      const { text } = await tools.call('compress', { input, max_tokens: 200 });
      expect(countTokens(text)).toBeLessThanOrEqual(200);
      const offset = Number(/from offset (\d+)/.exec(text)[1]);
      const rest = await tools.call('expand', { handle: handleIn(text), offset });
      expect(text.split(SENTINEL)[0] + rest.text).toBe(input);
    });

    it.each([
      ['nothing', ''],
      ['a number', '42'],
      ['truncated JSON', orders().slice(0, -20)],
      ['a table', Array.from({ length: 200 }, (_, n) => `2025-01-01 10:00:00,${n},sold out`).join('\n')],
      ['source code', Array.from({ length: 200 }, (_, n) => `export const value${n} = ${n};`).join('\n')],
    ])('passes %s through', async (_, input) => {
      expect((await tools.call('compress', { input })).text).toBe(input);
    });

    it('removes filler, and not negation or doubt', async () => {
      const { text } = await tools.call('skin_reasoning', {
        text: 'Basically, it may not fail due to the fact that 2 run.',
      });
      expect(text).toBe('It may not fail because 2 run.');
    });
  });

  it('classifies URLs, strips escape sequences and counts tokens', async () => {
    const classify = async (url) => JSON.parse((await tools.call('classify_url', { url })).text);
    expect(await classify(ORDERS_URL)).toMatchObject({ rule: 'acme/orders', level: 'lean' });
    expect(await classify('https://api.acme.test/search')).toMatchObject({ rule: 'acme/search' });
    expect(await classify('https://api.acme.test.evil.test/orders')).toBeNull();
    expect((await tools.call('strip_ansi', { text: '\x1b[1;31mred\x1b[0m' })).text).toBe('red');
    expect((await tools.call('estimate_tokens', { text: 'hello world' })).text).toBe(
      '{"textLength":11,"estimatedTokens":2}',
    );
  });

  it.each([
    ['compress', {}, /input: .*expected string/],
    ['compress', { input: 'x', level: 'max' }, /level: /],
    ['compress', { input: 'x', max_tokens: 0 }, /max_tokens: /],
    ['apply_json_semantic', { json: '{"a":' }, /json: .*not valid JSON/],
    ['apply_json_semantic', { json: '' }, /json: .*not valid JSON/],
    ['apply_json_semantic', { json: orders(), signals: ['items[0].id'] }, /signals: .*no index/],
    ['classify_url', { url: 'not a url' }, /url: /],
    ['expand', { handle: '../../secret' }, /handle: .*Do not retry/],
    ['expand', { handle: 'A'.repeat(16) }, /expired.*Do not retry/],
  ])('%s refuses bad input by name', async (name, args, message) => {
    expect(await tools.call(name, args)).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  });

  it('refuses a text of over 16 MiB and an unknown tool, and carries on', async () => {
    const refused = await tools.call('strip_ansi', { text: 'é'.repeat(2 ** 23 + 1) });
    expect(refused).toMatchObject({ isError: true, text: expect.stringMatching(/text: .*16 MiB/) });
    await expect(tools.call('constructor', {})).rejects.toThrow(/no tool called constructor/);
    expect((await tools.call('strip_ansi', { text: 'a'.repeat(2 ** 24) })).text).toHaveLength(2 ** 24);
    expect(tools.stderr).toBe('');
  });
});

describe('heavy work', () => {
  const ENDLESS = 'def f: f; f';

  it('is stopped by its deadline', async () => {
    const env = { PRUNEWIRE_HOME: folderWith() };
    // Both use this process's workers, so the second shows that the next job gets one.
    const [hasty, tools] = [
      await sidecar(['--work-timeout', '500ms'], { env }),
      await sidecar(pictureRules(), { env }),
    ];
    const handle = handleIn((await tools.call('compress', { input: orders() })).text);
    expect((await hasty.call('expand', { handle, jq: ENDLESS })).text).toMatch(/stopped/);
    expect((await tools.call('expand', { handle, jq: '.[' })).text).toMatch(/jq: .*syntax error/);
    await Promise.all([hasty.close(), tools.close()]);
  });

  it('is stopped by cancellation, which frees its thread', async () => {
    const tools = await sidecar(['--work-timeout', '1h', ...pictureRules()]);
    const handle = handleIn((await tools.call('compress', { input: orders() })).text);
    for (let round = 0; round < 3; round++) {
      await expect(
        tools.call('expand', { handle, jq: ENDLESS }, { signal: AbortSignal.timeout(200) }),
      ).rejects.toThrow();
    }
    expect((await tools.call('expand', { handle, jq: '.total' })).text).toBe('5');
    await tools.close();
  });
});

it('cuts nothing when the original cannot be stored', async () => {
  const tools = await sidecar(['--store-size', '600', ...pictureRules()]);
  for (const input of [orders(), log(), PAGE]) {
    expect(await tools.call('compress', { input })).toMatchObject({ text: input, figures: { reason: 'not-stored' } });
  }
  await tools.close();
});
