import { describe, expect, it } from 'vitest';
import { signIn } from '../../src/engine/guard/signs.ts';
import { SENTINEL } from '../../src/prune/marker.ts';
import { Plan } from '../../src/prune/plan.ts';
import { ShapeIndex } from '../../src/prune/shape.ts';
import { parseIfJson } from '../../src/rules/parameters.ts';
import { prune } from '../support/pruner.js';

const NOISE = `"noise":"${'n'.repeat(200)}"`;
const MARKER = '"_pruned":"fields omitted"';

function pruned(input, spec = { drop: ['**.noise'] }, options = {}) {
  const result = prune(Buffer.from(input), new Plan(spec), options);
  return result.kind === 'pruned' ? result.body.toString() : result.reason;
}

describe('the marker', () => {
  it.each([
    ['is the last key of a root object', `{${NOISE},"a":{"b":1}}`, `{"a":{"b":1},${MARKER}}`],
    [
      'goes in the first object of a root array',
      `[1,[{"a":1}],{${NOISE}},{"a":2}]`,
      `[1,[{"a":1}],{${MARKER}},{"a":2}]`,
    ],
    ['goes in the first line of JSON Lines', `{"a":1}\r\n\r\n{"a":2,${NOISE}}\r\n`, `{"a":1,${MARKER}}\n{"a":2}\n`],
    ['covers several values in a row', `{"a":1,${NOISE}} {"a":2,${NOISE}}`, `{"a":1,${MARKER}}\n{"a":2}`],
    ['has no place in an array of arrays', `[[{${NOISE}}]]`, 'no-marker-place'],
    ['has no place in a map of ids', `{"1001":{${NOISE}},"1002":{"a":1}}`, 'no-marker-place'],
    [
      'has no place in a map of like records',
      `{"red":{${NOISE}},"green":{${NOISE}},"blue":{${NOISE}}}`,
      'no-marker-place',
    ],
    ['is never added twice', `{${NOISE},"_pruned":"x"}`, 'already-pruned'],
    ['is not worth it for a small cut', '{"id":1,"noise":0}', 'no-saving'],
    ['is not added when nothing is cut', '{  "id":  1                                    }', 'nothing-to-cut'],
  ])('%s', (_, input, output) => expect(pruned(input)).toBe(output));
});

describe('what is kept', () => {
  it.each([
    ['numbers as written', '"id":725653563933458432,"price":1.10'],
    ['falsy values', '"values":[0,false,"",null,1]'],
    ['keys that shadow built-ins', '"constructor":1,"toString":2,"__proto__":{"a":1}'],
    ['duplicate keys', '"a":1,"a":2'],
    [
      'every item of a long list',
      `"total":120,"slugs":${JSON.stringify(Array.from({ length: 120 }, (_, at) => `r${at}`))}`,
    ],
  ])('%s', (_, members) => expect(pruned(`{${members},${NOISE}}`)).toBe(`{${members},${MARKER}}`));

  it('follows a shape that contains itself', () => {
    const spec = { keep: ['<post>'], shapes: { post: ['id', 'replies.<post>'] } };
    expect(pruned(`{"id":1,"replies":[{"id":2,"replies":[{"id":3,${NOISE}}]}]}`, spec)).toBe(
      `{"id":1,"replies":[{"id":2,"replies":[{"id":3}]}],${MARKER}}`,
    );
  });

  it('takes an escaped dot or star as part of a key, and JSONPath as a path', () => {
    const spec = { keep: ['a\\.b', '\\*', '$.items[*].id'] };
    expect(pruned(`{"a.b":1,"a":{"b":2},"*":3,"items":[{"id":4,${NOISE}}]}`, spec)).toBe(
      `{"a.b":1,"*":3,"items":[{"id":4}],${MARKER}}`,
    );
  });

  it('is the same in a map of more keys than the key cache holds', () => {
    const entries = Array.from({ length: 30_000 }, (_, at) => [`key_${at}`, at]);
    const output = JSON.parse(
      pruned(JSON.stringify({ id: 1, map: Object.fromEntries(entries) }), { drop: ['map.*7'] }),
    );
    expect(Object.values(output.map)).toEqual(entries.map(([, at]) => at).filter((at) => at % 10 !== 7));
  });
});

describe('a keep list that meets another shape', () => {
  it.each([
    ['none of its fields', { keep: ['id'] }, `{"error":"gone",${NOISE}}`],
    ['items that would all be left empty', { keep: ['total', 'items.id'] }, `{"total":1,"items":[{${NOISE}}]}`],
    ['none of the fields that it expects', { keep: ['id', 'title'], expect: ['title'] }, `{"id":1,${NOISE}}`],
  ])('steps back from %s', (_, spec, input) => expect(pruned(input, spec)).toBe('other-shape'));

  it('may expect a field that it cuts', () => {
    expect(pruned(`{"id":1,"a":{${NOISE}}}`, { keep: ['id'], expect: ['a.noise'] })).toBe(`{"id":1,${MARKER}}`);
  });
});

describe('bad input', () => {
  it('accepts a byte-order mark', () => expect(pruned(`\ufeff{${NOISE}}`)).toBe(`{${MARKER}}`));

  it('refuses bytes that are not UTF-8, even in what would be cut', () => {
    expect(pruned(Buffer.from(`{"noise":"${'\xff'.repeat(99)}"}`, 'latin1'))).toBe('invalid-utf8');
  });

  it('reads 100,000 levels, and says so of more', () => {
    const nested = (depth) => `{${NOISE},"a":${'['.repeat(depth - 1)}1${']'.repeat(depth - 1)}}`;
    expect(pruned(nested(100_000))).toContain(MARKER);
    expect(pruned(nested(100_001))).toBe('too-deep');
  });
});

describe('edits on request', () => {
  const text = 'word '.repeat(60);
  const edited = (document, spec) => JSON.parse(pruned(JSON.stringify(document), spec));

  it('report a limit with its count', () => {
    const output = edited({ items: [text, text, text] }, { limit: { items: 1 } });
    expect(output).toEqual({ items: [text], _pruned: 'last 2 of 3 items omitted from items' });
  });

  it('limit a root list', () => {
    expect(edited([{ id: 1 }, { text }], { limit: { '.': 1 } })).toEqual([
      { id: 1, _pruned: 'last 1 of 2 items omitted' },
    ]);
  });

  it('end a shortened string in the sentinel, and split no character', () => {
    const output = pruned(`{"text":"é\\n\\ud83d\\ude00😀${text}"}`, { truncate: { text: 3 } });
    expect(output).toBe(`{"text":"é\\n\\ud83d\\ude00${SENTINEL}","_pruned":"1 string shortened"}`);
  });

  it('report a rename, and make none that would hide another key', () => {
    const output = edited(
      { items: [{ old: 1 }, { old: 2, fresh: 3 }], text },
      { drop: ['text'], rename: { 'items.old': 'fresh' } },
    );
    expect(output).toEqual({
      items: [{ fresh: 1 }, { old: 2, fresh: 3 }],
      _pruned: 'fields omitted; renamed old to fresh',
    });
  });
});

describe('a budget', () => {
  const within = (document, bytes) =>
    JSON.parse(pruned(JSON.stringify(document), {}, { fits: (body) => body.length <= bytes }));
  const count = (length, make) => Array.from({ length }, (_, at) => make(at));

  it('shortens text before it drops an item', () => {
    const output = within({ items: count(3, (id) => ({ id, text: 'word '.repeat(500) })) }, 2000);
    expect(output.items).toHaveLength(3);
    expect(output._pruned).toBe('3 strings shortened');
  });

  it('leaves a long cursor whole', () => {
    const next = `https://api.acme.test/?cursor=${'c'.repeat(400)}`;
    expect(within({ items: count(100, (id) => ({ id, name: 'name' })), next }, 800).next).toBe(next);
  });

  it('cuts parallel arrays to one length', () => {
    const { time, value, _pruned } = within(
      { time: count(200, (at) => `2026-01-01T${at}`), value: count(200, (at) => at) },
      900,
    );
    expect(value).toHaveLength(time.length);
    expect(_pruned).toBe(`last ${200 - time.length} of 200 items omitted from each of time, value`);
  });

  it('cuts the list inside an item that holds nearly everything', () => {
    const output = within([{ title: 'post' }, { comments: count(200, (id) => ({ id })) }], 600);
    expect(output[0]._pruned).toBe(`last ${200 - output[1].comments.length} of 200 items omitted from comments`);
  });

  it('drops lines of JSON Lines', () => {
    const lines = pruned(count(100, (id) => `{"id":${id}}\n`).join(''), {}, { fits: (body) => body.length <= 300 })
      .trim()
      .split('\n');
    expect(JSON.parse(lines[0])._pruned).toBe(`last ${100 - lines.length} of 100 lines omitted from the input`);
  });
});

describe('a write-back', () => {
  it.each([
    ['the marker as a key, at any depth', '{"a":[{"_pruned":"fields omitted"}]}', true],
    ['an escaped marker', '{"\\u005f\\u0070runed":"x"}', true],
    ['a string that ends in the sentinel', `{"a":["text${SENTINEL}"]}`, true],
    ['a marker quoted in a string', JSON.stringify({ body: '{"_pruned":"fields omitted"}' }), false],
    ['the sentinel inside a string', `{"a":"it ended in ${SENTINEL}, oddly"}`, false],
    ['text that is not JSON', '{"_pruned":"x"', false],
  ])('%s: %#', (_, text, found) => expect(signIn({ text, value: parseIfJson(text) }) !== undefined).toBe(found));
});

it('edits keep the layout where that is asked for, and leave a dropped tail unedited', () => {
  const item = (key) => ({ [key]: 'word '.repeat(60), tags: [1, 2] });
  const indented = (document) => `${JSON.stringify(document, null, 2)}\n`;
  const spec = { rename: { 'items.old': 'fresh' }, limit: { items: 1, 'items.tags': 1 } };
  expect(pruned(indented({ items: [item('old'), item('old')] }), spec, { keepLayout: true })).toBe(
    indented({
      items: [{ ...item('fresh'), tags: [1] }],
      _pruned: 'last 1 of 2 items omitted from each of items.tags, items; renamed old to fresh',
    }),
  );
});

it('a shape is known by the first 32 items of a list, and by what follows the list', () => {
  const index = new ShapeIndex([
    { signatures: [{ kind: ['pump'] }] },
    { signatures: [{ 'items.kind': ['valve'], total: ['*'] }] },
  ]);
  const shapesOf = (document) => [...index.recognise(Buffer.from(JSON.stringify(document)))];
  const valves = (length) => Array(length).fill({ kind: 'valve' });
  expect(shapesOf([...valves(31), { kind: 'pump' }, ...valves(9)])).toEqual([0]);
  expect(shapesOf([...valves(32), { kind: 'pump' }])).toEqual([]);
  expect(shapesOf({ items: valves(100), total: 100 })).toEqual([1]);
});
