import { describe, expect, it } from 'vitest';
import { prune } from '../../src/index.ts';
import { Plan } from '../../src/prune/plan.ts';
import { scan, scanKeepingLayout } from '../../src/prune/scanner.ts';
import { cutFields } from '../../src/rules/explain.ts';
import { folderWith } from '../support/cli.js';

const left = (text, spec) => scan(Buffer.from(text), new Plan(spec)).output.toString();

describe('dropDefault', () => {
  it.each([
    [false, 'false', ['true', '"false"', '0', 'null', '[false]']],
    [30, '30.0', ['300', '3', '"30"', '30.000000000000000001']],
    [0, '0.0', ['0.5', 'false', '0.1e-999']],
    [2 ** 53, '9007199254740992', ['9007199254740993']],
    ['/dev/log', '"\\/dev\\u002flog"', ['"/dev/log2"', '"/dev/lo"', '"/DEV/log"']],
    ['a"b', '"a\\u0022b"', ['"a"']],
    [[], '[ \n ]', ['[[]]', '{}', '[0]']],
    [{ a: 1, b: ['x'] }, '{ "b": [ "x" ], "\\u0061": 1 }', ['{"a":1}', '{"a":1,"b":["x"],"c":0}']],
  ])('cuts %j however it is written, and nothing else', (value, same, others) => {
    const spec = { dropDefault: { x: value } };
    for (const text of [JSON.stringify(value), same]) expect(left(`{"x":${text},"y":1}`, spec)).toBe('{"y":1}');
    for (const text of others) expect(left(`{"x":${text}}`, spec)).toBe(`{"x":${text}}`);
  });

  const BOXES = '[{"id":1,"host":{"root":false,"n":1}},{"id":2,"host":{"root":true,"n":2}}]';
  it.each([
    [{ keep: ['id'] }, '[{"id":1},{"id":2,"host":{"root":true}}]'],
    [{ narrow: { host: ['n'] } }, '[{"id":1,"host":{"n":1}},{"id":2,"host":{"root":true,"n":2}}]'],
    [{ drop: ['host.n'], dropEmpty: ['host'] }, '[{"id":1},{"id":2,"host":{"root":true}}]'],
    [{ drop: ['host'] }, '[{"id":1},{"id":2}]'],
    [{ except: ['host'] }, BOXES],
    [{ spare: ['**.root'] }, BOXES],
  ])('beside %j', (spec, expected) => {
    expect(left(BOXES, { ...spec, dropDefault: { 'host.root': false } })).toBe(expected);
  });

  it('keeps the layout, and is explained', () => {
    const spec = { dropDefault: { a: {} } };
    const bytes = Buffer.from('{\n  "a": {\n  },\n  "b": 1\n}');
    expect(scanKeepingLayout(bytes, new Plan(spec)).output.toString()).toBe('{\n  "b": 1\n}');
    expect(cutFields(bytes, spec).map(({ path }) => path)).toEqual(['a']);
  });

  it('is an action of an inline rule, and is named by the marker', async () => {
    const usual = 'the same long sentence for most of them';
    const items = Array.from({ length: 90 }, (_, id) => ({ id, policy: id % 9 ? usual : 'other' }));
    const { body } = await prune(JSON.stringify(items), { level: 'dense', rule: { dropDefault: { policy: usual } } });
    expect(body).toContain('fields omitted: policy');
    expect(body).toContain('other');
    expect(body).not.toContain(usual);
  });
});

describe('a pack', () => {
  const pruned = async (pack, document) => {
    const rules = [folderWith({ 'acme.yaml': `version: 1\nname: acme\nhosts: api.acme.test\n${pack}` })];
    const { body } = await prune(JSON.stringify(document, null, 40), { url: 'https://api.acme.test/a', rules });
    const { _pruned, ...rest } = JSON.parse(body);
    return rest;
  };

  it('names defaults, puts them below paths, and hands them on with extends', async () => {
    const pack = `
shapes: { flags: [paused, locked] }
defaults:
  pod: { dns: ClusterFirst, share: 1.0, <flags>: false }
  job: [<pod>, template.<pod>]
rules:
  - { id: base, match: { tool: none }, dropDefault: [spec.<job>, { mode: 0 }] }
  - { id: mine, extends: acme/base, dropDefault: { mode: 1 } }`;
    const pod = { dns: 'ClusterFirst', share: 1, paused: false, locked: true };
    expect(await pruned(pack, { mode: 1, spec: { ...pod, template: { ...pod, dns: 'None' } } })).toEqual({
      spec: { locked: true, template: { dns: 'None', locked: true } },
    });
  });

  it.each([
    ['dropDefault: spec.<pod>', /acme.yaml:4:.*there are no defaults <pod>/],
    ['dropDefault: [locked]', /give the path its default/],
  ])('is refused for %s', async (action, message) => {
    await expect(pruned(`rules: [{ id: a, ${action} }]`, {})).rejects.toThrow(message);
  });
});
