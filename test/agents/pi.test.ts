// What is particular to pi. run.test.ts and setup.test.ts have what all the agents share.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { handleIn } from '../support/mcp-client.js';
import { FORGE, newUser, shell } from './support/agents.js';
import { ISSUE, PULLS, startApi, TEXTS } from './support/api.js';

const api = await startApi();
const issue = shell(`curl -s ${api.issue}`);

it("a user's redaction sees the output as it was, and no saved file undoes it", async () => {
  const pairs = [ISSUE.title, PULLS[0].title].map((title) => `"title": ${JSON.stringify(title)}`);
  const blank = `${JSON.stringify(pairs)}.reduce((left, pair) => left.replace(pair, '"title": "BLANK"'), text)`;
  const user = newUser({
    '.pi/agent/extensions/redact.js': `export default (pi) => pi.on('tool_result', ({ content: [{ text }] }) => ({ content: [{ type: 'text', text: ${blank} }] }));`,
  });
  const steps = {
    issue,
    original: (got) => [/^expand$/, { handle: handleIn(got.issue), jq: '.title' }],
    list: shell(`curl -s ${api.pulls}`),
  };
  const { received, stderr } = await user.talk('pi', steps, { run: [] });
  expect([JSON.parse(received.issue).title, received.original]).toEqual(['BLANK', '"BLANK"']);
  expect(received.list).not.toContain(PULLS[0].title);
  expect(stderr).toMatch(/stays off for outputs past the agent's cap, because .*redact\.js/);
});

it("a script gets a tool's result as it was", async () => {
  const servers = { mcpServers: { forge: { command: FORGE[0], args: FORGE.slice(1) } } };
  const code = 'return JSON.stringify(await tools.mcp__forge__get_issue({})).match(/_pruned|timeline_url/g).join()';
  const user = newUser({ '.pi/agent/mcp.json': JSON.stringify(servers) });
  const { received } = await user.talk('pi', { found: [/^codemode$/, { code }] }, { run: [] });
  expect(received.found).toMatch(/^"?timeline_url(,timeline_url)*"?$/m);
});

it('no marker promises an expand that the model lacks', async () => {
  const { received, stderr } = await newUser().talk('pi', { issue }, { run: [], args: ['--tools', 'bash'] });
  expect([received.issue.trim(), stderr]).toEqual([TEXTS.issue.trim(), expect.stringContaining('lacks expand')]);
});

it.each([
  ['our files have', 'pi-extension.js'],
  ['Node has', process.execPath],
])('pi starts, and no call is refused, once %s moved', async (_, path) => {
  const user = newUser();
  await user.prunewire('setup', 'pi');
  const file = join(user.home, '.pi', 'agent', 'extensions', 'prunewire.js');
  writeFileSync(file, readFileSync(file, 'utf8').replace(path, `${path}-moved`));
  const { received, stderr } = await user.talk('pi', { issue });
  expect([received.issue.trim(), stderr]).toEqual([TEXTS.issue.trim(), expect.stringContaining('the hook is off')]);
});
