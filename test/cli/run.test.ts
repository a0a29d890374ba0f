import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { acmeRules, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { BIN, folderWith, launch, printed, prunewire } from '../support/cli.js';
import { json } from '../support/upstream.js';

const world = useAcme();
const FETCH = `console.log((await fetch('https://${ORDERS}')).headers.get('prunewire-status'));`;
const runNode = (script, options) =>
  launch(
    process.execPath,
    [
      BIN,
      'run',
      '--level',
      'safe',
      ...acmeRules(),
      ...world.upstream.flags,
      '--',
      process.execPath,
      '--input-type=module',
      '-e',
      script,
    ],
    options,
  );

describe('run', () => {
  it("sends Node's fetch through the proxy, and prints one line of savings and no log", async () => {
    const { code, stdout, stderr } = await runNode(FETCH, { env: { NODE_NO_WARNINGS: '1' } }).done;
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^pruned; rule=acme\/noise/)]);
    expect(stderr).toMatch(
      /^prunewire: saved \d+ tokens \(\d+%\) on 1 pruned response \(an upper bound: .*\)\. .*: prunewire dashboard\n$/,
    );
  });

  it("gives the command both cases of each variable, and the user's roots beside ours", async () => {
    const script = `import fs from 'node:fs'; console.log(JSON.stringify([process.env, fs.readFileSync(process.env.SSL_CERT_FILE, 'utf8')]))`;
    const own = { NO_PROXY: 'inner.test', REQUESTS_CA_BUNDLE: world.proxy.caFile, NODE_OPTIONS: '--no-deprecation' };
    const [env, bundle] = JSON.parse((await runNode(script, { env: own }).done).stdout);
    expect(new Set([env.HTTP_PROXY, env.http_proxy, env.HTTPS_PROXY, env.https_proxy])).toEqual(
      new Set([expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/)]),
    );
    expect([env.NO_PROXY, env.no_proxy]).toEqual(
      Array(2).fill(expect.stringMatching(/^inner\.test,localhost,127\.0\.0\.1,::1,169\.254\.169\.254,/)),
    );
    expect(env.NODE_OPTIONS).toMatch(/^--no-deprecation /);
    expect(bundle).toContain(readFileSync(world.proxy.caFile, 'utf8').trim());
    expect(bundle.match(/BEGIN CERT/g).length).toBeGreaterThan(rootCertificates.length / 2);
    expect(bundle).not.toContain('PRIVATE');
  });

  it('leaves nothing behind but its originals, requests and totals', async () => {
    const [home, temp, user] = [folderWith(), folderWith(), folderWith()];
    await runNode(FETCH, { env: { PRUNEWIRE_HOME: home, TMPDIR: temp, HOME: user }, cwd: user }).done;
    expect([readdirSync(home), readdirSync(temp), readdirSync(user)]).toEqual([
      ['originals', 'requests', 'totals'],
      [],
      [],
    ]);
  });

  it('passes on input, arguments and the exit code', async () => {
    const args = [
      'run',
      process.execPath,
      '-e',
      'process.stdin.pipe(process.stdout); process.exitCode = process.argv[1].length',
      '--',
      '--level',
    ];
    expect(await prunewire(args, { input: 'typed' })).toMatchObject({ code: 7, stdout: 'typed' });
    expect(await prunewire(['run', '--', 'no-such-command'])).toMatchObject({
      code: 127,
      stderr: expect.stringContaining('command not found'),
    });
  });

  it('passes on signals, and dies of one as the command did', async () => {
    const script = `process.on('SIGINT', () => console.log('interrupted')); console.log('up'); setInterval(() => {}, 1000)`;
    const running = runNode(script);
    await printed(running, /up/);
    running.child.kill('SIGINT');
    await printed(running, /interrupted/);
    running.child.kill('SIGTERM');
    expect((await running.done).signal).toBe('SIGTERM');
  });

  it('carries on when another run ends', async () => {
    const env = { PRUNEWIRE_HOME: folderWith() };
    const go = join(folderWith(), 'go');
    const wait = `import fs from 'node:fs'; console.log('up'); while (!fs.existsSync(${JSON.stringify(go)})) await new Promise((r) => setTimeout(r, 20));`;
    const second = runNode(wait + FETCH, { env });
    await printed(second, /up/);
    expect((await runNode(FETCH, { env }).done).code).toBe(0);
    writeFileSync(go, '');
    expect((await second.done).stdout).toContain('pruned');
  });

  it('works inside another run', async () => {
    const inner = [
      process.execPath,
      BIN,
      'run',
      ...['--level', 'safe'],
      ...acmeRules(),
      '--upstream-ca',
      world.upstream.caFile,
      '--',
      process.execPath,
      '--input-type=module',
      '-e',
      FETCH,
    ];
    // The outer proxy sends every name to loopback. The inner one is given an address, so that it has no name to look up.
    inner.splice(3, 0, '--connect-to', '::127.0.0.1:');
    const { stdout } = await prunewire(['run', ...acmeRules(), ...world.upstream.flags, '--', ...inner]);
    expect(stdout).toMatch(/^pruned/);
  });
});

describe('run with no --level', () => {
  const node = (script) => [process.execPath, '--input-type=module', '-e', script];
  const run = (flags, script, env) =>
    prunewire(['run', ...flags, ...acmeRules(), ...world.upstream.flags, '--', ...node(script)], { env });
  const PRINT_PROXY = 'console.log(process.env.HTTPS_PROXY)';
  const SANDBOX = JSON.stringify({ sandbox: { enabled: true } });

  it("cuts and stores nothing whatever the settings' level, and says what safe would have saved", async () => {
    world.upstream.handle = json(gzipSync(TEXT), { 'Content-Encoding': 'gzip' });
    const home = folderWith({ 'config.yaml': 'level: lean' });
    const script = `const headers = { 'Accept-Encoding': 'zstd, gzip' };
      process.stdout.write(await (await fetch('https://${ORDERS}', { headers })).text())`;
    const { stdout, stderr } = await run([], script, { PRUNEWIRE_HOME: home, PRUNEWIRE_LEVEL: 'lean' });
    expect([stdout, world.upstream.seen[0].headers['accept-encoding']]).toEqual([TEXT, 'zstd, gzip']);
    expect(stderr).toMatch(/^prunewire: --level safe would have saved [1-9]\d+ tokens \(\d+%\) on 1 response .*\n$/);
    expect((await prunewire(['clear'], { env: { PRUNEWIRE_HOME: home } })).stdout).toContain('Deleted 0 originals');
  });

  it('holds back no part of a JSON response that is still coming', async () => {
    world.upstream.handle = (_, response) =>
      response.writeHead(200, { 'Content-Type': 'application/json', 'Content-Length': 99 }).write('[1,');
    const script = `const { body } = await fetch('https://${ORDERS}');
      process.stdout.write((await body.getReader().read()).value, () => process.exit())`;
    expect((await run(['--buffer-timeout', '1h'], script)).stdout).toBe('[1,');
  });

  it('gives no proxy to a command that uses SOCKS, or to an agent whose sandbox is on', async () => {
    const socks = await run([], PRINT_PROXY, { ALL_PROXY: 'socks5h://127.0.0.1:1' });
    expect(socks).toMatchObject({ stdout: 'undefined\n', stderr: expect.stringContaining('SOCKS proxy in ALL_PROXY') });
    const env = { CLAUDE_CONFIG_DIR: folderWith({ 'settings.json': SANDBOX }) };
    const sandboxed = await run(['--agent', 'claude', '--no-hook'], PRINT_PROXY, env);
    expect(sandboxed).toMatchObject({ stdout: 'undefined\n', stderr: expect.stringContaining('sandbox') });
  });

  it('refuses this machine from the moment that the sandbox is turned on', async () => {
    const script = `import fs from 'node:fs'; import http from 'node:http';
      const { port } = new URL(process.env.HTTP_PROXY);
      const ask = () => new Promise((resolve) => http
        .request({ host: '127.0.0.1', port, method: 'CONNECT', path: '127.0.0.1:${world.upstream.httpPort}', agent: new http.Agent() })
        .on('connect', ({ statusCode }, socket) => resolve(socket.destroy() && statusCode)).end());
      const before = await ask();
      fs.writeFileSync(process.env.CLAUDE_CONFIG_DIR + '/settings.json', '${SANDBOX}');
      console.log(JSON.stringify([before, await ask()]));`;
    const env = { CLAUDE_CONFIG_DIR: folderWith() };
    expect((await prunewire(['run', '--agent', 'claude', '--', ...node(script)], { env })).stdout).toBe('[200,403]\n');
  });
});

describe('env', () => {
  const envWith = (flags, env) =>
    prunewire(['env', '--port', String(world.proxy.port), ...flags], {
      env: { PRUNEWIRE_HOME: world.proxy.home, ...env },
    });

  it("puts its own flag's level into the URL, beside any token", async () => {
    const env = { PRUNEWIRE_LEVEL: 'dense', PRUNEWIRE_TOKEN: 'sesame' };
    expect((await envWith([], env)).stdout).toContain('HTTPS_PROXY=http://off:sesame@');
    expect((await envWith(['--level', 'lean'], env)).stdout).toContain('HTTPS_PROXY=http://lean:sesame@');
    expect(await envWith(['--level', 'thick'])).toMatchObject({ code: 2, stdout: '' });
  });

  it('does not lead a shell around its SOCKS proxy', async () => {
    const result = await envWith([], { https_proxy: 'socks5://127.0.0.1:1' });
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('HTTPS_PROXY names a SOCKS') });
  });

  it.each([
    ['sh', 'export HTTPS_PROXY=URL'],
    ['fish', 'set -gx HTTPS_PROXY URL'],
    ['powershell', "$env:HTTPS_PROXY = 'URL'"],
  ])('prints the settings for %s', async (shell, line) => {
    const { home, port, url } = world.proxy;
    const result = await prunewire(['env', '--shell', shell, '--port', String(port)], {
      env: { PRUNEWIRE_HOME: home },
    });
    expect(result).toMatchObject({
      stdout: expect.stringContaining(line.replace('URL', url.replace('://', '://off:x@'))),
      stderr: '',
    });
    expect(existsSync(join(home, 'wgetrc'))).toBe(true);
  });

  it('says what to do when no proxy has ever run', async () => {
    expect(await prunewire(['env'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('prunewire serve'),
    });
  });
});
