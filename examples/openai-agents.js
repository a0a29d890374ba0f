// OpenAI's Agents SDK, with tools whose results the model gets small. It needs Node 22, and no key: the model is scripted.
//   npm install --no-save @openai/agents && node examples/openai-agents.js
import { Agent, Runner, tool, Usage } from '@openai/agents';
import { createPruner } from 'prunewire';
import { pruneOpenAIAgentsTools } from 'prunewire/frameworks';
import { z } from 'zod';
import { listOrders, nextStep } from './shop.js';

const orders = tool({
  name: 'orders',
  description: "A customer's orders.",
  parameters: z.object({ customer: z.string() }),
  execute: listOrders,
});

// For the real thing, give a model's name.
const model = {
  async getResponse({ input }) {
    const results = input.filter(({ type }) => type === 'function_call_result').map(({ output }) => output.text);
    const { id, name, args, text } = nextStep(results);
    const answer = {
      type: 'message',
      role: 'assistant',
      status: 'completed',
      content: [{ type: 'output_text', text }],
    };
    const call = { type: 'function_call', callId: id, name, arguments: JSON.stringify(args) };
    return { output: [text ? answer : call], usage: new Usage() };
  },
};

const pruner = await createPruner();
const agent = new Agent({ name: 'Shop', model, tools: pruneOpenAIAgentsTools([orders], pruner) });
const result = await new Runner({ tracingDisabled: true }).run(agent, "Where does Ada's last order go?");
console.log(result.finalOutput);
const { customData } = result.newItems.find(({ type }) => type === 'tool_call_output_item');
console.log(`The application has all ${customData.output.length} orders.`);
await pruner.close();
