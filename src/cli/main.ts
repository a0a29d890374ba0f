import { Command, CommanderError, Option } from 'commander';
import { Problem, UsageError } from '../http/errors.ts';
import { type Context, resolveSettings } from './resolve-settings.ts';
import { flagOf, type Group, SETTING_ENTRIES } from './settings.ts';
import { SHELLS } from './shells.ts';
import { VERSION } from './version.ts';

/** A command's own flags and its arguments. The settings among its flags arrive in the context. */
export interface Invocation<Flags = object> extends Context {
  flags: Flags;
  args: string[];
}

/** Returns the exit code, if it is not 0. */
type Action = (invocation: Invocation<never>) => Promise<number | undefined>;

const HEADINGS: Partial<Record<Group, string>> = {
  address: 'Listening:',
  listen: 'Listening:',
  upstream: 'Reaching upstreams:',
  proxy: 'Limits:',
  store: 'Originals:',
  tools: 'Tools:',
  log: 'Log:',
};

/** Gives a command the flags of some groups of settings, its examples, and an action whose code loads only when it runs. */
function define(command: Command, groups: Group[], examples: string[], load: () => Promise<Action>): void {
  for (const [name, { group, argument, about, initial, list }] of SETTING_ENTRIES) {
    if (!groups.includes(group)) continue;
    const note = list ? ' (repeatable)' : initial && argument ? ` (default: ${initial})` : '';
    const option = new Option(`--${flagOf(name)}${argument && ` <${argument}>`}`, about + note);
    if (list) option.argParser((value: string, earlier: string[] = []) => [...earlier, value]);
    command.addOption(option.helpGroup(HEADINGS[group] ?? 'Options:'));
  }
  command
    .option('--config <FILE>', 'The settings file, instead of config.yaml in the config folder')
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`)
    .action(async () => {
      const flags = command.optsWithGlobals();
      const [context, action] = await Promise.all([resolveSettings(flags), load()]);
      process.exitCode = await action({ ...context, flags: flags as never, args: command.args });
    });
}

function buildProgram(): Command {
  const program = new Command('prunewire')
    .description('Trims JSON API responses in flight, so that AI agents spend their context on facts.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      'after',
      `\nExamples:\n  prunewire demo\n  prunewire run -- claude\n  prunewire serve\n  prunewire help serve`,
    );

  const proxying: Group[] = ['rules', 'level', 'upstream', 'proxy', 'store', 'tools', 'log'];
  define(
    program.command('serve').description('Run the proxy'),
    [...proxying, 'address', 'listen'],
    ['prunewire serve', 'prunewire serve --level lean --mount 8788=https://api.acme.test', 'prunewire serve --dry-run'],
    async () => (await import('./commands/serve.ts')).serve,
  );
  define(
    program
      .command('run')
      .description('Run a command behind a private proxy')
      .argument('<COMMAND...>')
      .passThroughOptions(),
    proxying,
    ['prunewire run -- claude', 'prunewire run --level lean --log-file proxy.log -- python agent.py'],
    async () => (await import('./commands/run.ts')).run,
  );
  define(
    program
      .command('env')
      .description("Print the variables that send a shell's programs through a running proxy")
      .addOption(new Option('--shell <SHELL>', 'By default, from SHELL').choices(SHELLS)),
    ['rules', 'address'],
    [
      'eval "$(prunewire env)"',
      'prunewire env --shell fish | source',
      'prunewire env --shell powershell | Out-String | Invoke-Expression',
    ],
    async () => (await import('./commands/env.ts')).env,
  );
  define(
    program.command('stats').description('Show what has been saved').option('--json', 'As JSON'),
    [],
    ['prunewire stats', 'prunewire stats --json | jq .tokensSaved'],
    async () => (await import('./commands/stats.ts')).stats,
  );
  define(
    program
      .command('prune')
      .description('Prune JSON from a file or stdin to stdout')
      .argument('[FILE]')
      .option('--url <URL>', 'Where the document came from, which picks the rule; otherwise its shape does')
      .option('--method <METHOD>', "That request's method (default: GET)")
      .option('--level <LEVEL>', 'off, safe or lean (default: lean)')
      .option('--fields <PATHS>', 'Keep only these comma-separated paths')
      .option('--max-tokens <N>', 'Shorten text and drop items until the output fits'),
    ['rules'],
    [
      'kubectl get pods -o json | prunewire prune',
      'prunewire prune --url https://api.acme.test/v1/orders --max-tokens 2000 orders.json',
    ],
    async () => (await import('./commands/prune.ts')).prune,
  );

  const mcp = program
    .command('mcp')
    .description('Serve the tools to an MCP client over stdio')
    .enablePositionalOptions();
  define(
    mcp,
    ['rules', 'upstream', 'store', 'tools', 'log'],
    ['prunewire mcp', 'prunewire mcp --allow-private --rules ./rules'],
    async () => (await import('./commands/mcp.ts')).mcp,
  );
  define(
    mcp
      .command('wrap')
      .description("Run another stdio MCP server, and prune its tools' results")
      .argument('<COMMAND...>')
      .option('--level <LEVEL>', 'off, safe or lean (default: lean)')
      .option('--max-tokens <N>', 'The most tokens in a result (default: tool-budget)')
      .passThroughOptions(),
    ['rules', 'store', 'log'],
    ['prunewire mcp wrap -- github-mcp-server stdio'],
    async () => (await import('./commands/mcp.ts')).wrap,
  );
  return program;
}

/** Exit codes: 0 for success, 1 for failure, 2 for a command, setting or rule file that is wrong. */
export async function main(argv: string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // The reader has seen enough, as `head` does.
    if (error.code !== 'EPIPE') throw error;
    process.exit();
  });
  try {
    await buildProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const usage = error instanceof UsageError || error instanceof Problem;
    const fromSystem = typeof (error as NodeJS.ErrnoException).code === 'string';
    if (!usage && !fromSystem) throw error;
    process.stderr.write(`prunewire: ${(error as Error).message}\n`, () => process.exit(usage ? 2 : 1));
  }
}
