// Where a user's own hooks are looked for. test/agents/redaction.test.ts holds these places to the real Claude Code.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { obstacles } from '../../src/agents/claude/obstacles.ts';
import { argsInLine } from '../../src/cli/parent-args.ts';
import { folderWith } from '../support/cli.js';

const hooks = { PostToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'bin/audit --all' }] }] };
const SETTINGS = JSON.stringify({ hooks });
const SKILL = `---\nhooks: ${JSON.stringify(hooks)}\n---\n`;
const REDACT = '.claude/skills/redact/SKILL.md';
const AGENTS = JSON.stringify({ reviewer: { prompt: 'Review', hooks } });

const isOff = (home, { cwd = 'tree/api/src', now, ...place } = {}) =>
  obstacles({
    env: {},
    args: [],
    home: join(home, 'home'),
    cwd: join(home, cwd),
    now: now && { cwd: join(home, now), transcript: join(home, 'talk.jsonl') },
    ...place,
  }).some(({ affects }) => affects('Bash'));

describe("the hook stays off in Claude Code beside a user's hook", () => {
  const worktree = { 'tree/.git': 'gitdir: ../main/.git/worktrees/tree\n' };

  it.each([
    ['in the main checkout of a worktree', { ...worktree, 'main/.claude/settings.local.json': SETTINGS }, {}],
    ['above, with no git', { [REDACT]: SKILL }, {}],
    ['between here and the root', { ...worktree, [`tree/api/${REDACT}`]: SKILL }, {}],
    ['in a command of a sub-folder', { 'tree/.claude/commands/ops/redact.md': SKILL }, {}],
    ['in front matter that is not valid', { [REDACT]: SKILL.replace('hooks', 'about: a: "b\nhooks') }, {}],
    ['in an added folder', { 'a/x': '', [`b/${REDACT}`]: SKILL }, { cwd: 'a', args: ['--add-dir', '.', '../b', '-p'] }],
    ["after a wrapper's own --", {}, { args: ['exec', '--', 'claude', '--settings', SETTINGS] }],
    ['in --agents', {}, { args: ['--agents', AGENTS] }],
    ['in --agents, as ps prints it', {}, { args: argsInLine(`claude --agents ${AGENTS} -p go on\n`) }],
    ['in the folder of the event', { 'other/.claude/settings.json': SETTINGS }, { now: 'other' }],
    ['that an archive may hold', { 'tree/api/src/own.zip': '' }, { args: ['--plugin-dir', 'own.zip'] }],
    [
      'that the SDK may register',
      {},
      { env: { CLAUDE_CODE_ENTRYPOINT: 'sdk-py' }, args: ['--input-format=stream-json'] },
    ],
  ])('%s', (_, files, place) => expect(isOff(folderWith(files), place)).toBe(true));

  it('in a skill that it has found during the conversation', () => {
    const home = folderWith({ [`tree/api/src/deep/${REDACT}`]: SKILL, 'talk.jsonl': '{}\n' });
    expect(isOff(home, { now: 'tree' })).toBe(false);
    const attachment = { skillDir: join(home, 'tree/api/src/deep/.claude/skills') };
    appendFileSync(join(home, 'talk.jsonl'), `${JSON.stringify({ attachment })}\n`);
    expect(isOff(home, { now: 'tree' })).toBe(true);
  });

  it('but not for a word that follows --add-dir=FOLDER, as the name of the program does under run', () => {
    const args = ['--add-dir=.', 'claude', '--add-dir', '.', ''];
    expect(isOff(folderWith({ 'a/x': '' }), { cwd: 'a', args })).toBe(false);
  });

  it("but not beside one above the repository's root, or one that is named as harmless", () => {
    expect(isOff(folderWith({ ...worktree, [REDACT]: SKILL }))).toBe(false);
    const home = folderWith({ 'home/.claude/settings.json': SETTINGS });
    const names = ['bin/audit --all', '*audit *', 'audit'];
    expect(names.map((name) => isOff(home, { harmlessHooks: [name] }))).toEqual([false, false, true]);
  });
});
