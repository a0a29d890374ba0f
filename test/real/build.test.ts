// One clone, from its first command on, while its origin moves ahead. The tests run in order.
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { execute, folderWith, launch, printed } from '../support/cli.js';
import { commitAll, must, registryEnv, snapshot } from './support/repository.js';

const PATIENCE = { timeout: 600_000 };
let origin;
let cwd;
beforeAll(async () => {
  [origin, cwd] = [await snapshot(), folderWith()];
  await must('git', ['clone', '-q', origin, cwd]);
});
afterAll(() => rmSync(cwd, { recursive: true }), PATIENCE.timeout);

const prunewire = (args, options) =>
  execute(process.execPath, ['bin/prunewire.js', ...args], { cwd, env: registryEnv, ...options });
const edit = (name, change) => writeFileSync(join(origin, name), change(readFileSync(join(origin, name), 'utf8')));
async function pull() {
  await commitAll(origin);
  await must('git', ['pull', '-q'], cwd);
}
const has = (name) => existsSync(join(cwd, 'node_modules', name));
const VERSION = /^\d+\.\d+\.\d+\n$/;

it('installs under 300 MB for the first command, and tells of it on stderr alone', PATIENCE, async () => {
  const { stdout, stderr } = await prunewire(['--version']);
  expect(stdout, stderr).toMatch(VERSION);
  expect(stderr).toMatch(/installing.*building/s);
  expect(Number.parseInt(await must('du', ['-sk', 'node_modules'], cwd), 10) * 1024).toBeLessThan(300e6);
  expect(await must('git', ['status', '--porcelain'], cwd)).toBe('');
  expect((await prunewire(['--version'])).stderr).toBe('');
});

it(
  'builds once after a pull, for all that start together, and a running process keeps its own build',
  PATIENCE,
  async () => {
    const script = `import { prune } from 'prunewire';
    console.log('loaded');
    process.on('SIGUSR2', async () => {
      const { body } = await prune(JSON.stringify(Array(99999).fill({ id: 1, blank: null })), { level: 'dense' });
      console.log(body.slice(0, 30));
      process.exit();
    });
    setInterval(() => {}, 1000);`;
    const running = launch(process.execPath, ['--input-type=module', '-e', script], { cwd });
    await printed(running, /loaded/);
    appendFileSync(join(origin, 'src/cli/main.ts'), "\nprocess.stdout.write('new ');\n");
    edit('src/engine/json-worker.ts', (code) => `${code}\nthrow new Error('of a later build');\n`);
    await pull();

    const all = await Promise.all([['hook', '--help'], ['--version'], ['--version']].map((args) => prunewire(args)));
    expect(all.map(({ code, stdout }) => [code, stdout.slice(0, 4)])).toEqual(Array(3).fill([0, 'new ']));
    expect(
      all
        .map(({ stderr }) => stderr)
        .join('')
        .match(/building again|installing/g),
    ).toEqual(['building again']);
    running.child.kill('SIGUSR2');
    expect((await running.done).stdout).toContain('"_pruned":"folded');
  },
);

it('runs the earlier build if the new one fails, and does not try again at once', PATIENCE, async () => {
  writeFileSync(join(origin, 'src/broken.ts'), 'export const one: string = 1;\n');
  await pull();
  const [first, second] = [await prunewire(['--version']), await prunewire(['--version'])];
  expect(first.stderr).toMatch(/broken\.ts.*running an earlier build/s);
  expect(second.stderr).toMatch(/^prunewire: running an earlier build/);
  expect([first.code, second.code, first.stdout.slice(0, 4)]).toEqual([0, 0, 'new ']);
});

it('installs what a changed lock file adds', PATIENCE, async () => {
  edit('src/broken.ts', () => "import 'ws';\n");
  expect(has('ws')).toBe(false);
  const version = JSON.parse(readFileSync(join(origin, 'package.json'), 'utf8')).devDependencies.ws;
  await must(
    'npm',
    ['install', '--package-lock-only', '--ignore-scripts', '--no-audit', '--save-prod', `ws@${version}`],
    origin,
  );
  await pull();
  expect((await prunewire(['--version'])).stderr).toMatch(/installing.*building again\n$/s);
  expect([has('ws'), has('vitest')]).toEqual([true, false]);
});

it('installs the rest for npm test', PATIENCE, async () => {
  expect(await must('npm', ['test', '--', 'test/layout.test.ts', '-t', 'circle'], cwd)).toMatch(/1 passed/);
});
