import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createCa, issueLeaf } from '../../dist/proxy/certificates.js';
import { folderWith, printed, ROOT } from '../../test/support/cli.js';
import { HOST } from '../bodies.js';
import { nginxConfig } from '../peers/nginx-config.js';
import { Client } from './client.js';
import { freePort, startNginx, startPrunewire, startServer } from './programs.js';

const BENCH = join(ROOT, 'bench');

function clientsOf(port, ca) {
  return {
    plain: new Client({ port, way: 'proxy' }),
    tls: new Client({ port, way: 'tunnel', ca }),
  };
}

async function prunewire({ upstream, nodeFlags }, output, args, clone) {
  const running = await startPrunewire([...upstream.flags, ...args], nodeFlags, clone);
  return { running, output, clients: clientsOf(running.port, running.ca) };
}

function extraPacks(count) {
  const pack = (name) => ({
    version: 1,
    name,
    hosts: [`api.${name}.test`, `*.${name}.test`],
    rules: [
      { id: 'noise', drop: ['**.avatar_url', '**._links'] },
      { id: 'orders', level: 'lean', match: { path: '/v1/shops/:shop/orders' }, keep: ['next', 'items.id'] },
      { id: 'order', level: 'lean', match: { path: '/v1/orders/:id', shape: { [name]: '*' } }, keep: ['id'] },
    ],
  });
  const names = Array.from({ length: count }, (_, at) => `shop${at}`);
  return folderWith(Object.fromEntries(names.map((name) => [`${name}.yaml`, JSON.stringify(pack(name))])));
}

async function withExtraPacks(setup) {
  const count = 1000;
  const contender = await prunewire(setup, 'marked', ['--level', setup.level, '--rules', extraPacks(count)]);
  const own = new Client({ port: contender.running.port, way: 'direct' });
  const loaded = /^prunewire_packs (\d+)/m.exec((await own.fetch('/_prunewire/metrics')).body)?.[1];
  own.close();
  if (!(Number(loaded) > count)) throw new Error(`Only ${loaded} packs were loaded.`);
  return contender;
}

function installMockttp() {
  const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const installed = join(BENCH, 'node_modules', 'mockttp');
  if (existsSync(installed) && manifestIn(installed).version === manifestIn(BENCH).dependencies.mockttp) return;
  const options = ['--no-package-lock', '--omit=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', '--prefix', BENCH, ...options], { stdio: ['ignore', 2, 2] });
}

async function mockttp({ upstream, level }) {
  installMockttp();
  const port = await freePort();
  const caFile = join(folderWith(), 'ca.pem');
  const args = [join(BENCH, 'peers', 'mockttp.js'), JSON.stringify({ port, caFile, level, upstream })];
  const running = await startServer(process.execPath, args, port);
  await printed(running, /ready/);
  return { running, output: 'filtered', clients: clientsOf(port, readFileSync(caFile)) };
}

async function mitmproxy({ upstream, filter }) {
  const port = await freePort();
  const ports = { http: upstream.httpPort, https: upstream.httpsPort };
  const folder = folderWith({
    'settings.json': JSON.stringify({ steps: filter, ports }),
    // A copy, so that Python leaves no cache in the repository.
    'addon.py': readFileSync(join(BENCH, 'peers', 'mitmproxy_filter.py')),
  });
  const settings = {
    confdir: folder,
    filter_settings: join(folder, 'settings.json'),
    listen_host: '127.0.0.1',
    listen_port: port,
    ssl_verify_upstream_trusted_ca: upstream.caFile,
    // Otherwise it dials the host that CONNECT names, before the add-on can redirect it.
    connection_strategy: 'lazy',
    upstream_cert: false,
  };
  const sets = Object.entries(settings).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
  const args = ['--quiet', '--scripts', join(folder, 'addon.py'), ...sets];
  const running = await startServer(process.env.MITMDUMP ?? 'mitmdump', args, port);
  return { running, output: 'filtered', clients: clientsOf(port, readFileSync(join(folder, 'mitmproxy-ca-cert.pem'))) };
}

async function nginx({ upstream }) {
  const authority = await createCa();
  const { cert, key } = await issueLeaf(authority, HOST);
  const folder = folderWith({ 'cert.pem': cert, 'key.pem': key });
  const [port, tlsPort] = await Promise.all([freePort(), freePort()]);
  // One process, so that all its CPU and memory are counted.
  const running = await startNginx(nginxConfig({ folder, port, tlsPort, upstream }), tlsPort, 'master_process off;');
  const clients = {
    plain: new Client({ port, way: 'proxy' }),
    tls: new Client({ port: tlsPort, way: 'direct-tls', ca: authority.cert }),
  };
  return { running, output: 'original', clients };
}

/** The same as `pruning`, from another checkout. */
export const pruningIn = (clone, setup) => prunewire(setup, 'marked', ['--level', setup.level], clone);

/** Each starts a proxy, and gives its process, a client for each transport, and the `output` that it must produce. */
export const CONTENDERS = {
  pruning: (setup) => prunewire(setup, 'marked', ['--level', setup.level]),
  passing: (setup) => prunewire(setup, 'original', ['--level', 'off']),
  '1000-packs': withExtraPacks,
  mockttp,
  mitmproxy,
  nginx,
};
