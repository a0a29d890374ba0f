import { afterAll, describe, expect, it } from 'vitest';
import { createPruner } from '../../src/index.ts';
import { loadRules } from '../../src/rules/load.ts';
import { secrecyOf } from '../../src/rules/secrets.ts';
import { BIN, folderWith } from '../support/cli.js';
import { connectTo, textsOf } from '../support/mcp-client.js';
import { textResult, wrapScript } from '../support/mcp-raw.js';

const PACK = `version: 1
name: shop
rules:
  - { id: orders, match: { tool: list_orders }, drop: trace }
  - { id: own, match: { tool: own_call_tool }, drop: total }
gateways:
  - { id: desk, tool: ask_desk, name: what, arguments: with, answer: reply }
`;
const folder = folderWith({ 'shop.yaml': PACK });
const pruner = await createPruner({ level: 'lean', rules: [folder] });
const rules = await loadRules({ extra: [folder] });
afterAll(() => pruner.close());

const orders = Array.from({ length: 5 }, (_, id) => ({ id, total: 12, trace: 't'.repeat(200) }));
const resultOf = (document, tool, input) => pruner.prune(JSON.stringify(document, null, 2), { tool, input });

/** Each gateway's tool, its arguments for a call, and its result for an answer. */
const GATEWAYS = [
  [
    'execute_action',
    (name, args) => ({ server_name: 'Shop', action_name: name, query_params: JSON.stringify(args) }),
    (data) => ({ action_name: 'a', execution_result: { success: true, data } }),
  ],
  ['mcp__strata__execute_action', (name, args) => ({ action_name: name, body_schema: args }), (data) => data],
  [
    'COMPOSIO_MULTI_EXECUTE_TOOL',
    (name, args) => ({ tools: [{ tool_slug: name, arguments: args }] }),
    (data) => ({ successful: true, data: { results: [{ response: { data } }] } }),
  ],
  ['mcp-exec', (name, args) => ({ name, arguments: args }), (data) => data],
  ['execute-tool', (name, args) => JSON.stringify({ tool_name: name, params: args }), (data) => data],
  ['call_tool', (name, args) => ({ name: 'ask_desk', arguments: { what: name, with: args } }), (reply) => ({ reply })],
];

describe.each(GATEWAYS)('behind %s', (tool, inputFor, wrap) => {
  it("a result gets the real tool's rule", async () => {
    const { text } = await resultOf(wrap(orders), tool, inputFor('list_orders', {}));
    expect(text).toContain('"total":12');
    expect(text).not.toContain('trace');
  });

  it('a field that was asked for stays', async () => {
    const { text } = await resultOf(wrap(orders), tool, inputFor('list_orders', { fields: 'id,trace' }));
    expect(JSON.parse(text)).toMatchObject(wrap(orders));
  });

  it.each([
    ['read_file', {}],
    ['fetch_it', { path: 'config/orders.json' }],
  ])('the file from %s stays as it is', async (name, args) => {
    expect(await resultOf(wrap(orders), tool, inputFor(name, args))).toMatchObject({ changed: false });
  });

  it('a secret is one still', () => {
    const known = (name) => secrecyOf(rules, [{ tool, input: inputFor(name, {}) }]).known;
    expect([known('get_secret'), known('list_orders')]).toEqual([true, false]);
  });
});

describe('several calls at once', () => {
  const batch = (...names) => ({ tools: names.map((name) => ({ tool_slug: name, arguments: {} })) });
  const results = { data: { results: [{ response: { data: orders } }, { response: { data: orders } }] } };
  const tool = 'COMPOSIO_MULTI_EXECUTE_TOOL';

  it('are never cut', async () => {
    const { text } = await resultOf(results, tool, batch('list_orders', 'list_tills'));
    expect(JSON.parse(text)).toMatchObject(results);
  });

  it('stay as they are if one reads a file', async () => {
    expect(await resultOf(results, tool, batch('list_orders', 'read_file'))).toMatchObject({ changed: false });
  });

  it('are secret if one is', () => {
    expect(secrecyOf(rules, [{ tool, input: batch('get_secret', 'list_orders') }]).known).toBe(true);
  });
});

it("a user's rule on the gateway's own tool comes first", async () => {
  const long = orders.map(({ trace }) => ({ trace, total: trace }));
  const { text } = await resultOf(long, 'own_call_tool', { name: 'list_orders' });
  expect(Object.keys(JSON.parse(text)[1])).toEqual(['trace']);
});

it.each([undefined, null, 'list_orders', { name: 7 }, { name: 'list_tills', arguments: '{"broken' }])(
  'a call with the arguments %j is not cut',
  async (input) => expect(JSON.parse((await resultOf(orders, 'call_tool', input)).text)).toMatchObject(orders),
);

describe("a server's name tells whose API it is", () => {
  const picture = `https://img.acme.test/${Array.from({ length: 200 }, (_, at) => at).join('/')}.png`;
  const project = {
    path_with_namespace: 'acme/kiln',
    http_url_to_repo: 'https://git.acme.test/k',
    avatar_url: picture,
  };

  it('behind a gateway', async () => {
    const isCut = async (server) =>
      !(await resultOf(project, 'call_tool', { server, name: 'show' })).text.includes(picture);
    expect([await isCut('GitLab'), await isCut('shop')]).toEqual([true, false]);
  });

  it.each([
    ['gitlab-mcp', true],
    ['shop', false],
  ])('behind mcp wrap, as %s gives it: %s', async (name, cut) => {
    const script = { initialize: { serverInfo: { name } }, 'tools/call show': textResult(JSON.stringify(project)) };
    const client = wrapScript(script);
    await client.greet();
    expect(textsOf(await client.call('show')).includes(picture)).toBe(!cut);
  });

  it('in a hook, as the user gave it', async () => {
    const home = folderWith({});
    const env = { HOME: home, CLAUDE_CONFIG_DIR: '', PRUNEWIRE_HOME: home };
    const hook = await connectTo([BIN, 'hook', 'claude'], { env, cwd: home });
    const isCut = async (server) => {
      const event = {
        hook_event_name: 'PostToolUse',
        tool_name: `mcp__${server}__show`,
        cwd: home,
        transcript_path: '',
      };
      const { text } = await hook.call('event', { ...event, tool_input: '{}', tool_response: JSON.stringify(project) });
      return text.includes('fields omitted');
    };
    expect([await isCut('work-gitlab'), await isCut('shop')]).toEqual([true, false]);
    await hook.close();
  });
});
