import { once } from 'node:events';
import http from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { createToolServer, defineTool } from '../../src/tools.ts';
import { execute, folderWith, ROOT, serve } from '../support/cli.js';
import { asOwner } from '../support/client.js';

const NODE24 = process.env.NODE24 ?? 'node';
const SUITE = join(ROOT, 'node_modules', '@modelcontextprotocol', 'conformance', 'dist', 'index.js');

// These scenarios call tools by the suite's own names, so they need a server that has them.
const CALLS = ['tools-call-simple-text', 'tools-call-error'];
const GENERAL = ['server-initialize', 'ping', 'tools-list', 'server-sse-multiple-streams', 'dns-rebinding-protection'];

const fail = () => Promise.reject(new Error('This tool always fails'));
const library = createToolServer({
  name: 'conformance',
  tools: [
    defineTool({ name: 'test_simple_text', description: 'Returns text', run: () => 'Some text' }),
    defineTool({ name: 'test_error_handling', description: 'Fails', run: fail }),
  ],
});
const proxy = await serve();
// The suite cannot be given a header to send, so this adds the secret.
const front = http.createServer((request, response) => {
  const options = { method: request.method, headers: { ...request.headers, ...asOwner(proxy) } };
  const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
  request.pipe(http.request(proxy.url + request.url, options, relay).on('error', () => response.destroy()));
});
await once(front.listen(0, '127.0.0.1').unref(), 'listening');
const urls = { proxy: `http://127.0.0.1:${front.address().port}/mcp`, library: await library.listen(0) };
afterAll(() => library.close());

it('has Node 24 to run the suite on', async () => {
  const { stdout } = await execute(NODE24, ['-p', 'parseInt(process.versions.node)'], { env: { FORCE_COLOR: '0' } });
  expect(Number(stdout)).toBeGreaterThanOrEqual(24);
});

it.each([
  ...GENERAL.map((scenario) => ['proxy', scenario]),
  ...[...GENERAL, ...CALLS].map((scenario) => ['library', scenario]),
])('the %s passes %s', async (server, scenario) => {
  const args = [SUITE, 'server', '--url', urls[server], '--scenario', scenario];
  const { code, stdout, stderr } = await execute(NODE24, args, { cwd: folderWith() });
  expect(stdout + stderr).toMatch(/Passed: \d+\/\d+, 0 failed/);
  expect(code).toBe(0);
});
