// Stands in for the Chat Completions API: it calls the first tool with the question's last word, and quotes the result.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function reply({ messages, tools }) {
  const { role, content } = messages.at(-1);
  if (role === 'tool') return { content: `The tool says ${content}` };
  const { name, parameters } = tools[0].function;
  const args = { [parameters.required[0]]: content.match(/\w+/g).at(-1) };
  return { tool_calls: [{ id: 'call_1', type: 'function', function: { name, arguments: JSON.stringify(args) } }] };
}

export async function startMockModel() {
  const server = createServer(async (request, response) => {
    const message = { role: 'assistant', ...reply(await json(request)) };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ choices: [{ index: 0, message }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close() };
}
