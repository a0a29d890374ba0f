// The agents call home, so they run only in a network namespace that has nothing but loopback.
// As a script, this installs them and runs its arguments in such a namespace.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PINNED = {
  '@anthropic-ai/claude-code': '2.1.358',
  'opencode-ai': '1.19.5',
  '@openai/codex': '0.177.3',
  '@google/gemini-cli': '0.72.0',
  '@earendil-works/pi-coding-agent': '1.11.0',
  '@github/copilot': '1.0.102',
};
const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'prunewire-ci', 'agents');
export const AGENTS_BIN = join(FOLDER, 'node_modules', '.bin');

/** Whether loopback is this process's only interface. */
export function isIsolated() {
  const interfaces = readFileSync('/proc/self/net/dev', 'utf8').match(/\S+(?=:)/g);
  // The kernel gives every namespace the tunnel devices of its loaded modules, which are down and lead nowhere.
  return interfaces.every((name) => /^(lo|tunl0|sit0|gre0|gretap0|erspan0|ip6?_vti0|ip6tnl0|ip6gre0)$/.test(name));
}

function run(command, args, options) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function install() {
  const stamp = join(FOLDER, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === JSON.stringify(PINNED)) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: PINNED }));
  run('npm', ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
    stdio: ['ignore', 2, 2],
  });
  // Their install scripts put the programs in place and may start them, so they too run without a network.
  isolate(
    ['npm', 'rebuild', '--prefix', FOLDER, '--ignore-scripts=false', '@anthropic-ai/claude-code', 'opencode-ai'],
    { HOME: FOLDER },
  );
  writeFileSync(stamp, JSON.stringify(PINNED));
}

function isolate(command, env) {
  const hosts = join(FOLDER, 'hosts');
  writeFileSync(hosts, '127.0.0.1 localhost api.github.com api.acme.test\n');
  const script = 'ip link set lo up && mount --bind "$0" /etc/hosts && exec "$@"';
  const user = process.getuid() === 0 ? [] : ['--map-root-user'];
  run('unshare', [...user, '--net', '--mount', 'sh', '-c', script, hosts, ...command], {
    env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin`, ...env },
  });
}

/** Runs a command where the agents are installed, and the hosts of the tests' API are on loopback. */
export function runIsolated(command) {
  install();
  isolate(command);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) runIsolated(process.argv.slice(2));
