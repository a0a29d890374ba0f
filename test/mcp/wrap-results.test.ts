import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { createPruner, unfold } from '../../src/index.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { pictureRules } from '../support/acme.js';
import { folderWith } from '../support/cli.js';
import { expandAll, handleIn, PREVIOUS, sidecar, textsOf } from '../support/mcp-client.js';
import { listing, textResult, wrapScript } from '../support/mcp-raw.js';
import { rows } from '../support/mcp-samples.js';

const FILESYSTEM = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
const CONFIG = `${JSON.stringify({ repairs: rows() }, null, 2)}\n`;
const SMALL = ['--level', 'lean', '--max-tokens', '2000'];

const tokensIn = ({ content, structuredContent }) => countTokens(JSON.stringify({ content, structuredContent }));
const both = (value, more) => textResult(JSON.stringify(value), { structuredContent: value, ...more });

describe('a file', () => {
  it.each(['lean', 'dense'])("arrives byte for byte at %s, by its tool's name or by an argument", async (level) => {
    const resource = { content: [{ type: 'resource', resource: { uri: 'repo://acme/config', text: CONFIG } }] };
    const files = ['read_file', 'get_file_contents', 'readTextFile', 'execute_command', 'show'];
    const script = Object.fromEntries(files.map((name) => [`tools/call ${name}`, textResult(CONFIG)]));
    const client = wrapScript({ ...script, 'tools/call attached': resource }, ['--level', level, ...pictureRules()]);
    for (const name of files.slice(0, -1)) expect(await client.call(name, { id: 7 })).toEqual(textResult(CONFIG));
    expect(await client.call('show', { target: 'app/config.json' })).toEqual(textResult(CONFIG));
    expect(await client.call('attached')).toEqual(resource);
    expect(textsOf(await client.call('show', { id: 7 }))).toContain('_pruned');
  });

  it.each([
    [{ paths: ['a.txt', 'C:\\app\\Settings.JSON'] }, true],
    [{ command: 'cat package.json | head' }, true],
    [{ source: { uri: 'file:///app/.babelrc' } }, true],
    [{ url: 'https://raw.acme.test/kiln/main/settings' }, true],
    [{ url: 'https://api.acme.test/orders.json' }, false],
    [{ query: 'json parser', repo: 'acme/site.json-tools' }, false],
  ])('is named by %j: %s', async (input, named) => {
    const pruner = await createPruner();
    expect((await pruner.prune(CONFIG, { tool: 'show', input })).changed).toBe(!named);
  });

  it('is cut by the budget, and then says so, even if it lost only its layout', async () => {
    const wide = JSON.stringify({ repairs: rows(40) }, null, 8);
    const resource = { content: [{ type: 'resource', resource: { uri: 'repo://acme/a', text: wide } }] };
    expect(countTokens(JSON.stringify(JSON.parse(wide)))).toBeLessThan(1900);
    const client = wrapScript({ 'tools/call read_file': textResult(wide), 'tools/call attached': resource }, SMALL);
    for (const text of [
      textsOf(await client.call('read_file')),
      (await client.call('attached')).content[0].resource.text,
    ]) {
      expect(countTokens(text)).toBeLessThanOrEqual(2000);
      expect(textsOf(await client.call('expand', { handle: handleIn(text), max_tokens: 9000 }))).toBe(wide);
    }
  });

  it("is pruned where the user's own rule names its tool", async () => {
    const pack = 'version: 1\nname: mine\nrules: [{ id: a, match: { tool: read_file }, drop: "**.avatar_url" }]';
    const client = wrapScript({ 'tools/call read_file': textResult(CONFIG) }, [
      '--level',
      'lean',
      '--rules',
      folderWith({ 'a.yaml': pack }),
    ]);
    expect(JSON.parse(textsOf(await client.call('read_file', { path: 'a.json' }))).repairs[0]).not.toHaveProperty(
      'avatar_url',
    );
  });
});

describe('in front of the official filesystem server', async () => {
  const long = Array.from({ length: 3000 }, (_, n) => `line ${n} of the "long" text file\n`).join('');
  const picture = Buffer.from(long).subarray(0, 30_000);
  const folder = folderWith({
    'config.json': CONFIG,
    'long.txt': long,
    'long.json': JSON.stringify(rows(900)),
    'a.png': picture,
  });
  const files = await sidecar(['wrap', ...SMALL, '--', process.execPath, FILESYSTEM, folder], { revision: PREVIOUS });
  // The client checks each result against the schemas that it has been given.
  await files.client.listTools();
  afterAll(() => files.close());

  it('gives a file within the budget whole', async () => {
    const result = await files.call('read_text_file', { path: join(folder, 'config.json') });
    expect(result).toMatchObject({ text: CONFIG, structuredContent: { content: CONFIG } });
  });

  it.each([
    ['long.txt', long],
    ['long.json', JSON.stringify(rows(900))],
  ])('fits the whole result for %s into the budget, with the handle in both forms', async (name, original) => {
    const result = await files.call('read_text_file', { path: join(folder, name) });
    expect(result.isError).toBeUndefined();
    expect(tokensIn(result)).toBeLessThanOrEqual(2000);
    expect(tokensIn(result)).toBeGreaterThan(1200);
    expect(handleIn(result.structuredContent.content)).toBe(handleIn(result.text));
    expect(await expandAll(files, { handle: handleIn(result.text), max_tokens: 20_000 })).toBe(original);
  });

  it('leaves an image whole, in both forms', async () => {
    const { content, structuredContent } = await files.call('read_media_file', { path: join(folder, 'a.png') });
    expect([content[0].data, structuredContent.content[0].data]).toEqual(Array(2).fill(picture.toString('base64')));
  });
});

it('fits structured content to the budget, and lists no schema that the cut would break', async () => {
  const value = { repairs: rows(500) };
  const closed = { type: 'object', properties: { repairs: { type: 'array' } }, additionalProperties: false };
  const client = wrapScript(
    {
      'tools/list': listing({ closed: { outputSchema: closed, title: 'Repairs' }, none: {} }),
      'tools/call none': both(value),
      'tools/call closed': both(value, { _meta: { page: 1 } }),
    },
    SMALL,
  );
  const { tools } = (await client.ask('tools/list')).result;
  expect(tools[0]).toEqual({ name: 'closed', inputSchema: { type: 'object' }, title: 'Repairs' });
  for (const name of ['closed', 'none']) {
    const result = await client.call(name);
    expect(tokensIn(result)).toBeLessThanOrEqual(2000);
    expect(result.structuredContent._pruned).toMatch(/of 500 items omitted.*expand handle/);
    expect(result._meta).toEqual(name === 'closed' ? { page: 1 } : undefined);
    const last = { handle: handleIn(result.structuredContent._pruned), jq: '.repairs[499].id' };
    expect(textsOf(await client.call('expand', last))).toBe('499');
  }
});

it("keeps the schema that Python's SDK gives a text, and puts the same small text in both forms", async () => {
  const outputSchema = {
    type: 'object',
    properties: { result: { title: 'Result', type: 'string' } },
    required: ['result'],
  };
  const script = {
    'tools/list': listing({ list: { outputSchema } }),
    'tools/call list': textResult(CONFIG, { structuredContent: { result: CONFIG } }),
  };
  const client = wrapScript(script, ['--level', 'dense']);
  expect((await client.ask('tools/list')).result.tools[0].outputSchema).toEqual(outputSchema);
  const result = await client.call('list');
  expect(textsOf(result)).toContain('_folded');
  expect(result.structuredContent).toEqual({ result: textsOf(result) });
});

it('keeps an error byte for byte, unless it is over the budget', async () => {
  const stack = `Error: no such repair\n${Array.from({ length: 900 }, (_, n) => `    at step${n} (/srv/shop.js:${n}:7)\n`).join('')}`;
  const script = {
    'tools/call small': textResult(JSON.stringify({ repairs: rows(8) }, null, 2), { isError: true }),
    'tools/call large': textResult(stack, { isError: true }),
  };
  const client = wrapScript(script, [...SMALL, '--level', 'dense']);
  expect(await client.call('small')).toEqual(script['tools/call small']);
  const large = await client.call('large');
  expect([large.isError, textsOf(large).split('\n')[0]]).toEqual([true, 'Error: no such repair']);
  expect(countTokens(textsOf(large))).toBeLessThanOrEqual(2000);
  expect(textsOf(await client.call('expand', { handle: handleIn(textsOf(large)), max_tokens: 30_000 }))).toBe(stack);
});

it("leaves what an app's code reads, even past the budget", async () => {
  const value = { repairs: rows(500) };
  const ui = { resourceUri: 'ui://acme/table' };
  const tools = {
    table: { _meta: { ui } },
    older: { _meta: { 'ui/resourceUri': ui.resourceUri } },
    bare: { _meta: { ui } },
    poll: { _meta: { ui: { visibility: ['app'] } } },
  };
  const bare = textResult(JSON.stringify({ repairs: rows() }));
  const script = {
    'tools/call table': both(value),
    'tools/call older': both(value),
    'tools/call poll': both(value),
    'tools/call bare': bare,
  };
  const client = wrapScript({ 'tools/list': listing(tools), ...script }, SMALL);
  expect(await client.call('bare')).toEqual(bare);
  expect(await client.call('poll')).toEqual(both(value));
  for (const name of ['table', 'older']) {
    const result = await client.call(name);
    expect(result.structuredContent).toEqual(value);
    expect(countTokens(textsOf(result))).toBeLessThanOrEqual(2000);
  }
});

it('folds both forms at dense, with a schema or without, and refuses to save what is folded', async () => {
  const value = { repairs: rows() };
  const script = {
    'tools/list': listing({ list: {}, typed: { outputSchema: { type: 'object' } } }),
    'tools/call list': both(value),
    'tools/call typed': both(value),
  };
  const [dense, lean] = [wrapScript(script), wrapScript(script, ['--level', 'lean'])];
  const [folded, plain] = [await dense.call('list'), await lean.call('list')];
  expect(plain.structuredContent._folded).toBeUndefined();
  expect(folded.structuredContent).toEqual(JSON.parse(textsOf(folded)));
  expect(folded.structuredContent._folded).toBeDefined();
  expect(JSON.parse(unfold(textsOf(folded))).repairs).toEqual(plain.structuredContent.repairs);
  expect(await dense.call('typed')).toEqual(folded);
  expect((await dense.call('save', { document: textsOf(folded) })).isError).toBe(true);
});

describe('an empty cursor', () => {
  const namesIn = ({ result }) => result.tools.map(({ name }) => name);
  const first = listing({ first: {} }, { nextCursor: '' });

  it('leads to a further page, which the client and wrap both read', async () => {
    const script = {
      'tools/list': first,
      'tools/list ': listing({ expand: {} }),
      'tools/call first': textResult(CONFIG),
    };
    expect(textsOf(await wrapScript(script, pictureRules()).call('first'))).toContain('prunewire_expand handle');
    const client = wrapScript(script);
    expect(namesIn(await client.ask('tools/list'))).toEqual(['first']);
    expect(namesIn(await client.ask('tools/list', { cursor: '' }))).toEqual(['expand', 'prunewire_expand']);
  });

  it.each([{}, { 'tools/list ': first }])('is the end where the server has no further page', async (further) => {
    expect(namesIn(await wrapScript({ 'tools/list': first, ...further }).ask('tools/list'))).toEqual([
      'first',
      'expand',
    ]);
  });
});

describe("a task's result", () => {
  const large = textResult(JSON.stringify({ repairs: rows(500) }));
  const direct = { 'tools/list': listing({ direct: {}, slow: {}, read_file: {} }), 'tools/call direct': large };
  // Handles are keyed by the process, so both results come from one.
  const expected = (client) => client.call('direct');

  it('is cut as a direct result is, in tasks/result', async () => {
    const begun = (taskId) => ({ task: { taskId, status: 'working' } });
    const tasks = {
      'tools/call slow': begun('a'),
      'tools/call read_file': begun('b'),
      'tasks/result a': large,
      'tasks/result b': textResult(CONFIG),
      'tasks/result old': large,
    };
    const client = wrapScript({ ...direct, ...tasks }, SMALL);
    expect(await client.call('slow', {}, { task: {} })).toEqual(begun('a'));
    await client.call('read_file', {}, { task: {} });
    const resultOf = async (taskId) => (await client.ask('tasks/result', { taskId })).result;
    expect(await resultOf('a')).toEqual(await expected(client));
    expect(await resultOf('b')).toEqual(textResult(CONFIG));
    // Its tool is not known, so only the budget cuts it.
    const old = textsOf(await resultOf('old'));
    expect(countTokens(old)).toBeLessThanOrEqual(2000);
    expect(JSON.parse(old).repairs[0]).toEqual(rows()[0]);
  });

  it('is cut in tasks/get and in a notification, from revision 2026-07-28', async () => {
    const completed = { taskId: 'a', status: 'completed', result: large };
    const notify = { method: 'notifications/tasks', params: completed };
    const tasks = {
      'tools/call slow': { notify, result: { resultType: 'task', taskId: 'a', status: 'working' } },
      'tasks/get a': completed,
    };
    const client = wrapScript({ ...direct, ...tasks }, SMALL);
    await client.call('slow');
    const cut = { ...completed, result: await expected(client) };
    expect(textsOf(cut.result)).toContain('items omitted');
    expect((await client.ask('tasks/get', { taskId: 'a' })).result).toEqual(cut);
    expect((await client.next(({ method }) => method === notify.method)).params).toEqual(cut);
  });
});
