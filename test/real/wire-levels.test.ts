// Real clients under `run` and `env`: whole answers unless --level says otherwise.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { acmeRules, HOST, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { execute, folderWith, prunewire } from '../support/cli.js';
import { BUN, NODE22, NODE24, PWSH, PYTHON } from '../support/programs.js';

const python = (script) => [PYTHON, '-c', `import sys; ${script}`];
const FETCH = ['-e', 'fetch(process.argv.at(-1)).then((r) => r.text()).then(console.log)'];
const AIOHTTP = `import asyncio, aiohttp
async def get():
  async with aiohttp.ClientSession(trust_env=True) as s: print(await (await s.get(sys.argv[1])).text())
asyncio.run(get())`;
const GENERAL = [
  ['curl', ['curl', '-sS']],
  ['urllib', python('import urllib.request as r; print(r.urlopen(sys.argv[1]).read().decode())')],
  ['requests', python('import requests; print(requests.get(sys.argv[1]).text)')],
  ['httpx', python('import httpx; print(httpx.get(sys.argv[1]).text)')],
  ['aiohttp', python(AIOHTTP)],
  ['Node', [process.execPath, ...FETCH]],
  ['Node 22', [NODE22, ...FETCH]],
  ['Node 24', [NODE24, ...FETCH]],
  ['Bun', [BUN, ...FETCH]],
  ['gh api', ['gh', 'api']],
];
const PROGRAMS = [
  ['wget', ['wget', '-qO-']],
  ['PowerShell', [PWSH, '-NoProfile', '-CommandWithArgs', '(Invoke-WebRequest $args[0]).Content']],
];
const QUIET = {
  GH_TOKEN: 'test',
  GH_NO_UPDATE_NOTIFIER: '1',
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
};

describe.each([
  ['no token', {}],
  ['a token', { PRUNEWIRE_TOKEN: 'open/ses@me' }],
])('in a shell that env has pointed at a proxy with %s', (_, token) => {
  const world = useAcme([], { env: token });
  const settings = new Map();

  async function inShell(flags, script, args, cwd) {
    const { home, port } = world.proxy;
    const env = { ...token, ...QUIET, PRUNEWIRE_HOME: home, HOME: folderWith() };
    if (!settings.has(`${flags}`))
      settings.set(`${flags}`, (await prunewire(['env', '--port', String(port), ...flags], { env })).stdout);
    const all = `${settings.get(`${flags}`)}\ntest "$HTTPS_PROXY"\n${script}`;
    const { code, stdout, stderr } = await execute('sh', ['-ec', all, 'sh', ...args], { env, cwd });
    expect(code, stderr).toBe(0);
    return stdout.split('\n').filter(Boolean);
  }
  const answers = (flags, command) => inShell(flags, `"$@" https://${ORDERS}; echo; "$@" http://${ORDERS}`, command);

  it.each(GENERAL)('%s gets whole answers, and with --level cut ones', async (_, command) => {
    expect(await answers([], command)).toEqual([TEXT, TEXT]);
    const cut = (await answers(['--level', 'lean'], command)).map((line) => JSON.parse(line).items);
    expect(cut).toEqual(Array(2).fill([{ id: 1 }, { id: 2 }]));
  });

  it.each(PROGRAMS)('%s gets whole answers', async (_, command) => {
    expect(await answers([], command)).toEqual([TEXT, TEXT]);
  });

  it('git reaches its remote', async () => {
    const line = `${'a'.repeat(40)}\trefs/heads/main`;
    world.upstream.handle = ({ url }, response) =>
      response.end(url.includes('refs') ? `${line}\n` : 'ref: refs/heads/main\n');
    for (const scheme of ['https', 'http'])
      expect(await inShell([], `git ls-remote --heads ${scheme}://${HOST}/repo`, [], folderWith())).toEqual([line]);
  });
});

describe('under run with no level', () => {
  const world = useAcme();
  const run = (command, cwd) =>
    prunewire(['run', ...acmeRules(), ...world.upstream.flags, '--', ...command], { cwd, env: QUIET });

  it('what curl, wget and gh save is whole, and the last line counts what safe would have cut', async () => {
    const cwd = folderWith();
    const script = 'curl -sS -o curl "$0" && wget -qO wget "$0" && gh api "$0" > gh';
    const { stderr } = await run(['sh', '-c', script, `https://${ORDERS}`], cwd);
    expect(['curl', 'wget', 'gh'].map((name) => readFileSync(join(cwd, name), 'utf8'))).toEqual([TEXT, TEXT, TEXT]);
    expect(stderr).toMatch(/--level safe would have saved \d+ tokens \(\d+%\) on 2 responses/);
  });

  it('a client with roots of its own is left alone once it has rejected ours', async () => {
    const retrying = ['--retry', '1', '--retry-all-errors', '--cacert', world.upstream.caFile];
    expect((await run(['curl', '-s', ...retrying, `https://${ORDERS}`])).stdout).toBe(TEXT);
  });
});
