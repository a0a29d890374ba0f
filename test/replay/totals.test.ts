import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countTokens } from '../../src/text/tokens.ts';
import { BIN, folderWith, prunewire } from '../support/cli.js';
import { connectTo } from '../support/mcp-client.js';
import { block, calls, jsonl, mcp, orders, replay, reportOn, runs, SHOP, says, user } from '../support/transcripts.js';

const ORDERS = orders(12);
const CURL = 'curl -s https://api.shop.test/orders';
const SOURCE = 'export const price = (order) => order.total * 1.2;\n'.repeat(40);
const sum = (texts) => texts.reduce((total, text) => total + countTokens(text), 0);
const namesIn = (list) => list.map(({ name }) => name).sort();

describe('beside the hook', () => {
  const env = { PRUNEWIRE_HANDLE_KEY: 'a-key-that-the-hook-and-replay-share' };

  async function throughHook(events) {
    const home = folderWith();
    const { client, close } = await connectTo([BIN, 'hook', 'claude', '--rules', folderWith({ 'shop.yaml': SHOP })], {
      env: { ...env, HOME: home, CLAUDE_CONFIG_DIR: '', PRUNEWIRE_HOME: home },
      cwd: home,
    });
    const answers = [];
    for (const [tool_name, input, response] of events) {
      const event = { tool_name, tool_input: JSON.stringify(input), tool_response: JSON.stringify(response) };
      const { content } = await client.callTool({
        name: 'event',
        arguments: { ...event, hook_event_name: 'PostToolUse', cwd: home, transcript_path: '' },
      });
      const output = JSON.parse(content[0].text).hookSpecificOutput?.updatedToolOutput ?? response;
      answers.push(output.stdout?.trim() ?? output.map(({ text }) => text).join('\n'));
    }
    await close();
    return answers;
  }

  it("honours the hook's settings", async () => {
    const talk = { 'talk.jsonl': jsonl([mcp('list_orders', ORDERS), runs(CURL, ORDERS)]) };
    const reportWith = async (settings) => {
      const config = join(folderWith({ 'config.yaml': settings }), 'config.yaml');
      return JSON.parse((await replay(talk, ['--json', '--config', config])).stdout);
    };
    expect(await reportWith('hook-skip-server: shop\nhook-skip-command: curl')).toMatchObject({
      changed: 0,
      untouched: [{ name: 'left-alone', results: 2 }],
    });
    const [off, lean, dense] = [
      await reportWith('hook-level: off'),
      await reportWith('hook-level: lean'),
      await reportWith(''),
    ];
    expect([off.changed, lean.changed, lean.tokens.after > dense.tokens.after]).toEqual([0, 2, true]);
  });

  it('gives the same tokens, markers and handles included, and claims nothing more for what it has cut', async () => {
    const after = await throughHook([
      ['mcp__shop__list_orders', {}, [block(ORDERS)]],
      ['mcp__shop__unknown', {}, [block(ORDERS)]],
      ['Bash', { command: CURL }, { stdout: `${ORDERS}\n` }],
      ['Bash', { command: 'cat orders.json' }, { stdout: ORDERS }],
    ]);
    const talk = [
      mcp('list_orders', ORDERS),
      mcp('unknown', ORDERS),
      runs(CURL, `${ORDERS}\n`),
      runs('cat orders.json', ORDERS),
    ];
    const { stdout } = await replay({ 'talk.jsonl': jsonl(talk) }, ['--json'], { env });
    expect(JSON.parse(stdout)).toMatchObject({
      changed: 3,
      tokens: { before: 4 * countTokens(ORDERS), after: sum(after) },
    });

    const cut = after.slice(0, 3);
    expect(await reportOn(mcp('list_orders', cut[0]), mcp('unknown', cut[1]), runs(CURL, cut[2]))).toMatchObject({
      tokens: { before: sum(cut), after: sum(cut) },
      untouched: [{ name: 'already-pruned', results: 3 }],
    });
  });
});

it('counts by tool and by host, and says what it leaves and why', async () => {
  const report = await reportOn(
    mcp('list_orders', ORDERS),
    mcp('list_orders', ORDERS),
    mcp('stock', '{"left": 3}'),
    mcp('advice', 'Order early.'),
    runs(CURL, ORDERS),
    runs('npm test', 'ok'),
    calls('Read', { file_path: 'price.js' }, SOURCE),
    calls('mcp__shop__list_orders', {}, orders(5), { failed: true }),
  );
  expect(namesIn(report.tools)).toEqual([
    'Bash',
    'Bash: curl',
    'Read',
    ...['advice', 'list_orders', 'stock'].map((name) => `mcp__shop__${name}`),
  ]);
  expect(namesIn(report.hosts)).toEqual(['api.shop.test', 'shop (MCP)']);
  expect(namesIn(report.untouched)).toEqual(['agent-tool', 'failed', 'no-saving', 'not-api', 'not-data']);
  expect(namesIn(report.noRule)).toEqual(['mcp__shop__advice', 'mcp__shop__stock']);
  expect(report.rules).toMatchObject([{ name: 'shop/orders', results: 3 }]);
  expect(report.repeats).toMatchObject({ results: 2, tokens: { before: 2 * countTokens(ORDERS) } });
  expect(report.kinds).toContainEqual(
    expect.objectContaining({ name: 'files', tokens: { before: countTokens(SOURCE), after: countTokens(SOURCE) } }),
  );
  expect(report.kinds.reduce((total, { tokens }) => total + tokens.after, 0)).toBe(report.tokens.after);
});

it('tells someone who mostly edits code that there is little to gain, and no one else', async () => {
  const reading = Array.from({ length: 60 }, () => calls('Read', { file_path: 'price.js' }, SOURCE));
  const coding = await replay({ 'talk.jsonl': jsonl(reading, mcp('list_orders', ORDERS)) });
  expect(coding.stdout).toMatch(/little to gain.* 9\d\.\d% of these tokens are files/);
  expect((await replay({ 'talk.jsonl': jsonl(mcp('list_orders', ORDERS)) })).stdout).not.toContain('little to gain');
});

describe("past Claude Code's cap", () => {
  const LARGE = orders(300);
  const path = (name) => `/home/ada/.claude/projects/shop/first/tool-results/${name}`;
  const preview = (file) =>
    `<persisted-output>\nOutput too large (80KB). Full output saved to: ${file}\n\nPreview:\n[\n</persisted-output>`;
  const refusal = (file) =>
    `Error: result (80,000 characters) exceeds maximum allowed tokens. Output has been saved to ${file}.\nFormat: JSON`;
  const saved = (file) => [
    calls('Bash', { command: CURL }, preview(file), {
      toolUseResult: { stdout: LARGE.slice(0, 30_000), persistedOutputPath: file },
    }),
    calls('Bash', { command: CURL }, preview(file)),
    calls('mcp__shop__list_orders', {}, preview(file)),
    calls('mcp__shop__list_orders', {}, refusal(file)),
  ];

  it.each(['first.jsonl', 'fork.jsonl', 'first/subagents/agent-a1.jsonl'])(
    'claims no saving, and finds the whole output from %s',
    async (name) => {
      const talk = jsonl(saved(path('a.txt')), mcp('list_orders', LARGE));
      const { stdout } = await replay({ [name]: talk, 'first/tool-results/a.txt': LARGE }, ['--json']);
      expect(JSON.parse(stdout)).toMatchObject({
        tokens: { before: 0, after: 0 },
        pastCap: { results: 5, changed: 5 },
      });
    },
  );

  it('reads no other file that a transcript names, and does without one that is gone', async () => {
    const elsewhere = folderWith({ 'first/tool-results/a.txt': LARGE, 'b.json': LARGE });
    const files = [join(elsewhere, 'first/tool-results/a.txt'), join(elsewhere, 'b.json'), path('gone.txt')];
    expect((await reportOn(files.map(saved))).pastCap).toMatchObject({ results: 12, changed: 0 });
  });
});

it("counts once what a fork repeats, and a subagent's results beside its parent's", async () => {
  const start = [user('go'), mcp('list_orders', ORDERS), says('tr3x9f3k')];
  const files = {
    'first.jsonl': jsonl(start),
    'fork.jsonl': jsonl(start, says('Also tr4x9f3k'), mcp('list_orders', ORDERS)),
    'first/subagents/agent-a1.jsonl': jsonl(mcp('list_orders', ORDERS)),
  };
  const report = JSON.parse((await replay(files, ['--json'])).stdout);
  expect(report).toMatchObject({ results: 3, copies: 1, conversations: { 'Claude Code': 3 } });
  expect(report.usedLater.values.map(({ value }) => value)).toEqual(['tr3x9f3k', 'tr4x9f3k']);
});

it('skips damaged lines with a count, and reads a file with a byte-order mark and CRLF', async () => {
  const [call, result] = mcp('list_orders', ORDERS).map((entry) => JSON.stringify(entry));
  const damage = [result.slice(0, 200), 'null', '{"type":"user"}', '{"type":"assistant","message":{"content":[null]}}'];
  const text = [`\uFEFF${call}`, '', ...damage, '{"type":"summary"}', result].join('\r\n');
  const { stdout, code } = await replay({ 'talk.JSONL': text }, ['--json']);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { changed: 1, damagedLines: 4 }]);
  expect((await replay({ 'talk.jsonl': text })).stdout).toContain('Skipped 4 damaged lines');
});

it('stores nothing, and shows its progress apart from the report', async () => {
  const parent = folderWith();
  const env = { PRUNEWIRE_HOME: join(parent, 'state'), PRUNEWIRE_STORE: 'disk' };
  const { stdout, stderr } = await replay({ 'talk.jsonl': jsonl(mcp('list_orders', ORDERS)) }, ['--json'], { env });
  expect([JSON.parse(stdout).changed, readdirSync(parent)]).toEqual([1, []]);
  expect(stderr).toMatch(/Reading 1 file.*%/);
});

it('says what is wrong with a path that is missing, or that holds no conversation', async () => {
  const missing = await prunewire(['replay', join(folderWith(), 'talk.jsonl')]);
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('talk.jsonl does not exist') });
  const other = await replay({ 'log.jsonl': '{"level":"info"}\n' });
  expect(other).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('Found no conversation') });
});

it.each([[[]], [['--json']]])(
  'keeps text from a transcript from driving the terminal, with the flags %j',
  async (flags) => {
    const evil = 'red\x1b[31m\x9b2J\u202eink';
    const talk = jsonl(
      mcp(`x${evil}`, '{}'),
      mcp(
        'list_orders',
        orders(12, () => ({ [evil]: evil })),
      ),
      says(evil),
    );
    const { stdout } = await replay({ 'talk.jsonl': talk }, flags);
    expect(stdout).toContain(String.raw`"red\u001b[31m\u009b2J\u202eink"`);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  },
);
