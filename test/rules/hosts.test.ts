import { describe, expect, it } from 'vitest';
import { parseTarget } from '../../src/http/target.ts';
import { loadRules } from '../../src/rules/load.ts';
import { folderWith, prunewire } from '../support/cli.js';

const layer = (text) => folderWith({ 'pack.yaml': `version: 1\n${text}` });
const load = (texts, openTls) => loadRules({ extra: texts.map(layer), openTls });
const opened = (rules, hosts) => hosts.filter((host) => rules.opensTls(parseTarget(`https://${host}`)));
const CLOSED = 'name: acme\nhosts: api.acme.test\nopenTls: false';

describe('TLS is opened', () => {
  const hosts = ['api.acme.test', 'own.acme.test', 'other.test'];
  it.each([
    ['for the hosts of a pack', ['name: acme\nhosts: api.acme.test'], [], ['api.acme.test']],
    ['not for a pack that says so', [CLOSED], [], []],
    ['when a later layer asks', [CLOSED, 'name: acme\nopenTls: true'], [], ['api.acme.test']],
    [
      'no longer when a later layer says so',
      ['name: acme\nhosts: api.acme.test', 'name: acme\nopenTls: false'],
      [],
      [],
    ],
    ['for the hosts that a later layer adds', [CLOSED, 'name: acme\nhosts: own.acme.test'], [], ['own.acme.test']],
    ['for a host that another pack opens', [CLOSED, 'name: mine\nhosts: api.acme.test'], [], ['api.acme.test']],
    ['when the setting names the pack', [CLOSED], ['Acme'], ['api.acme.test']],
    ['not when it names another', [CLOSED], ['vercel'], []],
    ['when it says all', [CLOSED], ['all'], ['api.acme.test']],
  ])('%s', async (_, texts, setting, open) => expect(opened(await load(texts, setting), hosts)).toEqual(open));

  it('for no pack that does not exist', () => expect(load([], ['acme'])).rejects.toThrow('no pack called acme'));
});

it('says in list, explain and trust which hosts are opened', async () => {
  const rules = ['--rules', layer(CLOSED), '--rules', layer('name: acme\nhosts: own.acme.test')];
  const cwd = folderWith({ '.prunewire/rules.d/a.yaml': 'version: 1\nname: vercel\nopenTls: true' });
  const [list, explain, asked, trust] = await Promise.all([
    prunewire(['rules', 'list', 'acme', ...rules]),
    prunewire(['rules', 'explain', 'api.acme.test', ...rules]),
    prunewire(['rules', 'explain', 'api.acme.test', '--open-tls', 'acme', ...rules]),
    prunewire(['rules', 'trust'], { cwd }),
  ]);
  expect(list.stdout).toContain('own.acme.test (TLS opened); api.acme.test (TLS not opened without --open-tls acme)');
  expect(explain.stdout).toContain('does not open TLS for api.acme.test');
  expect(asked.stdout).toContain('opens TLS for api.acme.test');
  expect(trust.stdout).toContain('opens TLS for api.vercel.com');
});

describe("a user's pack for an API that has a built-in one", () => {
  it.each(['zendesk', 'mine'])('comes first under the name %s', async (name) => {
    const own = '[{id: all, drop: a}, {id: mine, level: lean, match: {path: /api/v2/groups}, drop: b}]';
    const rules = await load([`name: ${name}\nhosts: acme.zendesk.com\nrules: ${own}`]);
    const winners = (path) =>
      rules.matchUrl(parseTarget(`https://acme.zendesk.com${path}`), 'GET', 'lean').map(({ rule }) => rule.name);
    expect(winners('/api/v2/tickets').slice(0, 2)).toEqual([`${name}/all`, expect.stringMatching(/^zendesk\//)]);
    expect(winners('/api/v2/groups')[0]).toBe(`${name}/mine`);
    expect(opened(rules, ['acme.zendesk.com', 'other.zendesk.com'])).toEqual(['acme.zendesk.com']);
  });

  const first = (rules, url) => rules.matchUrl(parseTarget(url), 'GET', 'lean')[0].rule;

  it.each(['', 'yields: true\n'])('comes first with a host-wide rule, but not for files: %j', async (extra) => {
    const rules = await load([`name: mine\nhosts: api.github.com\n${extra}rules: {id: all, drop: a}`]);
    expect(first(rules, 'https://api.github.com/repos/acme/kiln/issues').name).toBe('mine/all');
    expect(first(rules, 'https://api.github.com/repos/acme/kiln/git/blobs/1a').pack.name).toBe('github');
  });

  it('comes first for files too where it names their path', async () => {
    const rule = '{id: blob, match: {path: /repos/:owner/:repo/git/blobs/:sha}, level: lean, drop: a}';
    const rules = await load([`name: github\nrules: ${rule}`]);
    expect(first(rules, 'https://api.github.com/repos/acme/kiln/git/blobs/1a').name).toBe('github/blob');
  });

  it('has its shapes to itself', async () => {
    const url = 'https://acme.myshopify.com/admin/api/orders.json';
    const [usual, rules] = await Promise.all([load([]), load(['name: shopify\nshapes: {customer: [id]}'])]);
    expect(first(usual, url).spec.shapes.customer).not.toEqual(['id']);
    expect(first(rules, url).spec).toEqual(first(usual, url).spec);
  });
});

describe('a * inside a host', () => {
  it('stands for exactly one label', async () => {
    const rules = await load(['name: acme\nhosts: "API.*.acme.test"']);
    const hosts = ['api.eu.acme.test', 'api.acme.test', 'api.a.b.acme.test', 'www.eu.acme.test', 'x.api.eu.acme.test'];
    expect(opened(rules, hosts)).toEqual(['api.eu.acme.test']);
  });

  it.each(['*', 'api.*', 'api-*.acme.test', '*.*.acme.test'])('is refused in %s', (host) =>
    expect(load([`name: acme\nhosts: "${host}"`])).rejects.toThrow('write one host'),
  );
});
