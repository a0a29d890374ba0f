// A user's redaction wins over our hook, in the real agents.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { newUser, shell } from './support/agents.js';
import { PULLS, startApi, TEXTS } from './support/api.js';
import { untilSaved } from './support/whole-output.js';

const api = await startApi();

describe('in Claude Code, the hook stays off beside one', () => {
  const hooks = { PostToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'touch "$HOME/ran"' }] }] };
  const skillIn = (folder) => ({
    [`${folder}/.claude/skills/redact/SKILL.md`]: `---\ndescription: Redacts\nhooks: ${JSON.stringify(hooks)}\n---\nGo on.`,
  });
  const skill = { skill: [/^Skill$/, { skill: 'redact' }] };
  const agents = JSON.stringify({ reviewer: { description: 'Reviews', prompt: 'Review', hooks } });
  const worktree =
    'git init -q && git -c user.name=a -c user.email=a@acme.test commit -qm a --allow-empty && git worktree add -q ../tree';

  async function talk({ files, before, start = '.', steps, args = [], flags = [] }) {
    const user = newUser(files);
    if (before) execSync(before, { cwd: join(user.home, 'project') });
    const { received } = await user.talk(
      'claude',
      { ...steps, issue: shell(`curl -s ${api.issue}`) },
      {
        run: ['--agent', 'claude', '--level', 'off', ...flags],
        wrapper: ['sh', '-c', `mkdir -p ${start} && cd ${start} && exec "$@"`, 'sh'],
        args: ['Skill', 'Read', ...args],
      },
    );
    return { ran: existsSync(join(user.home, 'ran')), whole: received.issue.trim() === TEXTS.issue.trim() };
  }

  it.each(
    Object.entries({
      "in a worktree's main checkout": {
        files: { 'project/.claude/settings.local.json': JSON.stringify({ hooks }) },
        before: worktree,
        start: '../tree',
      },
      'above, with no git': { files: skillIn('project'), start: 'src', steps: skill },
      'between here and the root': {
        files: skillIn('project/api'),
        before: 'git init -q',
        start: 'api/src',
        steps: skill,
      },
      'below, where a file was read': {
        files: { ...skillIn('project/api'), 'project/api/a.txt': 'a' },
        steps: { read: [/^Read$/, { file_path: 'api/a.txt' }], ...skill },
      },
      'in --add-dir': { files: skillIn('other'), args: ['--add-dir', '../other'], steps: skill },
      'in --agents': { args: ['--agents', agents, '--agent', 'reviewer'] },
    }),
  )('%s', async (_, place) => expect(await talk(place)).toEqual({ ran: true, whole: true }));

  it('unless it is named as harmless', async () => {
    const files = { '.claude/settings.json': JSON.stringify({ hooks }) };
    expect(await talk({ files, flags: ['--harmless-hook', 'touch *'] })).toEqual({ ran: true, whole: false });
  });
});

describe('in opencode', () => {
  const list = shell(`curl -s ${api.pulls}`);
  const WORD = PULLS.at(-1).title;
  const pluginThat = (statement) => ({
    'own.js': `export const Own = async () => ({ 'tool.execute.after': async (call, result) => { ${statement} } });`,
    'project/.opencode/plugins/own.js': "export * from '../../../own.js';",
  });

  it.each(['run', 'setup'])('a word that a plugin blanks stays out, under %s', async (way) => {
    const user = newUser(pluginThat(`result.output = result.output.replaceAll(${JSON.stringify(WORD)}, 'BLANK')`));
    if (way === 'setup') await user.prunewire('setup', 'opencode');
    const { received } = await user.talk('opencode', { list }, { run: way === 'run' ? [] : undefined });
    expect([received.list.includes('BLANK'), received.list.includes(WORD)]).toEqual([true, false]);
  });

  it('the hook stays on beside a plugin that changes nothing', async () => {
    const { received } = await newUser(pluginThat('')).talk('opencode', { list }, { run: [], env: untilSaved(api) });
    expect(received.list).toContain('_pruned');
  });

  it("a program in code mode gets a tool's result as it was", async () => {
    const code = 'return JSON.stringify(await tools.forge.get_issue({})).match(/_pruned|timeline_url/g).join()';
    const env = { OPENCODE_EXPERIMENTAL_CODE_MODE: '1' };
    const { received } = await newUser().talk('opencode', { found: [/^execute$/, { code }] }, { run: [], env });
    expect(received.found).toMatch(/^"?timeline_url(,timeline_url)*"?$/);
  });
});
