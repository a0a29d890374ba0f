import assert from 'node:assert/strict';
import { it } from 'node:test';
import { convertToModelMessages, generateText, stepCountIs, streamText, tool } from 'ai';
import { convertArrayToReadableStream, MockLanguageModelV3 } from 'ai/test';
import { pruneAiSdkTools } from 'prunewire/frameworks';
import { z } from 'zod';
import { HANDLE, ORDERS, PICTURE, pruner, REFUSAL, SMALL, WHOLE } from './given.js';

const inputSchema = z.looseObject({});
const toolsWith = (fields) =>
  pruneAiSdkTools({ orders: tool({ inputSchema, execute: () => ORDERS, ...fields }) }, pruner);

/** A model that makes one call, and keeps what it gets for it. */
function scripted(input = {}, toolName = 'orders') {
  const reply = ({ prompt }) => {
    model.got = prompt.find(({ role }) => role === 'tool')?.content[0].output;
    return {
      content: model.got ? [] : [{ type: 'tool-call', toolCallId: 'c1', toolName, input: JSON.stringify(input) }],
      finishReason: { unified: model.got ? 'stop' : 'tool-calls' },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  };
  const model = new MockLanguageModelV3({
    doGenerate: async (request) => reply(request),
    async doStream(request) {
      const { content, ...end } = reply(request);
      return { stream: convertArrayToReadableStream([...content, { type: 'finish', ...end }]) };
    },
  });
  return model;
}

async function run(tools, ...call) {
  const model = scripted(...call);
  const { steps } = await generateText({ model, tools, prompt: 'Go', stopWhen: stepCountIs(2) });
  return { got: model.got, output: steps[0].toolResults[0]?.output };
}

it('gives the model the small form, and the application the very value', async () => {
  const { got, output } = await run(toolsWith());
  assert.deepEqual(got, { type: 'text', value: SMALL });
  assert.equal(output, ORDERS);
});

it('converts what it leaves alone as the SDK does', async () => {
  for (const value of [undefined, 'Done', 7, { at: new Date(0), gone: undefined }]) {
    const orders = tool({ inputSchema, execute: () => value });
    assert.deepEqual(await run(pruneAiSdkTools({ orders }, pruner)), await run({ orders }));
  }
});

it("cuts what the tool's own conversion gives, and keeps its pictures", async () => {
  const picture = { type: 'image-data', data: PICTURE, mediaType: 'image/png' };
  const toModelOutput = ({ output }) => ({ type: 'content', value: [{ type: 'text', text: output.json }, picture] });
  const { got } = await run(toolsWith({ execute: () => ({ json: WHOLE, hidden: 1 }), toModelOutput }));
  assert.equal(got.value[0].text, SMALL);
  assert.ok(JSON.stringify(got.value[1]).includes(PICTURE));
});

it('leaves errors and files whole', async () => {
  const { got } = await run(toolsWith({ execute: () => Promise.reject(new Error(WHOLE)) }));
  assert.ok(got.type === 'error-text' && got.value.includes(WHOLE));
  assert.equal((await run(toolsWith({ execute: () => WHOLE }), { path: 'data/orders.json' })).got.value, WHOLE);
});

it('streams what a tool yields, and nothing more for one that does not', async () => {
  async function* progress() {
    yield 'Looking';
    yield ORDERS;
  }
  const streamed = ['Looking', ORDERS, ORDERS];
  for (const [execute, expected] of [
    [progress, streamed],
    [() => progress(), streamed],
    [async () => ORDERS, [ORDERS]],
  ]) {
    const model = scripted();
    const { fullStream } = streamText({ model, tools: toolsWith({ execute }), prompt: 'Go', stopWhen: stepCountIs(2) });
    const results = (await Array.fromAsync(fullStream)).filter(({ type }) => type === 'tool-result');
    assert.deepEqual(
      results.map(({ output }) => output),
      expected,
    );
    assert.equal(model.got.value, SMALL);
  }
});

it('waits for approval', async () => {
  let calls = 0;
  const tools = toolsWith({ needsApproval: true, execute: () => ++calls && ORDERS });
  const [model, messages] = [scripted(), [{ role: 'user', content: 'Go' }]];
  const first = await generateText({ model, tools, messages });
  assert.equal(calls, 0);
  const { approvalId } = first.content.find(({ type }) => type === 'tool-approval-request');
  const approval = { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved: true }] };
  await generateText({ model, tools, messages: [...messages, ...first.response.messages, approval] });
  assert.deepEqual([calls, model.got.value], [1, SMALL]);
});

it('gives the same text when a later request converts a saved conversation', async () => {
  const part = {
    type: 'tool-orders',
    toolCallId: 'c1',
    state: 'output-available',
    input: {},
    output: JSON.parse(WHOLE),
  };
  const messages = await convertToModelMessages([{ role: 'assistant', parts: [part] }], { tools: toolsWith() });
  assert.equal(messages.at(-1).content[0].output.value, SMALL);
});

it('refuses to write back what was cut', async () => {
  const { got } = await run(toolsWith({ execute: () => 'Saved' }), { body: SMALL });
  assert.equal(got.type, 'error-text');
  assert.match(got.value, REFUSAL);
});

it('expands, and tells the model of a wrong handle', async () => {
  assert.equal((await run(toolsWith(), { handle: HANDLE }, 'expand')).got.value, WHOLE);
  assert.match((await run(toolsWith(), { handle: 'nonsense' }, 'expand')).got.value, /unknown handle/);
});
