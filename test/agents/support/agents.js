// Starts the real agents, each with an empty home, a dummy key and a scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { BIN, folderWith } from '../../support/cli.js';
import { AGENTS_BIN, isIsolated } from './isolate.js';
import { startModel } from './model.js';

export const FORGE = [process.execPath, fileURLToPath(new URL('forge-server.js', import.meta.url))];
const TIMEOUT_MS = 100_000;

const pathWith = (node) => [AGENTS_BIN, dirname(node), process.env.PATH].join(delimiter);

function missing(message) {
  throw new Error(message);
}

/** How to start each agent with a model at `url`. `resume` goes on with the last conversation. `files` go in the home. */
const STARTS = {
  claude: (url, { resume }) => ({
    args: [
      ...['-p', 'go', '--permission-mode', 'default', ...(resume ? ['--continue'] : [])],
      ...['--mcp-config', JSON.stringify({ mcpServers: { forge: { command: FORGE[0], args: FORGE.slice(1) } } })],
      ...['--allowedTools', 'Bash', 'mcp__forge'],
    ],
    env: {
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_BASE_URL: url,
      ENABLE_TOOL_SEARCH: 'false',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
  }),
  opencode: (url, { resume }) => ({
    args: ['run', 'go', ...(resume ? ['--continue'] : [])],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'anthropic/scripted',
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'dummy' }, models: { scripted: {} } } },
        mcp: { forge: { type: 'local', command: FORGE } },
      }),
      ...Object.fromEntries(
        ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS'].map((name) => [`OPENCODE_DISABLE_${name}`, '1']),
      ),
      npm_config_offline: 'true',
    },
  }),
  codex: (url, { modelName = 'scripted' }) => ({
    args: [
      ...['exec', '--skip-git-repo-check', '-m', modelName, '-c', 'model_provider="scripted"'],
      ...['-c', `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="KEY"}`],
      'go',
    ],
    env: { KEY: 'dummy' },
  }),
  gemini: (url) => ({
    args: ['-p', 'go', '-m', 'scripted', '--yolo'],
    env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  }),
  copilot: (url, { resume }) => ({
    args: [
      ...['--allow-tool=shell', '--allow-tool=forge', '--allow-all-urls', ...(resume ? ['--continue'] : [])],
      '--additional-mcp-config',
      JSON.stringify({ mcpServers: { forge: { command: FORGE[0], args: FORGE.slice(1), tools: ['*'] } } }),
      ...['-p', 'go'],
    ],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: 'scripted',
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: 'dummy',
    },
  }),
  pi: (url, { resume }) => ({
    args: ['--provider', 'scripted', '--model', 'scripted', ...(resume ? ['--continue'] : []), '-p', 'go'],
    env: {
      PI_OFFLINE: '1',
      PATH: pathWith(process.env.NODE22 ?? missing('pi needs Node 22. Set NODE22 to its path.')),
    },
    files: {
      '.pi/agent/models.json': JSON.stringify({
        providers: {
          scripted: { baseUrl: url, apiKey: 'dummy', api: 'anthropic-messages', models: [{ id: 'scripted' }] },
        },
      }),
      '.pi/agent/mcp.json': JSON.stringify({
        mcpServers: { forge: { command: FORGE[0], args: FORGE.slice(1), exposure: 'direct' } },
      }),
    },
  }),
};

const ENDINGS = { copilot: /\n<shellId: \d+ completed with exit code 0>$/ };

export const shell = (command) => [/^bash$/i, { command, description: 'A step' }];

/** A user with an empty home, whose paths have a space in them. `files` are put in it; `project/` is where they work. */
export function newUser(files = {}) {
  if (!isIsolated()) throw new Error('The agents may run only without a network. Use: npm run test:agents');
  const home = join(folderWith(), 'octo dev');
  function put(named = {}) {
    for (const [name, content] of Object.entries(named)) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), content);
    }
  }
  put({ 'project/.keep': '', ...files });

  async function execute([command, ...args], env) {
    const cwd = join(home, 'project');
    const child = spawn(command, args, {
      cwd,
      env: { PATH: pathWith(process.execPath), HOME: home, PWD: cwd, SHELL: '/bin/bash', ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: TIMEOUT_MS,
    });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    if (code !== 0) throw new Error(`${command} ${args[0]} ended with ${code}: ${stdout}${stderr}`);
    return { stdout, stderr };
  }

  return {
    home,
    prunewire: (...args) => execute([process.execPath, BIN, ...args]),
    /** One conversation. `run` has the flags of `prunewire run`, if the agent is to be started by that. */
    async talk(agent, steps, { run, wrapper = [], args = [], env, resume, modelName } = {}) {
      const model = await startModel(steps, ENDINGS[agent]);
      const start = STARTS[agent](model.url, { resume, modelName });
      put(Object.fromEntries(Object.entries(start.files ?? {}).filter(([name]) => !(name in files))));
      const runner = run ? [process.execPath, BIN, 'run', ...run, '--'] : [];
      const printed = await execute([...runner, ...wrapper, agent, ...start.args, ...args], { ...start.env, ...env });
      return { ...model, ...printed };
    },
  };
}
