// Copilot CLI gets an MCP server, and a file of hooks that pass its events on to that server.
import { join } from 'node:path';
import type { Agent, Hooking } from '../agent.ts';
import { withOptions } from '../args.ts';
import { jsonServer, SIGNATURE, wholeFile } from '../entries.ts';
import { EVENT_TIMEOUT_MS } from '../names.ts';
import { answer, CAP, SHELL_TOOL } from './events.ts';
import { homeOf, obstacles, SERVER, sandboxed } from './obstacles.ts';
import { lineFor, listen } from './socket.ts';

const PROGRAM = /(?:^|[/\\])copilot(?:@.*)?$/;
const SUBCOMMANDS =
  'app login help init config update version workflow sessions memories plugin mcp skill instruction lsp sandbox completion';

function hooksOf(underRun: boolean): string {
  const hook = (event: string, matcher?: string): [string, object[]] => [
    event,
    [
      {
        type: 'command',
        matcher,
        bash: lineFor(event, underRun),
        powershell: 'exit 0',
        timeoutSec: EVENT_TIMEOUT_MS / 1000,
      },
    ],
  ];
  // Only an MCP tool has a dash in its name.
  const tools = `${SHELL_TOOL}|.+-.+`;
  const hooks = [hook('preToolUse', tools), hook('postToolUse', tools), hook('preMcpToolCall'), hook('subagentStart')];
  return `${JSON.stringify({ version: 1, description: SIGNATURE, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}

const attach: Hooking['attach'] = (launch, folder, { args }) => {
  const plugin = join(folder, 'prunewire');
  // A plugin's own server would start in the plugin's folder, and miss the project's rules.
  const servers = join(folder, 'servers.json');
  const files = {
    [join(plugin, 'plugin.json')]: JSON.stringify({ name: 'prunewire', hooks: 'hooks.json' }),
    [join(plugin, 'hooks.json')]: hooksOf(true),
    [servers]: JSON.stringify({ mcpServers: { [SERVER]: launch } }),
  };
  const options = [`--plugin-dir=${plugin}`, `--additional-mcp-config=@${servers}`];
  return { files, args: withOptions(args, options, PROGRAM, SUBCOMMANDS.split(' ')) };
};

export const copilot: Agent = {
  title: 'Copilot CLI',
  hooking: { resultCap: CAP, attach, obstacles, sandboxed, answer, listen },
  entries: (launch, place) => [
    jsonServer(join(homeOf(place), 'mcp-config.json'), launch, SERVER),
    wholeFile(join(homeOf(place), 'hooks', 'prunewire.json'), hooksOf(false)),
  ],
};
