import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { builtInTools } from '../../src/index.ts';
import * as library from '../../src/tools.ts';
import { execute, folderWith, ROOT } from '../support/cli.js';
import { CURRENT, clientFor, handleIn, PREVIOUS } from '../support/mcp-client.js';
import { BIG_ID, orders, rows } from '../support/mcp-samples.js';

const { createToolClient, createToolServer, defineTool, toAnthropicTools, toOpenAITools } = library;

const URL_IN_PROCESS = 'http://localhost/mcp';
const add = defineTool({
  name: 'add',
  description: 'Adds.',
  schema: z.object({ a: z.number(), b: z.number().default(1) }),
  run: ({ a, b }) => a + b,
});
const listing = defineTool({ name: 'listing', prune: { keep: ['items.id'] }, run: () => orders() });
const serverOf = (tools, options) => createToolServer({ name: 'test', tools, ...options });
const clientOf = ({ fetch }, headers) => createToolClient(URL_IN_PROCESS, { fetch, headers });

describe('a tool server and its client', () => {
  const client = clientOf(
    serverOf([
      add,
      defineTool({ name: 'same', run: async (args) => args }),
      defineTool({ name: 'nothing', run() {} }),
      defineTool({ name: 'broken', run: () => Promise.reject(new Error('out of cheese')) }),
    ]),
  );

  it('calls a tool with checked arguments, or with any where it has no schema', async () => {
    expect(await client.call('add', { a: 2 })).toBe(3);
    expect(await client.call('same', { x: [false] })).toEqual({ x: [false] });
    expect(await client.call('nothing')).toBeNull();
    await expect(client.call('add', { a: '2' })).rejects.toMatchObject({ name: 'ToolCallError', code: -32602 });
  });

  it('folds what a rule keeps only at the level dense', async () => {
    const tool = defineTool({ name: 'rows', prune: { drop: ['avatar_url'] }, run: () => rows() });
    const [lean, dense] = await Promise.all(
      [{}, { level: 'dense' }].map((options) => clientOf(serverOf([tool], options)).call('rows')),
    );
    expect([lean[0]._folded, lean[1].state]).toEqual([undefined, 'waiting for parts']);
    expect([dense._folded.defaults['.[]'].state, dense._rows.length]).toEqual(['waiting for parts', lean.length]);
    expect(() => serverOf([], { level: 'thick' })).toThrow(/lean or dense/);
  });

  it('gives the outcomes of a batch in order', async () => {
    expect(await client.batch([{ name: 'broken' }, { name: 'add', args: { a: 1, b: 2 } }])).toMatchObject([
      { status: 'rejected', reason: { code: -32603, message: 'out of cheese' } },
      { status: 'fulfilled', value: 3 },
    ]);
    expect(await client.batch([])).toEqual([]);
    await expect(client.batch(Array(101).fill({ name: 'nothing' }))).rejects.toMatchObject({ code: -32600 });
  });

  it('converts the real schemas for OpenAI and Anthropic', async () => {
    const introspection = await client.introspect();
    const properties = { a: { type: 'number' }, b: { type: 'number', default: 1 } };
    const schema = { type: 'object', properties, required: ['a'] };
    expect(toOpenAITools(introspection)[0]).toEqual({
      type: 'function',
      function: { name: 'add', description: 'Adds.', parameters: schema },
    });
    expect(toAnthropicTools(introspection)[0]).toEqual({ name: 'add', description: 'Adds.', input_schema: schema });
  });

  it("aborts a tool's signal when the caller leaves", async () => {
    const stop = new AbortController();
    let seen = false;
    const run = (_, { signal }) => {
      signal.addEventListener('abort', () => {
        seen = true;
      });
      stop.abort();
      return new Promise(() => {});
    };
    const server = serverOf([defineTool({ name: 'wait', run })]);
    await expect(createToolClient(await server.listen(0)).call('wait', {}, stop)).rejects.toThrow(/abort/);
    await expect.poll(() => seen).toBe(true);
    await server.close();
  });
});

describe('a prune rule', () => {
  it('cuts the result, and brings an expand under a free name', async () => {
    const client = clientOf(serverOf([listing, { ...add, name: 'expand' }]));
    const text = await client.call('listing');
    expect(text).toContain(`{"items":[{"id":${BIG_ID}},`);
    expect(await client.callText('prunewire_expand', { handle: handleIn(text) })).toBe(orders());
  });

  it('shares the store of the built-in tools', async () => {
    const ours = await builtInTools();
    const client = clientOf(serverOf([listing, ...ours]));
    expect((await client.introspect()).tools).toHaveLength(10);
    expect(await client.callText('expand', { handle: handleIn(await client.call('listing')) })).toBe(orders());
  });
});

describe('who gets in', () => {
  const whoami = defineTool({ name: 'whoami', run: (_, { identity }) => identity.user });
  const authenticate = async (request) => {
    await request.text();
    const token = request.headers.get('authorization');
    if (token === 'boom') throw new Error('the secret is sesame');
    return token?.startsWith('Bearer ') && { user: token.slice(7) };
  };
  const server = serverOf([whoami], { authenticate, allowedHosts: ['tools.test'], maxRequestBytes: 1000 });

  it.each([CURRENT, PREVIOUS])("hands each request's identity to the tool, on revision %s too", async (revision) => {
    expect(await clientOf(server, { authorization: 'Bearer ada' }).call('whoami')).toBe('ada');
    const client = clientFor(revision);
    const fetch = (url, init) => server.fetch(new Request(url, init));
    const requestInit = { headers: { authorization: 'Bearer grace' } };
    await client.connect(new StreamableHTTPClientTransport(new URL(URL_IN_PROCESS), { fetch, requestInit }));
    expect((await client.callTool({ name: 'whoami' })).content).toEqual([{ type: 'text', text: 'grace' }]);
    await client.close();
  });

  it.each([
    [401, { authorization: 'Basic x' }],
    [401, { authorization: 'boom' }],
    [403, { host: 'evil.test' }],
    [403, { origin: 'http://localhost:5173' }],
    [403, { origin: 'null' }],
    [403, { 'sec-fetch-site': 'cross-site' }],
    [200, { host: 'tools.test:8080' }],
  ])('answers %i to %j', async (status, headers) => {
    const init = { headers: { authorization: 'Bearer ada', ...headers } };
    const response = await server.fetch(new Request(`${URL_IN_PROCESS}/introspect`, init));
    expect(response.status).toBe(status);
    expect(await response.text()).not.toContain('sesame');
  });

  it('refuses a request that is too large', async () => {
    const call = clientOf(server, { authorization: 'Bearer ada' }).call('whoami', { padding: 'x'.repeat(1000) });
    await expect(call).rejects.toMatchObject({ status: 413 });
  });
});

it.each([
  [[{ ...add, name: 'tools/list' }], /cannot name a tool/],
  [[{ ...add, name: 'ping' }], /cannot name a tool/],
  [[{ name: 'idle' }], /needs a function/],
  [[add, add], /Two tools are called add/],
  [[{ ...add, schema: { a: z.string() } }], /must be a z.object/],
  [[{ ...add, schema: z.string() }], /must describe an object/],
  [[{ ...add, prune: { keep: ['items[0]'] } }], /prune rule of add.*no index/],
  [[{ ...add, prune: { kep: ['id'] } }], /no action "kep"/],
])('refuses a wrong definition at once', (tools, message) => {
  expect(() => serverOf(tools)).toThrow(message);
});

describe('prunewire/tools', () => {
  it('exports no more than it promises', () => {
    expect(Object.keys(library).sort()).toEqual([
      'ToolCallError',
      'createToolClient',
      'createToolServer',
      'defineTool',
      'toAnthropicTools',
      'toOpenAITools',
    ]);
  });

  it('loads no proxy code, even to prune and expand, and leaves nothing running', async () => {
    const hooks = `import { writeSync } from 'node:fs';
      export const load = (url, context, next) => (writeSync(1, url + '\\n'), next(url, context));`;
    const script = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks)}`)});
      const { createToolServer, createToolClient } = await import('prunewire/tools');
      const tools = [{ name: 't', prune: { drop: ['a'] }, run: () => ({ a: 'a'.repeat(200), b: 1 }) }];
      const client = createToolClient('http://localhost/mcp', createToolServer({ name: 'n', tools }));
      await client.call('expand', { handle: (await client.call('t'))._pruned });`;
    const { code, stdout } = await execute(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT });
    expect(code).toBe(0);
    // In a file of the bundle, a comment names each module.
    const bundled = stdout.match(/^file:.*\/dist\/bundle\/.*/gm).map((url) => readFileSync(new URL(url), 'utf8'));
    const loaded = stdout + bundled.join('\n').match(/^\/\/.* dist\/\S+$/gm);
    expect(loaded).toContain('dist/tools/expand.js');
    expect(loaded).not.toMatch(/dist\/(proxy|upstream|cli|report)\/|node_modules\/(undici|http-proxy-3|pino)\//);
  });

  it('infers the types of arguments from the schema', async () => {
    const from = (path) => JSON.stringify(join(ROOT, path));
    const source = `import { z } from ${from('node_modules/zod/index.js')};
      import { createToolServer, defineTool, type ToolContext } from ${from('dist/tools.js')};
      const schema = z.object({ text: z.string(), times: z.number().default(1) });
      const repeat = defineTool({ name: 'a', schema, run: ({ text, times }) => text.repeat(times) });
      const whoami = defineTool({ name: 'b', run: (_, { identity }: ToolContext<{ user: string }>) => identity?.user });
      // @ts-expect-error
      defineTool({ name: 'c', schema, run: ({ text }) => text.toFixed() });
      createToolServer({ name: 'n', tools: [repeat, whoami], authenticate: () => ({ user: 'ada' }) });`;
    const options = '--noEmit --strict --skipLibCheck --module nodenext --target es2023'.split(' ');
    const tsc = [join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc'), ...options, 'use.mts'];
    expect(await execute(process.execPath, tsc, { cwd: folderWith({ 'use.mts': source }) })).toMatchObject({
      stdout: '',
      code: 0,
    });
  });
});
