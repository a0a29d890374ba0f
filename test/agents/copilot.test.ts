// What is particular to Copilot CLI. run.test.ts and setup.test.ts have what all the agents share.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { newUser, shell } from './support/agents.js';
import { ISSUE, PULLS, startApi, TEXTS } from './support/api.js';

const api = await startApi();
const issue = shell(`curl -s ${api.issue}`);

it("a user's redaction holds, whichever hook Copilot runs first, and the hook says why it is off", async () => {
  const filter = `{modifiedResult: (.toolResult | .textResultForLlm |= gsub("${PULLS.at(-1).title}|${ISSUE.title}"; "BLANK"))}`;
  const hooks = JSON.stringify({
    version: 1,
    hooks: { postToolUse: [{ type: 'command', bash: `jq -c '${filter}'` }] },
  });
  const user = newUser({ '.copilot/hooks/a.json': hooks });
  await user.prunewire('setup', 'copilot');
  const { received, stdout } = await user.talk('copilot', { issue, list: shell(`curl -s ${api.pulls}`) });
  expect(received.issue.trim()).toBe(TEXTS.issue.replaceAll(ISSUE.title, 'BLANK').trim());
  expect(received.list).toMatch(/^Output too large/);
  expect(stdout).toContain('the hook stays off');
});

it('a call that needs approval still needs it, and a failed command stays as it was', async () => {
  const steps = { issue, failed: shell(`curl -s ${api.issue}; exit 3`), asks: [/^forge-save_issue$/, {}] };
  const { received } = await newUser().talk('copilot', steps, { run: [], args: ['--deny-tool=forge(save_issue)'] });
  expect(received.issue).toContain('_pruned');
  expect(received.failed).toContain(TEXTS.issue.trim());
  expect(received.asks).toMatch(/denied/i);
});

it('no marker promises an expand that the model lacks', async () => {
  const { received, tools } = await newUser().talk('copilot', { issue }, { run: [], args: ['--available-tools=bash'] });
  expect([tools, received.issue.trim()]).toEqual([['bash'], TEXTS.issue.trim()]);
});

it('no call is refused once the installation has moved', async () => {
  const user = newUser();
  await user.prunewire('setup', 'copilot');
  const file = join(user.home, '.copilot', 'mcp-config.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace(process.execPath, '/moved/node'));
  const { received } = await user.talk('copilot', { issue });
  expect(received.issue.trim()).toBe(TEXTS.issue.trim());
});
