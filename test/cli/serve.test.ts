import { X509Certificate } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countTokens } from '../../src/text/tokens.ts';
import { acmeRules, HOST, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { folderWith, OWN_PROCESS, prunewire, serve } from '../support/cli.js';
import { connectTls, own, request } from '../support/client.js';

const world = useAcme();
const start = (args = [], env = {}, options = {}) =>
  serve([...acmeRules(), ...world.upstream.flags, ...args], { env, ...options });
const stats = async ({ home }) =>
  JSON.parse((await prunewire(['stats', '--json'], { env: { PRUNEWIRE_HOME: home } })).stdout);

describe('serve', () => {
  it('prints what to paste', () => {
    expect(world.proxy.stdout).toContain(`export HTTPS_PROXY=${world.proxy.url}`);
    expect(world.proxy.stdout).toContain(`export CURL_CA_BUNDLE=${join(world.proxy.home, 'ca-bundle.pem')}`);
  });

  it('listens on each loopback address that the machine has', async () => {
    const addresses = Object.values(networkInterfaces())
      .flat()
      .map(({ address }) => address);
    for (const host of ['127.0.0.1', ...(addresses.includes('::1') ? ['[::1]'] : [])]) {
      const response = await fetch(`http://${host}:${world.proxy.port}/_prunewire/health`);
      expect(await response.json()).toMatchObject({ alive: true, ready: true });
    }
  });

  it('says in one line that its port is in use', async () => {
    const { code, stderr } = await prunewire(['serve', '--port', String(world.proxy.port)]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^prunewire: Cannot listen on 127\.0\.0\.1:\d+: the port is in use.*\n$/),
    ]);
  });

  describe('keeps in the bundle what the clients of a running proxy rely on', () => {
    const bundleOf = ({ home }) => readFileSync(join(home, 'ca-bundle.pem'), 'utf8');

    it('when a second fails to start, or starts on another port, and when env is run', async () => {
      const first = await start([], {}, OWN_PROCESS);
      const [env, bundle, port] = [{ PRUNEWIRE_HOME: first.home }, bundleOf(first), String(first.port)];
      expect(bundle).toContain(world.upstream.ca.trim());
      const otherCa = ['--ca-cert', world.proxy.caFile, '--ca-key', join(world.proxy.home, 'ca-key.pem')];
      expect((await prunewire(['serve', '--port', port, ...otherCa], { env })).code).toBe(1);
      expect((await prunewire(['env', '--port', port], { env })).code).toBe(0);
      await serve([], { env });
      expect(bundleOf(first)).toBe(bundle);
    });

    it('but no longer', async () => {
      const first = await start([], {}, OWN_PROCESS);
      await first.stop();
      expect(bundleOf(await serve([], { env: { PRUNEWIRE_HOME: first.home } }))).not.toContain(
        world.upstream.ca.trim(),
      );
    });
  });

  // Permissions do not bind root, so a file stands in the way instead.
  it('names the remedy if it cannot make a CA, and serves with one that it can only read', async () => {
    const blocked = join(folderWith({ file: '' }), 'file', 'home');
    expect(await prunewire(['serve', '--port', '0'], { env: { PRUNEWIRE_HOME: blocked } })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Cannot make a CA in .*home .*PRUNEWIRE_HOME.*--ca-cert/),
    });
    const home = folderWith({ 'ca-key.pem': readFileSync(join(world.proxy.home, 'ca-key.pem')), 'ca.pem/file': '' });
    const proxy = await start([], { PRUNEWIRE_HOME: home });
    const response = await request({ ...proxy, caFile: world.proxy.caFile }, ORDERS, { way: 'HTTPS_PROXY' });
    expect(response.outcome).toMatch(/^pruned/);
    await expect.poll(() => proxy.stderr).toContain(`Cannot write to ${home}`);
  });

  it('does not start on a bad rule file', async () => {
    const { code, stderr } = await prunewire([
      'serve',
      '--port',
      '0',
      '--rules',
      folderWith({ 'a.yaml': 'version: 1\nnmae: a' }),
    ]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/a\.yaml:2:1 unknown key "nmae"; did you mean "name"\?/)]);
  });

  it('makes one CA, readable by its owner alone, when several start at once', async () => {
    const home = join(folderWith(), 'new');
    const proxies = await Promise.all([1, 2, 3].map(() => start([], { PRUNEWIRE_HOME: home }, OWN_PROCESS)));
    const handles = new Set();
    for (const proxy of proxies)
      handles.add((await request(proxy, ORDERS, { way: 'HTTPS_PROXY' })).headers['prunewire-original'].slice(-16));
    expect(handles.size).toBe(1);
    expect(statSync(join(home, 'ca-key.pem')).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(home, 'ca.pem'), 'utf8')).not.toContain('PRIVATE');
    expect(
      readdirSync(home)
        .filter((name) => name.startsWith('ca'))
        .sort(),
    ).toEqual(['ca-bundle.pem', 'ca-key.pem', 'ca.pem']);
  });

  it('takes its CA from files, and its address in markers from --public-url', async () => {
    const { home, caFile } = world.proxy;
    const proxy = await start([
      '--ca-cert',
      caFile,
      '--ca-key',
      join(home, 'ca-key.pem'),
      '--public-url',
      'https://prune.acme.test/',
    ]);
    const socket = await connectTls({ ...proxy, caFile }, HOST);
    expect(socket.getPeerX509Certificate().checkIssued(new X509Certificate(readFileSync(caFile)))).toBe(true);
    socket.destroy();
    expect((await request(proxy, ORDERS)).json()._pruned).toContain('https://prune.acme.test/_prunewire/o/');
  });
});

describe('stats', () => {
  it('claims nothing for traffic that was not pruned', async () => {
    const proxy = await start(['--level', 'off']);
    await request(proxy, ORDERS);
    await request(proxy, 'other.test/');
    await proxy.stop();
    expect(await stats(proxy)).toMatchObject({ responses: 0, tokensSaved: 0, bytesSaved: 0 });
  });

  it('adds up real token counts across runs, less the originals fetched back', async () => {
    const first = await start();
    const pruned = [await request(first, ORDERS), await request(first, ORDERS)];
    await first.stop();
    const second = await start([], { PRUNEWIRE_HOME: first.home });
    pruned.push(await request(second, ORDERS));
    await own(second, pruned[2].headers['prunewire-original']);
    await second.stop();
    const tokensSaved = 2 * countTokens(TEXT) - pruned.reduce((sum, { text }) => sum + countTokens(text), 0);
    const totals = { responses: 3, originalsFetched: 1, tokensSaved, estimated: false };
    expect(await stats(first)).toMatchObject({
      ...totals,
      hosts: [{ name: HOST, ...totals }],
      rules: [{ name: 'acme/noise' }],
    });
    expect((await prunewire(['stats'], { env: { PRUNEWIRE_HOME: first.home } })).stdout).toMatch(
      new RegExp(`acme/noise +3 .* ${tokensSaved}\\b`),
    );
  });

  it('labels a figure that it had to estimate', async () => {
    world.upstream.handle = (_, response) =>
      response.setHeader('Content-Type', 'application/json').end(`{"id":1,"noise":"${'n '.repeat(2 << 20)}"}`);
    const proxy = await start();
    await request(proxy, ORDERS);
    expect((await proxy.stop()).stdout).toMatch(/saved an estimated [\d,]+ tokens/);
  });

  it('keeps a dry run apart, which changes no response', async () => {
    const proxy = await start(['--dry-run']);
    expect(await request(proxy, ORDERS)).toMatchObject({ text: TEXT, outcome: 'skipped; reason=dry-run' });
    expect((await request(proxy, ORDERS, { method: 'PUT', body: '{"_pruned":"x"}' })).status).toBe(200);
    expect((await proxy.stop()).stdout).toMatch(/would have saved \d+ tokens/);
    expect(await stats(proxy)).toMatchObject({ tokensSaved: 0, dryRun: { responses: 1 } });
  });
});

describe('a setting', () => {
  const levelWith = async (args, env) => {
    const proxy = await serve(args, {
      env: {
        PRUNEWIRE_HOME: folderWith({ 'config.yml': '\ufefflevel: off\r\nrules: mine\r\n', 'mine/a.txt': '' }),
        ...env,
      },
    });
    proxy.child.kill();
    return /level (\w+)/.exec(proxy.stdout)[1];
  };

  it('comes from a flag, else a variable, else the file', async () => {
    const lean = { PRUNEWIRE_LEVEL: 'lean' };
    expect(await Promise.all([levelWith(['--level', 'safe'], lean), levelWith([], lean), levelWith([])])).toEqual([
      'safe',
      'lean',
      'off',
    ]);
  });

  it.concurrent.each([
    [['--port', 'abc'], {}, '', '--port: write a whole number from 0 to 65535'],
    [[], { PRUNEWIRE_BUFFER_TIMEOUT: '10' }, '', 'PRUNEWIRE_BUFFER_TIMEOUT: write a time'],
    [[], {}, 'port: 0\nmax-body: lots', 'config.yaml:2:11 max-body: write a size'],
    [[], {}, 'maxBody: 1MiB', 'config.yaml:1:1 unknown key "maxBody"; did you mean "max-body"?'],
    [['--prot', '1'], {}, '', 'Did you mean --port?'],
  ])('that is wrong is named where it was set: %j %j %j', async (args, env, file, message) => {
    const result = await prunewire(['serve', ...args], {
      env: { PRUNEWIRE_HOME: folderWith({ 'config.yaml': file }), ...env },
    });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });
});

it('has a version, and help with examples', async () => {
  expect(await prunewire(['--version'])).toMatchObject({
    code: 0,
    stdout: `${JSON.parse(readFileSync('package.json')).version}\n`,
  });
  expect(await prunewire(['rules', 'learn', '--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Examples:\n  prunewire rules learn'),
  });
});

it('demo shows before, after and the tokens saved', async () => {
  const { code, stdout } = await prunewire(['demo']);
  const [before, safe, lean] = [...stdout.matchAll(/, (\d+) tokens:/g)].map(([, tokens]) => Number(tokens));
  expect([code, safe < before / 2, lean < safe]).toEqual([0, true, true]);
  expect(stdout).toContain('byte for byte');
});
