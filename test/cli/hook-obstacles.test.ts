import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENTS } from '../../src/agents/agents.ts';
import { skipsCommand, skipsTool } from '../../src/agents/skips.ts';
import { folderWith } from '../support/cli.js';

function obstaclesOf(agent, files, args, harmlessHooks = []) {
  const home = folderWith({ ...files, 'project/.git': '', 'bin/curl': '' });
  const place = { env: { PATH: join(home, 'bin') }, home, cwd: join(home, 'project'), args, harmlessHooks };
  return AGENTS[agent].hooking.obstacles(place);
}

describe('in Copilot', () => {
  const BOTH = ['bash', 'forge-get'];
  const hooks = (hook, event = 'postToolUse') => JSON.stringify({ hooks: { [event]: [{ bash: 'redact', ...hook }] } });
  const claudes = hooks({ matcher: 'Bash', hooks: [{ command: 'redact' }] }, 'PostToolUse');

  it.each([
    [{ '.copilot/hooks/own.json': `\uFEFF${hooks()}` }, [], BOTH],
    [{ 'project/.github/hooks/own.json': hooks({ matcher: 'forge-.*' }) }, [], ['forge-get']],
    [{ 'project/.claude/settings.json': claudes }, [], ['bash']],
    [{ '.copilot/installed-plugins/acme/own/hooks/hooks.json': hooks() }, [], BOTH],
    [{ 'own/hooks.json': hooks() }, ['--plugin-dir', '../own'], BOTH],
    [{ '.copilot/extensions/own/extension.mjs': 'joinSession({ hooks: { onPostToolUse } })' }, [], BOTH],
    [{ '.copilot/settings.json': '{"disableAllHooks": true}' }, [], BOTH],
    [{ '.copilot/agents/own.agent.md': '---\ntools: [bash]\n---' }, ['--agent', 'own'], BOTH],
    [{}, ['--excluded-tools', 'view', 'prunewire-hook-expand'], BOTH],
    [{}, ['--available-tools=bash,prunewire-hook-expand'], []],
    [{ '.claude/settings.json': claudes, '.copilot/hooks/own.json': hooks({}, 'preToolUse') }, [], []],
    [{ '.copilot/hooks/own.json': hooks({ bash: './log-use.sh' }) }, [], []],
  ])('%j with %j keeps the hook from %j', (files, args, tools) => {
    const obstacles = obstaclesOf('copilot', files, args, ['*/log-use.sh']);
    expect(BOTH.filter((tool) => obstacles.some(({ affects }) => affects(tool)))).toEqual(tools);
  });

  it.each([
    [{ '.copilot/settings.json': '{"sandbox": {"enabled": true}}' }, [], true],
    [{}, ['--sandbox'], true],
    [{}, [], false],
  ])('%j with %j is a sandbox: %s', (files, args, expected) => {
    const home = folderWith({ ...files, '.git': '' });
    expect(AGENTS.copilot.hooking.sandboxed({ env: {}, home, cwd: home, args })).toBe(expected);
  });
});

describe('in pi', () => {
  const handling = (event) => `export default (pi) => pi.on("${event}", redact);`;
  const packages = { '.pi/agent/settings.json': '{"packages": [{"source": "npm:@acme/own@1.0.0"}]}' };

  it.each([
    [{ '.pi/agent/extensions/own.ts': handling('tool_result') }, [], ['saved']],
    [{ 'project/.pi/extensions/own/index.ts': handling('context') }, [], ['shown', 'saved']],
    [{ 'own.js': handling('tool_result') }, ['-e', '../own.js'], ['saved']],
    [{ ...packages, '.pi/agent/npm/node_modules/@acme/own/a.js': handling('tool_result') }, [], ['saved']],
    [packages, [], ['shown', 'saved']],
    [{ '.pi/agent/extensions/own.ts': handling('tool_call') }, [], []],
    [{ '.pi/agent/extensions/logger.ts': handling('message_end') }, [], []],
  ])('%j with %j keeps the hook from outputs that are %j', (files, args, kinds) => {
    const obstacles = obstaclesOf('pi', files, args, ['*/logger.ts']);
    const isKeptFrom = (kind) => obstacles.some(({ affects }) => affects('bash', kind === 'saved'));
    expect(['shown', 'saved'].filter(isKeptFrom)).toEqual(kinds);
  });

  it.each([
    ['-p go', '-p go -e FILE'],
    ['-p -- -go', '-p -e FILE -- -go'],
    ['exec -- @earendil-works/pi-coding-agent@1 -p go', 'exec -- @earendil-works/pi-coding-agent@1 -p go -e FILE'],
    ['install npm:own', 'install npm:own'],
  ])('run turns %s into %s', (given, expected) => {
    const { args } = AGENTS.pi.hooking.attach({ command: 'node', args: [] }, folderWith(), { args: given.split(' ') });
    expect(args.map((arg) => arg.replace(/.*prunewire\.js$/, 'FILE')).join(' ')).toBe(expected);
  });
});

describe('the settings leave alone', () => {
  const skips = { servers: ['Acme.Docs'], tools: ['forge/get_*'], commands: ['kubectl', 'curl *internal.acme.test*'] };

  it.each([
    ['search', 'acme_docs', true],
    ['search', 'plugin_kit_acme-docs', true],
    ['get_issue', 'forge', true],
    ['get_issue', 'other', false],
  ])('%s of %s: %s', (name, server, expected) => expect(skipsTool(skips, name, server)).toBe(expected));

  it.each([
    ['cd x&&sudo kubectl get pods -o json|jq .', true],
    ['H=internal.acme.test; curl -s "https://$H/v1"', true],
    ['curl https://api.acme.test/kubectl-notes', false],
  ])('%s: %s', (line, expected) => expect(skipsCommand(skips, line)).toBe(expected));
});
