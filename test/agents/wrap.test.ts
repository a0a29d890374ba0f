import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createToolServer, defineTool } from '../../src/tools.ts';
import { ROOT } from '../support/cli.js';
import { handleIn } from '../support/mcp-client.js';
import { orders } from '../support/mcp-samples.js';
import { FORGE, newUser } from './support/agents.js';
import { PULLS, TEXTS } from './support/api.js';

const CODEX = '.codex/config.toml';
const inToml = (name, [command, ...args], more = '') =>
  `[mcp_servers.${name}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}
default_tools_approval_mode = "approve"\n${more}\n`;

it.each(['codex', 'gemini'])(
  'after setup %s --wrap, a server with a list of tools is cut, and expands',
  async (agent) => {
    const user = newUser({
      [CODEX]: inToml('forge', FORGE, 'enabled_tools = ["list_pulls"]'),
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        mcpServers: { forge: { command: FORGE[0], args: FORGE.slice(1), includeTools: ['list_pulls'] } },
      }),
    });
    await user.prunewire('setup', agent, '--wrap');
    const { received, tools } = await user.talk(agent, {
      list: [/list_pulls$/, {}],
      field: ({ list }) => [/expand$/, { handle: handleIn(list), jq: '.[0].user.avatar_url' }],
    });
    expect(received.list).toContain('_folded');
    expect(received.field).toContain(PULLS[0].user.avatar_url);
    expect(tools.join()).not.toContain('save_issue');
  },
);

it("a Codex script gets a wrapped server's result whole, and its type", async () => {
  const user = newUser({
    [CODEX]: inToml('shop', [process.execPath, join(ROOT, 'test/support/mcp-scripted.js'), '../shop.json']),
    'shop.json': JSON.stringify({
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'shop', version: '1' },
      },
      'tools/list': {
        tools: [
          {
            name: 'orders',
            inputSchema: { type: 'object' },
            outputSchema: { type: 'object', properties: { ledger: { type: 'array' } } },
          },
        ],
      },
      'tools/call orders': { content: [{ type: 'text', text: orders(2000) }], structuredContent: { ledger: PULLS } },
    }),
  });
  await user.prunewire('setup', 'codex', '--wrap');
  const script = `const { content, structuredContent } = await tools.mcp__shop__orders({});
    const { description } = ALL_TOOLS.find(({ name }) => name === 'mcp__shop__orders');
    text([content[0].text.length, structuredContent.ledger[0].user.avatar_url, description.includes('ledger')].join())`;
  const { received } = await user.talk('codex', { read: [/^exec$/, script] }, { modelName: 'gpt-6.3-astra' });
  expect(received.read).toContain([orders(2000).length, PULLS[0].user.avatar_url, true].join());
});

it('Codex has our tools in its first turn although we are slow to start, and starts although we cannot', async () => {
  const user = newUser({ 'slow.cjs': 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);' });
  await user.prunewire('setup', 'codex');
  const file = join(user.home, CODEX);
  const written = readFileSync(file, 'utf8');
  const toolsWith = async (nodeFlag) => {
    writeFileSync(file, written.replace('args = [', `args = ["${nodeFlag}", `));
    return (await user.talk('codex', { count: [/estimate_tokens$/, { text: 'hello' }] })).tools;
  };
  expect(await toolsWith('--require=../slow.cjs')).toContain('estimate_tokens');
  expect(await toolsWith('--require=../missing.cjs')).not.toContain('estimate_tokens');
});

it.each(['codex', 'gemini'])('after setup %s --wrap, a remote server gets its header, and is cut', async (agent) => {
  const forge = createToolServer({
    name: 'forge',
    tools: [defineTool({ name: 'list_pulls', run: () => TEXTS.pulls })],
  });
  const keys = new Set();
  const server = createServer((request, response) => {
    keys.add(request.headers['x-key']);
    return forge.handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/mcp?team=1`;
  const user = newUser({
    [CODEX]: `[mcp_servers.forge]\nurl = "${url}"\nenv_http_headers.X-Key = "API_KEY"\ndefault_tools_approval_mode = "approve"`,
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      mcpServers: { forge: { httpUrl: url, headers: { 'X-Key': '$API_KEY' } } },
    }),
  });
  await user.prunewire('setup', agent, '--wrap');
  const { received } = await user.talk(agent, { list: [/list_pulls$/, {}] }, { env: { API_KEY: 'hush' } });
  expect([received.list, [...keys]]).toEqual([expect.stringContaining('_folded'), ['hush']]);
});
