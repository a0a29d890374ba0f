import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { getResponse } from 'msw';
import { BIN, cleanEnv, runsApart, spawnPrunewire } from './cli.js';

export const CURRENT = '2026-07-28';
export const PREVIOUS = '2025-11-25';

export const clientFor = (revision = CURRENT, capabilities = {}, name = 'test') =>
  new Client(
    { name, version: '1.0.0' },
    {
      capabilities,
      versionNegotiation: { mode: revision === CURRENT ? { pin: CURRENT } : revision === 'auto' ? 'auto' : 'legacy' },
    },
  );

/** The official client on a Node program's stdio. `call` adds `text`, the first block, and `rest`, the others. */
export function connectTo(args, options = {}) {
  const { env, cwd, command = process.execPath } = options;
  const [script, ...rest] = args;
  if (script === BIN && !options.command && !runsApart(rest, options)) {
    return sessionOn(transportTo(spawnPrunewire(rest, options)), options);
  }
  const transport = new StdioClientTransport({
    command,
    args,
    env: cleanEnv(env),
    cwd,
    stderr: 'pipe',
    maxBufferSize: 256 << 20,
  });
  return sessionOn(transport, options);
}

/** The official stdio transport can only start a process, so this one speaks to a command inside ours. */
function transportTo(child) {
  const closed = once(child, 'close');
  const transport = {
    stderr: child.stderr,
    async start() {
      child.stdin.on('error', () => {});
      createInterface({ input: child.stdout }).on('line', (line) => transport.onmessage(JSON.parse(line)));
      closed.then(() => transport.onclose());
    },
    send: async (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    async close() {
      child.kill('SIGKILL');
      await closed;
    },
  };
  return transport;
}

async function sessionOn(transport, { revision, capabilities, name }) {
  const client = clientFor(revision, capabilities, name);
  const session = {
    client,
    stderr: '',
    close: () => client.close(),
    async call(name, given, options) {
      const result = await client.callTool({ name, arguments: given }, options);
      const [text, ...rest] = result.content.map((block) => block.text);
      return { ...result, text, rest: rest.join('\n'), figures: result._meta?.prunewire };
    },
  };
  transport.stderr.on('data', (chunk) => {
    session.stderr += chunk;
  });
  await client.connect(transport);
  return session;
}

export const sidecar = (args = [], options = {}) => connectTo([BIN, 'mcp', ...args], options);

export const handleIn = (text) => /expand handle: ([\w-]{16})/.exec(text)?.[1];

/** Every page of an original, joined. */
export async function expandAll(session, args, name = 'expand') {
  const pages = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await session.call(name, { ...args, offset });
    if (page.isError) throw new Error(page.text);
    pages.push(page.text);
    offset = page.figures.nextOffset;
  }
  return pages.join('');
}

/** A Node request handler that answers with msw handlers, which cannot intercept undici's dispatcher themselves. */
export const throughMsw = (handlers) => async (request, response) => {
  const url = `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}${request.url}`;
  const body = request.method === 'GET' ? undefined : Buffer.concat(await request.toArray());
  const { method, headers } = request;
  const answer = (await getResponse(handlers, new Request(url, { method, headers, body }))) ?? Response.error();
  response.writeHead(answer.status || 501, Object.fromEntries(answer.headers));
  response.end(Buffer.from(await answer.arrayBuffer()));
};

export const lines = (...messages) =>
  messages
    .map((message) => `${typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
    .join('');

export const INITIALIZE = {
  id: 0,
  method: 'initialize',
  params: { protocolVersion: PREVIOUS, capabilities: {}, clientInfo: { name: 'test', version: '1.0.0' } },
};

export const callOf = (id, name, args) => ({ id, method: 'tools/call', params: { name, arguments: args } });

export const textsOf = ({ content }) => content.map(({ text }) => text ?? '').join('\n\n');
