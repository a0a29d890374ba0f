// Codex calls tools from scripts that its model writes, and those read a result by its paths.
import { expect, it } from 'vitest';
import { listing, textResult, wrapScript } from '../support/mcp-raw.js';
import { orders } from '../support/mcp-samples.js';

const outputSchema = { type: 'object', required: ['orders'] };
const text = orders(2000);
const result = textResult(text, { structuredContent: JSON.parse(text) });
const SCRIPT = { 'tools/list': listing({ orders: { outputSchema } }), 'tools/call orders': result };

it.each([
  ['codex-mcp-client', 'exec-a86d4f1e', { whole: true, schema: outputSchema }],
  ['codex-mcp-client', 'call_1', { whole: false, schema: outputSchema }],
  ['another', 'exec-a86d4f1e', { whole: false, schema: undefined }],
])('%s, with the call id %s, gets %j', async (name, callId, expected) => {
  const client = wrapScript(SCRIPT, ['--max-tokens', '1000']);
  await client.greet(name);
  const schema = (await client.ask('tools/list')).result.tools[0].outputSchema;
  const got = await client.call('orders', {}, { _meta: { callId } });
  expect({ whole: JSON.stringify(got) === JSON.stringify(result), schema }).toEqual(expected);
});

it.each([[['expand']], [['expand', 'a']], [['a', 'expand']], [['a', 'expand', 'b']]])(
  "--hide-tool takes the server's expand out of %j",
  async (names) => {
    const tools = Object.fromEntries(names.map((name) => [name, { title: 'Theirs', outputSchema }]));
    const client = wrapScript({ 'tools/list': listing(tools) }, ['--hide-tool=expand']);
    await client.greet();
    expect((await client.ask('tools/list')).result.tools.map(({ name, title }) => [name, title === 'Theirs'])).toEqual([
      ...names.filter((name) => name !== 'expand').map((name) => [name, true]),
      ['expand', false],
    ]);
  },
);
