// The flags and the help of `rules` and its subcommands.
import { type Command, Option } from 'commander';
import { define } from '../define.ts';

export function defineRules(program: Command): void {
  const rules = program.command('rules').description('List, check, test, explain and write rules');
  const simple = (): Promise<typeof import('../commands/rules.ts')> => import('../commands/rules.ts');
  define(
    rules.command('list').description('List the packs in force').argument('[PACK]').option('--json', 'As JSON'),
    ['rules', 'openTls'],
    ['prunewire rules list'],
    async () => (await simple()).list,
  );
  define(
    rules
      .command('check')
      .description('Check every layer, and any further files or folders')
      .argument('[PATH...]', 'With --openapi, also the name of a pack')
      .option('--openapi <FILE>', "Hold a pack against the vendor's OpenAPI or Swagger description")
      .option('--json', 'With --openapi: the report as JSON'),
    ['rules'],
    ['prunewire rules check', 'prunewire rules check acme.yaml', 'prunewire rules check --openapi openapi.json acme'],
    async () => (await simple()).check,
  );
  define(
    rules
      .command('test')
      .description('Run the examples of packs: what must stay in a response, and what must go')
      .argument('[PACK...]', 'Names, files or folders (default: every pack in force)'),
    ['rules'],
    ['prunewire rules test', 'prunewire rules test acme.yaml'],
    async () => (await import('../commands/test.ts')).test,
  );
  define(
    rules
      .command('explain')
      .description('Show which rule wins for a URL and, given a response, what it cuts')
      .argument('<URL>', 'Or - to go by shape alone')
      .argument('[FILE]', 'A response, or - for stdin')
      .option('--api <PACK>', 'With -: the API, such as aws, whose shapes are tried too')
      .option('--method <METHOD>', "The request's method (default: GET)")
      .option('--level <LEVEL>', 'safe, lean or dense (default: all three)'),
    ['rules', 'openTls'],
    ['prunewire rules explain https://api.acme.test/v1/orders orders.json'],
    async () => (await import('../commands/explain.ts')).explain,
  );
  define(
    rules
      .command('learn')
      .description('Write a draft pack from sample responses, a HAR file, or saved conversations')
      .argument('[FILE...]', 'By default, stdin')
      .option('--url <URL>', 'Where the samples came from; for a HAR, the host to learn')
      .addOption(
        new Option('--tool <NAME>', 'The MCP tool to learn, from the transcripts given or else your own').conflicts(
          'url',
        ),
      )
      .option('--name <NAME>', "The pack's name (default: from the host or the server)")
      .option('--save', 'Put the draft in your rules folder, instead of printing it')
      .option('-o, --out <FILE>', 'Write the draft to a file'),
    ['rules'],
    [
      'prunewire rules learn --url https://api.acme.test/v1/orders orders.json --save',
      'prunewire rules learn traffic.har',
      'prunewire rules learn --tool list_orders',
    ],
    async () => (await import('../commands/learn.ts')).learn,
  );
  define(
    rules
      .command('trust')
      .description("Let this project's .prunewire/rules.d act, as it now stands")
      .option('--revoke', 'Stop trusting it'),
    [],
    ['prunewire rules trust'],
    async () => (await simple()).trust,
  );
  define(
    rules.command('schema').description('Print the JSON Schema of a pack, for editors'),
    [],
    ['prunewire rules schema > pack.schema.json'],
    async () => (await simple()).schema,
  );
}
