// The flags and the help of `replay`, `run`, `setup` and `hook`.
import { Argument, type Command, Option } from 'commander';
import { AGENT_NAMES, HOOKED_AGENTS } from '../../agents/names.ts';
import { define, HOOK_SETTINGS, PROXY_SETTINGS } from '../define.ts';

export function defineAgents(program: Command): void {
  define(
    program
      .command('replay')
      .description(
        'Show what Prunewire would have saved in your saved conversations. It runs, sends and stores nothing',
      )
      .argument('[PATH...]', 'Transcripts, or folders of them (default: those of Claude Code, Codex and pi)')
      .option('--json', 'As JSON')
      .option('--max-tokens <N>', "The most tokens in an output that the hook cuts (default: the agent's cap)"),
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
      .option('--max-tokens <N>', "The most tokens in an output that the hook cuts (default: the agent's cap)")
      .passThroughOptions(),
    [...PROXY_SETTINGS, 'hook'],
    ['prunewire run -- claude', 'prunewire run --level lean --log-file proxy.log -- python agent.py'],
    async () => (await import('../commands/run.ts')).run,
  );
  define(
    program
      .command('setup')
      .description('Give an agent the hook, or else the tools, for good')
      .addArgument(new Argument('<AGENT>').choices(AGENT_NAMES))
      .option('--remove', 'Undo that'),
    [],
    ['prunewire setup claude', 'prunewire setup codex --remove'],
    async () => (await import('../commands/setup.ts')).setup,
  );
  define(
    program
      .command('hook', { hidden: true })
      .description("The process of an agent's hook, which the agent itself starts")
      .addArgument(new Argument('<AGENT>').choices(HOOKED_AGENTS))
      .argument('[AGENT-ARGUMENT...]', 'Those that may bring hooks of your own')
      .option('--run <TAG>', 'The run that it belongs to')
      .option('--max-tokens <N>', 'The most tokens in an output'),
    HOOK_SETTINGS,
    ['prunewire hook claude'],
    async () => (await import('../commands/hook.ts')).hook,
  );
}
