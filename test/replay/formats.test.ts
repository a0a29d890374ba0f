import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countTokens } from '../../src/text/tokens.ts';
import { folderWith, OWN_PROCESS, prunewire } from '../support/cli.js';
import { block, jsonl, mcp, orders, replay, reportOn, SHOP } from '../support/transcripts.js';

const ORDERS = orders(12);
const CURL = 'curl -s https://api.shop.test/orders';
const HEADING = 'Wall time: 0.0269 seconds\nOutput:';

const item = (payload) => ({ type: 'response_item', payload });
const codex = (id, call, output) => [
  item({ type: 'function_call', call_id: id, arguments: '{}', ...call }),
  item({ type: 'function_call_output', call_id: id, output }),
];
const LIST = { namespace: 'mcp__shop', name: 'list_orders' };
const blocks = (text) => [HEADING, text].map((each) => ({ type: 'input_text', text: each }));

const pi = (id, name, input, text, further) => [
  {
    type: 'message',
    id: `${id}a`,
    message: { role: 'assistant', content: [{ type: 'toolCall', id, name, arguments: input }] },
  },
  {
    type: 'message',
    id: `${id}b`,
    message: { role: 'toolResult', toolCallId: id, content: [block(text)], ...further },
  },
];

describe('in Codex', () => {
  it.each([
    ['as blocks', LIST, blocks(ORDERS)],
    ['as structured content', LIST, `${HEADING}\n${ORDERS}`],
    ['as the JSON of its blocks', { name: 'mcp__shop__list_orders' }, JSON.stringify([block(ORDERS)])],
  ])('cuts an MCP result that came %s', async (_, call, output) => {
    const said = item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'tr3x9f3k' }] });
    const { tokens, ...report } = await reportOn(codex('a', call, output), said);
    expect(report).toMatchObject({
      conversations: { Codex: 1 },
      rules: [{ name: 'shop/orders' }],
      usedLater: { count: 1 },
    });
    expect(tokens.after).toBeLessThan(tokens.before / 2);
  });

  it('claims nothing for a command, a script, a failure, or a result that Codex truncated', async () => {
    const [call, output] = codex('c', LIST, blocks(ORDERS));
    const failure = { type: 'event_msg', payload: { item: { type: 'McpToolCall', id: 'c', status: 'failed' } } };
    const report = await reportOn(
      codex('a', { name: 'exec_command', arguments: JSON.stringify({ cmd: CURL }) }, ORDERS),
      item({ type: 'custom_tool_call', call_id: 'b', name: 'exec', input: 'text(await tools.list_orders())' }),
      item({ type: 'custom_tool_call_output', call_id: 'b', output: ORDERS }),
      [call, failure, output],
      codex('d', LIST, blocks(ORDERS.replace('widget 5', '…90000 chars truncated…'))),
    );
    expect(report).toMatchObject({ changed: 0, pastCap: { results: 1, changed: 0 } });
    expect(report.untouched.map(({ name }) => name).sort()).toEqual(['failed', 'no-hook', 'scripted']);
  });
});

describe('in pi', () => {
  it('cuts commands and MCP results, but not a failure or what a script printed', async () => {
    const report = await reportOn(
      pi('a', 'bash', { command: CURL }, ORDERS),
      pi('b', 'mcp__shop__list_orders', {}, ORDERS),
      pi('c', 'bash', { command: CURL }, ORDERS, { isError: true }),
      pi('d', 'codemode', {}, ORDERS),
    );
    expect(report).toMatchObject({ conversations: { pi: 1 }, changed: 2, tokens: { before: 4 * countTokens(ORDERS) } });
    expect(report.untouched.map(({ name }) => name).sort()).toEqual(['failed', 'scripted']);
  });

  it('reads an output that pi saved, and no other file', async () => {
    const folder = folderWith({ 'pi-bash-0a1b.log': orders(300), 'orders.json': orders(300) });
    const saved = (name) =>
      pi(name, 'bash', { command: CURL }, ']', { details: { fullOutputPath: join(folder, name) } });
    expect(await reportOn(saved('pi-bash-0a1b.log'), saved('orders.json'))).toMatchObject({
      results: 0,
      pastCap: { results: 2, changed: 1 },
    });
  });
});

it("finds each agent's folder, in the home or where a variable has moved it", async () => {
  const home = folderWith({
    '.claude/projects/shop/a.jsonl': jsonl(mcp('list_orders', ORDERS)),
    '.codex/sessions/2026/a.jsonl': jsonl(codex('a', LIST, blocks(ORDERS))),
    '.codex/archived_sessions/b.jsonl': jsonl(codex('b', LIST, blocks(ORDERS))),
    '.pi/agent/sessions/shop/a.jsonl': jsonl(pi('a', 'bash', { command: CURL }, ORDERS)),
  });
  const unset = { CLAUDE_CONFIG_DIR: '', CODEX_HOME: '', PI_CODING_AGENT_DIR: '', PI_CODING_AGENT_SESSION_DIR: '' };
  const moved = {
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    CODEX_HOME: join(home, '.codex'),
    PI_CODING_AGENT_DIR: join(home, '.pi/agent'),
  };
  const run = (env) =>
    prunewire(['replay', '--json'], { ...OWN_PROCESS, env: { HOME: folderWith(), ...unset, ...env } });
  for (const env of [{ HOME: home }, moved]) {
    expect(JSON.parse((await run(env)).stdout).conversations).toEqual({ 'Claude Code': 1, Codex: 2, pi: 1 });
  }
  const none = await run({});
  expect(none).toMatchObject({ code: 0, stderr: expect.stringMatching(/Found no conversation.*\.claude.projects/) });
  expect(JSON.parse(none.stdout).tokens).toEqual({ before: 0, after: 0 });
});

describe('rules learn', () => {
  const files = { 'talk.jsonl': jsonl(mcp('get_stock', '{"left": 3, "note": "soon"}'), mcp('get_orders', ORDERS)) };

  it('drafts a rule for the costliest tool, with none of its values, which cuts what the user picks', async () => {
    const { stdout: draft, stderr } = await prunewire(['rules', 'learn', join(folderWith(files), 'talk.jsonl')]);
    expect(stderr).toContain('--tool: mcp__shop__get_stock');
    expect(draft).not.toMatch(/tr\dx9f3k|widget/);
    const packs = { 'shop.yaml': draft.replace(/# (audit\.\w+,)/g, '$1').replace(/^examples:.*/ms, '') };
    const { rules } = JSON.parse((await replay(files, ['--json'], { packs })).stdout);
    expect(rules).toMatchObject([{ name: 'shop/get_orders' }]);
  });

  it("adds the tool that is named to the user's pack for its server, with an example that passes", async () => {
    const env = { PRUNEWIRE_HOME: folderWith({ 'rules.d/mine.yaml': SHOP }) };
    const { stderr } = await prunewire(['rules', 'learn', '--tool', 'get_stock', '--save', folderWith(files)], { env });
    expect(stderr).toMatch(/added to .*mine\.yaml/);
    const tested = await prunewire(['rules', 'test', join(env.PRUNEWIRE_HOME, 'rules.d/mine.yaml')], { env });
    expect(tested).toMatchObject({ code: 0, stdout: expect.stringContaining('(1 example)') });
  });

  it('names the tools that there are, when the one that is asked for gave no JSON', async () => {
    const { code, stderr } = await prunewire(['rules', 'learn', '--tool', 'get_order', folderWith(files)]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('These did: mcp__shop__get_orders')]);
  });
});
