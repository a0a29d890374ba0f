import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { findWriteBack } from '../../src/engine/guard/guard.ts';
import { describeLosses } from '../../src/engine/marker.ts';
import { createPruner, prune, unfold } from '../../src/index.ts';
import { GAP } from '../../src/prune/marker.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { sidecar, textsOf } from '../support/mcp-client.js';
import { textResult, wrapScript } from '../support/mcp-raw.js';

const list = (length, make) => Array.from({ length }, (_, at) => make(at + 1));
const runs = (count) => ({ seed: 20_260_301, numRuns: count * Number(process.env.PROPERTY_SCALE ?? 1) });
const ORDERS = list(600, (id) => ({ id, name: `order ${id}`, total: id }));
const LOG = `${list(4000, (step) => `step ${step} ok`).join('\n')}\nERROR: disk full`;

describe.each(['lean', 'dense'])('a budget at %s', async (level) => {
  const pruner = await createPruner({ level });
  afterAll(() => pruner.close());

  /** The document that fits, its marker, and what the marker's `expand` call gives. */
  async function within(maxTokens, document) {
    const { text } = await pruner.prune(JSON.stringify(document), { maxTokens });
    expect(countTokens(text)).toBeLessThanOrEqual(maxTokens);
    expect(countTokens(text)).toBeGreaterThan(0.85 * maxTokens);
    let marker = '';
    const kept = JSON.parse(unfold(text), (key, value) => {
      if (key !== '_pruned') return value;
      marker = value;
    });
    const [, jq, handle] = /rest: jq (\S+); expand handle: (\S+)$/.exec(marker);
    return { kept, marker, rest: JSON.parse(await pruner.expand(handle, { jq: `[${jq}]` })) };
  }

  it('gives fewer items, each whole, and the call for the others', async () => {
    const { kept, marker, rest } = await within(2000, ORDERS);
    expect([...kept, ...rest[0]]).toEqual(ORDERS);
    expect(marker).toContain(`last ${600 - kept.length} of 600 items omitted`);
  });

  it('leaves out whole nested lists before items, as few as it can', async () => {
    const columns = (table) => list(12, (at) => ({ name: `col_${table}_${at}`, type: `varchar(${at * table})` }));
    const tables = list(40, (at) => ({ name: `table_${at}`, columns: columns(at), rows: at }));
    const { kept, marker, rest } = await within(2000, { tables });
    const whole = kept.tables.findIndex((table) => !table.columns);
    expect(kept.tables).toEqual(tables.map(({ columns, ...own }, at) => (at < whole ? { ...own, columns } : own)));
    expect(marker).toMatch(/^fields omitted/);
    expect(rest).toEqual(tables.slice(whole).map((table) => table.columns));
  });

  it('leaves out the costliest nested value first', async () => {
    const item = (id) => ({ name: `pump ${id}`, site: { hall: id }, readings: list(40, (at) => at * id) });
    const { kept } = await within(800, { pumps: list(30, item) });
    expect(kept.pumps.at(-1)).toEqual({ name: 'pump 30', site: { hall: 30 } });
  });

  it('gives fewer items rather than ids alone, where an item only wraps its data', async () => {
    const hits = list(900, (id) => ({ _id: `a${id}`, _source: { city: `city ${id}`, people: id * 7 } }));
    const { kept } = await within(1000, { hits });
    expect(kept.hits).toEqual(hits.slice(0, kept.hits.length));
  });

  it('keeps both ends of a text, which a write may then not hold', async () => {
    const { kept, rest } = await within(1000, { status: 'failed', log: `é😀 ${LOG}` });
    const [head, tail] = kept.log.split(GAP);
    expect([head + rest[0], tail.endsWith('ok\nERROR: disk full')]).toEqual([`é😀 ${LOG}`, true]);
    expect(await findWriteBack(Buffer.from(JSON.stringify({ log: kept.log })))).toBeDefined();
  });

  it('shortens a text that has no spaces in its script', async () => {
    const { kept } = await within(900, { notes: list(6, (at) => `${at}${'日本語の文章です。'.repeat(60)}`) });
    expect(kept.notes).toHaveLength(6);
  });

  it('keeps JSON in a string as JSON, with whole items', async () => {
    const { kept, rest } = await within(2000, { statusCode: 200, body: JSON.stringify(ORDERS) });
    expect([...JSON.parse(kept.body), ...rest[0]]).toEqual(ORDERS);
  });

  it('goes on in a map, and in JSON Lines', async () => {
    const users = Object.fromEntries(ORDERS.map((order) => [`u${order.id}`, order]));
    const { kept, rest } = await within(1000, { ok: true, users });
    expect(rest[0][0].key).toBe(`u${Object.keys(kept.users).length + 1}`);
    const { text } = await pruner.prune(ORDERS.map((order) => JSON.stringify(order)).join('\n'), { maxTokens: 500 });
    const [, jq, handle] = /rest: jq (\S+); expand handle: ([\w-]+)/.exec(text);
    expect(JSON.parse(await pruner.expand(handle, { jq }))).toEqual(ORDERS.slice(text.trim().split('\n').length));
  });

  it('names the text that it has no room for', async () => {
    const counts = Object.fromEntries(list(10, (at) => [`count_${at}`, at]));
    const { body } = await prune(JSON.stringify({ ...counts, answer: 'word '.repeat(2000) }), { level, maxTokens: 80 });
    expect(JSON.parse(body)).toEqual({ ...counts, _pruned: 'fields omitted; no room for answer' });
  });

  it('gives valid JSON within it, whose items have all their short values as they were written', async () => {
    const NUMBERS = ['1.10', '9007199254740993', '-0', '1e3'];
    const letters = fc.array(
      fc.constantFrom('word ', '\\n', '\\\\', '\\"', 'é', '😀', '\\ud83d\\ude00', '\\u00e9', 'n'),
      {
        maxLength: 300,
        size: 'max',
      },
    );
    const item = fc.tuple(fc.constantFrom(...NUMBERS), letters, fc.array(fc.nat(), { maxLength: 25, size: 'max' }));
    const items = fc.array(item, { minLength: 1, maxLength: 40, size: 'max' });
    const read = (text) => JSON.parse(text.replace(/"price":([^,}]+)/g, '"price":"$1"'));
    let fitted = 0;
    const property = fc.asyncProperty(items, fc.integer({ min: 250, max: 2500 }), async (parts, maxTokens) => {
      const written = parts.map(
        ([price, text, sizes], id) => `{"sizes":[${sizes}],"name":"n${id}","price":${price},"text":"${text.join('')}"}`,
      );
      const given = `{"items":[${written}],"next":"cursor"}`;
      const { body, overBudget } = await prune(given, { level, maxTokens });
      expect([overBudget, countTokens(body) <= maxTokens]).toEqual([undefined, true]);
      const [whole, kept] = [read(given), read(unfold(body))];
      expect(kept.next).toBe('cursor');
      expect(Number(/last (\d+) of \d+ items omitted from items(?!\.)/.exec(kept._pruned)?.[1] ?? 0)).toBe(
        parts.length - kept.items.length,
      );
      for (const [at, { text, sizes, ...short }] of kept.items.entries()) {
        const { text: wholeText, sizes: wholeSizes, ...wholeShort } = whole.items[at];
        const [head, tail = ''] = text.split(GAP);
        expect([short, sizes ?? wholeSizes]).toEqual([wholeShort, wholeSizes]);
        expect(text.includes(GAP) ? wholeText.startsWith(head) && wholeText.endsWith(tail) : text === wholeText).toBe(
          true,
        );
        expect(text).not.toMatch(/\p{Surrogate}|\ufffd/u);
      }
      if (/omitted|shortened/.test(kept._pruned)) fitted++;
    });
    await fc.assert(property, runs(40));
    expect(fitted).toBeGreaterThan(20);
  });
});

it('a marker keeps to its tokens, whatever it has to tell and however it leads to the original', () => {
  const key = fc.oneof(
    fc.constantFrom(
      'user',
      'avatar_url',
      'reactions',
      'htmlUrl',
      '_links',
      'subscribers_url',
      '@odata.context',
      'ETag',
    ),
    fc.stringMatching(/^[a-zA-Z_][a-z0-9_]{2,12}$/),
  );
  const path = fc.array(key, { minLength: 1, maxLength: 3 }).map((keys) => keys.join('.'));
  const paths = fc.uniqueArray(path, { maxLength: 12, size: 'max' });
  const handle = fc
    .uint8Array({ minLength: 12, maxLength: 12 })
    .map((bytes) => Buffer.from(bytes).toString('base64url'));
  const way = fc.constantFrom('expand handle: ', 'original: http://127.0.0.1:8787/_prunewire/o/');
  const property = fc.property(paths, paths, fc.boolean(), way, handle, (names, cutLists, dense, way, handle) => {
    const marker = describeLosses(
      {
        fields: true,
        cutPaths: dense ? { names, count: names.length + 3, tokens: Infinity } : undefined,
        lists: new Map(cutLists.slice(0, 2).map((each) => [each, { unit: 'items', kept: 20, total: 300 }])),
        next: cutLists[0] && `.${cutLists[0]}[20:]`,
      },
      way + handle,
    );
    // The counts stay, even beside a URL that leaves no room for them.
    const onlyCounts =
      marker === `fields omitted; last 280 of 300 items omitted; original: ${marker.split(' ').at(-1)}`;
    expect(countTokens(marker)).toBeLessThanOrEqual(dense ? 60 : onlyCounts ? 50 : 45);
    const [, named, more] = /^fields omitted: ([^;]*) and (\d+) more;/.exec(marker) ?? [];
    if (marker.startsWith('fields omitted:')) expect(named.split(', ').length + Number(more)).toBe(names.length + 3);
  });
  fc.assert(property, runs(500));
});

describe('work that times out', () => {
  const HURRY = ['--work-timeout', '1ms', '--tool-budget', '5000'];

  it('neither withholds a result nor lifts its budget', async () => {
    const tools = await sidecar(HURRY);
    const [json, huge, text, log] = [
      await tools.call('compress', { input: JSON.stringify(ORDERS) }),
      await tools.call('compress', { input: JSON.stringify(list(100, () => ORDERS)) }),
      await tools.call('compress', { input: LOG }),
      await tools.call('reduce', { command: 'make', output: LOG }),
    ];
    await tools.close();
    const client = wrapScript({ 'tools/call log': textResult(LOG) }, ['--work-timeout', '1ms', '--max-tokens', '5000']);
    for (const each of [json, huge, text, log, await client.call('log')].map(textsOf)) {
      expect(each).toMatch(/(order|step) 50\b/);
      expect(each).toContain('expand handle: ');
      expect(countTokens(each)).toBeLessThanOrEqual(5000);
    }
    expect(JSON.parse(unfold(json.text))[50]).toEqual(ORDERS[50]);
    expect(log.text).toContain('ERROR: disk full');
  });
});
