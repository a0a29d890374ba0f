// The frameworks need a newer Node than ours, so their tests are programs in frameworks/, which run beside their packages.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { execute, folderWith, ROOT } from '../support/cli.js';
import { registryEnv } from './support/repository.js';

const PINNED = {
  ai: '7.1.5',
  '@openai/agents': '0.20.0',
  langchain: '1.6.7',
  '@langchain/core': '1.5.1',
  '@langchain/langgraph': '1.7.5',
  zod: '4.6.7',
};
const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'prunewire-ci', 'frameworks');

async function must(command, args, options) {
  const { code, stdout, stderr } = await execute(command, args, options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

async function install() {
  const stamp = join(FOLDER, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === JSON.stringify(PINNED)) return;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies: PINNED }));
  await must('npm', ['install', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund'], {
    env: registryEnv,
  });
  writeFileSync(stamp, JSON.stringify(PINNED));
}

/** An application that has the frameworks and us installed. */
let cwd;
beforeAll(async () => {
  expect(process.env.NODE22, 'NODE22 must name Node 22').toBeTruthy();
  await install();
  cwd = folderWith({ 'package.json': '{"type":"module"}' });
  const packages = Object.keys(PINNED).map((name) => [name, join(FOLDER, 'node_modules', name)]);
  for (const [name, folder] of [...packages, ['prunewire', ROOT]]) {
    mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true });
    symlinkSync(folder, join(cwd, 'node_modules', name));
  }
  for (const folder of ['examples', 'test/real/frameworks'])
    cpSync(join(ROOT, folder), join(cwd, folder), { recursive: true });
}, 600_000);

describe.each(['ai-sdk', 'openai-agents', 'langchain'])('%s', (name) => {
  it('runs its example', async () => {
    const stdout = await must(process.env.NODE22, [`examples/${name}.js`], { cwd });
    const [, read] =
      /^I read (\d+) characters. The last order goes to .*"Lisbon".*\nThe application has all 30 orders/.exec(stdout);
    expect(Number(read)).toBeLessThan(2000);
  });

  it('keeps the promises of its adapter', async () => {
    const stdout = await must(process.env.NODE22, ['--test-reporter=tap', `test/real/frameworks/${name}.js`], { cwd });
    expect(stdout).toMatch(/^# pass [1-9]/m);
  });
});

it("keeps the types of the caller's tools", async () => {
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  await must(process.execPath, [tsc, ...flags, ...types, 'test/real/frameworks/types.ts'], { cwd });
});
