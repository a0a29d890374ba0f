// An OpenAI tool loop on a tool server. It needs no key, since the model is a local mock:
//   node examples/openai-tool-loop.js
// For the real thing, use `new OpenAI()`, and point the tool client at your server, or at
// http://127.0.0.1:8787/mcp?level=dense with the header "Authorization: Bearer" and what `prunewire token` prints.
import OpenAI from 'openai';
import { createToolClient, createToolServer, defineTool, toOpenAITools } from 'prunewire/tools';
import { z } from 'zod';
import { startMockModel } from './mock-model.js';

const weather = defineTool({
  name: 'weather',
  description: 'The weather in a city now.',
  schema: z.object({ city: z.string() }),
  run: ({ city }) => ({ city, celsius: 18 }),
});
const server = createToolServer({ name: 'weather', level: 'dense', tools: [weather] });
const model = await startMockModel();

const openai = new OpenAI({ baseURL: model.url, apiKey: 'unused' });
const client = createToolClient(await server.listen(0));
const tools = toOpenAITools(await client.introspect());
const messages = [{ role: 'user', content: 'How warm is it in Lisbon?' }];

for (let turn = 0; turn < 10; turn++) {
  const { message } = (await openai.chat.completions.create({ model: 'mock', messages, tools })).choices[0];
  messages.push(message);
  if (!message.tool_calls) break;
  for (const { id, function: call } of message.tool_calls) {
    // A model can mend its own mistakes, if it is told of them.
    const content = await client.callText(call.name, JSON.parse(call.arguments)).catch((error) => error.message);
    messages.push({ role: 'tool', tool_call_id: id, content });
  }
}
console.log(messages.at(-1).content);

model.close();
await server.close();
