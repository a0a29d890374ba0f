// The Vercel AI SDK, with tools whose results the model gets small. It needs Node 22, and no key: the model is scripted.
//   npm install --no-save ai && node examples/ai-sdk.js
import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { createPruner } from 'prunewire';
import { pruneAiSdkTools } from 'prunewire/frameworks';
import { z } from 'zod';
import { listOrders, nextStep } from './shop.js';

const orders = tool({
  description: "A customer's orders.",
  inputSchema: z.object({ customer: z.string() }),
  execute: listOrders,
});

// For the real thing, use a provider's model.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const results = prompt.filter(({ role }) => role === 'tool').map(({ content }) => content[0].output.value);
    const { id, name, args, text } = nextStep(results);
    const call = { type: 'tool-call', toolCallId: id, toolName: name, input: JSON.stringify(args) };
    return {
      content: [text ? { type: 'text', text } : call],
      finishReason: { unified: text ? 'stop' : 'tool-calls' },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});

const pruner = await createPruner();
const { text, steps } = await generateText({
  model,
  tools: pruneAiSdkTools({ orders }, pruner),
  stopWhen: stepCountIs(5),
  prompt: "Where does Ada's last order go?",
});
console.log(text);
console.log(`The application has all ${steps[0].toolResults[0].output.length} orders.`);
await pruner.close();
