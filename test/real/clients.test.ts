import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import Stripe from 'stripe';
import { describe, expect, it } from 'vitest';
import { acmeRules, DOCUMENT, HOST, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { BIN, execute, folderWith, launch, printed, prunewire, ROOT } from '../support/cli.js';
import { secretOf } from '../support/client.js';
import { NODE22, NODE24, PYTHON } from '../support/programs.js';
import { json } from '../support/upstream.js';

const world = useAcme(['--mount', '0=https://api.stripe.com']);
const URL_OF_ORDERS = `https://${ORDERS}`;
const [ISSUE, , REPOSITORY] = Object.values(JSON.parse(readFileSync(join(ROOT, 'examples/demo.json'), 'utf8')));

/** The arguments of `run`, at `safe` unless `flags` has a level. The upstream's CA stands for a root that the user had already. */
const underRun = (command, flags = []) => [
  'run',
  ...['--level', 'safe'],
  ...acmeRules(),
  ...world.upstream.connectTo.flatMap((entry) => ['--connect-to', entry]),
  ...flags,
  '--',
  ...command,
];
const usersEnv = (env) => ({ SSL_CERT_FILE: world.upstream.caFile, HOME: folderWith(), ...env });

async function run(command, { env, cwd, flags } = {}) {
  const result = await prunewire(underRun(command, flags), { env: usersEnv(env), cwd });
  expect(result.code, result.stderr).toBe(0);
  return result;
}

const aiohttp = (options) => [
  PYTHON,
  '-c',
  `import sys, asyncio, aiohttp
async def get():
  async with aiohttp.ClientSession(${options}) as s: print(await (await s.get(sys.argv[1])).text())
asyncio.run(get())`,
];

describe('curl', () => {
  const curl = async (args, env) => (await execute('curl', ['-sS', ...args], { env })).stdout;

  it.each([
    ['HTTP_PROXY', () => curl([`http://${ORDERS}`], { http_proxy: world.proxy.url })],
    [
      'a bare HTTPS_PROXY',
      () =>
        curl(['--compressed', URL_OF_ORDERS], {
          HTTPS_PROXY: `localhost:${world.proxy.port}`,
          CURL_CA_BUNDLE: world.proxy.caFile,
        }),
    ],
    ['the base URL', () => curl([`${world.proxy.url}/${ORDERS}`])],
  ])('by %s gets a pruned response, and the original from its marker', async (_, get) => {
    const { _pruned } = JSON.parse(await get());
    expect(await curl([_pruned.split(' ').at(-1)], { http_proxy: world.proxy.url })).toBe(TEXT);
  });

  it("is shown a host's own certificate where there is no pack", async () => {
    const trusting = (ca) => execute('curl', ['-sS', '-x', world.proxy.url, '--cacert', ca, 'https://other.test/']);
    expect(await trusting(world.upstream.caFile)).toMatchObject({ code: 0, stdout: TEXT });
    expect((await trusting(world.proxy.caFile)).code).toBe(60);
  });

  it('that rejects our certificate has its own setting named in the log', async () => {
    expect(
      (await execute('curl', ['-sS', '-x', world.proxy.url, '--cacert', world.upstream.caFile, URL_OF_ORDERS])).code,
    ).toBe(60);
    await expect.poll(() => world.proxy.stderr).toContain(`rejected our certificate for ${HOST}. Set CURL_CA_BUNDLE`);
  });

  it('piped into grep prints the line that it prints without the proxy', async () => {
    world.upstream.handle = json(JSON.stringify(DOCUMENT, null, 2));
    const { stdout, stderr } = await run(['sh', '-c', `curl -sS ${URL_OF_ORDERS} | grep '"id": 2'`]);
    expect([stdout, stderr]).toEqual(['      "id": 2,\n', expect.stringContaining('on 1 pruned response')]);
  });

  it('calls a tool with no handshake', async () => {
    const call = { jsonrpc: '2.0', method: 'strip_ansi', params: { text: '\x1b[31mred' }, id: 1 };
    const secret = ['-H', `Authorization: Bearer ${secretOf(world.proxy)}`];
    expect(JSON.parse(await curl([`${world.proxy.url}/mcp`, ...secret, '-d', JSON.stringify(call)]))).toEqual({
      jsonrpc: '2.0',
      id: 1,
      result: 'red',
    });
  });
});

describe('under run --level, a general client is pruned, and reaches a host with no pack untouched', () => {
  const python = (script) => [PYTHON, '-c', `import sys; ${script}`];
  const strictly =
    'import ssl, urllib.request as r; c = ssl.create_default_context(); c.verify_flags |= ssl.VERIFY_X509_STRICT';
  const fetching = ['-e', 'fetch(process.argv[1]).then((r) => r.text()).then(console.log)'];
  const axios = ['-e', 'require("axios").get(process.argv[1]).then((r) => console.log(JSON.stringify(r.data)))'];

  it.each([
    ['curl', ['curl', '-sS', '--compressed']],
    ['Python requests', python('import requests; print(requests.get(sys.argv[1]).text)')],
    ['Python httpx', python('import httpx; print(httpx.get(sys.argv[1]).text)')],
    [
      'Python urllib, verifying strictly',
      python(`${strictly}; print(r.urlopen(sys.argv[1], context=c).read().decode())`),
    ],
    ['aiohttp with trust_env', aiohttp('trust_env=True')],
    ['Node fetch', [process.execPath, ...fetching]],
    ['Node 22 fetch', [NODE22, ...fetching]],
    ['Node 24 fetch', [NODE24, ...fetching]],
    ['axios', [process.execPath, ...axios]],
    ['axios on Node 24', [NODE24, ...axios]],
  ])('%s', async (_, command) => {
    world.upstream.handle = (request, response) => {
      const gzip = request.headers['accept-encoding']?.includes('gzip');
      json(gzip ? gzipSync(TEXT) : TEXT, gzip ? { 'Content-Encoding': 'gzip' } : {})(request, response);
    };
    const script = `for url in ${URL_OF_ORDERS} http://${ORDERS} https://other.test/; do "$@" $url; echo; done`;
    const { stdout } = await run(['sh', '-c', script, 'sh', ...command], { cwd: ROOT });
    const [secure, plain, other] = stdout.split('\n').filter(Boolean);
    for (const pruned of [secure, plain])
      expect(JSON.parse(pruned)).toMatchObject({ items: [{ id: 1 }, { id: 2 }], _pruned: expect.any(String) });
    expect(other).toBe(TEXT);
  });
});

describe.each([
  ['Node', process.execPath, process.allowedNodeEnvironmentFlags.has('--permission')],
  ['Node 22', NODE22, true],
  ['Node 24', NODE24, true],
])('under run, %s does just what it does without', (_, node, stable) => {
  const permission = stable ? '--permission' : '--experimental-permission';
  const cwd = folderWith({
    'order.any': `Promise.resolve().then(() => console.log('promise')); process.nextTick(() => console.log('tick'));`,
  });
  const withoutPid = (text) => text.replace(/\(node:\d+\)/g, '').replace(/^prunewire: .*\n/m, '');

  it.each([
    ['with a warning of its own', ['-e', 'process.emitWarning("mine")']],
    ['with a script of any extension', ['order.any']],
    ['under the permission model', [permission, '-p', 'process.permission.has("fs.read")']],
  ])('%s', async (_, args) => {
    const [under, alone] = [await run([node, ...args], { cwd }), await execute(node, args, { cwd })];
    expect([under.stdout, withoutPid(under.stderr)]).toEqual([alone.stdout, withoutPid(alone.stderr)]);
  });

  it('under the permission model in a script, once NODE_OPTIONS is cleared as the docs say', async () => {
    const folder = folderWith({ 'script.sh': `"$1" ${permission} -p 'process.permission.has("fs.read")'` });
    expect((await run(['env', 'NODE_OPTIONS=', 'sh', 'script.sh', node], { cwd: folder })).stdout).toBe('false\n');
  });
});

describe('under run, these go direct, as the docs say', () => {
  const java = `public class Get { public static void main(String[] args) throws Exception {
    System.out.println(new String(new java.net.URL(args[0]).openStream().readAllBytes())); } }`;

  it.each([
    ['aiohttp by default', aiohttp('')],
    ['Java', ['java', 'Get.java']],
  ])('%s', async (_, command) => {
    const cwd = folderWith({ 'Get.java': java, 'a.yaml': '{version: 1, name: acme, hosts: 127.0.0.1}' });
    const script = `curl -sS "$0"; echo; "$@" "$0"`;
    const url = `http://127.0.0.1:${world.upstream.httpPort}/`;
    const routed = [
      'run',
      '--level',
      'safe',
      ...acmeRules(),
      '--rules',
      cwd,
      '--',
      'sh',
      '-c',
      script,
      url,
      ...command,
    ];
    expect((await prunewire(routed, { cwd })).stdout.split('\n')).toEqual([
      expect.stringContaining('_pruned'),
      TEXT,
      '',
    ]);
  });
});

it("under run, Python's jira gets an issue whole, though it looks like requests", async () => {
  const avatarUrls = { '48x48': `https://acme.test/${'a'.repeat(500)}` };
  const issue = { id: '1', key: 'A-1', fields: { reporter: { accountId: '1', avatarUrls } } };
  world.upstream.handle = json(issue);
  const script = `import jira, requests
print(len(vars(jira.JIRA('https://acme.atlassian.net', get_server_info=False).issue('A-1').fields.reporter.avatarUrls)))
print('_pruned' in requests.get('https://acme.atlassian.net/rest/api/2/issue/A-1').text)`;
  expect((await run([PYTHON, '-c', script])).stdout).toBe('1\nTrue\n');
});

it.each(['__Host-id', '__Secure-id', '__session'])(
  'by base URL, the cookie %s returns to its upstream alone from the jars of curl and requests',
  async (name) => {
    world.upstream.handle = json('{}', { 'Set-Cookie': `${name}=1; Secure; Path=/` });
    const urls = [ORDERS, ORDERS, 'other.test/'].map((url) => `${world.proxy.url}/${url}`);
    await execute('curl', ['-sS', '-b', '', ...urls]);
    await execute(PYTHON, ['-c', 'import sys, requests; list(map(requests.Session().get, sys.argv[1:]))', ...urls]);
    const once = [undefined, `${name}=1`, undefined];
    expect(world.upstream.seen.map(({ headers }) => headers.cookie)).toEqual([...once, ...once]);
  },
);

/** Thirteen issues, five to a page. */
function issuePages(request, response) {
  const page = Number(new URL(request.url, 'https://api.github.com').searchParams.get('page') ?? 1);
  const numbers = Array.from({ length: 13 }, (_, at) => at + 1).slice(page * 5 - 5, page * 5);
  const link = page < 3 ? { Link: `<https://api.github.com/repositories/1/issues?page=${page + 1}>; rel="next"` } : {};
  json(
    numbers.map((number) => ({ ...ISSUE, number })),
    link,
  )(request, response);
}
const THIRTEEN = Array.from({ length: 13 }, (_, at) => at + 1);

describe('gh', () => {
  const env = { GH_TOKEN: 'test', GH_NO_UPDATE_NOTIFIER: '1' };

  it('api --paginate is pruned, and gets every item', async () => {
    world.upstream.handle = issuePages;
    const { stdout, stderr } = await run(
      ['gh', 'api', '--paginate', 'repos/acme/widgets/issues', '--jq', '.[] | [.number, .labels_url]'],
      { env },
    );
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(THIRTEEN.map((number) => [number, null]));
    expect(stderr).toContain('on 3 pruned responses');
  });

  it("api still answers for the resource's own fields", async () => {
    world.upstream.handle = json(REPOSITORY);
    expect((await run(['gh', 'api', 'repos/acme/widgets', '--jq', '.private'], { env })).stdout).toBe('false\n');
  });

  it('has its own commands answered whole, even at lean', async () => {
    const release = {
      tag_name: 'v1',
      body: 'Notes',
      created_at: '2026-01-02T03:04:05Z',
      tarball_url: 'https://a.test/t',
      author: ISSUE.user,
      assets: [],
    };
    world.upstream.handle = json(release);
    const command = ['gh', 'release', 'view', 'v1', '-R', 'acme/widgets', '--json', 'createdAt,tarballUrl,author'];
    const [lean, off] = [
      await run(command, { env, flags: ['--level', 'lean'] }),
      await run(command, { env, flags: ['--level', 'off'] }),
    ];
    expect(lean.stdout).toBe(off.stdout);
    expect(JSON.parse(lean.stdout)).toMatchObject({ createdAt: release.created_at, tarballUrl: release.tarball_url });
    expect(lean.stderr).toContain('on 0 pruned responses');
  });
});

describe('under run, on a host that has a pack, nothing is changed for', () => {
  const logOf = (file) =>
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  it('git clone', async () => {
    const folder = folderWith({ 'source/a.json': TEXT });
    const git = (...args) =>
      execute('git', ['-c', 'user.name=dev', '-c', 'user.email=dev@acme.test', ...args], {
        cwd: join(folder, 'source'),
      });
    for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First'], ['update-server-info']]) await git(...args);
    world.upstream.handle = ({ url }, response) => {
      try {
        response.end(readFileSync(join(folder, 'source/.git', url.replace(/^\/repo|\?.*/g, ''))));
      } catch {
        response.writeHead(404).end();
      }
    };
    const log = join(folder, 'log');
    await run(['git', 'clone', '-q', `https://${HOST}/repo`, 'copy'], { cwd: folder, flags: ['--log-file', log] });
    expect(readFileSync(join(folder, 'copy/a.json'), 'utf8')).toBe(TEXT);
    expect(new Set(logOf(log).map(({ outcome, client }) => `${outcome} ${client}`))).toEqual(
      new Set(['tunnelled git']),
    );
  });

  it('npm install', async () => {
    const manifest = { name: 'widget', version: '1.0.0', noise: 'n'.repeat(500) };
    const folder = folderWith({
      'widget/package.json': JSON.stringify(manifest),
      'widget/index.js': 'module.exports = 42;',
    });
    const [{ filename, integrity }] = JSON.parse(
      (await execute('npm', ['pack', '--json'], { cwd: join(folder, 'widget') })).stdout,
    );
    const dist = { integrity, tarball: `https://${HOST}/widget.tgz` };
    const packument = {
      name: 'widget',
      'dist-tags': { latest: '1.0.0' },
      versions: { '1.0.0': { ...manifest, dist } },
    };
    world.upstream.handle = (request, response) =>
      request.url.endsWith('.tgz')
        ? response.end(readFileSync(join(folder, 'widget', filename)))
        : json(packument)(request, response);
    const cwd = join(folder, 'app');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{}');
    // A cafile makes npm ignore NODE_EXTRA_CA_CERTS, and its CONNECT does not say who it is.
    const env = { HOME: folderWith({ '.npmrc': `cafile=${world.upstream.caFile}` }) };
    const options = `--registry https://${HOST}/ --fetch-retries 0 --no-audit --no-fund --no-update-notifier`;
    const { stdout, stderr } = await run(
      ['sh', '-c', `npm install widget ${options} >&2 && npm view widget noise ${options}`],
      { cwd, env, flags: ['--level', 'lean'] },
    );
    expect(readFileSync(join(cwd, 'node_modules/widget/index.js'), 'utf8')).toBe('module.exports = 42;');
    expect([stdout.trim(), stderr]).toEqual([manifest.noise, expect.stringContaining('on 0 pruned responses')]);
  });

  it('an event stream', async () => {
    const event = `data: ${TEXT}\n\n`;
    let stream;
    world.upstream.handle = (_, response) => {
      stream = response.writeHead(200, { 'Content-Type': 'text/event-stream' });
      stream.write(event);
    };
    const running = launch(process.execPath, [BIN, ...underRun(['curl', '-sSN', URL_OF_ORDERS])], { env: usersEnv() });
    await printed(running, /\n\n/);
    stream.end(event);
    expect(await running.done).toMatchObject({ code: 0, stdout: event + event });
  });
});

describe('by base URL, an SDK pages through every item without leaving the proxy', () => {
  it('Octokit', async () => {
    world.upstream.handle = issuePages;
    const stayOnProxy = (url, init) =>
      url.startsWith(world.proxy.url) ? fetch(url, init) : Promise.reject(new Error(`It left for ${url}`));
    const octokit = new (Octokit.plugin(paginateRest))({
      baseUrl: `${world.proxy.url}/api.github.com`,
      request: { fetch: stayOnProxy },
    });
    const issues = await octokit.paginate('GET /repos/acme/widgets/issues');
    expect(issues.map(({ number }) => number)).toEqual(THIRTEEN);
    expect(issues.filter(({ _pruned }) => _pruned)).toHaveLength(3);
  });

  it('stripe-node', async () => {
    world.upstream.handle = (request, response) => {
      const after = Number(/starting_after=ch_(\d+)/.exec(request.url)?.[1] ?? 0);
      const data = THIRTEEN.slice(after, after + 5).map((id) => ({
        id: `ch_${id}`,
        object: 'charge',
        amount_refunded: 0,
        note: 'n'.repeat(99),
      }));
      json({ object: 'list', url: '/v1/charges', has_more: after < 10, data })(request, response);
    };
    const [, port] = / is at \S+:(\d+)/.exec(world.proxy.stdout);
    const stripe = new Stripe('sk_test', { host: '127.0.0.1', port, protocol: 'http' });
    const charges = await stripe.charges
      .list({}, { headers: { 'Prunewire-Fields': 'url,has_more,data.id,data.object,data.amount_refunded' } })
      .autoPagingToArray({ limit: 99 });
    expect(charges).toEqual(THIRTEEN.map((id) => ({ id: `ch_${id}`, object: 'charge', amount_refunded: 0 })));
  });
});
