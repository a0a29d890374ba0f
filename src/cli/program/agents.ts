// The flags and the help of `replay`, `run`, `setup` and `hook`.
import { Argument, type Command, Option } from 'commander';
import { CLIENT_NAMES } from '../../agents/clients/names.ts';
import { AGENT_NAMES, HOOKED_AGENTS } from '../../agents/names.ts';
import { define, HOOK_SETTINGS, maxTokensOption, PROXY_SETTINGS } from '../define.ts';

export function defineAgents(program: Command): void {
  define(
    program
      .command('replay')
      .description(
        'Show what Prunewire would have saved in your saved conversations. It runs, sends and stores nothing',
      )
      .argument('[PATH...]', 'Transcripts, or folders of them (default: those of Claude Code, Codex and pi)')
      .option('--json', 'As JSON')
      .addOption(maxTokensOption("The most tokens in an output that the hook cuts (default: the agent's cap)")),
    ['rules', 'maxBody', 'hookLevel', 'hookSkipServer', 'hookSkipTool', 'hookSkipCommand'],
    [
      'prunewire replay',
      'prunewire replay --rules my-rules/ ~/.claude/projects/my-project',
      'prunewire replay --json | jq .tokens',
    ],
    async () => (await import('../commands/replay.ts')).replay,
  );
  define(
    program
      .command('run')
      .description('Run a command behind a private proxy; Claude Code, opencode, Copilot CLI and pi get the hook too')
      .argument('<COMMAND...>')
      .addOption(
        new Option('--agent <AGENT>', 'The agent that the command starts, if it is a wrapper').choices(HOOKED_AGENTS),
      )
      .option('--level <LEVEL>', 'Cut on the wire too, for every program: off, safe, lean or dense (default: off)')
      .option('--no-hook', 'Leave the agent without the hook')
      .addOption(maxTokensOption("The most tokens in an output that the hook cuts (default: the agent's cap)"))
      .passThroughOptions(),
    [...PROXY_SETTINGS, 'hook'],
    ['prunewire run -- claude', 'prunewire run --level lean --log-file proxy.log -- python agent.py'],
    async () => (await import('../commands/run.ts')).run,
  );
  define(
    program
      .command('setup')
      .description(
        'Give an agent the hook or the tools for good, or wrap its MCP servers. With no name, list what is covered',
      )
      .summary('Cover an agent or an MCP client for good, or list what is covered')
      .addArgument(new Argument('[AGENT]').choices([...new Set([...AGENT_NAMES, ...CLIENT_NAMES])]))
      .option('--wrap', `Put its MCP servers behind \`mcp wrap\`: ${CLIENT_NAMES.join(', ')}`)
      .option('--project', "With --wrap: those in this folder's settings, and not in yours")
      .option('--remove', 'Undo all that or, with --wrap, only the wrapping'),
    [],
    ['prunewire setup', 'prunewire setup claude', 'prunewire setup cursor --wrap', 'prunewire setup codex --remove'],
    async () => (await import('../commands/setup.ts')).setup,
  );
  define(
    program
      .command('hook', { hidden: true })
      .description("The process of an agent's hook, which the agent itself starts")
      .addArgument(new Argument('<AGENT>').choices(HOOKED_AGENTS))
      .argument('[AGENT-ARGUMENT...]', 'Those that may bring hooks of your own')
      .option('--run <TAG>', 'The run that it belongs to')
      .addOption(maxTokensOption('The most tokens in an output')),
    HOOK_SETTINGS,
    ['prunewire hook claude'],
    async () => (await import('../commands/hook.ts')).hook,
  );
}
