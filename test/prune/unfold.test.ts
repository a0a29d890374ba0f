import { describe, expect, it } from 'vitest';
import { fold } from '../../src/prune/fold/fold.ts';
import { unfold } from '../../src/prune/fold/unfold.ts';
import { withMarkerFirst } from '../../src/prune/marker.ts';
import { withoutMarker } from '../support/documents.js';

const list = (make, length = 30) => Array.from({ length }, (_, at) => make(at + 100));
const document = (legend, rest) => `{"_pruned":"folded","_folded":${JSON.stringify(legend)},${rest}}`;
const table = (columns, rows, more = '') => document({}, `"a":{${more}"_columns":${columns},"_rows":${rows}}`);
const folded = (value) => withMarkerFirst(fold(Buffer.from(JSON.stringify(value))), 'folded').toString();
const restored = (value) => withoutMarker(JSON.parse(unfold(JSON.stringify(value))));

it('reads a folded document that was indented, and keeps its marker', () => {
  const legend = { defaults: { '.a[]': { kind: 'pump' } }, patterns: { '.a[]': { url: '/{kind}/{id}' } } };
  const text = JSON.stringify(JSON.parse(document(legend, '"a":[{"id":1},null,{"id":1,"_same":".a[0]"}]')), null, 2);
  const item = '{"id":1,"kind":"pump","url":"/pump/1"}';
  expect(unfold(`\ufeff${text}\r\n`)).toBe(`{"_pruned":"folded","a":[${item},null,${item}]}`);
});

it('writes out tables, then fills in defaults and patterns, then pointers, then strings', () => {
  const legend = {
    defaults: { '.[]': { repo: 'kiln' }, '.[].user': { bot: false }, '.[].body._json': { v: 1 } },
    patterns: { '.[]': { url: '/{repo}/{n}' } },
  };
  const rows =
    '[7,"ann",{"_json":{"a":1.10}},{"user":{"id":5}}],[8,"bo",{"_same":".[0].body"},{"by":{"_same":".[0].user"}}]';
  const body = JSON.stringify('{"a":1.10,"v":1}');
  const ann = '{"login":"ann","id":5,"bot":false}';
  expect(unfold(document(legend, `"_columns":["n","user.login","body"],"_rows":[${rows}]`))).toBe(
    `[{"_pruned":"folded","n":7,"user":${ann},"body":${body},"repo":"kiln","url":"/kiln/7"},` +
      `{"n":8,"user":{"login":"bo","bot":false},"body":${body},"by":${ann},"repo":"kiln","url":"/kiln/8"}]`,
  );
});

it.each([
  '',
  'not JSON, _folded',
  '{ "a": 1.10 }\n',
  '{"_folded":{"note":"mine"},"b":{"_same":".x"},"_pruned":"fields omitted"}',
  '{"_columns":["a"],"_rows":[[1]],"b":{"_json":1}}',
  '{"items":[1],"b":{"_same":".items[0]"}}',
  '"\ud83d _folded"',
])('returns %j as it is', (text) => expect(unfold(text)).toBe(text));

describe('a document that was handled since', () => {
  const service = (id) => ({ id, name: `svc${id}`, region: 'eu-west-1', plan: 'standard monthly' });
  const owner = (n) => ({
    login: `dev${n % 3}`,
    bio: `Looks after pumps, valves and all the pipes between them, in hall ${n % 3}`,
  });
  const owned = (id) => ({ ...service(id), owner: owner(id) });
  const sorted = (value) =>
    JSON.parse(JSON.stringify(value), (_, each) =>
      each?.constructor === Object
        ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
        : each,
    );
  /** A list that ends in a scalar is no table. */
  const asList = (make) => JSON.parse(folded([...list(make), null]));

  it('is unfolded between other lines, which stay', () => {
    const lines = (body) => `HTTP/2 200\r\nserver: acme\r\n\r\n${body}\r\n200`;
    expect(unfold(lines(folded(list(service))))).toBe(lines(unfold(folded(list(service)))));
  });

  it('is unfolded without its marker, and with its keys sorted', () => {
    const { _pruned, ...unmarked } = JSON.parse(folded(list(owned)));
    expect(restored(unmarked)).toEqual(list(owned));
    expect(restored(sorted(JSON.parse(folded({ Items: list(owned) }))))).toEqual({ Items: list(owned) });
    expect(restored(sorted(asList(service)))).toEqual([...list(service), null]);
  });

  it('is unfolded with its items reversed, if no pointer counts them', () => {
    expect(restored(asList(service).reverse())).toEqual([...list(service), null].reverse());
    expect(() => restored(asList(owned).reverse())).toThrow(/no longer at its start/);
  });

  it.each([
    ['without its first item', () => JSON.stringify(asList(owned).slice(1)), /a part is missing/],
    ['as one item alone', () => JSON.stringify(asList(owned)[9]), /a part is missing/],
    ['without a row', () => folded(list(service)).replace('[100,"svc100"],', ''), /29 rows, but its _count is "30"/],
    ['with other rows where pointers lead', () => folded(list(owned, 9)).replace('dev1', 'dev2'), /another "login"/],
    ['inside another document', () => `{"result":${folded(list(service))}}`, /no longer at its start/],
    ['cut short', () => folded(list(service)).slice(0, -9), /cut short/],
    ['with text on its line', () => `${folded(list(service))} 200 OK`, /no line of its own/],
  ])('is refused %s', (_, text, message) => expect(() => unfold(text())).toThrow(message));
});

const doubling = list((n) => `"k${n + 1}":{"a":{"_same":".k${n}"},"b":{"_same":".k${n}"}}`, 60);
const nested = (open, close, depth) => `${open.repeat(depth)}1${close.repeat(depth)}`;
it.each([
  ['a pointer to itself', document({}, '"a":{"_same":".a"}'), /not the path of a value that ends before it/],
  ['a pointer to its parent', document({}, '"a":{"b":{"_same":".a"}}'), /ends before it/],
  ['a cycle', document({}, '"a":{"_same":".b"},"b":{"_same":".a"}'), /ends before it/],
  ['a pointer to nothing', document({}, '"a":{"_same":".constructor"}'), /ends before it/],
  ['a pointer that is no path', document({}, '"a":{"_same":7}'), /ends before it/],
  ['pointers that double', document({}, `"k100":{"a":1},${doubling}`), /more than 65 MiB/],
  [
    'a large default, many times',
    document({ defaults: { '.a[]': { b: 'x'.repeat(1e5) } } }, `"a":[${list(() => '{}', 1000)}]`),
    /more than 65 MiB/,
  ],
  [
    'patterns that write nothing',
    document({ patterns: { '.a[]': { b: '{e}'.repeat(1e4) } } }, `"a":[${list(() => '{"e":""}', 1e4)}]`),
    /overlap too much/,
  ],
  ['a long column, many times', table(`["${'x'.repeat(1e5)}"]`, `[${list(() => '[1]', 1000)}]`), /more than 65 MiB/],
  ['a column of very many steps', table(`["${'x.'.repeat(1e5)}x"]`, '[[1]]'), /nest more than/],
  [
    'tables in tables without end',
    table('["a"]', `[[${nested('{"_columns":["a"],"_rows":[[', ']]}', 9999)}]]`),
    /nest more than/,
  ],
  ['strings in strings without end', document({}, `"a":${nested('{"_json":', '}', 9999)}`), /nests more than/],
  ['a row that is too short', table('["a","b"]', '[[1]]'), /a list of 2 values/],
  ['a row that is too long', table('["a"]', '[[1,{},{}]]'), /a list of 1 values/],
  ['a row that ends in a scalar', table('["a"]', '[[1,2]]'), /must be an object/],
  ['a value that is given twice', table('["a"]', '[[1,{"a":2}]]'), /both in a column and/],
  ['columns that overlap', table('["a","a.b"]', '[[1,2]]'), /overlaps another/],
  ['a table with another key', table('["a"]', '[[1]]', '"b":1,'), /unknown key "b"/],
  ['a _json with another key', document({}, '"a":{"_json":1,"b":2}'), /the only key/],
  [
    'a pattern of a missing field',
    document({ patterns: { '.a': { b: '{b}' } } }, '"a":{"c":1}'),
    /no such string or number/,
  ],
  ['a pattern that is no string', document({ patterns: { '.a': { b: 1 } } }, '"a":{}'), /must be a string/],
  ['a legend that is no object', document([], '"a":1'), /must be an object/],
  ['a huge legend', document({ note: 'x'.repeat(2 ** 21) }, '"a":1'), /larger than 2 MiB/],
  ['an unknown device', document({ tables: {} }, '"a":1'), /unknown key "tables"/],
  ['a filter for a path', document({ defaults: { '.a | .b': {} } }, '"a":1'), /is not a path/],
])('refuses %s', (_, text, message) => expect(() => unfold(text)).toThrow(message));
