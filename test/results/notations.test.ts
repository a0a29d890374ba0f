import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { findDocuments } from '../../src/results/among-words.ts';
import { pythonToJson } from '../../src/text/notations/python.ts';
import { yamlToJson } from '../../src/text/notations/yaml.ts';
import { indented, repr, yaml } from '../support/results.js';

const SEEDED = { seed: 20_261_231, numRuns: 300 };
const tricky = fc.constantFrom(
  ...'no y 0644 1e3 1.10 ~ null 2024-01-31 a#b __proto__ << - "\' \\'.split(' '),
  'a # b',
  'a\n\nb\n',
);
const text = fc.oneof(tricky, fc.string(), fc.string({ unit: 'grapheme', maxLength: 4 }));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      text,
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.integer().map((n) => n / 8),
    ),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(text, tie('value'), { maxKeys: 4 }),
  ),
}));
const data = value.map((each) => JSON.parse(JSON.stringify({ items: [{ id: 1, each }] })));
const noise = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((each) => each.join(''));
const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

describe('a Python literal', () => {
  it.each([
    ["{'a': 9007199254740993, 'b': 1.10, 'c': -1e-07}", '{"a":9007199254740993,"b":1.10,"c":-1e-07}'],
    ['[None, True, False, inf, nan, (), (1,), (1, 2), {3}]', '[null,true,false,"inf","nan",[],[1],[1,2],[3]]'],
    [`[Decimal('1.10'), b'\\x00', <Color.RED: 1>]`, `["Decimal('1.10')","b'\\\\x00'","<Color.RED: 1>"]`],
    ['[datetime.time(1, tzinfo=datetime.timezone.utc)]', '["datetime.time(1, tzinfo=datetime.timezone.utc)"]'],
    [`["it's", '\\'"\\n\\xe9\\U0001f600']`, `["it's","'\\"\\né😀"]`],
    ["{1: 'a',\n None: 'b'}", '{"1":"a","null":"b"}'],
    [nested(100), nested(100)],
  ])('%s keeps its scalars', (literal, json) => expect(pythonToJson(literal)).toBe(json));

  it.each(
    [
      '[1, 2,]',
      '[name]',
      '[1 + 2]',
      '[1]  # one',
      '[x for x in y]',
      "{1: 'a', '1': 'b'}",
      "{(1, 2): 'a'}",
      "{'a': 1, 'b'}",
      "[('a' 'b')]",
      "['\\d']",
      "['open",
      '[0644]',
      nested(101),
      nested(100_000),
    ].map((each) => [each.slice(0, 20), each]),
  )('%s is not one', (_, text) => expect(pythonToJson(text)).toBeUndefined());

  it('gives back any data that repr wrote', () => {
    fc.assert(
      fc.property(data, (each) => void expect(JSON.parse(pythonToJson(repr(each)))).toEqual(each)),
      SEEDED,
    );
  });

  it('is JSON or nothing, whatever the text', () => {
    const texts = noise([...'[]{}(),:=\'"\\ 1.-e<>b', 'None', 'f(', "'a'"]);
    fc.assert(
      fc.property(texts, (each) => void JSON.parse(pythonToJson(`[${each}]`) ?? '0')),
      SEEDED,
    );
  });
});

describe('YAML', () => {
  it.each([
    ['9007199254740993', '9007199254740993'],
    ['1.10', '1.10'],
    ['"1.10"', '"1.10"'],
    ['1e+06', '1e+06'],
    ['~', 'null'],
    ['', 'null'],
    ['true', 'true'],
    ...['no', 'on', '0644', '0x1F', '1234e56', '2024-01-31', '12:30', '1_000', '.inf'].map((each) => [
      each,
      `"${each}"`,
    ]),
    ['|\n    # a\n\n    b', '"# a\\n\\nb\\n"'],
  ])('keeps the scalar %j', (scalar, json) =>
    expect(yamlToJson(`a:\n  1.50: ${scalar}\n`)).toBe(`{"a":{"1.50":${json}}}`),
  );

  it('has a line for each document, whatever its line ends', () => {
    expect(yamlToJson('---\r\na:\r\n  b: 1\r\n---\r\na:\r\n  b: 2\r\n')).toBe('{"a":{"b":1}}\n{"a":{"b":2}}');
  });

  it.each([
    ['a comment', 'a:\n  b: 1 # why\n'],
    ['a line of comment', 'a:\n  # why\n  b: 1\n'],
    ['an anchor', 'a: &x\n  b: 1\n'],
    ['an alias', 'a:\n  b: &x 1\n  c: *x\n'],
    ['a tag', 'a:\n  b: !!str 1\n'],
    ['blank lines', 'a:\n  b: 1\n\nc: 2\n'],
    ['a key twice', 'a:\n  b: 1\n  b: 2\n'],
    ['a line break of YAML 1.1', "a:\n  b: 'c\u2028    d'\n"],
    ['no nesting', 'Title: Pumps\nAuthor: Kim\n'],
    ['prose', 'a:\n  b: 1\nThat is all.\n'],
    ['too much nesting', `a:\n  b: ${nested(100_000)}\n`],
  ])('with %s is not read', (_, text) => expect(yamlToJson(text)).toBeUndefined());

  it.each([
    ['js-yaml', yaml],
    ['yaml', (each) => stringify(each, { aliasDuplicateObjects: false })],
  ])('gives back any data that %s printed', (_, print) => {
    fc.assert(
      fc.property(data, (each) => void expect(JSON.parse(yamlToJson(print(each)))).toEqual(each)),
      SEEDED,
    );
  });
});

it('finds each document between lines of words, whole', () => {
  const written = fc.tuple(data, fc.constantFrom(JSON.stringify, indented)).map(([each, write]) => write(each));
  const words = fc.constantFrom('\nRows:\n', '\n\n[INFO] done\n', '\nResult: ', '\n<rows>', '---\n');
  const property = fc.property(fc.array(fc.tuple(words, written), { maxLength: 4 }), (pairs) => {
    const all = pairs.flat().join('');
    const found = findDocuments(all, (each) => (/^\{/.test(each) ? { text: each } : undefined));
    expect(found.map(({ start, end }) => all.slice(start, end))).toEqual(pairs.map(([, each]) => each));
  });
  fc.assert(property, SEEDED);
});
