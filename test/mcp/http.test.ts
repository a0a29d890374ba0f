import { request } from 'node:http';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, it } from 'vitest';
import { createToolClient } from '../../src/tools.ts';
import { pictureRules } from '../support/acme.js';
import { serve } from '../support/cli.js';
import { CURRENT, clientFor, handleIn, PREVIOUS } from '../support/mcp-client.js';
import { BIG_ID, orders } from '../support/mcp-samples.js';

const TOKEN = { authorization: 'Bearer sesame' };
const proxy = await serve(['--max-input', '1MiB', ...pictureRules()], { env: { PRUNEWIRE_TOKEN: 'sesame' } });
const url = `${proxy.url}/mcp`;

const rpc = (method, params, id) => ({ jsonrpc: '2.0', method, params, id });

/** Not fetch, which will not send another Host. */
function send(body, { path = '', method = 'POST', headers = TOKEN } = {}) {
  return new Promise((resolve, reject) => {
    request(url + path, { method, headers }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, text, json: text ? JSON.parse(text) : undefined });
    })
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  });
}

it.each([CURRENT, PREVIOUS])('serves the official client on revision %s', async (revision) => {
  const client = clientFor(revision);
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: TOKEN } }));
  expect((await client.listTools()).tools).toHaveLength(9);
  const { content } = await client.callTool({ name: 'compress', arguments: { input: orders() } });
  const original = await fetch(`${proxy.url}/_prunewire/o/${handleIn(content[0].text)}`);
  expect(await original.text()).toBe(orders());
  expect((await client.callTool({ name: 'compress', arguments: {} })).isError).toBe(true);
  await client.close();
});

describe('plain JSON-RPC', () => {
  it("returns the tool's own value, with numbers and the id as they were written", async () => {
    const call = JSON.stringify(rpc('apply_json_semantic', { json: orders(), signals: ['id', 'price'] }, 'ID'));
    const { text, json } = await send(`[${call.replace('"ID"', BIG_ID)}]`);
    expect(text).toContain(`"id":${BIG_ID},"result":{"items":[{"id":${BIG_ID},"price":1.10}`);
    expect(json[0].result.items).toHaveLength(5);
    expect((await send(rpc('classify_url', { url: 'https://unknown.test/' }, 0))).json).toEqual({
      jsonrpc: '2.0',
      id: 0,
      result: null,
    });
    expect((await send(rpc('estimate_tokens', ['hello'], null))).json.result).toEqual({
      textLength: 5,
      estimatedTokens: 1,
    });
    expect((await send(rpc('compress', { input: '{"a":1}\n{"a":2}' }, 1))).json.result).toBe('{"a":1}\n{"a":2}');
  });

  it('never cuts without a marker in the result itself', async () => {
    const input = JSON.stringify(Array.from({ length: 5000 }, (_, n) => n));
    const { result } = (await send(rpc('compress', { input, max_tokens: 200 }, 1))).json;
    const page = await send(rpc('expand', { handle: handleIn(result._pruned), max_tokens: 200 }, 1));
    expect(page.json.result).toMatch(/^\[0,1,2,.*\n_pruned: characters 0 to/);
  });

  it.each([
    ['{"jsonrpc":', -32700, null],
    ['', -32700, null],
    ['[]', -32600, null],
    ['null', -32600, null],
    [{ method: 'strip_ansi', id: 1 }, -32600, 1],
    [{ jsonrpc: '2.0', method: 1 }, -32600, null],
    [rpc('strip_ansi', 'text', 1), -32600, 1],
    [rpc('strip_ansi', { text: '' }, {}), -32600, null],
    [rpc('toString', {}, 'a'), -32601, 'a'],
    [rpc('strip_ansi', { text: 1 }, 1), -32602, 1],
    [rpc('strip_ansi', ['a', 'b'], 1), -32602, 1],
    [rpc('expand', { handle: 'A'.repeat(16) }, 1), -32000, 1],
  ])('answers %j with %i', async (body, code, id) => {
    expect((await send(body)).json).toEqual({ jsonrpc: '2.0', id, error: { code, message: expect.any(String) } });
  });

  it('answers each call of a batch alone, and no notification', async () => {
    const notifications = [rpc('strip_ansi', { text: 'a' }), rpc('absent', {})];
    const { json } = await send([rpc('absent', {}, 1), ...notifications, 7, rpc('strip_ansi', { text: 'b' }, 2)]);
    expect(json.map(({ id, result, error }) => [id, result ?? error.code])).toEqual([
      [1, -32601],
      [null, -32600],
      [2, 'b'],
    ]);
    for (const body of [notifications, notifications[0]])
      expect(await send(body)).toMatchObject({ status: 204, text: '' });
  });

  it('takes a batch of 100, and not of 101', async () => {
    const batch = (length) => Array.from({ length }, (_, id) => rpc('strip_ansi', { text: 'a' }, id));
    expect((await send(batch(100))).json).toHaveLength(100);
    expect((await send(batch(101))).json.error.code).toBe(-32600);
  });

  it('keeps the fetch tool off private addresses', async () => {
    const { error } = (await send(rpc('fetch_optimized_data', { url: `${proxy.url}/_prunewire/health` }, 1))).json;
    expect(error.message).toMatch(/not a public address/);
  });
});

it('lists the tools at /mcp/introspect', async () => {
  const { name, version, tools } = await createToolClient(url, { headers: TOKEN }).introspect();
  expect([name, version]).toEqual(['prunewire', expect.stringMatching(/^\d+\./)]);
  expect(tools.find((tool) => tool.name === 'strip_ansi')).toMatchObject({
    description: expect.any(String),
    inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
  });
});

it.each([
  [401, {}],
  [401, { authorization: 'Bearer wrong' }],
  [403, { ...TOKEN, origin: 'https://evil.test' }],
  [403, { ...TOKEN, host: 'evil.test' }],
])('answers %i to %j on every route', async (status, headers) => {
  expect((await send(rpc('strip_ansi', { text: '' }, 1), { headers })).status).toBe(status);
  expect((await send(rpc('tools/list', {}, 1), { headers })).status).toBe(status);
  expect((await send('', { headers, path: '/introspect', method: 'GET' })).status).toBe(status);
});

it('refuses what is too large, other methods and other paths', async () => {
  expect((await send(rpc('strip_ansi', { text: 'a'.repeat(2 ** 20 + 1) }, 1))).json.error.code).toBe(-32602);
  expect((await send('', { headers: { ...TOKEN, 'content-length': 2 ** 22 } })).status).toBe(413);
  expect((await send('', { method: 'GET' })).status).toBe(405);
  expect((await send('{}', { path: '/introspect' })).status).toBe(405);
  expect((await send('{}', { path: '/other' })).status).toBe(404);
});
