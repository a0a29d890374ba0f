// A stdio MCP server to wrap. It writes its own JSON, so that a test can tell whether a byte has changed on the way.
import { createInterface } from 'node:readline';
import { BIG_ID, log, orders } from './mcp-samples.js';

const block = (text) => JSON.stringify({ type: 'text', text });
const IMAGE = '{"type":"image","data":"AAAA","mimeType":"image/png"}';
const content = (blocks, further = '') => `{"content":[${blocks.join(', ')}]${further}}`;
let saves = 0;

const results = {
  list_orders: ({ count }) => content([IMAGE, block(orders(count))], `, "_meta":{"id":${BIG_ID},"price":1.10}`),
  get_orders: ({ count }) => content([block(orders(count))]),
  two_lists: () => content([block(orders(1000)), block('short'), block(orders(1001))]),
  many_blocks: () => content([...Array.from({ length: 3000 }, (_, n) => block(`row ${n} of the table`)), IMAGE]),
  numbers: () => content([block(JSON.stringify(Array.from({ length: 50_000 }, (_, n) => n)))]),
  text: () => content([block(log(9000, 5000))]),
  typed: () => content([block(orders())], `,"structuredContent":${orders()}`),
  untyped: () => content([block(orders())], `,"structuredContent":${orders()}`),
  failing: () => content([block(orders())], ',"isError":true'),
  save: () => content([block(`saved ${++saves}`)]),
  die: () => process.stderr.write('out of cheese\n', () => process.exit(7)) && undefined,
  ...(process.argv.includes('--own-expand') && { expand: () => content([block("the server's own")]) }),
};

const tools = Object.keys(results).map((name) => ({
  name,
  inputSchema: { type: 'object' },
  ...(name === 'typed' && { outputSchema: { type: 'object' } }),
}));

const methods = {
  initialize: ({ protocolVersion }) =>
    JSON.stringify({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1.0.0' } }),
  'tools/list': ({ cursor }) =>
    JSON.stringify(cursor ? { tools: tools.slice(3) } : { tools: tools.slice(0, 3), nextCursor: 'rest' }),
  'tools/call': ({ name, arguments: args = {} }) => results[name](args),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  const result = methods[method] ? methods[method](params) : `{"received":${JSON.stringify(line)}, "n":1.10}`;
  if (id !== undefined && result)
    process.stdout.write(`{ "result":${result}, "jsonrpc":"2.0", "id":${JSON.stringify(id)} }\n`);
}
