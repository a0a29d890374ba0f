import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fold } from '../../src/prune/fold/fold.ts';
import { unfold } from '../../src/prune/fold/unfold.ts';
import { withMarkerFirst } from '../../src/prune/marker.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { parseExactly, referenceUnfold, withStringsRead } from '../support/reference-unfolder.js';
import { repetitiveDocument } from '../support/repetitive-documents.js';

/** The folded text with a marker, or undefined. Both unfolders must restore the input from it. */
function folded(text, marker = 'folded', markerTokens = 0) {
  const result = fold(Buffer.from(text), markerTokens);
  if (!result) return undefined;
  const output = withMarkerFirst(result, marker).toString();
  const whole = withStringsRead(parseExactly(text));
  expect(withStringsRead(referenceUnfold(output))).toEqual(whole);
  expect(withStringsRead(referenceUnfold(unfold(output)))).toEqual(whole);
  return output;
}

const parsed = (value) => JSON.parse(folded(typeof value === 'string' ? value : JSON.stringify(value)));
const list = (make, length = 30) => Array.from({ length }, (_, at) => make(at + 100));
const rawList = (make) => `[${list(make)}]`;
const person = (login) => ({
  id: login.length,
  login,
  team: 'core',
  bio: `${login} looks after pumps, valves and all the pipes between them`,
});
const order = (id) => ({ total_price: id * 3, created_at: `day ${id}`, id });
const SENTENCE =
  'The pump in the north hall leaks whenever the pressure rises, and someone should look at its seal soon.';

describe('tables', () => {
  it('stand for a root list, with the marker first, and names and states before other columns', () => {
    const table = parsed(
      list((id) => ({ votes: id % 7, state: `s${id % 2}`, user: { login: `u${id}` }, id, title: `t${id}` })),
    );
    expect(Object.keys(table)).toEqual(['_pruned', '_folded', '_count', '_columns', '_rows']);
    expect(table._folded).toEqual({ note: '_rows are objects keyed by _columns' });
    expect([table._count, table._columns]).toEqual([30, ['id', 'title', 'state', 'user.login', 'votes']]);
    expect(table._rows[1]).toEqual([101, 't101', 's1', 'u101', 3]);
  });

  it('need 4 items, and count them from 10 on', () => {
    const wide = (id) => ({ ...order(id), last_changed_by: id, number_of_retries: id });
    const { three, four, nine, ten } = parsed({
      three: list(wide, 3),
      four: list(wide, 4),
      nine: list(wide, 9),
      ten: list(order, 10),
    });
    expect([Array.isArray(three), four._rows.length, nine._count, ten._count]).toEqual([true, 4, undefined, 10]);
  });

  it('have at most 12 columns, and end a row with its other keys', () => {
    const counters = (id) => Object.fromEntries(list((n) => [`counter_number_${n}`, id + n], 14));
    const table = parsed(list((id) => ({ ...counters(id), id, ...(id === 101 && { extra: 1 }) })));
    expect([table._columns.length, table._columns[0]]).toEqual([12, 'id']);
    expect(table._rows.slice(0, 2).map((row) => Object.keys(row[12]).length)).toEqual([3, 4]);
    expect(table._folded.note).toContain('last object');
  });

  it('give no column to a key with a dot', () => {
    const table = parsed(list((id) => ({ ...order(id), 'user.id': id + 1, user: { id: id + 2, 'a.b': id } })));
    const [row] = table._rows;
    expect(row.at(-1)['user.id']).toBe(101);
    expect(table._columns).not.toContain('user.a.b');
  });

  it('spread an object that also has a default over columns and the last object only for a large saving', () => {
    const readings = (id, count) => Object.fromEntries(list((n) => [`reading_${n}`, id + n], count));
    const letters = (id) => Object.fromEntries([...'abcdefghijklm'].map((key) => [key, id]));
    const columnsWith = (more) =>
      parsed(list((id) => ({ ...readings(id, 8), source: { ...letters(id), ...more } })))._columns;
    expect(columnsWith({}).slice(8)).toEqual(Array(4).fill(expect.stringMatching(/^source\./)));
    expect(columnsWith({ unit: 'litres a minute' }).slice(8)).toEqual(['source']);
    const wide = parsed(list((id) => ({ id, source: { ...readings(id, 14), unit: 'litres a minute' } })));
    expect([wide._columns[1], wide._folded.defaults]).toEqual([
      'source.reading_100',
      { '.[].source': { unit: 'litres a minute' } },
    ]);
  });

  it('nest, and leave a list that holds anything but objects', () => {
    const { a, b } = parsed({
      a: list((id) => ({ id, lines: list((n) => order(id * n), 8) })),
      b: [...list(order), null],
    });
    expect([a._rows[0][1]._rows.length, b.length]).toEqual([8, 31]);
  });
});

describe('defaults', () => {
  it('are values that all share, or blanks', () => {
    const { _folded, _rows } = parsed(
      list((id) => ({ id, total_price: id, region: 'eu-west-1', closed_at: id === 101 ? 'today' : null, labels: [] })),
    );
    expect(_folded.defaults).toEqual({ '.[]': { region: 'eu-west-1', closed_at: null, labels: [] } });
    expect(_rows.slice(0, 2)).toEqual([
      [100, 100],
      [101, 101, { closed_at: 'today' }],
    ]);
  });

  it("are never a majority's value", () => {
    const table = parsed(list((n) => ({ name: `svc${n}`, status: n < 108 ? 'down' : 'up', region: 'eu-west-1' }), 10));
    expect([table._folded.defaults, table._rows[1]]).toEqual([{ '.[]': { region: 'eu-west-1' } }, ['svc101', 'down']]);
  });

  it('keep null and an empty string apart, and yield to a column where that is shorter', () => {
    const table = parsed(list((id) => ({ id, middle_name: ['', 'Lee', null][id % 3] })));
    expect([table._folded.defaults, table._rows.slice(0, 3).map(([, name]) => name)]).toEqual([
      undefined,
      ['Lee', null, ''],
    ]);
  });

  it('leave a key that one object lacks', () => {
    const { _folded } = parsed(list((id) => ({ ...order(id), state: 'open', ...(id !== 120 && { draft: false }) })));
    expect(_folded.defaults).toEqual({ '.[]': { state: 'open' } });
  });

  it('never take an identifying field, and never leave an object empty', () => {
    expect(parsed(list((n) => ({ Name: 'the same name', n, ok: true })))._rows[0]).toEqual(['the same name', 100]);
    expect(folded(rawList(() => '{"state":"open and waiting","locked":false}'))).not.toMatch(/\{\}|,\[\]/);
  });

  it('compare values by their bytes', () => {
    const text = folded(
      rawList(
        (id) =>
          `{"id":${id},"big":900719925474099${id === 105 ? 2 : 3},"price":1.10,"zero":0${id === 105 ? '.0' : ''}}`,
      ),
    );
    expect(text).toContain('{".[]":{"price":1.10,"zero":0}}');
    expect(text).toContain('[104,9007199254740993],[105,9007199254740992,{"zero":0.0}]');
  });

  it('treat odd keys as ordinary ones', () => {
    const text = folded(`{"a.b \\"c\\"":${rawList((id) => `{"id":${id},"__proto__":"plain text","caf\\u00e9":1}`)}}`);
    expect(text).toContain(`"defaults":{${JSON.stringify('."a.b \\"c\\""[]')}:{"__proto__":"plain text"}}`);
  });

  it('run over the values of a map', () => {
    const versions = Object.fromEntries(list((n) => [`1.${n}.0`, { size: n, license: 'MIT', yanked: false }]));
    expect(parsed({ versions })._folded.defaults).toEqual({ '.versions[]': { license: 'MIT', yanked: false } });
  });
});

describe('patterns', () => {
  it('build links from other fields', () => {
    const { _folded, _rows } = parsed(
      list((id) => ({ id, slug: `s${id * 7}`, url: `https://acme.test/s${id * 7}/${id}` })),
    );
    expect([_folded.patterns, _rows[1]]).toEqual([{ '.[]': { url: 'https://acme.test/{slug}/{id}' } }, [101, 's707']]);
  });

  it.each([
    ['a number beside a letter', (n) => `/p/a_${n}x${n + 50}.png`, '/p/a_{width}x{height}.png'],
    ['a field that stands twice', (n) => `/p/pump-${n}/v/pump-${n}.tgz`, '/p/{name}/v/{name}.tgz'],
    ['no number that is part of a longer one', (n) => `/p/${n}/of/100100`, '/p/{width}/of/100100'],
  ])('take %s', (_, path, pattern) => {
    const { _folded } = parsed(
      list((n) => ({ name: `pump-${n}`, width: n, height: n + 50, url: `https://acme.test${path(n)}` })),
    );
    expect(_folded.patterns).toEqual({ '.[]': { url: `https://acme.test${pattern}` } });
  });

  it.each([
    ['prose', (id) => `"id":${id},"x":"Please have a look at ticket number ${id} today"`],
    ['a link with a brace', (id) => `"id":${id},"x":"https://acme.test/${id}/labels{/name}"`],
    ['a link with an escape', (id) => `"id":${id},"x":"https:\\/\\/acme.test\\/things\\/${id}"`],
    ['an integer of 16 digits', (id) => `"id":9007199254740${id},"x":"https://acme.test/9007199254740${id}"`],
    ['a fraction', (id) => `"id":${id}.10,"x":"https://acme.test/things/${id}.10"`],
    ['a field with an odd name', (id) => `"the-id":${id},"x":"https://acme.test/things/${id}"`],
    ['a twin', (id) => `"name":"payment-service-${id}","image":"payment-service-${id}"`],
    ['a twin that is a link', (id) => `"url":"https://acme.test/${id}","x":"https://acme.test/${id}"`],
    [
      'a field that may become a pointer',
      (id) => `"a":"${'a-b-'.repeat(30)}${id % 2}","x":"/${'a-b-'.repeat(30)}${id % 2}/x"`,
    ],
  ])('leave %s', (_, members) => {
    expect(parsed(rawList((id) => `{${members(id)},"total_price":${id}.5}`))._folded.patterns).toBeUndefined();
  });
});

describe('pointers', () => {
  it('replace an object that was seen before with its identifying field and its path', () => {
    const { items } = parsed({ items: list((id) => ({ ...order(id), by: person(`octo-${id % 2}`) })) });
    expect(items._rows[3].at(-1)).toEqual({ login: 'octo-1', _same: '.items[1].by' });
  });

  it('replace a string of 100 characters, a list of 200 bytes, and nothing shorter', () => {
    const twice = (a, b) => ({ first: [a, b], again: [b, a], orders: list(order) });
    expect(parsed(twice(SENTENCE.slice(0, 100), SENTENCE.slice(0, 99))).again).toEqual([
      SENTENCE.slice(0, 99),
      { _same: '.first[0]' },
    ]);
    expect(parsed(twice('é'.repeat(3) + 'éa'.repeat(48), 1)).again[1]).toHaveLength(99);
    expect(parsed(twice(list(Number, 50), list(Number, 49))).again).toEqual([list(Number, 49), { _same: '.first[0]' }]);
  });

  it('never replace a title', () => {
    const { _rows } = parsed(list((id) => ({ ...order(id), title: SENTENCE + (id % 2) })));
    expect(_rows[2]).toContain(`${SENTENCE}0`);
  });

  it('replace a value that is too long to identify anything, whatever its key', () => {
    const key = list((at) => `line ${at * 7919}`, 100).join('\n');
    expect(parsed({ old: { key }, new: { key, days: 30 } }).new.key).toEqual({ _same: '.old.key' });
  });

  it('never name the object that holds the marker', () => {
    const items = parsed([
      ...list((n) => person(n % 10 === 0 ? 'octo-dev' : `dev-${n}`)),
      ...list(() => person('octo-dev')),
      1,
    ]);
    expect(items.at(-2)).toEqual({ login: 'octo-dev', _same: '.[10]' });
  });

  it('leave what stands before the first object of a root list', () => {
    const [before, host] = parsed([list(order), { id: 1, orders: list(order, 29) }]);
    expect([before.length, host._pruned, host.orders._count]).toEqual([30, 'folded', 29]);
  });
});

describe('JSON in a string', () => {
  const orders = JSON.stringify(list((id) => ({ ...order(id), currency: 'EUR' })));

  it('is folded as any other, and comes back with its numbers as written', () => {
    const text = folded(JSON.stringify({ statusCode: 200, body: orders.replace('300', '9007199254740993.10') }));
    const { _folded, body } = JSON.parse(text);
    expect([_folded.defaults, body._json._count]).toEqual([{ '.body._json[]': { currency: 'EUR' } }, 30]);
    expect(JSON.parse(unfold(text)).body).toContain('"total_price":9007199254740993.10');
  });

  it('is opened inside another such string', () => {
    expect(parsed({ body: JSON.stringify({ message: orders }) }).body._json.message._json._count).toBe(30);
  });

  it.each([
    ['a gist', { files: { 'a.json': { text: orders } } }],
    ['a content', { content: orders }],
    ['text beside a path', { path: 'src/orders', text: orders }],
    ["text beside a file's name", { name: 'orders.json', text: orders }],
    ["text beside another JSON file's name", { name: 'orders.avsc', text: orders }],
    ["a value under a file's name", { data: { 'orders.cfg': orders } }],
    ['text that ends its line', { text: `${orders}\n` }],
    ['JSON that is cut short', { text: `${orders.slice(0, -2)}]` }],
    ['JSON Lines', { text: `${orders}\n${orders}` }],
    ['JSON with a key of ours', { text: orders.replace('currency', '_rows') }],
    ['JSON with a key of ours that is escaped', { text: orders.replace('currency', '\\u005fjson') }],
    ['JSON with a key twice', { text: orders.replace('currency', 'id') }],
    ['half of an emoji', { text: orders.replace('EUR', '\ud83d') }],
  ])('stays a string in %s', (_, members) => {
    expect(folded(JSON.stringify({ ...members, orders: list(order, 90) }))).not.toContain('_json');
  });

  it('stays a string whose escapes would not come back as they are', () => {
    const text = JSON.stringify({ body: orders, orders: list(order, 90) }).replace('EUR', 'E\\/R');
    expect(folded(text)).not.toContain('_json');
  });
});

it('folds each long line of JSON Lines as a document of its own', () => {
  const lines = [{ id: 1 }, list(order, 90), { id: 2 }, { orders: list(order, 90) }].map((line) =>
    JSON.stringify(line),
  );
  const output = withMarkerFirst(fold(Buffer.from(`${lines.join('\n')}\n`)), 'folded').toString();
  expect(output.split('\n').map((line) => line.startsWith('{"_pruned":"folded","_folded"'))).toEqual([
    false,
    true,
    false,
    true,
    false,
  ]);
  expect(unfold(output).trimEnd().split('\n').map(referenceUnfold)).toEqual(lines.map(parseExactly));
});

describe('a document is left alone', () => {
  const items = rawList((id) => `{"id":${id},"state":"open","locked":false}`);
  it.each([
    ...['_same', '_columns', '_rows', '_count', '_json', '_pruned'].map((key) => [
      `with a ${key} of its own`,
      `{"items":${items},"deep":[{"${key}":1}]}`,
    ]),
    ['with a _folded of its own, however it is spelt', `{"items":${items},"\\u005ffolded":1}`],
    ['with a key twice in an object', `{"items":${items},"a":1,"\\u0061":2}`],
    ['with no object for the marker', `[${items}]`],
    ['if folding saves under 2%', `{"items":${items},"text":"${'many words '.repeat(9000)}"}`],
    ['if folding saves bytes but no tokens', `[${list((id) => `{"id":${id},"rule":"${'-'.repeat(300)}"}`, 3)}]`],
    ['if it is a scalar', '1'],
    [
      'if a default would lie too deep to be read',
      `[${list((id) => `{"id":${id},"a":${'['.repeat(99_998)}${']'.repeat(99_998)}}`, 2)}]`,
    ],
  ])('%s', (_, text) => {
    expect(folded(`{"items":${items}}`)).toBeDefined();
    expect(folded(text)).toBeUndefined();
  });
});

it('folds and unfolds nearly 100,000 levels of nesting', () => {
  const deep = `${'{"a":['.repeat(49_900)}${']}'.repeat(49_900)}`;
  const text = withMarkerFirst(
    fold(Buffer.from(`[{"id":1,"deep":${deep}},{"id":2,"deep":${deep}}]`)),
    'folded',
  ).toString();
  expect(text.length).toBeLessThan(1.1 * deep.length);
  expect(unfold(text) === `[{"_pruned":"folded","id":1,"deep":${deep}},{"id":2,"deep":${deep}}]`).toBe(true);
});

it('restores any document, never costs more tokens with its marker, and gives the same bytes each time', () => {
  const marker = 'folded; expand handle: Zk3v9QmB1xT0aLw2';
  const used = { defaults: 0, patterns: 0, _same: 0, _rows: 0, _json: 0 };
  const property = fc.property(repetitiveDocument, (text) => {
    const output = folded(text, marker, 26);
    if (output === undefined) return;
    for (const device of Object.keys(used)) {
      const { note } = [JSON.parse(output)].flat().find((item) => item?._folded)._folded;
      expect(note.includes(device)).toBe(output.includes(`"${device}":`));
      if (note.includes(device)) used[device]++;
    }
    expect(countTokens(output)).toBeLessThan(countTokens(text));
    expect(withMarkerFirst(fold(Buffer.from(text), 26), marker).toString()).toBe(output);
  });
  fc.assert(property, { seed: 20_260_101, numRuns: 120 * Number(process.env.PROPERTY_SCALE ?? 1) });
  for (const count of Object.values(used)) expect(count).toBeGreaterThan(5);
});
