// The lines that Copilot runs, against the hook's process. This process stands in for Copilot, as the parent of both.
import { existsSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, it } from 'vitest';
import { lineFor } from '../../src/agents/copilot/socket.ts';
import { unfold } from '../../src/prune/fold/unfold.ts';
import { PULLS, TEXTS } from '../agents/support/api.js';
import { BIN, execute, folderWith, OWN_PROCESS } from '../support/cli.js';
import { connectTo, handleIn } from '../support/mcp-client.js';

const FOLDER = `/tmp/prunewire-copilot-${process.pid}`;
const CURL = 'curl -s https://api.github.com/repos/acme/widgets';
const ENDING = '\n<shellId: 0 completed with exit code 0>';
const SAVED = '1700000000000-copilot-tool-output-a1.txt';

const home = folderWith({
  [SAVED]: TEXTS.pulls,
  'other.json': TEXTS.pulls,
  'config.yaml': 'hook-skip-server: acme-docs\nhook-skip-tool: [search_*]\nhook-skip-command: gh api\n',
});
const env = { HOME: home, COPILOT_HOME: '', PRUNEWIRE_HOME: home };
const { client, close } = await connectTo([BIN, 'hook', 'copilot'], { env, cwd: home, ...OWN_PROCESS });
afterAll(close);
// The client connects without waiting for an answer.
await client.listTools();

async function send(name, event) {
  const body = JSON.stringify({ sessionId: 'main', cwd: home, ...event });
  const response = await new Promise((resolve, reject) =>
    request({ socketPath: `${FOLDER}/hook`, path: `/${name}`, method: 'POST' }, resolve)
      .on('error', reject)
      .end(body),
  );
  return JSON.parse((await text(response)).trim().split('\n').at(-1));
}

async function after(toolName, toolArgs, textResultForLlm, further) {
  const event = { toolName, toolArgs, toolResult: { resultType: 'success', textResultForLlm }, ...further };
  return (await send('postToolUse', event)).modifiedResult?.textResultForLlm;
}

const previewOf = (file, start) =>
  `Output too large to read at once (232.6 KB). Saved to: ${join(home, file)}\nConsider grep.\n\nPreview (first 500 chars):\n${start}${ENDING}`;

it("cuts a command's output, keeps Copilot's last line, and serves the original from the same process", async () => {
  const cut = await after('bash', { command: `${CURL}/issues/1` }, TEXTS.issue + ENDING);
  expect(cut).toMatch(/^\{.*"_pruned".*\}\n<shellId: 0 completed with exit code 0>$/);
  const { content } = await client.callTool({ name: 'expand', arguments: { handle: handleIn(cut) } });
  expect(content[0].text).toBe(TEXTS.issue);
  const toolArgs = { issue: JSON.parse(cut.replace(ENDING, '')) };
  expect(await send('preToolUse', { toolName: 'forge-save', toolArgs })).toMatchObject({ permissionDecision: 'deny' });
  expect(await send('preToolUse', { toolName: 'bash', toolArgs: { command: 'ls' } })).toEqual({});
});

it('reads a saved output only if Copilot named the file, and the preview is its start', async () => {
  const list = (...preview) => after('bash', { command: `${CURL}/pulls` }, previewOf(...preview));
  const start = TEXTS.pulls.slice(0, 500);
  expect(JSON.parse(unfold((await list(SAVED, start)).replace(ENDING, '')))).toHaveLength(PULLS.length);
  expect([await list('other.json', start), await list(SAVED, start.replace('acme', 'BLANK'))]).toEqual([
    undefined,
    undefined,
  ]);
});

it('leaves alone a failed command, and a subagent that may lack expand', async () => {
  const args = { command: `${CURL}/issues/1` };
  await send('subagentStart', { agentId: 'scout', agentType: 'explore' });
  expect(await after('bash', args, TEXTS.issue + ENDING.replace('code 0', 'code 22'))).toBeUndefined();
  expect(await after('bash', args, TEXTS.issue + ENDING, { sessionId: 'scout' })).toBeUndefined();
});

it.each([
  ['acme-docs', 'list-pulls', false],
  ['acme', 'docs-list', true],
  ['forge', 'search_pulls', false],
])('config.yaml decides whether a result of %s, from %s, is cut: %s', async (serverName, toolName, isCut) => {
  await send('preMcpToolCall', { serverName, toolName });
  expect((await after(`${serverName}-${toolName}`, {}, TEXTS.orders)) !== undefined).toBe(isCut);
});

it('leaves alone a command that config.yaml names', async () => {
  const command = 'cd x && timeout 9 /usr/bin/gh  api repos/acme/widgets/issues/1';
  expect(await after('bash', { command }, TEXTS.issue + ENDING)).toBeUndefined();
});

it('keeps its socket from other accounts, and takes it away at the end, after which the line still succeeds', async () => {
  expect(statSync(FOLDER).mode & 0o777).toBe(0o700);
  await close();
  expect(existsSync(FOLDER)).toBe(false);
  const line = `exec </dev/null; ${lineFor('preToolUse', false)}`;
  expect(await execute('sh', ['-c', line])).toMatchObject({ code: 0, stdout: '' });
});
