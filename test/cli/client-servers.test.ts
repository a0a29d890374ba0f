// What wrapping does to the text of each client's file. The command itself is in setup-wrap.test.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLIENTS } from '../../src/agents/clients/clients.ts';
import { wrappingIn } from '../../src/agents/clients/wrapping.ts';
import { install, uninstall } from '../../src/agents/install.ts';
import { folderWith } from '../support/cli.js';

const LAUNCH = { command: '/opt/node', args: ['/opt/prunewire.js', 'mcp', 'wrap'] };
const AT_HOME = { ...LAUNCH, env: { PRUNEWIRE_HOME: '/pw' } };
const URL = 'https://mcp.acme.test/mcp';

const wrappingFor = (name, launch = LAUNCH, file = '') =>
  wrappingIn(file, CLIENTS[name], launch, (url) => url.includes('closed.test'));
const serversIn = (name, text) => structuredClone(CLIENTS[name].format(text).value[CLIENTS[name].keys.servers]);
const inJson = (name, server) => JSON.stringify({ [CLIENTS[name].keys.servers]: { shop: server } }, null, 2);
const inToml = (...lines) => ['[mcp_servers.shop]', ...lines, ''].join('\n');

/** Each is back to the byte after unwrapping, with no receipt. */
const PLAIN = [
  ['codex', inToml("command = 'C:\\bin\\shop' # Mine", 'args = ["-v", \'--x\']', 'cwd = "/srv"')],
  ['codex', `#:schema x\n# Top\nmodel = "acme"\n\n${inToml('  command = "shop"').trimEnd()}`],
  ['codex', inToml('command = "shop"', 'args = [', '  # Why', '  "-v", # Loud', ']', 'enabled_tools = ["a"]')],
  ['codex', inToml('command = """shop"""', 'args = []', '', '[mcp_servers.shop.env]', 'KEY = "hush"')],
  ['codex', inToml('command = "shop"', 'env = {}', '[mcp_servers.shop.tools.a]', 'approval_mode = "prompt"')],
  ['codex', '[mcp_servers]\n"a.b" = { command = "shop", env.KEY = "hush" }\nc.command = "c"\nc . env . KEY = "hush"\n'],
  ['codex', 'mcp_servers = { a = {command="a",args=["1"]}, b.command = "b" }\n'],
  ['codex', 'mcp_servers.a.command = "a"\nsince = 2020-01-01\n[[list]]\nx = 1\n'],
  ['codex', inToml(`url = '${URL}' # Mine`, 'http_headers = { "X-Key" = "hush", Zone = \'eu\' }')],
  ['codex', inToml(`url = "${URL}?key=hush"`, '', '[mcp_servers.shop.http_headers]', 'X-Key = "hush" # Mine')],
  ['codex', inToml(`url = "${URL}"`, 'http_headers.X-Key = "hush"', 'bearer_token_env_var = "TOKEN"')],
  ['gemini', '{"mcpServers":{"a":{"command":"a","args":["1"],"env":{"KEY":"hush"},"includeTools":["x"]}}}'],
  ['gemini', inJson('gemini', { httpUrl: URL, headers: { Authorization: 'Bearer $hush' }, trust: true })],
  ['gemini', inJson('gemini', { url: URL, type: 'http', timeout: 5 })],
  ['cursor', inJson('cursor', { command: 'C:\\Program Files\\nodejs\\npx.cmd', args: ['-y', '--', 'é😀'], env: {} })],
  ['cursor', inJson('cursor', { url: `${URL}/hush-0123456789abcdef/mcp`, headers: { 'X-Key': 'hush' } })],
  [
    'vscode',
    '{\n\t"servers": {\n\t\t"a": { // Mine\n\t\t\t"command": "a", /* , */\n\t\t\t"type": "stdio", // , \n\t\t},\n\t},\n}',
  ],
  ['vscode', inJson('vscode', { type: 'http', url: URL, headers: { Authorization: `Bearer \${input:hush}` } })],
  ['claude-desktop', '{"mcpServers": {"a": {"command": "a" // Mine\n}, "b": {"args": [ ], "command": "\\u0062"}}}'],
];
/** These need the receipt for their layout. */
const ODD = [
  ['codex', inToml(`url = "${URL}"`, 'bearer_token_env_var="T"', '', '[mcp_servers.shop.env_http_headers]', 'X = "V"')],
  ['codex', `mcp_servers.a = { env_http_headers.X = "V", url = "${URL}", http_headers.Y = "hush" }`],
  ['cursor', inJson('cursor', { headers: { 'X-Key': 'hush' }, url: URL, env: { OWN: '1' } })],
];
const inEveryWay = (cases) =>
  cases.flatMap(([name, text]) =>
    [text, text.replaceAll('\n', '\r\n')].flatMap((each) => [LAUNCH, AT_HOME].map((launch) => [name, each, launch])),
  );

describe('wrapping', () => {
  it.each(inEveryWay(PLAIN))('is undone to the byte in %s: %j', (name, text, launch) => {
    const wrapping = wrappingFor(name, launch);
    const after = wrapping.add(text);
    expect(new Set(wrapping.serversIn(after).map(({ kind }) => kind))).toEqual(new Set(['wrapped']));
    expect(
      Object.values(serversIn(name, after))
        .flatMap(({ args }) => args)
        .join(),
    ).not.toContain('hush');
    expect([wrapping.add(after), wrapping.remove(after)]).toEqual([after, text]);
    if (text.includes('\r')) expect(after).not.toMatch(/[^\r]\n/);
  });

  it.each(inEveryWay(ODD))(
    'is undone in %s, by a receipt with no secret or else in value: %j',
    (name, text, launch) => {
      const home = folderWith({ file: `\uFEFF${text}` });
      const wrapping = wrappingFor(name, launch, join(home, 'file'));
      expect(serversIn(name, wrapping.remove(wrapping.add(text)))).toEqual(serversIn(name, text));
      const receipts = join(home, 'state', 'setup');
      install(wrapping, receipts);
      expect(readFileSync(join(receipts, readdirSync(receipts)[0]), 'utf8')).not.toContain('hush');
      uninstall(wrapping, receipts);
      expect(readFileSync(wrapping.file, 'utf8')).toBe(`\uFEFF${text}`);
    },
  );

  it('keeps all of a local server but its command, and admits expand', () => {
    const kept = { env: { KEY: '$KEY' }, cwd: '/srv', timeout: 9, trust: true, excludeTools: ['drop'] };
    const text = inJson('gemini', { command: 'shop', args: ['--level', 'x'], includeTools: ['list'], ...kept });
    expect(serversIn('gemini', wrappingFor('gemini').add(text)).shop).toEqual({
      ...kept,
      command: '/opt/node',
      args: [...LAUNCH.args, '--setup=command,expand', '--hide-tool=expand', '--', 'shop', '--level', 'x'],
      includeTools: ['list', 'expand'],
    });
  });

  it("moves a remote server's headers and prompts to its environment", () => {
    const text = inJson('vscode', { type: 'http', url: URL, headers: { 'X-Key': `\${input:key}` } });
    expect(serversIn('vscode', wrappingFor('vscode').add(text)).shop).toEqual({
      type: 'stdio',
      command: '/opt/node',
      args: [...LAUNCH.args, '--setup=url,type:http', '--env-header=X-Key=PRUNEWIRE_HEADER_X_KEY', URL],
      env: { PRUNEWIRE_HEADER_X_KEY: `\${input:key}` },
    });
  });

  it.each([
    ['gemini', { url: URL }, 'may be SSE'],
    ['gemini', { url: URL, type: 'sse' }, 'uses SSE'],
    ['gemini', { httpUrl: URL, oauth: { clientId: 'mine' } }, 'sign-in settings'],
    ['gemini', { httpUrl: URL, command: 'shop' }, 'both command and httpUrl'],
    ['gemini', { command: 'shop', excludeTools: ['expand'] }, 'would hide expand'],
    ['gemini', { command: 'shop', args: '-v' }, 'args is not a list'],
    ['gemini', { command: 'shop', env: { NODE_OPTIONS: '--import tsx' } }, 'NODE_OPTIONS'],
    ['gemini', { command: 'node', args: ['/x/prunewire.js', 'mcp'] }, "Prunewire's own"],
    ['gemini', { command: 'prunewire', args: ['mcp', 'wrap', '--', 'shop', '--setup=x'] }, 'wrapped already'],
    ['gemini', null, 'not a server'],
    ['cursor', { url: 'https://acme.test/sse?x=1' }, 'uses SSE'],
    ['cursor', { url: URL, auth: { CLIENT_ID: 'mine' } }, 'sign-in settings'],
    ['cursor', { url: 'https://me:hush@acme.test/' }, 'user name'],
    ['cursor', { url: URL, headers: { Host: 'other' } }, 'headers'],
    ['cursor', { command: 'npx -y shop' }, 'holds arguments'],
    ['vscode', { type: 'http', url: 'unix:///tmp/shop.sock' }, 'does not start with http'],
    ['vscode', { type: 'http', url: 'https://closed.test/mcp' }, "only the client's own sign-in"],
    ['vscode', { command: 'shop', sandboxEnabled: true }, 'sandbox'],
    ['claude-desktop', { url: URL }, 'no remote server'],
    ['codex', inToml(`url = "${URL}"`, 'scopes = ["read"]'), 'sign-in settings'],
    ['codex', inToml(`url = "${URL}"`, 'http_headers_helper = "mine"'), 'supplies its headers'],
    ['codex', inToml('command = "shop"', 'environment_id = "remote"'), 'another environment'],
    ['codex', inToml('enabled = false'), 'no command'],
  ])('in %s leaves %j alone, and says why', (name, server, why) => {
    const [wrapping, text] = [wrappingFor(name), name === 'codex' ? server : inJson(name, server)];
    expect(wrapping.serversIn(text)).toMatchObject([{ kind: 'skipped', why: expect.stringContaining(why) }]);
    expect([wrapping.add(text), wrapping.remove(text)]).toEqual([text, text]);
  });
});

describe('unwrapping', () => {
  const edited = (name, text, edit) => wrappingFor(name).remove(edit(wrappingFor(name, AT_HOME).add(text)));

  it("keeps the user's edits to a local server, and drops the flags that were for us", () => {
    const text = edited('codex', inToml('command = "shop"', 'enabled_tools = ["a"]'), (wrapped) =>
      wrapped
        .replace('mcp_servers.shop', 'mcp_servers.store')
        .replace('"--", "shop"', '"--level", "lean", "--", "store", "-v"')
        .replace('"expand"]', '"expand", "b"]')
        .replace('"/pw"', '"/pw", KEY = "k"'),
    );
    expect(text).toBe(
      '[mcp_servers.store]\ncommand = "store"\nenabled_tools = ["a", "b"]\nargs = ["-v"]\nenv = { KEY = "k" }\n',
    );
  });

  it('gives Codex a remote server with the new headers, and no key that it would refuse', () => {
    const text = edited('codex', inToml(`url = "${URL}"`, 'http_headers = { X-Key = "old" }'), (wrapped) =>
      `${wrapped}cwd = "/srv"\ntool_timeout_sec = 9\n`
        .replace('"old"', '"new", OTHER = "1"')
        .replace(`"${URL}"`, `"${URL}/v2", "-H", "Zone: eu", "--header", "Authorization: Bearer $TOKEN"`),
    );
    expect(serversIn('codex', text).shop).toEqual({
      url: `${URL}/v2`,
      http_headers: { 'X-Key': 'new', Zone: 'eu' },
      bearer_token_env_var: 'TOKEN',
      tool_timeout_sec: 9,
    });
  });

  it('names a server that has no way back', () => {
    const edit = (wrapped) => wrapped.replace(', "shop"', '');
    expect(() => edited('codex', inToml('command = "shop"'), edit)).toThrow('its server shop has no command');
  });

  it('works after the installation has moved, and so does wrapping again', () => {
    const text = inJson('cursor', { command: 'shop' });
    const old = wrappingFor('cursor', { command: '/old/node', args: ['/old/prunewire.js', 'mcp', 'wrap'] }).add(text);
    const wrapping = wrappingFor('cursor');
    expect([wrapping.stateIn(old), wrapping.add(old), wrapping.remove(old)]).toEqual([
      'stale',
      wrapping.add(text),
      text,
    ]);
  });
});

it.each([
  ['vscode', 'linux', {}, '/home/.config/Code/User/mcp.json'],
  ['vscode', 'linux', { XDG_CONFIG_HOME: '/xdg' }, '/xdg/Code/User/mcp.json'],
  ['vscode', 'darwin', {}, '/home/Library/Application Support/Code/User/mcp.json'],
  ['vscode', 'win32', { APPDATA: '/roaming' }, '/roaming/Code/User/mcp.json'],
  ['vscode', 'win32', { VSCODE_PORTABLE: '/stick' }, '/stick/user-data/User/mcp.json'],
  ['claude-desktop', 'darwin', {}, '/home/Library/Application Support/Claude/claude_desktop_config.json'],
  ['claude-desktop', 'win32', {}, '/home/AppData/Roaming/Claude/claude_desktop_config.json'],
  ['codex', 'win32', { CODEX_HOME: '/codex' }, '/codex/config.toml'],
  ['gemini', 'darwin', { GEMINI_CLI_HOME: '/other' }, '/other/.gemini/settings.json'],
])('finds the file of %s on %s with %j', (name, platform, env, file) => {
  expect(CLIENTS[name].files({ env, home: '/home' }, platform)[0]).toBe(join(file));
});

it("finds VS Code's profiles, and Claude Desktop's Windows package", () => {
  const [profile, packaged] = [
    '.config/Code/User/profiles/7f/mcp.json',
    'AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json',
  ];
  const home = folderWith({ [profile]: '', [packaged]: '' });
  expect(CLIENTS.vscode.files({ env: {}, home }, 'linux')).toContain(join(home, profile));
  expect(CLIENTS['claude-desktop'].files({ env: {}, home }, 'win32')).toContain(join(home, packaged));
});
