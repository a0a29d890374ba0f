import { once } from 'node:events';
import { lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { tomlText } from '../../src/agents/settings-files/toml-text.ts';
import { BIN, folderWith, prunewire, ROOT } from '../support/cli.js';
import { rawClient } from '../support/mcp-raw.js';

const SHOP = [join(ROOT, 'test/support/mcp-server.js'), '--own-expand'];
const GRACE = 'mcp_optional_startup_grace_ms';

/** Codex and Gemini CLI keep their files in `home`, by their variables. */
function userWith(files) {
  const home = folderWith(files);
  const env = { CODEX_HOME: home, GEMINI_CLI_HOME: home, PRUNEWIRE_HOME: join(home, 'pw') };
  const read = (name) => readFileSync(join(home, name), 'utf8');
  return {
    home,
    read,
    edit: (name, edit) => writeFileSync(join(home, name), edit(read(name))),
    setup: (...args) => prunewire(['setup', ...args], { env }),
    /** In a process of its own, for the home and the working folder. */
    setupIn: (folder, ...args) =>
      prunewire(['setup', ...args], {
        env: { ...env, HOME: home, XDG_CONFIG_HOME: '', CLAUDE_CONFIG_DIR: '', PATH: join(home, 'bin') },
        cwd: join(home, folder),
      }),
  };
}

describe('setup --wrap', () => {
  const TEXT = [
    '\uFEFFmodel = "acme"',
    '[mcp_servers.shop]\ncommand = "shop"\nargs = ["--key=hush"]\nenv = { KEY = "hush" }',
    '[mcp_servers.far]\nurl = "https://acme.test/mcp?key=hush"\nhttp_headers = { Authorization = "hush" }',
    '[mcp_servers.old]\nurl = "https://acme.test/sse?key=hush"\n',
  ].join('\n');

  it('shows what it changes but no secret, changes it once, and --remove restores the file behind its link', async () => {
    const { setup, read, home } = userWith({ 'dotfile.toml': TEXT });
    symlinkSync('dotfile.toml', join(home, 'config.toml'));
    const first = await setup('codex', '--wrap');
    expect(first.stdout).toMatch(
      /wrapped +shop +mcp wrap -- shop … \(changes command, args, env\)\n.*wrapped +far .*\n.*skipped +old +.*SSE/,
    );
    expect(first.stdout).toContain(`+ ${GRACE}`);
    const wrapped = read('dotfile.toml');
    const second = await setup('codex', '--wrap');
    expect([second.stdout, read('dotfile.toml')]).toEqual([expect.stringContaining('Nothing to change'), wrapped]);
    const last = await setup('codex', '--remove');
    expect([read('dotfile.toml'), lstatSync(join(home, 'config.toml')).isSymbolicLink()]).toEqual([TEXT, true]);
    expect(first.stdout + second.stdout + last.stdout).not.toContain('hush');
  });

  it('wraps a server added since, and leaves the sidecar to a --remove without --wrap', async () => {
    const { setup, read, edit } = userWith({ 'config.toml': TEXT });
    const LATER = '\n[mcp_servers.later]\ncommand = "later"\n';
    await setup('codex', '--wrap');
    edit('config.toml', (text) => text + LATER);
    expect((await setup('codex')).stdout).not.toContain('hush');
    expect((await setup('codex', '--wrap')).stdout).toMatch(/kept +shop.*wrapped +later.*skipped +prunewire/s);
    await setup('codex', '--wrap', '--remove');
    expect(read('config.toml')).toMatch(new RegExp(`${GRACE}.*command = "later".*mcp_servers.prunewire`, 's'));
    await setup('codex', '--remove');
    expect(read('config.toml')).toBe(TEXT + LATER);
  });

  it("writes an entry that starts, and whose list of tools gains our expand but not the server's", async () => {
    const shop = { command: process.execPath, args: SHOP, includeTools: ['get_orders'] };
    const { setup, read } = userWith({ '.gemini/settings.json': JSON.stringify({ mcpServers: { shop } }) });
    await setup('gemini', '--wrap');
    const { command, args, env, includeTools } = JSON.parse(read('.gemini/settings.json')).mcpServers.shop;
    expect([command, args[0], includeTools]).toEqual([process.execPath, BIN, ['get_orders', 'expand']]);
    const client = rawClient(args.slice(2), env);
    await client.greet();
    const { tools } = (await client.ask('tools/list', { cursor: 'rest' })).result;
    expect(tools.filter(({ name }) => name.endsWith('expand'))).toMatchObject([{ name: 'expand', annotations: {} }]);
    expect((await client.call('expand', { handle: 'none' })).isError).toBe(true);
  });

  it('writes an entry that reaches a remote server with its URL and headers', async () => {
    const server = createServer(async (request, response) => {
      if (request.method !== 'POST') return response.writeHead(405).end();
      const result = { url: request.url, headers: request.headers };
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ jsonrpc: '2.0', id: (await json(request)).id, result }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const { setup, read } = userWith({
      'config.toml': `[mcp_servers.far]
        url = "http://127.0.0.1:${server.address().port}/mcp?key=hush"
        bearer_token_env_var = "far_token"
        http_headers = { X-Key = "a $B \${C}" }
        env_http_headers = { X-Zone = "ZONE", X-Unset = "UNSET" }`,
    });
    await setup('codex', '--wrap');
    const { args, env, env_vars } = tomlText(read('config.toml')).value.mcp_servers.far;
    expect(env_vars).toEqual(expect.arrayContaining(['far_token', 'ZONE', 'HTTPS_PROXY']));
    const { url, headers } = (await rawClient(args.slice(2), { ...env, far_token: 't', ZONE: 'eu' }).greet()).result;
    expect([url, 'x-unset' in headers]).toEqual(['/mcp?key=hush', false]);
    expect(headers).toMatchObject({ authorization: 'Bearer t', 'x-key': `a $B \${C}`, 'x-zone': 'eu' });
  });

  it("wraps a project's file only if asked to", async () => {
    const file = 'project/.vscode/mcp.json';
    const forge = { type: 'http', url: 'https://api.githubcopilot.com/mcp/' };
    const text = JSON.stringify({ servers: { shop: { command: 'shop' }, forge } });
    const { setupIn, read } = userWith({ [file]: text });
    expect([(await setupIn('project', 'vscode', '--wrap')).stdout, read(file)]).toEqual([
      expect.stringContaining('add --project'),
      text,
    ]);
    expect((await setupIn('project', 'vscode', '--wrap', '--project')).stdout).toMatch(
      /wrapped +shop.*skipped +forge/s,
    );
    await setupIn('project', 'vscode', '--remove');
    expect(read(file)).toBe(text);
  });

  it.each([
    [['codex', '--wrap'], 'not valid TOML on line 2'],
    [['claude', '--wrap'], 'needs no --wrap'],
    [['cursor'], 'prunewire setup cursor --wrap'],
    [['--remove'], 'Name the agent'],
  ])('refuses %j', async (args, why) => {
    const { code, stderr } = await userWith({ 'config.toml': '[mcp_servers.a]\ncommand = shop\n' }).setup(...args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(why)]);
  });
});

describe("Codex's wait for our tools", () => {
  const RELEASED = `model = "acme"\n\n[mcp_servers.prunewire]\ncommand = ${JSON.stringify(process.execPath)}
args = ${JSON.stringify([BIN, 'mcp', '--level', 'dense'])}\nenv_vars = ["PRUNEWIRE_STORE"]\n`;

  it('is added to an entry of the first release, and goes with it', async () => {
    const { setup, read } = userWith({ 'config.toml': RELEASED });
    await setup('codex');
    expect(read('config.toml').replace(new RegExp(`^${GRACE} = 5000 #.*\n`), '(wait)')).toBe(`(wait)${RELEASED}`);
    await setup('codex', '--remove');
    expect(read('config.toml')).toBe('model = "acme"\n');
  });

  it("gives way to the user's own", async () => {
    const { setup, read } = userWith({ 'config.toml': `${GRACE} = 0\n` });
    await setup('codex');
    expect(tomlText(read('config.toml')).value[GRACE]).toBe(0);
  });
});

it('setup with no name lists what it finds, and changes nothing', async () => {
  const files = {
    '.claude/settings.json': '{}',
    'bin/opencode': '',
    'config.toml': '[mcp_servers.shop]\ncommand = "shop"\n',
    '.cursor/mcp.json': '{"mcpServers": {"shop": {"command": "shop"}}}',
    '.gemini/settings.json': '{',
  };
  const { setup, setupIn, read } = userWith(files);
  await setup('codex', '--wrap');
  const before = Object.keys(files).map(read);
  const { code, stdout } = await setupIn('.');
  expect([code, Object.keys(files).map(read)]).toEqual([0, before]);
  expect(stdout).toMatch(/^claude +not covered.* Run: prunewire setup claude$/m);
  expect(stdout).toMatch(/^opencode +not covered/m);
  expect(stdout).toMatch(/^codex +covered: 1 of 1/m);
  expect(stdout).toMatch(/^cursor +not covered: 0 of 1 .* Run: prunewire setup cursor --wrap$/m);
  expect(stdout).toMatch(/^gemini +not covered: its settings cannot be read/m);
  expect(stdout).toMatch(/^Not found: .*vscode, claude-desktop$/m);
});
