// What each client that names itself gets, from the sidecar, from `wrap` and from the proxy.

import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { unfold } from '../../src/index.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { createToolClient } from '../../src/tools.ts';
import { pictureRules } from '../support/acme.js';
import { folderWith, serve } from '../support/cli.js';
import { asOwner } from '../support/client.js';
import { CURRENT, clientFor, handleIn, PREVIOUS, sidecar, textsOf } from '../support/mcp-client.js';
import { listing, textResult, wrapScript } from '../support/mcp-raw.js';
import { rows } from '../support/mcp-samples.js';

const GEMINI = 'gemini-cli-mcp-client';
/** The caps that the clients really have. */
const CAPS = [
  { name: 'claude-code', bytes: 50_000, revision: CURRENT },
  { name: 'opencode', bytes: 51_200, lines: 2000, revision: PREVIOUS },
  { name: 'codex-mcp-client', bytes: 48_000, revision: PREVIOUS },
  { name: GEMINI, bytes: 40_000, revision: PREVIOUS },
];
/** Long words, so that 20,000 tokens are over every cap. */
const WORDY = JSON.stringify({
  items: Array.from({ length: 400 }, (_, id) => ({ id, title: `${id} ${'international '.repeat(14)}` })),
});
const LEAN = ['--level', 'lean'];
const TALL = 'a\n'.repeat(5000);

const bytesIn = (result) => Buffer.byteLength(textsOf(result));

async function open(args, options) {
  const session = await sidecar(args, options);
  onTestFinished(() => session.close());
  return session;
}

describe.each(CAPS)('$name', ({ name, bytes, lines = Infinity, revision }) => {
  const expectFitted = (result) => {
    expect(bytesIn(result)).toBeLessThanOrEqual(bytes);
    expect(bytesIn(result)).toBeGreaterThan(0.7 * bytes);
  };

  it('gets results and pages of the sidecar within its cap, unless the call asks for more', async () => {
    const session = await open([], { name, revision });
    const result = await session.call('compress', { input: WORDY });
    expectFitted(result);
    expectFitted(await session.call('expand', { handle: handleIn(result.text) }));
    const tall = await session.call('compress', { input: TALL, level: 'off' });
    expect(textsOf(tall).split('\n').length).toBeLessThanOrEqual(lines);
    expect((await session.call('compress', { input: WORDY, max_tokens: 20_000, level: 'lean' })).text).toBe(WORDY);
  });

  it("gets another server's results within its cap", async () => {
    const blocks = { content: Array(3000).fill({ type: 'text', text: 'international '.repeat(2) }) };
    const client = wrapScript({
      'tools/list': listing({}),
      'tools/call list': textResult(WORDY),
      'tools/call blocks': blocks,
    });
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': CURRENT,
      'io.modelcontextprotocol/clientInfo': { name },
    };
    const more = revision === CURRENT ? { _meta } : {};
    if (revision === PREVIOUS) await client.greet(name);
    const result = await client.call('list', {}, more);
    expectFitted(result);
    expectFitted(await client.call('expand', { handle: handleIn(textsOf(result)) }, more));
    const many = await client.call('blocks', {}, more);
    expect(bytesIn(many)).toBeLessThanOrEqual(bytes);
    expect(textsOf(many).split('\n').length).toBeLessThanOrEqual(lines);
  });
});

it('leaves the budget alone for an unknown client, and where a setting gives one', async () => {
  for (const [args, name] of [
    [[], 'acme-agent'],
    [['--tool-budget', '20000'], 'claude-code'],
  ]) {
    expect((await (await open([...args, ...LEAN], { name })).call('compress', { input: WORDY })).text).toBe(WORDY);
  }
  const client = wrapScript({ 'tools/call list': textResult(WORDY) }, ['--max-tokens', '20000', ...LEAN]);
  await client.greet('claude-code');
  expect(textsOf(await client.call('list'))).toBe(WORDY);
});

describe("a cap that the client's user has set", () => {
  const READINGS = JSON.stringify({ readings: Array.from({ length: 2900 }, (_, at) => [at, 940, 31, 1]) });
  async function wrapped(name, text, env, options) {
    const client = wrapScript({ 'tools/call list': textResult(text) }, LEAN, env, options);
    await client.greet(name);
    return textsOf(await client.call('list'));
  }

  it('in MAX_MCP_OUTPUT_TOKENS is followed up and down, within the cap on characters', async () => {
    const raised = { MAX_MCP_OUTPUT_TOKENS: '100000' };
    expect(await wrapped('claude-code', READINGS, {})).toContain('items omitted');
    expect(await wrapped('claude-code', READINGS, raised)).toBe(READINGS);
    expect((await wrapped('claude-code', WORDY, raised)).length).toBeLessThanOrEqual(50_000);
    const session = await open([], { name: 'claude-code', env: { MAX_MCP_OUTPUT_TOKENS: '5000' } });
    const tokens = countTokens((await session.call('compress', { input: READINGS })).text);
    expect([tokens > 3500, tokens <= 5000]).toEqual([true, true]);
  });

  it("in opencode's settings is followed, the nearest first", async () => {
    const config = folderWith({ 'opencode/opencode.jsonc': '// mine\r\n{"tool_output":{"max_bytes":200000,}}' });
    const env = { XDG_CONFIG_HOME: config };
    expect(await wrapped('opencode', WORDY, env)).toBe(WORDY);
    const cwd = folderWith({ 'opencode.json': '\ufeff{"tool_output":{"max_bytes":8000}}' });
    expect((await wrapped('opencode', WORDY, env, { cwd })).length).toBeLessThanOrEqual(8000);
    const inline = { ...env, OPENCODE_CONFIG_CONTENT: '{"tool_output":{"max_bytes":3000}}' };
    expect((await wrapped('opencode', WORDY, inline, { cwd })).length).toBeLessThanOrEqual(3000);
  });
});

it("takes a client's cap from the user's pack first", async () => {
  const pack = 'version: 1\nname: mine\nmcpClients: { id: a, name: "Claude-*", maxResult: { tokens: 500 } }';
  const session = await open(['--rules', folderWith({ 'a.yaml': pack })], { name: 'claude-code' });
  expect(countTokens((await session.call('compress', { input: WORDY })).text)).toBeLessThanOrEqual(500);
});

it.each([GEMINI, 'opencode'])('adds a line after a JSON array or scalar only if %s needs it', async (name) => {
  const ending = name === GEMINI ? '\n(end of JSON)' : '';
  const session = await open([], { name, revision: PREVIOUS });
  expect((await session.call('compress', { input: '[1.10]' })).text).toBe(`[1.10]${ending}`);
  expect((await session.call('classify_url', { url: 'https://unknown.test/' })).text).toBe(`null${ending}`);
  expect((await session.call('compress', { input: '{"a":1}' })).text).toBe('{"a":1}');
  expect((await session.call('strip_ansi', { text: '[ok] done' })).text).toBe('[ok] done');

  const typed = textResult('[1]', { structuredContent: { repairs: [1] } });
  const script = {
    'tools/call count': textResult('42'),
    'tools/call failed': textResult('"no"', { isError: true }),
    'tools/call typed': typed,
  };
  const client = wrapScript({ ...script, 'tools/call list': textResult(JSON.stringify(rows())) }, [
    ...pictureRules(),
    ...LEAN,
  ]);
  await client.greet(name);
  expect(textsOf(await client.call('count'))).toBe(`42${ending}`);
  expect(textsOf(await client.call('failed'))).toBe(`"no"${ending}`);
  expect(await client.call('typed')).toEqual(typed);
  const list = textsOf(await client.call('list'));
  expect(list.endsWith(`}]${ending}`)).toBe(true);
  expect(textsOf(await client.call('expand', { handle: handleIn(list), jq: 'length' }))).toBe(`20${ending}`);
});

describe('at /mcp', async () => {
  const proxy = await serve();
  async function connect(query, { name, revision, headers } = {}) {
    const client = clientFor(revision, {}, name);
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${proxy.url}/mcp${query}`), {
        requestInit: { headers: { ...asOwner(proxy), ...headers } },
      }),
    );
    onTestFinished(() => client.close());
    return client;
  }
  const compress = (client, input, more) => client.callTool({ name: 'compress', arguments: { input, ...more } });

  it.each([CURRENT, PREVIOUS])('a client gets results within its cap on revision %s', async (revision) => {
    const [known, unknown] = [await connect('', { name: 'claude-code', revision }), await connect('', { revision })];
    expect(bytesIn(await compress(known, WORDY))).toBeLessThanOrEqual(50_000);
    expect(textsOf(await compress(unknown, WORDY, { level: 'lean' }))).toBe(WORDY);
  });

  it("folds for a model and not for a program, unless the URL or a header sets the tools' default level", async () => {
    const input = JSON.stringify({ repairs: rows() });
    const model = await connect('');
    const dense = textsOf(await compress(model, input));
    expect(dense).toContain('_folded');
    expect(JSON.parse(unfold(dense)).repairs).toEqual(rows());
    expect(JSON.stringify(await model.listTools())).toContain('Default dense');
    for (const client of [
      await connect('?level=lean'),
      await connect('', { headers: { 'Prunewire-Level': 'Lean' } }),
    ]) {
      expect(textsOf(await compress(client, input))).toBe(input);
      expect(textsOf(await compress(client, input, { level: 'dense' }))).toBe(dense);
    }
    const program = (query) => createToolClient(`${proxy.url}/mcp${query}`, { headers: asOwner(proxy) });
    expect(await program('').call('compress', { input })).toEqual({ repairs: rows() });
    expect(await program('?level=dense').callText('compress', { input })).toBe(dense);
    const wrong = await fetch(`${proxy.url}/mcp/introspect?level=thick`, { headers: asOwner(proxy) });
    expect([wrong.status, await wrong.text()]).toEqual([400, expect.stringContaining('off, safe, lean, dense')]);
  });
});
