// The flags and the help of `mcp` and the commands under it.
import { type Command, Option } from 'commander';
import { namesUrl } from '../../agents/clients/names.ts';
import { define, maxTokensOption, repeatable } from '../define.ts';

export function defineMcp(program: Command): void {
  const mcp = program
    .command('mcp')
    .description('Serve the tools to an MCP client over stdio')
    .summary('Serve the tools over stdio; also mcp wrap, mcp login and mcp logout')
    .option('--level <LEVEL>', "The tools' default: off, safe, lean or dense (default: dense)")
    .enablePositionalOptions();
  define(
    mcp,
    ['rules', 'upstream', 'originals', 'tools', 'log', 'maxBuffered', 'workTimeout'],
    ['prunewire mcp', 'prunewire mcp --allow-private --rules ./rules'],
    async () => (await import('../commands/mcp.ts')).mcp,
  );
  define(
    mcp
      .command('wrap')
      .description("Stand in front of another MCP server, and prune its tools' results")
      .argument('<COMMAND...>', 'The command of a stdio server, or the URL of a Streamable HTTP one')
      .option('--level <LEVEL>', 'off, safe, lean or dense (default: dense)')
      .addOption(maxTokensOption('The most tokens in a result (default: tool-budget)'))
      .option(
        '-H, --header <HEADER>',
        'For a URL: "Name: value", where $VARIABLE is read from the environment (repeatable; also PRUNEWIRE_HEADERS)',
        repeatable,
      )
      .option(
        '--env-header <NAME=VARIABLE>',
        'For a URL: a header that is sent only if the variable is set (repeatable)',
        repeatable,
      )
      .addOption(new Option('--hide-tool <NAME>', "Leaves a tool of the server's out of its list").hideHelp())
      .addOption(new Option('--setup <NOTES>', 'What `setup --remove` needs to undo this entry').hideHelp())
      .passThroughOptions()
      .hook('preAction', (wrap) => {
        // What follows a command is that command's, but what follows a URL is ours.
        const [url = '', ...rest] = wrap.args;
        if (!namesUrl(url)) return;
        const { operands, unknown } = wrap.parseOptions(rest);
        wrap.args = [url, ...operands, ...unknown];
      }),
    ['rules', 'upstream', 'originals', 'log', 'workTimeout'],
    [
      'prunewire mcp wrap -- github-mcp-server stdio',
      'prunewire mcp wrap https://mcp.acme.test/mcp    # signs in if asked to; `prunewire mcp logout` forgets that',
      "prunewire mcp wrap --header 'Authorization: Bearer $TOKEN' https://mcp.acme.test/mcp",
    ],
    async () => (await import('../commands/mcp.ts')).wrap,
  );
  define(
    mcp
      .command('login')
      .description('Sign in to a remote server now, and not when `mcp wrap` first needs it')
      .argument('<URL>', 'The URL, as `mcp wrap` has it')
      .addOption(new Option('--challenge <HEADER>').hideHelp())
      .addOption(new Option('--reach <REACH>').choices(['local', 'public']).hideHelp()),
    ['upstream'],
    ['prunewire mcp login https://mcp.acme.test/mcp'],
    async () => (await import('../commands/login.ts')).login,
  );
  define(
    mcp
      .command('logout')
      .description("Forget the tokens of a remote server's sign-in, or of all")
      .argument('[URL]', 'The URL, as `mcp wrap` has it'),
    [],
    ['prunewire mcp logout https://mcp.acme.test/mcp', 'prunewire mcp logout'],
    async () => (await import('../commands/login.ts')).logout,
  );
}
