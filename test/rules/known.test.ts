import { afterAll, describe, expect, it } from 'vitest';
import { createPruner, prune } from '../../src/index.ts';
import { folderWith } from '../support/cli.js';

const list = (length, make) => Array.from({ length }, (_, at) => make(at));
const noise = 'n'.repeat(80);

describe('with no rule', () => {
  const users = list(12, (id) => ({
    id,
    avatar_url: `https://img.acme.test/${id}.png`,
    middle_name: ['', 'Lee', null][id % 3],
  }));

  it.each([undefined, 'https://api.acme.test/users'])('lean only minifies, from %s', async (url) => {
    const result = await prune(JSON.stringify(users, null, 2), { url });
    expect(result).toMatchObject({ pruned: true, rule: 'minify', body: JSON.stringify(users) });
    expect(await prune(`${JSON.stringify(users)}\n`, { url })).toMatchObject({ pruned: false, reason: 'no-rule' });
    expect(await prune(JSON.stringify(users, null, 2), { url, level: 'safe' })).toMatchObject({ pruned: false });
  });

  it('dense cuts nothing, and tells a model even of lost white space', async () => {
    const pruner = await createPruner();
    const { text } = await pruner.prune(users, { tool: 'mcp__db__query' });
    expect(text).toContain('"_pruned":"folded');
    const record = { limits: Object.fromEntries(list(100, (at) => [`key${at}`, at])), gone: null };
    const { _pruned, ...left } = JSON.parse((await pruner.prune(JSON.stringify(record, null, 4))).text);
    expect([_pruned, left]).toEqual([expect.stringMatching(/^folded; expand handle/), record]);
    expect(await pruner.prune('{\n  "a": 1\n}')).toMatchObject({ changed: false });
  });
});

describe('a shape', async () => {
  const mine = `version: 1
name: mine
rules:
  - { id: any, match: { shape: { sort: pump } }, drop: extra }
  - { id: all, match: { shape: { parts.sort: valve }, declared: true }, drop: parts.extra }`;
  const pruner = await createPruner({ level: 'lean', rules: [folderWith({ 'mine.yaml': mine })] });
  afterAll(() => pruner.close());
  const isCut = async (document, facts) => (await pruner.prune(document, facts)).text.includes('fields omitted');

  const issue = (number, url = `https://api.github.com/repos/o/r/issues/${number}`) => ({
    url,
    number,
    title: 'Leak',
    node_id: noise,
    repository_url: 'https://api.github.com/repos/o/r',
  });
  const issues = list(5, (at) => issue(at));

  it.each([
    [{}, false],
    [{ tool: 'mcp__monitor__probes' }, false],
    [{ tool: 'mcp__nogithubs__probes' }, false],
    [{ url: 'https://api.acme.test/probes?for=github' }, false],
    [{ command: 'curl https://api.acme.test/github' }, false],
    [{ tool: 'mcp__github__anything' }, true],
    [{ tool: 'GitHubSearch' }, true],
    [{ command: 'gh api repos/$R/issues' }, true],
    [{ command: 'curl -s "https://api.github.com/repos/$R/issues"' }, true],
    [{ url: 'https://github.acme.test/issues' }, true],
  ])('that is built in, for %j, is tried: %s', async (facts, cut) => expect(await isCut(issues, facts)).toBe(cut));

  it('that is built in does not take one familiar item for the API', async () => {
    const probes = list(10, (at) => ({
      url: at === 4 ? 'https://api.github.com/status' : `https://s${at}.acme.test/`,
      node_id: noise,
    }));
    for (const facts of [{}, { tool: 'check_github' }]) expect(await isCut(probes, facts)).toBe(false);
  });

  it('that a document declares needs no name, but must hold where it is declared and for every item', async () => {
    const metadata = { uid: 'u', resourceVersion: '1', managedFields: [{ manager: noise }] };
    const pods = list(50, () => ({ apiVersion: 'v1', kind: 'Pod', metadata, spec: {} }));
    expect(await isCut(pods)).toBe(true);
    expect(await isCut([...pods, { id: 1 }])).toBe(false);
    expect(await isCut({ saved: pods })).toBe(false);
  });

  it("that is a user's is tried anywhere, and holds for one item unless it is declared", async () => {
    const parts = (...sorts) => sorts.map((sort) => ({ sort, extra: noise.repeat(2) }));
    expect(await isCut(parts('hose', 'pump'))).toBe(true);
    expect(await isCut({ parts: parts('valve', 'valve') })).toBe(true);
    expect(await isCut({ parts: parts('valve', 'hose', 'valve') })).toBe(false);
  });
});

describe("what a tool's arguments ask for", async () => {
  const pack =
    'version: 1\nname: crm\nrules: { id: all, match: { tool: crm }, drop: [icon, "nick name", body_html, extra] }';
  const pruner = await createPruner({ level: 'lean', rules: [folderWith({ 'crm.yaml': pack })] });
  const row = { id: 1, icon: 'i', 'nick name': 'n', body_html: 'b', extra: noise.repeat(3) };

  it.each([
    [{ text: 'icon', limit: 5 }, []],
    [{ fields: ['id', 'icon'] }, ['icon']],
    ['{"select":"icon"}', ['icon']],
    [{ options: { include: 'icon,body_html' } }, ['icon', 'body_html']],
    [{ returnFields: ['icon'] }, ['icon']],
    [{ AttributesToGet: ['icon'] }, ['icon']],
    [{ ProjectionExpression: 'id, icon' }, ['icon']],
    [{ includeBodyHtml: true, include_icon: false }, ['body_html']],
    [{ sql: 'SELECT u.`icon`, "nick name" FROM users u' }, ['icon', 'nick name']],
    [{ sql: '-- recent\nWITH a AS (SELECT id FROM b) SELECT x AS icon\nFROM a' }, ['icon']],
    [{ sql: 'UPDATE users SET n = 1 RETURNING icon' }, ['icon']],
    ['select * from users', ['icon', 'nick name', 'body_html', 'extra']],
  ])('stays: %j', async (input, spared) => {
    const { id, _pruned, ...left } = JSON.parse((await pruner.prune(row, { tool: 'crm', input })).text);
    expect(Object.keys(left)).toEqual(spared);
  });
});
