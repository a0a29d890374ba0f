import { once } from 'node:events';
import { appendFileSync, lstatSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENTS } from '../../src/agents/agents.ts';
import { BIN, folderWith, prunewire } from '../support/cli.js';

const CODEX = '.codex/config.toml';
const GEMINI = '.gemini/settings.json';
const FOLDER_VARIABLES = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'XDG_CONFIG_HOME'];

function userWith(files) {
  const home = folderWith(files);
  const env = {
    ...Object.fromEntries(FOLDER_VARIABLES.map((name) => [name, ''])),
    HOME: home,
    PRUNEWIRE_HOME: join(home, 'pw'),
    PATH: join(home, 'bin'),
  };
  const read = (name) => readFileSync(join(home, name), 'utf8');
  return {
    home,
    read,
    run: (...args) => prunewire(args, { env, cwd: home }),
    snapshot: () =>
      readdirSync(home, { recursive: true })
        .sort()
        .map((name) => [name, lstatSync(join(home, name)).isDirectory() || read(name)]),
  };
}

describe('setup', () => {
  it.each([
    ['claude', {}],
    ['claude', { '.claude/skills/own/SKILL.md': 'Mine' }],
    ['opencode', {}],
    ['pi', {}],
    ['copilot', {}],
    ['copilot', { '.copilot/mcp-config.json': '{"mcpServers":{"prunewire":{"command":"own"}}}' }],
    ['codex', {}],
    ['codex', { [CODEX]: '# Mine\r\nmodel = "acme"\r\n\r\n[mcp_servers.own]\r\ncommand = "own" # no line end' }],
    ['gemini', { [GEMINI]: '' }],
    ['gemini', { [GEMINI]: '{"mcpServers":{},"mcpServers":{"own":{"command":"own"}}}' }],
    ['gemini', { [GEMINI]: '{"theme":"dark","mcpServers":{}}' }],
    [
      'gemini',
      { [GEMINI]: '\uFEFF{\r\n\t// Mine\r\n\t"mcpServers": {\r\n\t\t"own": { "command": "own" }\r\n\t}\r\n}\r\n' },
    ],
  ])('%s shows its change, makes it once, and --remove restores %j', async (agent, files) => {
    const { run, snapshot } = userWith(files);
    const before = snapshot();
    expect((await run('setup', agent)).stdout).toMatch(/^ {2}\+ .*prunewire\.js/m);
    const after = snapshot();
    expect((await run('setup', agent)).stdout).toContain('Nothing to change');
    expect(snapshot()).toEqual(after);
    expect((await run('setup', agent, '--remove')).stdout).toMatch(/^ {2}- .*prunewire\.js/m);
    expect(snapshot()).toEqual(before);
  });

  it('--remove keeps what was changed since, and a link stays a link', async () => {
    const { run, home, read } = userWith({
      'dotfiles.toml': 'model = "acme"\n',
      '.codex/.keep': '',
      [GEMINI]: '{\n  "theme": "dark"\n}\n',
    });
    symlinkSync(join(home, 'dotfiles.toml'), join(home, CODEX));
    for (const agent of ['codex', 'gemini']) await run('setup', agent);
    expect(JSON.parse(read(GEMINI)).mcpServers.prunewire.args.slice(1)).toEqual(['mcp', '--level', 'dense']);
    appendFileSync(
      join(home, CODEX),
      '\n[mcp_servers.prunewire.tools.expand]\napproval_mode = "approve"\n\n[later]\na = 1\n',
    );
    writeFileSync(join(home, GEMINI), read(GEMINI).replace('"dark"', '/* Mine */ "light"'));
    for (const agent of ['codex', 'gemini']) await run('setup', agent, '--remove');
    expect(read('dotfiles.toml')).toBe('model = "acme"\n\n[later]\na = 1\n');
    expect(read(GEMINI)).toBe('{\n  "theme": /* Mine */ "light"\n}\n');
  });

  it.each([
    '{\n  "theme": "dark" // Mine\n}\n',
    '{ // Mine\r\n\t"mcpServers": {\r\n\t\t// "old": {}\r\n\t},\r\n\t"list": [1,2]\r\n}\r\n',
    '{\n  "mcpServers": {\n    "own": {"command":"own"} // Mine\n  }\n}\n',
  ])('changes no line of the user in %j, even if the file is edited in between', async (text) => {
    const { run, home, read } = userWith({ [GEMINI]: text });
    expect((await run('setup', 'gemini')).stdout).not.toMatch(/^ {2}- /m);
    appendFileSync(join(home, GEMINI), '// Later\n');
    await run('setup', 'gemini', '--remove');
    expect(read(GEMINI)).toBe(`${text}// Later\n`);
  });

  it('--remove leaves the links that the user has put in place of what it made', async () => {
    const { run, home } = userWith({});
    for (const [agent, path] of [
      ['codex', CODEX],
      ['claude', '.claude/skills'],
    ]) {
      await run('setup', agent);
      renameSync(join(home, path), join(home, agent));
      symlinkSync(join(home, agent), join(home, path));
      const { code } = await run('setup', agent, '--remove');
      expect([code, lstatSync(join(home, path)).isSymbolicLink()]).toEqual([0, true]);
    }
  });

  it.each([
    [
      'codex',
      CODEX,
      'mcp_optional_startup_grace_ms = 0\n[mcp_servers.prunewire]\ncommand = NODE # Mine\nargs = ARGS\nenv = { KEY = "k" }\n',
    ],
    ['gemini', GEMINI, '{"mcpServers": {"prunewire": {"env": {"KEY": "k"}, "command": NODE, "args": ARGS}}}'],
  ])('keeps what the user has added to an entry for %s when its paths change', async (agent, file, text) => {
    const naming = (node, script) =>
      text.replace('NODE', JSON.stringify(node)).replace('ARGS', JSON.stringify([script, 'mcp', '--level', 'dense']));
    const { run, read } = userWith({ [file]: naming('/old/node', '/old/prunewire.js') });
    await run('setup', agent);
    expect(read(file)).toBe(naming(process.execPath, BIN));
    await run('setup', agent, '--remove');
    expect((await run('setup', agent, '--remove')).stdout).toContain('Nothing to change');
  });

  it('leaves a file alone that is not UTF-8', async () => {
    const bytes = Buffer.from('# café\n', 'latin1');
    const { run, home } = userWith({ [CODEX]: bytes });
    const { stderr } = await run('setup', 'codex');
    expect([stderr, readFileSync(join(home, CODEX))]).toEqual([expect.stringContaining('not UTF-8'), bytes]);
  });

  it('replaces the entry of another installation', async () => {
    const { run, read } = userWith({
      [CODEX]: '[mcp_servers.prunewire]\ncommand = "node"\nargs = ["/old/prunewire.js", "mcp", "--level", "dense"]\n',
    });
    expect((await run('doctor')).stdout).toMatch(/note {2}codex: .* names another.*\n +prunewire setup codex/);
    await run('setup', 'codex');
    expect([read(CODEX).includes('/old/'), read(CODEX).includes(process.execPath)]).toEqual([false, true]);
  });

  it.each([
    ['gemini', GEMINI, '{"mcpServers": {"prunewire": {"command": "mine"}}}', 'not one that setup wrote'],
    ['opencode', '.config/opencode/plugins/prunewire.js', '// Mine', 'not one that setup wrote'],
    ['gemini', GEMINI, '{\n"theme" "dark"}', 'line 2'],
    ['gemini', GEMINI, '{"mcpServers": null}', 'mcpServers is not an object'],
    ['codex', CODEX, 'model = \n', 'config.toml'],
    ['codex', CODEX, 'mcp_servers = { own = { command = "own" } }\n', 'config.toml'],
  ])('%s leaves %s alone if it holds %j, and says why', async (agent, file, text, why) => {
    const { run, read } = userWith({ [file]: text });
    const { code, stderr } = await run('setup', agent);
    expect([code, stderr, read(file)]).toEqual([2, expect.stringContaining(why), text]);
  });
});

it('doctor says of each agent whether it is covered', async () => {
  const { run } = userWith({ 'bin/claude': '', 'bin/opencode': '', 'bin/codex': '' });
  for (const agent of ['opencode', 'codex']) await run('setup', agent);
  expect((await run('doctor')).stdout.match(/^.* (claude|opencode|codex|gemini): [\w ]+/gm)).toEqual([
    'note  claude: not covered',
    'ok    opencode: covered by the hook',
    'ok    codex: covered by the sidecar',
    'skip  gemini: not installed',
  ]);
});

it('doctor passes a healthy hook with no proxy, unless the shell is pointed at one', async () => {
  const { home, run } = userWith({});
  const noProxy = createServer((socket) => socket.destroy()).unref();
  await once(noProxy.listen(0, '127.0.0.1'), 'listening');
  const port = String(noProxy.address().port);
  const doctor = async (HTTPS_PROXY = '') => {
    const env = { HOME: home, CLAUDE_CONFIG_DIR: '', PRUNEWIRE_HOME: join(home, 'pw'), PRUNEWIRE_PORT: port };
    return (await prunewire(['doctor'], { env: { ...env, HTTPS_PROXY, https_proxy: HTTPS_PROXY }, cwd: home })).code;
  };
  expect(await doctor()).toBe(1);
  await run('setup', 'claude');
  expect([await doctor(), await doctor(`http://127.0.0.1:${port}`)]).toEqual([0, 1]);
});

describe('the hook stays off', () => {
  const hooksFor = (matcher, hook = {}) => ({
    PostToolUse: [{ matcher, hooks: [{ type: 'command', command: 'redact', ...hook }] }],
  });
  const rival = (...args) => JSON.stringify({ hooks: hooksFor(...args) });
  const SHELL = ['Bash'];
  const BOTH = ['Bash', 'mcp__forge__get'];
  const market = {
    '.claude/settings.json': JSON.stringify({
      enabledPlugins: { 'own@acme': true },
      extraKnownMarketplaces: { acme: { source: { path: '../market' } } },
    }),
    'market/.claude-plugin/marketplace.json': JSON.stringify({ plugins: [{ name: 'own', source: './own' }] }),
  };

  it.each([
    ['claude', { '.claude/settings.json': `\uFEFF${rival('mcp__.*')}` }, [], ['mcp__forge__get']],
    ['claude', { 'project/.claude/settings.local.json': rival(undefined) }, [], BOTH],
    ['claude', {}, ['--settings', rival('Bash')], SHELL],
    ['claude', { 'own/hooks/hooks.json': rival('Bash') }, ['--plugin-dir=../own'], SHELL],
    ['claude', { ...market, 'market/own/.claude-plugin/plugin.json': rival('Bash') }, [], SHELL],
    [
      'claude',
      { '.claude/agents/own.md': `---\r\nhooks: ${JSON.stringify(hooksFor('Bash'))}\r\n---\r\nMine` },
      [],
      SHELL,
    ],
    ['claude', { '.claude/settings.json': '{"disableAllHooks": true}' }, [], BOTH],
    ['claude', {}, ['--bare'], BOTH],
    ['claude', { '.claude/settings.json': rival('Edit|Write') }, [], []],
    ['claude', { '.claude/settings.json': rival('Bash', { async: true }) }, [], []],
    ['claude', { '.claude/settings.json': '{"hooks": [7, {' }, [], []],
    ['opencode', {}, ['--pure'], BOTH],
  ])('in %s with %j and %j, for %j', (agent, files, args, tools) => {
    const home = folderWith({ ...files, 'project/.git': '' });
    const obstacles = AGENTS[agent].hooking.obstacles({ env: {}, home, cwd: join(home, 'project'), args });
    expect(BOTH.filter((tool) => obstacles.some(({ affects }) => affects(tool)))).toEqual(tools);
  });
});
