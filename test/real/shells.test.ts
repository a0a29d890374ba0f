import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { acmeRules, ORDERS, useAcme } from '../support/acme.js';
import { BIN, execute, folderWith, prunewire, serve } from '../support/cli.js';
import { NODE24, PWSH, PYTHON } from '../support/programs.js';

const world = useAcme();
let proxy;
let env;
beforeAll(async () => {
  // A name that any shell would act on, were it not quoted.
  const home = join(folderWith(), `it's "$HOME" \`a\` (b) ‘c’; \\d`);
  proxy = await serve([...acmeRules(), ...world.upstream.flags], { env: { PRUNEWIRE_HOME: home } });
  env = { PRUNEWIRE_HOME: home, PRUNEWIRE_PORT: String(proxy.port), NODE: process.execPath, BIN, HOME: folderWith() };
});

it('has Node 24 to test with', async () => {
  expect((await execute(NODE24, ['--version'])).stdout).toMatch(/^v24\./);
});

describe('env --level sets up a shell so that curl is pruned', () => {
  const curl = `curl -sS https://${ORDERS}`;
  it.each([
    ['sh', ['-c', `eval "$("$NODE" "$BIN" env --level safe --shell sh)" && test "$HTTPS_PROXY" && ${curl}`]],
    ['fish', ['-c', `$NODE $BIN env --level safe --shell fish | source; and test "$HTTPS_PROXY"; and ${curl}`]],
    [
      PWSH,
      [
        '-NoProfile',
        '-Command',
        `& $env:NODE $env:BIN env --level safe --shell powershell | Out-String | Invoke-Expression; if ($env:HTTPS_PROXY) { ${curl} }`,
      ],
    ],
  ])('%s', async (shell, args) => {
    const quiet = {
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    };
    const { stdout, stderr } = await execute(shell, args, { env: { ...env, ...quiet } });
    expect(stdout, stderr).toContain('"_pruned"');
  });
});

describe('doctor', () => {
  const CLIENTS = ['curl', 'Python urllib', 'Python requests', 'Node fetch', 'gh'];
  const withPython = (more) => ({
    ...env,
    PATH: PYTHON.includes('/') ? `${join(PYTHON, '..')}:${process.env.PATH}` : process.env.PATH,
    ...more,
  });
  const saying = (stdout, words) =>
    [...stdout.matchAll(new RegExp(`^\\w+ +(.*): ${words}$`, 'gm'))].map(([, name]) => name);

  it.each([
    ['does not use the proxy', () => ({})],
    [
      'uses the proxy, but does not trust its CA',
      () => ({
        HTTPS_PROXY: proxy.url,
        NODE_USE_ENV_PROXY: '1',
        NODE_OPTIONS: `--require ${join(BIN, '../../dist/cli/node-preload.cjs')}`,
      }),
    ],
  ])('finds that each client %s, and its lines fix that', async (words, more) => {
    const { code, stdout } = await prunewire(['doctor'], { env: withPython(more()) });
    expect([code, saying(stdout, words)]).toEqual([1, CLIENTS]);
    const fixes = stdout.match(/^ +export .*/gm).join('\n');
    const after = await execute('sh', ['-c', `${fixes}\n"$NODE" "$BIN" doctor`], { env: withPython(more()) });
    expect([after.code, saying(after.stdout, 'uses the proxy and trusts it')]).toEqual([0, CLIENTS]);
  });

  it('says when there is no proxy, and when a rule file is broken', async () => {
    const gone = await serve();
    await gone.stop();
    const { code, stdout } = await prunewire([
      'doctor',
      '--port',
      String(gone.port),
      '--rules',
      folderWith({ 'a.yaml': 'version: 2' }),
    ]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^FAIL +proxy: nothing answers.*\n +prunewire serve\nFAIL +rules: .*a\.yaml:1/);
  });
});

it('on a terminal, the log is readable and NO_COLOR is obeyed, and run hands the terminal on', async () => {
  const inTerminal = (command, more) =>
    execute(PYTHON, ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', 'sh', '-c', command], {
      env: { ...env, TERM: 'xterm', CI: undefined, NO_COLOR: undefined, FORCE_COLOR: undefined, ...more },
    });
  const flags = [...acmeRules(), ...world.upstream.flags].join(' ');
  const session = `"$NODE" "$BIN" serve --port 0 ${flags} > "$HOME/out" & until grep -qs Dashboard "$HOME/out"; do sleep 0.1; done
    curl -so /dev/null "$(grep -om1 'http://[0-9.:]*' "$HOME/out")/${ORDERS}"; kill $!; wait; rm "$HOME/out"`;
  expect((await inTerminal(session)).stdout).toContain('\x1b[32m');
  expect((await inTerminal(session, { NO_COLOR: '1' })).stdout).toMatch(
    /^[\d:]+ GET api\.acme\.test\/v1\/orders 200 pruned: acme\/noise at safe, \d+ to \d+ bytes/,
  );
  expect((await inTerminal('"$NODE" "$BIN" run -- sh -c "test -t 0 -a -t 1 && echo terminal"')).stdout).toMatch(
    /^terminal/,
  );
});
