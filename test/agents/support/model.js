// A scripted model behind three makers' APIs. It makes the calls that it is given, and records what comes back.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const textOf = (content = '') => (typeof content === 'string' ? content : content.map(({ text }) => text).join('\n'));

/** Each API: the tools in a request, the result of a call in one, and the events that make a call or end the turn. */
const anthropic = {
  toolsIn: ({ tools = [] }) => tools,
  resultIn: ({ messages }, id) =>
    messages.flatMap(({ content }) => content).find((block) => block.tool_use_id === id)?.content,
  eventsOf(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: `msg_${performance.now()}`,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    };
    const block = call ? { type: 'tool_use', id: call.id, name: call.name, input: {} } : { type: 'text', text: '' };
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text: 'done' };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const openai = {
  toolsIn: ({ tools = [], input }) =>
    [...tools, ...input.flatMap((item) => (item.type === 'additional_tools' ? item.tools : []))].flatMap(
      (tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? tool,
    ),
  resultIn: ({ input }, id) => input.find((item) => item.type?.endsWith('_call_output') && item.call_id === id)?.output,
  eventsOf(call) {
    const item = call
      ? {
          call_id: call.id,
          name: call.name,
          namespace: call.namespace,
          // A script is given as text.
          ...(typeof call.input === 'string'
            ? { type: 'custom_tool_call', input: call.input }
            : { type: 'function_call', arguments: JSON.stringify(call.input) }),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'done' }] };
    return [
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id: 'response' } },
    ];
  },
};

const google = {
  toolsIn: ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
  resultIn({ contents }) {
    const { response } = contents.at(-1).parts.find((part) => part.functionResponse)?.functionResponse ?? {};
    return response?.output ?? response?.error;
  },
  eventsOf(call) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'done' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

/**
 * `steps` maps a name to `[pattern, input]`: a call of the first tool whose name matches. A step may also be a function
 * of what has been received so far. `received` has each step's result under its name, and `took` its milliseconds.
 * `ending` is what the agent adds to a result, and is taken off.
 */
export async function startModel(steps, ending = '') {
  const model = { received: {}, took: {}, tools: [] };
  const waiting = Object.entries(steps);
  let current;

  function nextCall(api, body) {
    const result = current && api.resultIn(body, current.id);
    if (result !== undefined) {
      model.received[current.step] = textOf(result).replace(ending, '');
      model.took[current.step] = performance.now() - current.started;
      current = undefined;
    }
    const tools = api.toolsIn(body);
    // A request with no tools asks for a title or a summary.
    if (tools.length === 0 || current || waiting.length === 0) return undefined;
    model.tools = tools.map(({ name }) => name);
    const [step, planned] = waiting.shift();
    const [pattern, input] = typeof planned === 'function' ? planned(model.received) : planned;
    const { name = 'missing', namespace } = tools.find((tool) => pattern.test(tool.name)) ?? {};
    current = { step, id: `call_${step}_${Date.now()}`, name, namespace, input, started: performance.now() };
    return current;
  }

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return response.writeHead(404).end();
    if (request.url.includes('count_tokens')) {
      return response.end(JSON.stringify({ input_tokens: Math.ceil(JSON.stringify(body.messages).length / 3.5) }));
    }
    const api = body.messages ? anthropic : body.input ? openai : google;
    const events = api.eventsOf(nextCall(api, body));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''),
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
