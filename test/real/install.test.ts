import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { execute, folderWith, launch, printed, ROOT } from '../support/cli.js';
import { blocksIn } from '../support/markdown.js';
import { json, startUpstream } from '../support/upstream.js';
import { must, registryEnv, snapshot } from './support/repository.js';

const PATIENCE = 600_000;

let repository;
beforeAll(async () => {
  repository = await snapshot();
});

/** A folder for PATH in which `claude` is a script that tries the hook. */
function standInAgent() {
  const folder = folderWith({
    claude: `#!/bin/sh\nexec '${process.execPath}' '${ROOT}/test/support/stand-in-claude.js'\n`,
  });
  chmodSync(join(folder, 'claude'), 0o755);
  return folder;
}

async function healthOf(running) {
  const [, url] = await printed(running, /listening on (\S+)/);
  const get = async (path) => (await fetch(url + path)).text();
  return { health: JSON.parse(await get('/_prunewire/health')), page: await get('/_prunewire/') };
}

describe('on a fresh clone, a new user can follow', () => {
  let upstream;
  let place;
  let starting;
  afterAll(async () => {
    upstream.close();
    // The whole group, as Ctrl-C does: the shell that npm starts passes no signal on.
    process.kill(-starting.child.pid, 'SIGINT');
    await starting.done;
  });
  beforeAll(async () => {
    const [cwd, prefix] = [folderWith(), folderWith()];
    await must('git', ['clone', '-q', repository, cwd]);
    const sample = Object.values(JSON.parse(readFileSync(join(ROOT, 'examples/demo.json'), 'utf8'))).at(-1);
    upstream = await startUpstream(json(sample));
    const settings = {
      PRUNEWIRE_PORT: '0',
      PRUNEWIRE_UPSTREAM_PROXY: 'none',
      PRUNEWIRE_CONNECT_TO: upstream.connectTo.join(),
      PRUNEWIRE_UPSTREAM_CA: upstream.caFile,
    };
    const PATH = [standInAgent(), join(prefix, 'bin'), process.env.PATH].join(delimiter);
    place = {
      cwd,
      env: {
        ...registryEnv,
        ...settings,
        PATH,
        npm_config_prefix: prefix,
        CLAUDE_CONFIG_DIR: folderWith(),
        CODEX_HOME: folderWith(),
        PI_CODING_AGENT_SESSION_DIR: folderWith(),
        PRUNEWIRE_HOME: folderWith(),
      },
    };
  });

  it('the README', { timeout: PATIENCE }, async () => {
    const [run, install, start, ...requests] = blocksIn('README.md', 'sh');
    const follow = async (block) => {
      const result = await execute('sh', ['-ec', block], place);
      expect(result.code, block + result.stderr).toBe(0);
      return result.stdout;
    };
    expect(await follow(run)).toMatch(/^tools: .*expand/);
    expect(await follow(install)).toContain('Prunewire saved 0 tokens');

    starting = launch('sh', ['-c', start], { ...place, detached: true });
    const [, address] = await printed(starting, /listening on http:\/\/(\S+)/);
    const bodies = [];
    for (const block of requests) bodies.push(await follow(block.replaceAll('127.0.0.1:8787', address)));
    expect(bodies.map((body) => body.includes(`original: http://${address}/`))).toEqual([true, false]);
  });

  it('the steps to a pack of their own', async () => {
    const [steps] = blocksIn('docs/rules.md', 'sh');
    // The sample comes through the proxy that is running, which is what sends the host's name to loopback.
    const [, url] = /listening on (\S+)/.exec(starting.stdout);
    const { stdout } = await execute(
      'sh',
      ['-ec', `eval "$(prunewire env --port ${new URL(url).port})"\n${steps}`],
      place,
    );
    expect(stdout).toMatch(/acme\/orders +wins/);
    const outcome = async () => (await fetch(`${url}/api.acme.test/v1/orders`)).headers.get('prunewire-status');
    // The host had no pack until the proxy reloaded.
    await expect.poll(outcome).toMatch(/^pruned; rule=acme\/noise; level=safe/);
  });
});

describe.each([
  [
    'a tarball',
    async () => {
      const folder = folderWith();
      const [{ filename }] = JSON.parse(await must('npm', ['pack', '--json', '--pack-destination', folder], ROOT));
      return join(folder, filename);
    },
  ],
  ['a git URL', async () => `git+${pathToFileURL(repository)}`],
])('installed from %s', (_, source) => {
  let cwd;
  let bin;
  beforeAll(async () => {
    cwd = folderWith({ 'package.json': '{"type":"module"}' });
    await must('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', await source()], cwd);
    bin = join(cwd, 'node_modules/.bin/prunewire');
  }, PATIENCE);

  it('brings no build tool', () => {
    const tools = ['typescript', 'assemblyscript', 'rolldown', 'prunewire/bin/build', 'prunewire/dist/.built'];
    expect(tools.filter((name) => existsSync(join(cwd, 'node_modules', name)))).toEqual([]);
  });

  it('serves', async () => {
    const running = launch(bin, ['serve', '--port', '0'], { cwd });
    expect(await healthOf(running)).toMatchObject({ health: { ready: true }, page: expect.stringContaining('<html') });
    running.child.kill();
  });

  it('runs an agent with its hook', async () => {
    const env = { PATH: [standInAgent(), process.env.PATH].join(delimiter), HOME: folderWith() };
    expect((await execute(bin, ['run', '--', 'claude'], { cwd, env })).stdout).toMatch(/^tools: .*expand/);
  });

  it('prunes with the built-in packs, and shows its demo', async () => {
    const [[url, body]] = Object.entries(JSON.parse(readFileSync(join(ROOT, 'examples/demo.json'), 'utf8')));
    const { stdout } = await execute(bin, ['prune', '--url', url, '--max-tokens', '900'], {
      cwd,
      input: JSON.stringify(body),
    });
    expect(JSON.parse(stdout)).toMatchObject({ user: { login: body.user.login }, _pruned: 'fields omitted' });
    expect((await execute(bin, ['demo'], { cwd })).code).toBe(0);
  });

  it('answers as an MCP server', async () => {
    const messages = [
      {
        id: 1,
        method: 'initialize',
        params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
      },
      {
        id: 2,
        method: 'tools/call',
        params: { name: 'classify_url', arguments: { url: 'https://api.github.com/repos/a/b/issues' } },
      },
    ];
    const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('');
    expect((await execute(bin, ['mcp'], { cwd, input })).stdout).toContain('github/issues');
  });

  it('imports as a library, with its types', async () => {
    writeFileSync(
      join(cwd, 'use.ts'),
      `import { prune } from 'prunewire';
      import { defineTool } from 'prunewire/tools';
      import { z } from 'zod';
      const result = await prune('{"a":1}');
      const body: string = result.body;
      // @ts-expect-error there is no such level
      export const wrong = () => prune(body, { level: 'max' });
      // @ts-expect-error the argument is inferred to be a number
      const tool = defineTool({ name: 'a', schema: z.object({ n: z.number() }), run: ({ n }) => n.trim() });
      console.log(body, tool.name);`,
    );
    const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
    await must(
      process.execPath,
      [
        join(ROOT, 'node_modules/typescript/bin/tsc'),
        '--strict',
        '--skipLibCheck',
        '--module',
        'nodenext',
        ...types,
        'use.ts',
      ],
      cwd,
    );
    expect(await must(process.execPath, ['use.js'], cwd)).toBe('{"a":1} a\n');
  });
});
