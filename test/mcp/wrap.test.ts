import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { SENTINEL } from '../../src/prune/marker.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { pictureRules } from '../support/acme.js';
import { BIN, execute, folderWith, launch, OWN_PROCESS, printed, prunewire, ROOT } from '../support/cli.js';
import {
  callOf,
  connectTo,
  expandAll,
  handleIn,
  INITIALIZE,
  lines,
  PREVIOUS,
  sidecar,
  textsOf,
} from '../support/mcp-client.js';
import { ACME_RULES, BIG_ID, FAILURE, log, orders } from '../support/mcp-samples.js';

const SERVER = join(ROOT, 'test', 'support', 'mcp-server.js');
const EVERYTHING = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');

const wrapping = (server, flags = []) => ['wrap', '--level', 'lean', ...flags, '--', process.execPath, ...server];
const wrapped = (server, flags, options) => sidecar(wrapping(server, flags), { revision: PREVIOUS, ...options });
const tokensIn = (result) => countTokens(textsOf(result));

describe('in front of the "everything" server', async () => {
  const both = (ask) =>
    Promise.all(sessions.map(({ client }) => ask(client).catch(({ code, message }) => ({ code, message }))));
  const options = { revision: PREVIOUS, capabilities: { sampling: {} } };
  const sessions = await Promise.all([
    connectTo([EVERYTHING], options),
    wrapped([EVERYTHING], [], { ...options, ...OWN_PROCESS }),
  ]);
  for (const { client } of sessions) {
    const content = { type: 'text', text: 'sampled' };
    client.setRequestHandler('sampling/createMessage', () => ({ role: 'assistant', model: 'mock', content }));
  }
  afterAll(() => Promise.all(sessions.map((session) => session.close())));

  it('adds expand to the same tools, less their output schemas', async () => {
    const [direct, through] = await both((client) => client.listTools());
    expect(through.tools.slice(0, -1)).toEqual(direct.tools.map(({ outputSchema, ...tool }) => tool));
    expect(through.tools.at(-1).name).toBe('expand');
  });

  it.each([
    ['echo', { message: 'héllo 😀' }],
    ['get-sum', { a: 1, b: 2 }],
    ['get-sum', { a: 'wrong' }],
    ['get-tiny-image', {}],
    ['get-annotated-message', { messageType: 'error', includeImage: true }],
    ['get-resource-links', { count: 2 }],
    ['get-structured-content', { location: 'Chicago' }],
    ['trigger-sampling-request', { prompt: 'hello' }],
    ['no-such-tool', {}],
  ])('answers %s identically', async (name, args) => {
    const [direct, through] = await both((client) => client.callTool({ name, arguments: args }));
    expect(through).toEqual(direct);
  });

  it.each(['listPrompts', 'listResources', 'listResourceTemplates', 'ping'])(
    'answers %s identically',
    async (method) => {
      const [direct, through] = await both((client) => client[method]());
      expect(through).toEqual(direct);
      expect(through.code).toBeUndefined();
    },
  );

  it('passes progress on, and carries on after a cancellation', async () => {
    const [, session] = sessions;
    const stop = new AbortController();
    const options = { signal: stop.signal, onprogress: () => stop.abort('seen') };
    await expect(session.call('trigger-long-running-operation', { duration: 4, steps: 40 }, options)).rejects.toThrow(
      /seen/,
    );
    expect((await session.call('echo', { message: 'still here' })).text).toBe('Echo: still here');
  });
});

describe('in front of a server with large results', async () => {
  const shop = await wrapped([SERVER], ['--rules', folderWith({ 'acme.yaml': ACME_RULES })]);
  afterAll(() => shop.close());

  it('cuts structured content that has a schema, although the client has listed no tools', async () => {
    expect((await shop.call('typed')).structuredContent._pruned).toMatch(/expand handle/);
    expect((await shop.call('untyped')).structuredContent._pruned).toMatch(/expand handle/);
  });

  it('brings a 60,000-token list under budget, and expands it', async () => {
    expect(countTokens(orders(1000))).toBeGreaterThan(60_000);
    const result = await shop.call('get_orders', { count: 1000 });
    expect(tokensIn(result)).toBeLessThanOrEqual(20_000);
    expect(JSON.parse(result.text)._pruned).toContain('of 1000 items omitted');
    expect(result.text).toContain(`"id":${BIG_ID},"n":0,"price":1.10`);
    expect(await expandAll(shop, { handle: handleIn(result.text) })).toBe(orders(1000));
  });

  it("prunes by a rule on the tool's name, and leaves images and errors", async () => {
    const { content } = await shop.call('list_orders', { count: 5 });
    expect(content[0]).toEqual({ type: 'image', data: 'AAAA', mimeType: 'image/png' });
    expect(content[1].text).toContain(`[{"id":${BIG_ID}},`);
    expect((await shop.call('failing')).text).toBe(orders());
  });

  it.each(['two_lists', 'many_blocks', 'numbers', 'text'])('fits all of %s into one budget', async (name) => {
    const result = await shop.call(name);
    expect(tokensIn(result)).toBeLessThanOrEqual(20_000);
    expect(tokensIn(result)).toBeGreaterThan(10_000);
    expect((await shop.call('expand', { handle: handleIn(result.text + result.rest) })).isError).toBeUndefined();
  });

  it('keeps the failure in a long log', async () => {
    const { text } = await shop.call('text');
    expect(text).toContain(FAILURE);
    expect(await expandAll(shop, { handle: handleIn(text) })).toBe(log(9000, 5000));
  });

  it('refuses to save what was cut, and names the way to the original', async () => {
    const { text: cutText } = await shop.call('text');
    const { text } = await shop.call('get_orders', { count: 5 });
    for (const [document, handle] of [
      [JSON.parse(text), handleIn(text)],
      [text, handleIn(text)],
      [JSON.stringify(JSON.parse(text), null, 2), handleIn(text)],
      [{ body: `Dear${SENTINEL}` }, handleIn(text)],
      [JSON.stringify({ body: `Dear${SENTINEL}` }), handleIn(text)],
      [cutText, handleIn(cutText)],
    ]) {
      const refused = await shop.call('save', { document });
      expect(refused.isError).toBe(true);
      expect(handleIn(refused.text)).toBe(handle);
    }
    expect((await shop.call('save', { document: `The _pruned key and ${SENTINEL} are explained here.` })).text).toBe(
      'saved 1',
    );
  });

  it('lists expand once, on the last page', async () => {
    const { tools } = await shop.client.listTools();
    expect(tools.findIndex(({ name }) => name === 'expand')).toBe(tools.length - 1);
  });
});

describe('wrap', () => {
  it('takes another name where the server has an expand', async () => {
    const shop = await wrapped([SERVER, '--own-expand'], ['--max-tokens', '500']);
    expect((await shop.call('expand', {})).text).toBe("the server's own");
    const result = await shop.call('get_orders', { count: 50 });
    expect(tokensIn(result)).toBeLessThanOrEqual(500);
    expect(result.text).toContain('; prunewire_expand handle: ');
    expect(await expandAll(shop, { handle: handleIn(result.text) }, 'prunewire_expand')).toBe(orders(50));
    await shop.close();
  });

  it('speaks the current revision, in front of a server that does', async () => {
    const twice = await sidecar(wrapping([BIN, 'mcp'], ['--max-tokens', '300']));
    const { text } = await twice.call('strip_ansi', { text: orders(50) });
    expect(await expandAll(twice, { handle: handleIn(text) }, 'prunewire_expand')).toBe(orders(50));
    expect((await twice.call('strip_ansi', { text })).isError).toBe(true);
    await twice.close();
  });

  it('relays what it does not prune byte for byte, in both directions and in order', async () => {
    const odd = `{ "id":"a", "jsonrpc":"2.0","method":"odd", "params":{"id":${BIG_ID},"e":"\\u00e9"} }`;
    const input = lines(
      INITIALIZE,
      callOf(1, 'list_orders', { count: 5 }),
      odd,
      callOf(2, 'save'),
      callOf(3, 'failing'),
    );
    const direct = (await execute(process.execPath, [SERVER], { input })).stdout.split('\n');
    const through = (await prunewire(['mcp', ...wrapping([SERVER], pictureRules())], { input })).stdout.split('\n');
    expect(through.toSpliced(1, 1)).toEqual(direct.toSpliced(1, 1));
    expect(through[1]).toContain('_pruned');
    expect(through[1]).toContain(`, "_meta":{"id":${BIG_ID},"price":1.10}}, "jsonrpc":"2.0", "id":1 }`);
  });

  it('refuses a batch that would save a cut document', async () => {
    const batch = JSON.stringify([{ jsonrpc: '2.0', ...callOf(1, 'save', { _pruned: 'fields omitted' }) }]);
    const { stdout } = await prunewire(['mcp', ...wrapping([SERVER])], { input: lines(batch) });
    expect(JSON.parse(stdout)).toMatchObject([{ id: 1, error: { code: -32600 } }]);
  });

  it("passes on a server's stderr and exit code", async () => {
    const died = await prunewire(['mcp', ...wrapping([SERVER])], { input: lines(callOf(1, 'die')), ...OWN_PROCESS });
    expect(died).toMatchObject({ code: 7, stderr: 'out of cheese\n', stdout: '' });
    const killed = await prunewire(['mcp', ...wrapping(['-e', 'process.kill(process.pid, "SIGKILL")'])]);
    expect(killed.code).toBe(137);
    const missing = await prunewire(['mcp', 'wrap', '--', join(folderWith(), 'absent')]);
    expect(missing).toMatchObject({ code: 127, stderr: expect.stringContaining('no such command') });
  });

  it('passes a signal on to the server', async () => {
    const script = 'process.on("SIGTERM", () => process.exit(3)); setInterval(() => {}, 1000); console.log("up")';
    const running = launch(process.execPath, [BIN, 'mcp', ...wrapping(['-e', script])]);
    await printed(running, /up/);
    running.child.kill('SIGTERM');
    expect((await running.done).code).toBe(3);
  });

  it('ends with the server, although the client holds stdin open', async () => {
    const shop = await wrapped([SERVER], [], OWN_PROCESS);
    await expect(shop.call('die')).rejects.toThrow(/closed/i);
    expect(shop.stderr).toBe('out of cheese\n');
  });
});
