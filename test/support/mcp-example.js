import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, it } from 'vitest';
import { createToolClient } from '../../src/tools.ts';
import { launch, printed, ROOT } from './cli.js';
import { CURRENT, clientFor, connectTo, handleIn, PREVIOUS } from './mcp-client.js';

const EXAMPLE = join(ROOT, 'examples', 'tool-server.js');
const ASK = { name: 'list_books', arguments: { author: 'Austen' } };
const PRUNED = /^\[{"title":"Emma","year":1815,"_pruned":".*"},{"title":"Persuasion","year":1817}\]$/;

/** The same tests of the example tool server, for each runtime. */
export function testToolServerOn(command) {
  it.each([CURRENT, PREVIOUS])('serves stdio on revision %s', async (revision) => {
    const session = await connectTo([EXAMPLE], { command, revision });
    const { text } = await session.call(ASK.name, ASK.arguments);
    expect(text).toMatch(PRUNED);
    expect((await session.call('expand', { handle: handleIn(text), jq: '.[0].author' })).text).toBe('"Jane Austen"');
    await session.close();
  });

  it('serves MCP and plain JSON-RPC over HTTP', async () => {
    const [url] = await printed(launch(command, [EXAMPLE, '0']), /http:\S+\/mcp/);
    for (const revision of [CURRENT, PREVIOUS]) {
      const client = clientFor(revision);
      await client.connect(new StreamableHTTPClientTransport(new URL(url)));
      expect((await client.callTool(ASK)).content[0].text).toMatch(PRUNED);
      await client.close();
    }
    const plain = createToolClient(url);
    const [{ _pruned }] = await plain.call(ASK.name, ASK.arguments);
    expect(await plain.call('expand', { handle: handleIn(_pruned) })).toMatchObject([{ author: 'Jane Austen' }, {}]);
  });
}
