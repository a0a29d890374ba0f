// Claude Code gets a plugin. Its hooks call a tool of the plugin's own MCP server, so that no call starts a process.
import { delimiter, join } from 'node:path';
import type { Agent, Hooking, Launch } from '../agent.ts';
import { SIGNATURE, wholeFile } from '../entries.ts';
import { EVENT_TIMEOUT_MS, EVENT_TOOL } from '../names.ts';
import { answer, EVENT_FIELDS, LONE_SERVER, MARGIN, RESULT_CHARACTERS, SERVER, SHELL_TOOL } from './events.ts';
import { argsThatMatter } from './flags.ts';
import { configFolderOf } from './folders.ts';
import { obstacles, sandboxed } from './obstacles.ts';
import { manifestIn, PLUGIN_NAME } from './sources.ts';

/** `alwaysLoad` keeps `expand` in the model's sight where other servers' tools must be searched for. */
const serverOf = (launch: Launch): object => ({ ...launch, alwaysLoad: true });

/** Without a launch, the hooks call a server that is configured apart from the plugin. */
function manifestOf(launch: Launch | undefined): string {
  const hook = {
    type: 'mcp_tool',
    server: launch ? `plugin:${PLUGIN_NAME}:${SERVER}` : LONE_SERVER,
    tool: EVENT_TOOL,
    input: Object.fromEntries(EVENT_FIELDS.map((field) => [field, `\${${field}}`])),
    timeout: EVENT_TIMEOUT_MS / 1000,
  };
  const hooks = [{ matcher: `^(${SHELL_TOOL}|mcp__.*)$`, hooks: [hook] }];
  const manifest = {
    name: PLUGIN_NAME,
    description: `Trims JSON from APIs before the model reads it. ${SIGNATURE}`,
    mcpServers: launch && { [SERVER]: serverOf(launch) },
    hooks: { PreToolUse: hooks, PostToolUse: hooks },
  };
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

const attach: Hooking['attach'] = (launch, folder, { env, args }) => {
  const plugin = join(folder, PLUGIN_NAME);
  // That flag drops a plugin's server, and keeps those of --mcp-config.
  const strict = args.includes('--strict-mcp-config');
  return {
    files: { [manifestIn(plugin)]: manifestOf(strict ? undefined : launch) },
    // A variable, unlike --plugin-dir, reaches Claude Code through any wrapper.
    env: { CLAUDE_CODE_PLUGIN_DIRS: [env.CLAUDE_CODE_PLUGIN_DIRS, plugin].filter(Boolean).join(delimiter) },
    args: strict
      ? args.toSpliced(
          args.indexOf('--strict-mcp-config'),
          0,
          '--mcp-config',
          JSON.stringify({ mcpServers: { [LONE_SERVER]: serverOf(launch) } }),
        )
      : args,
  };
};

export const claude: Agent = {
  title: 'Claude Code',
  hooking: {
    resultCap: { bytes: RESULT_CHARACTERS - MARGIN },
    attach,
    argsThatMatter,
    obstacles,
    sandboxed,
    answer,
    noticeKey: 'systemMessage',
  },
  // A plugin in the skills folder is loaded with no entry in any settings file.
  entries: (launch, place) => [
    wholeFile(manifestIn(join(configFolderOf(place), 'skills', PLUGIN_NAME)), manifestOf(launch)),
  ],
};
