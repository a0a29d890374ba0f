import assert from 'node:assert/strict';
import { it } from 'node:test';
import { load } from '@langchain/core/load';
import { RunnableLambda } from '@langchain/core/runnables';
import { StructuredTool } from '@langchain/core/tools';
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { Command, interrupt, MemorySaver } from '@langchain/langgraph';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { AIMessage, createAgent, FakeToolCallingModel, ToolMessage, tool } from 'langchain';
import { pruneLangChainTools } from 'prunewire/frameworks';
import { z } from 'zod';
import { HANDLE, ORDERS, PICTURE, pruner, REFUSAL, SMALL, WHOLE } from './given.js';

const schema = z.looseObject({});
const orders = (func = () => ORDERS, fields = {}) => tool(func, { name: 'orders', schema, ...fields });
const callOf = (args = {}, name = 'orders') => ({ type: 'tool_call', id: 'c1', name, args });

async function run(given, ...call) {
  const node = new ToolNode(pruneLangChainTools([given], pruner));
  return (await node.invoke([new AIMessage({ content: '', tool_calls: [callOf(...call)] })]))[0];
}

it('gives the model the small form, and the application the very value', async () => {
  const message = await run(orders());
  assert.ok(message instanceof ToolMessage);
  assert.equal(message.content, SMALL);
  assert.equal(message.artifact, ORDERS);
  const saved = await load(JSON.stringify(message));
  assert.deepEqual([saved.content, saved.artifact], [SMALL, ORDERS]);
  assert.equal(await pruneLangChainTools([orders()], pruner)[0].invoke({}), ORDERS);
});

it("keeps a tool's own artifact, and its pictures", async () => {
  const picture = { type: 'image', data: PICTURE, mimeType: 'image/png' };
  const func = () => [[{ type: 'text', text: WHOLE }, picture], 'mine'];
  const { content, artifact } = await run(orders(func, { responseFormat: 'content_and_artifact' }));
  assert.deepEqual([content, artifact], [[{ type: 'text', text: SMALL }, picture], 'mine']);
});

it('wraps a class, a runnable, a generator and a tool that takes a string', async () => {
  class Orders extends StructuredTool {
    name = 'orders';
    description = '';
    schema = schema;
    #all = ORDERS;
    _call = async () => this.#all;
  }
  async function* progress() {
    yield 'Looking';
    return ORDERS;
  }
  const runnable = RunnableLambda.from(() => ORDERS).asTool({ name: 'orders', schema });
  for (const each of [new Orders(), runnable, orders(progress), orders(() => WHOLE, { schema: z.string() })]) {
    assert.equal((await run(each, { input: 'Ada' })).content, SMALL);
    assert.equal((await run(each, { handle: HANDLE }, 'expand')).content, WHOLE);
    assert.match((await run(each, { input: SMALL })).content, REFUSAL);
  }
});

it('leaves errors, commands and direct answers whole', async () => {
  assert.ok((await run(orders(() => Promise.reject(new Error(WHOLE))))).content.includes(WHOLE));
  const failed = new ToolMessage({ content: WHOLE, status: 'error', tool_call_id: 'c1' });
  assert.equal((await run(orders(() => failed))).content, WHOLE);
  assert.equal((await run(orders(undefined, { returnDirect: true }))).content, WHOLE);
  const command = new Command({ update: { orders: ORDERS } });
  assert.equal(await pruneLangChainTools([orders(() => command)], pruner)[0].invoke(callOf()), command);
});

it('waits for approval', async () => {
  const agent = createAgent({
    model: new FakeToolCallingModel({ toolCalls: [[callOf()], []] }),
    tools: pruneLangChainTools([orders(() => interrupt('May I?') && ORDERS)], pruner),
    checkpointer: new MemorySaver(),
  });
  const config = { configurable: { thread_id: '1' } };
  assert.equal((await agent.invoke({ messages: 'Go' }, config)).__interrupt__[0].value, 'May I?');
  const { messages } = await agent.invoke(new Command({ resume: true }), config);
  assert.equal(messages.find(({ type }) => type === 'tool').content, SMALL);
});

it('refuses to write back what was cut', async () => {
  const { status, content, tool_call_id, name } = await run(
    orders(() => 'Saved'),
    { body: SMALL },
  );
  assert.deepEqual([status, tool_call_id, name], ['error', 'c1', 'orders']);
  assert.match(content, REFUSAL);
});

it("describes its tools to a provider, and hands on the provider's own", async () => {
  const search = { type: 'web_search' };
  const [wrapped, same, expand] = pruneLangChainTools([orders(), search], pruner);
  assert.deepEqual(convertToOpenAITool(wrapped), convertToOpenAITool(orders()));
  assert.equal(same, search);
  assert.deepEqual(convertToOpenAITool(expand).function.parameters.required, ['handle']);
  assert.match((await expand.invoke(callOf({ handle: 'nonsense' }, 'expand'))).content, /unknown handle/);
});
