import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { unfold } from '../../src/index.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { handleIn } from '../support/mcp-client.js';
import { newUser, shell } from './support/agents.js';
import { ISSUE, ORDERS, PULLS, startApi, TEXTS } from './support/api.js';
import { untilSaved } from './support/whole-output.js';

const api = await startApi();
const titlesIn = (text) => JSON.parse(unfold(text)).map(({ title }) => title);
const TITLES = PULLS.map(({ title }) => title);
const CUT_FIELD = { jq: '.[0].head.repo.pushed_at', value: `"${PULLS[0].head.repo.pushed_at}"` };
const MIDDLE = PULLS.map(({ head }) => head.repo.pushed_at).sort()[PULLS.length >> 1];

describe.each(['claude', 'opencode', 'copilot', 'pi'])('under prunewire run -- %s, the model', (agent) => {
  let user;
  let talk;
  let got;
  beforeAll(async () => {
    const steps = {
      list: shell(`curl -s ${api.pulls}`),
      field: ({ list }) => [/expand$/, { handle: handleIn(list), jq: CUT_FIELD.jq }],
      object: shell(`cd . && curl -s ${api.issue}`),
      original: ({ object }) => [/expand$/, { handle: handleIn(object) }],
      // An agent that reads two pipes may join them in the middle of a row of the meter.
      headed: shell(`curl -i ${api.issue} 2>&1`),
      amongOthers: shell(`ls >/dev/null && timeout 30 curl -sS \\\n  "${api.issue}" -o - 2>&1; echo "exit: $?"`),
      noPack: shell(`curl -s ${api.orders}`),
      jq: shell(`curl -s ${api.pulls} | jq '[.[] | select(.head.repo.pushed_at < "${MIDDLE}")] | length'`),
      grep: shell(`curl -s ${api.issue} | grep '^  "title"'`),
      file: shell('cat issue.json'),
      mcpList: [/list_pulls$/, {}],
      mcpObject: [/get_issue$/, {}],
      shellWrite: ({ object }) => shell(`curl -s -X PUT ${api.issue} --json @- <<'END'\n${object}\nEND`),
      mcpWrite: ({ object }) => [/save_issue$/, { issue: JSON.parse(object) }],
    };
    user = newUser({ 'project/issue.json': TEXTS.issue });
    talk = await user.talk(agent, steps, { run: [], env: untilSaved(api) });
    got = talk.received;
  });

  it.each(['list', 'mcpList'])('gets every title of a large %s, in at most 15% of its tokens', (step) => {
    expect(titlesIn(got[step])).toEqual(TITLES);
    expect(countTokens(got[step])).toBeLessThan(0.15 * countTokens(TEXTS.pulls));
  });

  it('fetches back a cut field, and a whole original, unasked', () => {
    expect(got.list).not.toContain(CUT_FIELD.value);
    // Copilot minifies the JSON of any MCP result.
    const original = agent === 'copilot' ? JSON.stringify(ISSUE) : TEXTS.issue.trimEnd();
    expect([got.field, got.original.trimEnd()]).toEqual([CUT_FIELD.value, original]);
  });

  it.each(['object', 'mcpObject'])('gets a single %s cut and marked', (step) => {
    expect(JSON.parse(got[step])).toMatchObject({
      title: ISSUE.title,
      _pruned: expect.stringMatching(/^fields omitted/),
    });
    expect(got[step].length).toBeLessThan(TEXTS.issue.length / 2);
  });

  it('gets an answer cut, and the words after it, from a line that runs other commands too', () => {
    expect(got.amongOthers).toMatch(/^\{.*"_pruned".*\}\s*exit: 0\s*$/s);
  });

  it("gets the headers of curl -i before the cut body, without curl's meter", () => {
    expect(got.headed).toMatch(/^HTTP\/1.1 200 OK\r\n.*\r\n\r\n\{.*"_pruned"/s);
  });

  it('gets all that an API with no pack said', () => {
    const [{ _pruned, ...first }, ...rest] = JSON.parse(unfold(got.noPack));
    expect([first, ...rest]).toEqual(ORDERS);
  });

  it('gets the true answer of a pipe, and a file as it is', () => {
    expect([got.jq, got.grep, got.file].map((text) => text.trim())).toEqual([
      String(PULLS.length >> 1),
      `"title": ${JSON.stringify(ISSUE.title)},`,
      TEXTS.issue.trim(),
    ]);
  });

  it('cannot save a cut document back', () => {
    for (const refusal of [got.shellWrite, got.mcpWrite]) expect(refusal).toContain('The call was not made');
    expect(api.writes).toEqual([]);
  });

  it('sees one tool of ours', () => {
    expect(talk.tools.filter((name) => /expand|prunewire|event/.test(name))).toEqual([
      expect.stringMatching(/expand$/),
    ]);
  });

  it('is said to have got three previews complete, which are not counted as tokens saved', async () => {
    expect(talk.stderr).toMatch(
      /saved .* on 7 pruned responses, less 2 originals fetched back; of those, 3 outputs arrived complete/,
    );
    const { tokensBefore, upperBound } = JSON.parse((await user.prunewire('stats', '--json')).stdout);
    expect([tokensBefore < 5 * countTokens(TEXTS.issue), upperBound]).toEqual([true, false]);
  });

  it('fetches a field back once the conversation is resumed, through a wrapper and under a smaller budget', async () => {
    const steps = {
      field: [/expand$/, { handle: handleIn(got.list), jq: CUT_FIELD.jq }],
      list: shell(`curl -s ${api.pulls}`),
    };
    const run = ['--agent', agent, '--max-tokens', '1000'];
    const { received } = await user.talk(agent, steps, {
      run,
      wrapper: ['sh', '-c', '"$@"', 'sh'],
      resume: true,
      env: untilSaved(api),
    });
    const titles = titlesIn(received.list);
    expect([received.field, titles]).toEqual([CUT_FIELD.value, TITLES.slice(0, Math.max(titles.length, 3))]);
    expect(countTokens(received.list)).toBeLessThanOrEqual(1000);
  });
});

describe('in Claude Code', () => {
  const steps = {
    list: [/list_pulls$/, {}],
    field: ({ list }) => [/expand$/, { handle: handleIn(list), jq: CUT_FIELD.jq }],
  };

  it('the hook works beside a sandbox, --strict-mcp-config and a plugin of the user', async () => {
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'echo ran >> "$HOME/own.log"' }] }] };
    const user = newUser({
      '.claude/settings.json': JSON.stringify({ sandbox: { enabled: true, failIfUnavailable: true } }),
      'own/.claude-plugin/plugin.json': JSON.stringify({ name: 'own', hooks }),
    });
    const args = ['--strict-mcp-config', '--plugin-dir', join(user.home, 'own')];
    const { received } = await user.talk('claude', { ...steps, write: shell('touch ../outside') }, { run: [], args });
    expect([titlesIn(received.list), received.field]).toEqual([TITLES, CUT_FIELD.value]);
    expect(received.write).toContain('Read-only file system');
    expect(readFileSync(join(user.home, 'own.log'), 'utf8')).toBe('ran\n'.repeat(3));
  });

  it('an output fits a cap that the user has lowered', async () => {
    const env = { BASH_MAX_OUTPUT_LENGTH: '4000' };
    const { received } = await newUser().talk('claude', { list: shell(`curl -s ${api.pulls}`) }, { run: [], env });
    const shown = titlesIn(received.list);
    expect(shown).toEqual(TITLES.slice(0, Math.max(5, shown.length)));
    expect(received.list).toContain(`last ${TITLES.length - shown.length} of ${TITLES.length} items omitted`);
    expect(received.list.length).toBeLessThanOrEqual(4000);
  });
});

const REDACTED = {
  hookSpecificOutput: {
    hookEventName: 'PostToolUse',
    updatedToolOutput: { stdout: 'redacted', stderr: '', interrupted: false },
  },
};

it('in Claude Code, the hook stays off beside one that redacts, and says why', async () => {
  const hook = { type: 'command', command: `echo '${JSON.stringify(REDACTED)}'` };
  const user = newUser({
    'project/.claude/settings.json': JSON.stringify({ hooks: { PostToolUse: [{ matcher: 'Bash', hooks: [hook] }] } }),
  });
  const steps = { list: shell(`curl -s ${api.pulls}`) };
  const { received, stderr } = await user.talk('claude', steps, { run: ['--level', 'off'] });
  expect(received.list).toBe('redacted');
  expect(stderr).toMatch(/the hook stays off.*project\/\.claude\//);
  expect((await user.prunewire('clear')).stdout).toContain('Deleted 0 originals');
});
