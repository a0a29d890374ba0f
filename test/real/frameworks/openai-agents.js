import assert from 'node:assert/strict';
import { it } from 'node:test';
import { Agent, Runner, RunState, setTracingDisabled, tool, Usage, webSearchTool } from '@openai/agents';
import { pruneOpenAIAgentsTools } from 'prunewire/frameworks';
import { z } from 'zod';
import { HANDLE, ORDERS, PICTURE, pruner, REFUSAL, SMALL, WHOLE } from './given.js';

setTracingDisabled(true);
const runner = new Runner({ tracingDisabled: true });
const parameters = z.object({ body: z.string().default('none') });
const orders = (fields) => tool({ name: 'orders', description: '', parameters, execute: () => ORDERS, ...fields });

/** Runs an agent whose model makes one call, and keeps what it gets for it. */
async function run(fields, { args = {}, name = 'orders', wrap = pruneOpenAIAgentsTools, ...settings } = {}) {
  const model = {
    async getResponse({ input }) {
      model.got = input.find(({ type }) => type === 'function_call_result')?.output;
      const done = {
        type: 'message',
        role: 'assistant',
        status: 'completed',
        content: [{ type: 'output_text', text: 'Done' }],
      };
      const call = { type: 'function_call', callId: 'c1', name, arguments: JSON.stringify(args) };
      return { output: [model.got ? done : call], usage: new Usage() };
    },
  };
  const agent = new Agent({ name: 'Shop', model, tools: wrap([orders(fields)], pruner), ...settings });
  const result = await runner.run(agent, 'Go');
  const item = result.newItems.find(({ type }) => type === 'tool_call_output_item');
  return { agent, model, result, item, got: model.got };
}

it('gives the model the small form, and the application the value', async () => {
  const { got, item } = await run();
  assert.deepEqual([got.text, item.customData.output], [SMALL, ORDERS]);
});

it("shows the real value to the tool's own guardrail and extractor", async () => {
  const redact = async ({ output }) => ({
    behavior: output === ORDERS ? { type: 'rejectContent', message: 'Withheld' } : { type: 'allow' },
  });
  assert.equal((await run({ outputGuardrails: [{ name: 'redact', run: redact }] })).got.text, 'Withheld');
  const { item, got } = await run({ customDataExtractor: ({ output }) => ({ count: output.length }) });
  assert.deepEqual([got.text, item.customData], [SMALL, { count: 30 }]);
});

it('leaves errors, bytes and small values as the SDK gives them', async () => {
  const bytes = ORDERS.map((order) => ({ ...order, label: Buffer.alloc(300) }));
  for (const execute of [
    () => Promise.reject(new Error(`\n${WHOLE}`)),
    () => bytes,
    () => undefined,
    () => ({ a: 1 }),
  ]) {
    assert.deepEqual((await run({ execute })).got, (await run({ execute }, { wrap: (tools) => tools })).got);
  }
});

it('cuts a block of text, and keeps a picture', async () => {
  const [text, image] = [
    { type: 'text', text: WHOLE },
    { type: 'image', image: `data:image/png;base64,${PICTURE}` },
  ];
  const { got, result, agent } = await run({ execute: () => text });
  assert.equal(got.text, SMALL);
  await RunState.fromString(agent, result.state.toString());
  const both = (await run({ execute: () => [text, image] })).got;
  assert.deepEqual([both[0].text, both[1].image], [WHOLE, image.image]);
});

it('leaves whole a result that ends the run, or has a schema', async () => {
  for (const toolUseBehavior of ['stop_on_first_tool', { stopAtToolNames: ['orders'] }]) {
    assert.equal((await run({}, { toolUseBehavior })).result.finalOutput, WHOLE);
  }
  assert.equal((await run({}, { toolUseBehavior: { stopAtToolNames: ['other'] } })).got.text, SMALL);
  const outputSchema = z.object({ json: z.string() });
  assert.equal(JSON.parse((await run({ outputSchema, execute: () => ({ json: WHOLE }) })).got.text).json, WHOLE);
});

it('waits for approval, also across a saved state', async () => {
  const { agent, model, result } = await run({ needsApproval: async () => true });
  assert.equal(model.got, undefined);
  const state = await RunState.fromString(agent, result.state.toString());
  state.approve(state.getInterruptions()[0]);
  await runner.run(agent, state);
  assert.equal(model.got.text, SMALL);
});

it('refuses to write back what was cut', async () => {
  assert.match((await run({ execute: () => 'Saved' }, { args: { body: SMALL } })).got.text, REFUSAL);
});

it('expands, and tells the model of a wrong handle', async () => {
  assert.equal((await run({}, { name: 'expand', args: { handle: HANDLE } })).got.text, WHOLE);
  assert.match((await run({}, { name: 'expand', args: { handle: 'nonsense' } })).got.text, /unknown handle/);
});

it('hands hosted tools and agents on as they are', () => {
  const given = [webSearchTool(), new Agent({ name: 'Other' }).asTool({ toolName: 'other', toolDescription: '' })];
  const wrapped = pruneOpenAIAgentsTools(given, pruner);
  assert.ok(given.every((each, at) => each === wrapped[at]));
});
