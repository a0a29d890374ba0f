import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseTarget } from '../../src/http/target.ts';
import { BUILT_IN_RULES, readParsedCopy, saveBuiltIn } from '../../src/rules/built-in.ts';
import { parseRuleFiles, readLayer } from '../../src/rules/layers.ts';
import { loadRules } from '../../src/rules/load.ts';
import { packJsonSchema } from '../../src/rules/schema.ts';
import { folderWith } from '../support/cli.js';

const HEAD = 'version: 1\nname: acme\nhosts: [api.acme.test]\n';
const load = (...layers) =>
  loadRules({ extra: layers.map((files) => folderWith(typeof files === 'string' ? { 'acme.yaml': files } : files)) });
const winners = (rules, url, level = 'lean', method = 'GET') =>
  rules.matchUrl(parseTarget(url), method, level).map(({ rule }) => rule.name);

describe('a bad rule file is refused with its place, cause and remedy', () => {
  it.each([
    ['rules:\n  - id: a\n    kep: [id]', 'acme.yaml:6:5 rules[0]: unknown key "kep"; did you mean "keep"?'],
    [
      'rules:\n  - id: a\n    keep: [id, **.id]',
      'acme.yaml:6:16 a path that starts with * must be quoted, as in "**.id"',
    ],
    ['rules:\n  - id: a\n    keep: [id, a..b]', 'acme.yaml:6:16 rules[0].keep[1]: a path has an empty key'],
    [
      'rules:\n  - id: a\n    keep: id, name',
      'acme.yaml:6:11 rules[0].keep: this is one path with a comma in it; put a list in [brackets]',
    ],
    ['rules:\n  - id: a\n    keep: []', 'acme.yaml:6:11 rules[0].keep: an empty keep list would cut everything'],
    ['rules:\n  - id: a\n    level: max', 'acme.yaml:6:12 rules[0].level: write one of: safe, lean'],
    ['rules:\n  - drop: [a]', 'acme.yaml:5:5 rules[0].id: a value is missing; write text'],
    ['rules:\n  - id: a\n  - id: a', 'acme.yaml:6:9 rules[1].id: another rule in this file is called "a"'],
    [
      'shapes: {user: [id]}\nrules:\n  - id: a\n    keep: [<usr>]',
      'acme.yaml:7:11 rules[0].keep: there is no shape <usr> to use here; did you mean <user>?',
    ],
    ['rules:\n  - id: a\n    match: {path: "/a?b=1"}', 'rules[0].match.path: leave the query out of a path'],
    ['rules:\n\t- id: a', /acme\.yaml:5:1 .*indent with spaces/],
    ['rules:\n  - {id: a, keep: [a,\u00a0b]}', 'acme.yaml:5:22 this is a non-breaking space'],
    ['```', 'acme.yaml:4:1 this is a Markdown fence'],
    ['name: again', /acme\.yaml:4:1 .*remove or merge one of the two/],
    ['---\nversion: 1', /acme\.yaml:4:1 there is a second document/],
  ])('%j', async (text, message) => expect(load(HEAD + text)).rejects.toThrow(message));

  it.each([
    [HEAD.replace('1', '2'), 'acme.yaml:1:10 version: this release reads version 1'],
    [HEAD.replace('api.', 'https://api.'), 'acme.yaml:3:9 hosts[0]: write one host'],
    [Buffer.from(`\ufeff${HEAD}`, 'utf16le'), 'acme.yaml:1:1 the file is not UTF-8; save it as UTF-8'],
  ])('%j', async (text, message) => expect(load({ 'acme.yaml': text })).rejects.toThrow(message));
});

describe('a file as people save it reads like a clean one', () => {
  const clean = `${HEAD}rules:\n  - id: a\n    level: lean\n    match: { method: [POST], path: [/v1/a] }\n    keep: [a.b, a.1.10]\n`;
  const meaning = async (files) => (await load(files)).files.at(-1).definition;

  it.each([
    ['with CRLF and a byte-order mark', { 'acme.yaml': `\ufeff${clean.replaceAll('\n', '\r\n')}` }],
    [
      'called .YML, among other files',
      { 'ACME.YML': clean, '.#acme.yaml': '[', 'notes.txt': '[', 'empty.yaml': '# later' },
    ],
    [
      'in other letter cases',
      { 'a.yaml': clean.replace('api.acme.test', 'API.Acme.Test.').replace('POST', 'post').replace('lean', 'Lean') },
    ],
    ['with lone strings for lists', { 'a.yaml': clean.replace(/\[([^,\]]+)\]/g, '$1') }],
    [
      'with a group, and a key that looks like a number',
      { 'a.yaml': clean.replace('[a.b, a.1.10]', '[a: [b, 1.10]]') },
    ],
  ])('%s', async (_, files) => expect(await meaning(files)).toEqual(await meaning(clean)));
});

describe('the most specific rule wins', () => {
  const pack = `version: 1
name: acme
hosts: ["*.acme.test", "localhost:3000"]
basePaths: /api
pathAliases: { /v0/stores/:id: /shops/:name }
rules:
  - { id: host }
  - { id: deep, level: lean, match: { path: /shops/** } }
  - { id: one, level: lean, match: { path: /shops/:shop } }
  - { id: mine, level: lean, match: { path: /shops/mine } }
  - { id: full, match: { path: /shops/:shop, query: { view: "full*" } } }
  - { id: find, level: lean, match: { method: POST, path: /find } }
`;
  it.each([
    ['https://a.acme.test/shops/mine', 'lean', 'GET', ['mine', 'one', 'deep', 'host']],
    ['https://A.B.ACME.test:8443/api/shops/7/', 'lean', 'GET', ['one', 'deep', 'host']],
    ['https://a.acme.test/shops/7?view=fuller', 'lean', 'GET', ['full', 'one', 'deep', 'host']],
    ['https://a.acme.test/api/v0/stores/7', 'lean', 'GET', ['one', 'host']],
    ['https://a.acme.test/shops/7', 'safe', 'GET', ['host']],
    ['https://a.acme.test/find', 'safe', 'POST', ['host']],
    ['https://a.acme.test/shops/7', 'lean', 'POST', []],
    ['http://localhost:3000/', 'safe', 'GET', ['host']],
    ['http://localhost:3001/', 'safe', 'GET', []],
    ['https://acme.test/', 'safe', 'GET', []],
    ['https://notacme.test/', 'safe', 'GET', []],
  ])('%s at %s by %s', async (url, level, method, ids) => {
    expect(winners(await load(pack), url, level, method)).toEqual(ids.map((id) => `acme/${id}`));
  });
});

describe('a later layer', () => {
  it('adds a host to a pack', async () => {
    const rules = await load('version: 1\nname: github\nhosts: ghe.acme.test');
    expect(winners(rules, 'https://ghe.acme.test/api/v3/repos/a/b/issues')[0]).toBe('github/issues');
  });

  it('wins over a rule of the same path, even one that also has a shape', async () => {
    const rule = '{id: own, level: lean, match: {path: /repos/:a/:b/issues}}';
    const rules = await load(`version: 1\nname: mine\nhosts: api.github.com\nrules: ${rule}`);
    expect(winners(rules, 'https://api.github.com/repos/a/b/issues').slice(0, 2)).toEqual([
      'mine/own',
      'github/issues',
    ]);
  });

  it('replaces and disables rules by id', async () => {
    const rules = await load(
      `${HEAD}rules: [{id: a, drop: x}, {id: b}]`,
      `${HEAD}rules: [{id: a, drop: y}, {id: b, disabled: true}, {id: c, disabled: true}]`,
    );
    expect(rules.packs.at(-1).rules.map(({ name, spec }) => [name, spec.drop])).toEqual([['acme/a', ['y']]]);
    expect(rules.notices).toEqual([expect.stringContaining('disables acme/c, which no earlier file defines')]);
  });

  it('extends the client table, and comes first in it', async () => {
    const { clients } = await load('version: 1\nname: mine\nclients: {id: mine, kind: program, userAgent: "CURL/9*"}');
    expect(['curl/9.0', 'curl/8.0'].map((agent) => clients.identify(agent).kind)).toEqual(['program', 'general']);
  });

  it('does not extend a credential to the hosts that it adds', async () => {
    const { packs } = await load('version: 1\nname: brave\nhosts: other.test');
    expect(packs.find(({ name }) => name === 'brave').credential.hosts).toEqual(['api.search.brave.com']);
  });
});

it('ships the built-in packs parsed exactly as their files parse', async () => {
  expect(readParsedCopy()).toEqual(await parseRuleFiles(readLayer(BUILT_IN_RULES, 'built-in')));
});

it.each([
  ['is saved unchanged', { 'a.yaml': HEAD }, true],
  ['is edited to the same size', { 'a.yaml': HEAD.replace('api', 'www') }, false],
  ['is added', { 'b.yaml': HEAD }, false],
])('where a pack %s, the parsed copy is used only if it still holds', async (_, written, used) => {
  const root = folderWith({ 'rules.d/a.yaml': HEAD, 'dist/rules/built-in.json': '' });
  await saveBuiltIn(root);
  for (const [name, text] of Object.entries(written)) writeFileSync(join(root, 'rules.d', name), text);
  expect(readParsedCopy(root) !== undefined).toBe(used);
});

it('ships the JSON Schema that the zod schema generates', () => {
  expect(JSON.parse(readFileSync('docs/pack.schema.json', 'utf8'))).toEqual(packJsonSchema());
});

it('opens TLS for no cluster and no package registry', async () => {
  const { packs } = await loadRules();
  expect(['kubernetes', 'npm', 'pypi', 'crates'].map((name) => packs.find((pack) => pack.name === name).hosts)).toEqual(
    [[], [], [], []],
  );
});
