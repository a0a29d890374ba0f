// `replay` on the files that the real agents write, beside what their models really received.
import { expect, it } from 'vitest';
import { countTokens } from '../../src/text/tokens.ts';
import { BIN } from '../support/cli.js';
import { FORGE, newUser, shell } from './support/agents.js';
import { startApi } from './support/api.js';

const api = await startApi();
const small = {
  printed: shell(`curl -s ${api.issue}`),
  returned: [/get_issue$/, {}],
  failed: shell('echo no; exit 3'),
};
const large = { printedLarge: shell(`curl -s ${api.pulls}`), returnedLarge: [/list_pulls$/, {}] };
/** A handle is 16 random characters, which take from 8 to 16 tokens. */
const TOKENS_OF_A_HANDLE = 8;

const reportOf = async (user) => JSON.parse((await user.prunewire('replay', '--json')).stdout);
const tokensIn = ({ received }, steps) =>
  Object.keys(steps).reduce((sum, step) => sum + countTokens(received[step]), 0);

it("foretells what Claude Code's hook does, and counts neither a fork's copies nor the hook's own cuts again", async () => {
  const user = newUser();
  const alone = await user.talk('claude', { ...small, ...large });
  const report = await reportOf(user);
  expect(report).toMatchObject({ damagedLines: 0, results: 3, changed: 2, pastCap: { results: 2, changed: 2 } });
  expect(report.tokens.before).toBe(tokensIn(alone, small));

  const hooked = await user.talk('claude', small, { run: [], resume: true, args: ['--fork-session'] });
  expect(Math.abs(report.tokens.after - tokensIn(hooked, small))).toBeLessThanOrEqual(2 * TOKENS_OF_A_HANDLE);
  const both = await reportOf(user);
  expect(both).toMatchObject({ conversations: { 'Claude Code': 2 }, copies: 5, results: 6, changed: 2 });
  expect(both.untouched).toContainEqual(expect.objectContaining({ name: 'already-pruned', results: 2 }));
});

it("reads the conversation of Claude Code's subagent", async () => {
  const user = newUser();
  const task = { description: 'A task', prompt: 'Go on', subagent_type: 'general-purpose' };
  await user.talk('claude', { task: [/^Agent$/, task] });
  expect(await reportOf(user)).toMatchObject({ conversations: { 'Claude Code': 2 }, damagedLines: 0 });
});

it("reads pi's sessions, and the outputs that it saved", async () => {
  const user = newUser();
  const alone = await user.talk('pi', { ...small, ...large });
  const report = await reportOf(user);
  expect(report).toMatchObject({ damagedLines: 0, results: 3, changed: 2, pastCap: { results: 2, changed: 2 } });
  expect(report.tokens.before).toBe(tokensIn(alone, small));
  expect(report.untouched).toMatchObject([{ results: 1 }]);
});

it('foretells what mcp wrap does in Codex, and claims nothing for its commands', async () => {
  const steps = { printed: [/^exec_command$/, { cmd: 'echo "[1, 2]"' }], returned: small.returned };
  async function talk([command, ...args], further) {
    const server = `command = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\nrequired = true`;
    const user = newUser({
      '.codex/config.toml': `[mcp_servers.forge]\n${server}\ndefault_tools_approval_mode = "approve"\n`,
    });
    await user.prunewire('setup', 'codex');
    return { model: await user.talk('codex', { ...steps, ...further }), report: await reportOf(user) };
  }
  const { model, report } = await talk(FORGE, { returnedLarge: large.returnedLarge });
  expect(report).toMatchObject({
    damagedLines: 0,
    changed: 1,
    untouched: [{ name: 'no-hook' }],
    pastCap: { results: 1 },
  });
  expect(report.tokens.before).toBe(tokensIn(model, steps));

  const wrapped = await talk([process.execPath, BIN, 'mcp', 'wrap', '--', ...FORGE]);
  const received = countTokens(wrapped.model.received.returned);
  expect(Math.abs(report.mcp.tokens.after - received)).toBeLessThanOrEqual(TOKENS_OF_A_HANDLE);
});
