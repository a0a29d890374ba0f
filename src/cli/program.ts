// The commands, in the order of the help. Each one's code, in commands/, loads only when it runs.
import { Command, Option } from 'commander';
import { VERSION } from '../app/version.ts';
import { SHELLS } from '../client-setup/shells.ts';
import { define, maxTokensOption, PROXY_SETTINGS } from './define.ts';
import { defineAgents } from './program/agents.ts';
import { defineMcp } from './program/mcp.ts';
import { defineRules } from './program/rules.ts';

export function buildProgram(): Command {
  const program = new Command('prunewire')
    .description('Trims JSON API responses in flight, so that AI agents spend their context on facts.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText(
      'after',
      `\nExamples:\n  prunewire demo\n  prunewire run -- claude\n  prunewire serve\n  prunewire help serve`,
    );

  define(
    program.command('serve').description('Run the proxy'),
    [...PROXY_SETTINGS, 'level', 'address', 'listen'],
    ['prunewire serve', 'prunewire serve --level lean --mount 8788=https://api.acme.test', 'prunewire serve --dry-run'],
    async () => (await import('./commands/serve.ts')).serve,
  );
  defineAgents(program);
  define(
    program
      .command('env')
      .description("Print the variables that send a shell's programs through a running proxy")
      .addOption(new Option('--shell <SHELL>', 'By default, from SHELL').choices(SHELLS))
      .option('--level <LEVEL>', 'Cut what those programs fetch: off, safe, lean or dense (default: off)'),
    ['rules', 'address'],
    [
      'eval "$(prunewire env --level safe)"',
      'prunewire env --shell fish | source',
      'prunewire env --shell powershell | Out-String | Invoke-Expression',
    ],
    async () => (await import('./commands/env.ts')).env,
  );
  define(
    program
      .command('dashboard')
      .description('Open the page that shows what your agents did not see, and why')
      .option('--port <PORT>', 'The port to listen on (default: a free one)')
      .option('--no-open', 'Only print its address'),
    ['host', 'token', 'publicUrl', 'serverName', 'workTimeout'],
    ['prunewire dashboard', 'prunewire dashboard --port 8790 --no-open'],
    async () => (await import('./commands/dashboard.ts')).dashboard,
  );
  define(
    program.command('token').description("Print the secret that opens the dashboard's data and /mcp"),
    [],
    ['prunewire token'],
    async () => (await import('./commands/token.ts')).token,
  );
  define(
    program.command('stats').description('Show what has been saved').option('--json', 'As JSON'),
    [],
    ['prunewire stats', 'prunewire stats --json | jq .tokensSaved'],
    async () => (await import('./commands/stats.ts')).stats,
  );
  define(
    program.command('clear').description('Delete the originals and the record of requests that are on disk'),
    ['storeDir'],
    ['prunewire clear'],
    async () => (await import('./commands/clear.ts')).clear,
  );
  define(
    program
      .command('prune')
      .description('Prune JSON from a file or stdin to stdout')
      .argument('[FILE]')
      .option('--url <URL>', 'Where the document came from, which picks the rule')
      .option('--api <PACK>', 'Without a URL: the API, such as aws, whose rules may know the document by its shape')
      .option('--method <METHOD>', "That request's method (default: GET)")
      .option('--level <LEVEL>', 'off, safe, lean or dense (default: lean)')
      .option('--fields <PATHS>', 'Keep only these comma-separated paths')
      .addOption(maxTokensOption('Shorten text and drop items until the output fits', 1)),
    ['rules', 'maxBody', 'workTimeout'],
    [
      'kubectl get pods -o json | prunewire prune',
      'prunewire prune --url https://api.acme.test/v1/orders --max-tokens 2000 orders.json',
    ],
    async () => (await import('./commands/prune.ts')).prune,
  );
  define(
    program
      .command('expand')
      .description('Print the original that a marker names, byte for byte')
      .argument('<HANDLE>', "The end of the marker: a handle, or the original's URL")
      .option('--jq <FILTER>', 'Print only this part of a JSON original')
      // A handle may start with a dash.
      .allowUnknownOption(),
    ['store', 'storeDir', 'port', 'workTimeout'],
    ['prunewire expand Zk3v9QmB1xT0aLw2 > order.json', "prunewire expand Zk3v9QmB1xT0aLw2 --jq '.items[0]'"],
    async () => (await import('./commands/expand.ts')).expand,
  );
  define(
    program
      .command('unfold')
      .description('Write out in full what the level dense folded, from a file or stdin to stdout')
      .argument('[FILE]'),
    [],
    ['prunewire prune --level dense orders.json | prunewire unfold | jq .'],
    async () => (await import('./commands/unfold.ts')).unfold,
  );

  defineMcp(program);
  defineRules(program);
  define(
    program.command('doctor').description('Check the proxy, the rules, the CA, your clients and your agents'),
    ['rules', 'address'],
    ['prunewire doctor', 'prunewire run -- prunewire doctor'],
    async () => (await import('./commands/doctor.ts')).doctor,
  );
  define(
    program
      .command('demo')
      .description('See it work on a sample API, with no network')
      .option('--record', 'Keep its requests, for the dashboard to show'),
    [],
    ['prunewire demo'],
    async () => (await import('./commands/demo.ts')).demo,
  );
  return program;
}
