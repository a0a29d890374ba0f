import { beforeEach, describe, expect, it } from 'vitest';
import { unfold } from '../../src/index.ts';
import { handleIn } from '../support/mcp-client.js';
import { newUser, shell } from './support/agents.js';
import { ISSUE, PULLS, startApi, TEXTS } from './support/api.js';
import { untilSaved } from './support/whole-output.js';

const api = await startApi();

describe.each(['claude', 'opencode', 'copilot', 'pi'])('after prunewire setup %s', (agent) => {
  let user;
  beforeEach(async () => {
    user = newUser();
    await user.prunewire('setup', agent);
  });
  const steps = {
    list: shell(`curl -s ${api.pulls}`),
    field: ({ list }) => [/expand$/, { handle: handleIn(list), jq: '.[0].user.avatar_url' }],
  };

  it('the hook cuts with no proxy, and only once under run', async () => {
    for (const run of [undefined, []]) {
      const { received, tools } = await user.talk(agent, steps, { run, env: untilSaved(api) });
      expect([JSON.parse(unfold(received.list)).length, received.field]).toEqual([
        PULLS.length,
        `"${PULLS[0].user.avatar_url}"`,
      ]);
      expect(tools.filter((name) => name.endsWith('expand'))).toHaveLength(1);
    }
    expect(JSON.parse((await user.prunewire('stats', '--json')).stdout)).toMatchObject({ previewsCompleted: 2 });
  });

  it('run --no-hook turns it off', async () => {
    const run = ['--no-hook', '--level', 'off'];
    const { received } = await user.talk(agent, { issue: shell(`curl -s ${api.issue}`) }, { run });
    expect(received.issue.trim()).toBe(TEXTS.issue.trim());
  });
});

it.each(['codex', 'gemini'])('after prunewire setup %s, the sidecar answers at dense', async (agent) => {
  const user = newUser({
    '.gemini/settings.json': JSON.stringify({ security: { auth: { selectedType: 'gemini-api-key' } } }),
  });
  await user.prunewire('setup', agent);
  const { received } = await user.talk(agent, {
    cut: [/apply_json_semantic$/, { json: JSON.stringify([ISSUE, { ...ISSUE, id: 2 }]) }],
  });
  expect(received.cut).toContain(ISSUE.title);
  expect(received.cut).toMatch(/_pruned.*_folded/);
});
