// LangChain.js, with tools whose results the model gets small. It needs no key: the model is scripted.
//   npm install --no-save langchain @langchain/core && node examples/langchain.js
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, createAgent, tool } from 'langchain';
import { createPruner } from 'prunewire';
import { pruneLangChainTools } from 'prunewire/frameworks';
import { z } from 'zod';
import { listOrders, nextStep } from './shop.js';

const orders = tool(listOrders, {
  name: 'orders',
  description: "A customer's orders.",
  schema: z.object({ customer: z.string() }),
});

// For the real thing, give a model's name.
class ScriptedModel extends BaseChatModel {
  _llmType() {
    return 'scripted';
  }
  bindTools() {
    return this;
  }
  async _generate(messages) {
    const { text = '', ...call } = nextStep(
      messages.filter(({ type }) => type === 'tool').map(({ content }) => content),
    );
    return { generations: [{ text, message: new AIMessage({ content: text, tool_calls: text ? [] : [call] }) }] };
  }
}

const pruner = await createPruner();
const agent = createAgent({ model: new ScriptedModel({}), tools: pruneLangChainTools([orders], pruner) });
const { messages } = await agent.invoke({ messages: "Where does Ada's last order go?" });
console.log(messages.at(-1).content);
console.log(`The application has all ${messages.find(({ type }) => type === 'tool').artifact.length} orders.`);
await pruner.close();
