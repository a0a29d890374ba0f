// Installs the lock file's packages: those that build and run the product or, for development, all of them.
import { spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from './stamp.js';
import { say, succeeded } from './steps.js';

/** The development packages that a build needs. The others serve tests, the linter and benchmarks. */
const BUILD_TOOL = /^(typescript|assemblyscript|rolldown|@types\/.*)$/;
/** The flags that say "false" undo what an outer npm command hands down, as `npm install --global .` does. */
const NPM_CI =
  'npm ci --prefix . --include=dev --include=optional --global=false --dry-run=false --json=false ' +
  '--ignore-scripts --no-audit --no-fund --prefer-offline --color=false --loglevel=http';
const PROGRESS_MS = 2000;

const readJson = (...path) => JSON.parse(readFileSync(join(ROOT, ...path), 'utf8'));
const isThere = (folder) => existsSync(join(ROOT, folder, 'package.json'));
const isInstalled = (name) => isThere(`node_modules/${name}`);

/** A package.json for what must be installed, unless that is there already. Who has the development packages keeps them. */
export function packagesToInstall({ dev }) {
  const manifest = readJson('package.json');
  const wanted = Object.entries(manifest.devDependencies).filter(
    ([name]) => dev || BUILD_TOOL.test(name) || isInstalled('vitest'),
  );
  const devDependencies = Object.fromEntries(wanted);
  const isComplete = Object.keys({ ...manifest.dependencies, ...devDependencies }).every(isInstalled);
  const isAsLocked = ([folder, { version }]) =>
    !folder || !isThere(folder) || readJson(folder, 'package.json').version === version;
  if (isComplete && Object.entries(readJson('package-lock.json').packages).every(isAsLocked)) return undefined;
  return { ...manifest, devDependencies };
}

/** npm works in a folder apart, so a failure leaves the old packages, and a running process is never long without any. */
export async function install(manifest, workshop) {
  const cwd = join(workshop, 'packages');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
  for (const name of ['package-lock.json', '.npmrc']) {
    if (existsSync(ROOT + name)) cpSync(ROOT + name, join(cwd, name));
  }

  say(`installing the packages that ${manifest.devDependencies.vitest ? 'development needs' : 'it needs to run'}`);
  const npm = spawn(NPM_CI, { cwd, shell: true, stdio: ['ignore', 2, 'pipe'] });
  const fetched = new Set();
  createInterface(npm.stderr).on('line', (line) => {
    if (!line.startsWith('npm http')) process.stderr.write(`${line}\n`);
    for (const [tarball] of line.matchAll(/https?:\S+\.tgz/g)) fetched.add(tarball);
  });
  const started = Date.now();
  const seconds = () => Math.round((Date.now() - started) / 1000);
  const progress = setInterval(() => say(`  ${fetched.size} packages fetched, ${seconds()} s`), PROGRESS_MS);
  await succeeded(npm, 'installing the packages').finally(() => clearInterval(progress));

  const modules = join(ROOT, 'node_modules');
  if (existsSync(modules)) renameSync(modules, join(cwd, 'replaced'));
  renameSync(join(cwd, 'node_modules'), modules);
}
