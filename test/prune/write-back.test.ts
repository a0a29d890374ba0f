import { expect, it } from 'vitest';
import { findWriteBack } from '../../src/engine/guard/guard.ts';

const TABLE = { _count: 4, _columns: ['id', 'user.login'], _rows: [[1, 'ann']] };
const asText = (value, indent) => ({ content: JSON.stringify(value, null, indent) });
const isRefused = async (value, indent) =>
  (await findWriteBack(Buffer.from(JSON.stringify(value, null, indent)))) !== undefined;

it.each([
  ['a table', TABLE],
  [
    'a table inside a document, with its keys in another order',
    { a: [{ _rows: TABLE._rows, _columns: TABLE._columns }] },
  ],
  ['a table in a string', asText({ rules: TABLE })],
  ['an indented table in a string', asText({ rules: TABLE }, 2)],
  ['a _json', { policy: { _json: { Statement: [] } } }],
  ['a _json in a string', asText({ body: { _json: [1] } }, 2)],
  ['a pointer to a string', { body: { _same: '.items[0].body' } }],
  ['the note of a table', { _folded: { note: '_rows are objects keyed by _columns' } }],
])('refuses %s, minified or indented', async (_, write) =>
  expect([await isRefused(write), await isRefused(write, 4)]).toEqual([true, true]),
);

it.each([
  ['rows and columns that are counted', { _rows: 3, _columns: 2 }],
  ['rows that are objects', { _columns: ['a'], _rows: [{ a: 1 }] }],
  ['columns and rows of different objects', [{ _columns: ['a'] }, { _rows: [[1]] }]],
  ['a _json beside other keys', { profile: { id: 1, _json: { name: 'Ann' } } }],
  ['a _json that is text', { a: { _json: '{}' } }],
  ['words about the keys', { body: 'A table has "_columns" and "_rows", and "_json" holds JSON.' }],
])('passes %s', async (_, write) =>
  expect([await isRefused(write), await isRefused(write, 4)]).toEqual([false, false]),
);
