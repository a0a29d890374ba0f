import { namesUrl } from '../../agents/clients/names.ts';
import { openSidecar, type Sidecar } from '../../app/sidecar.ts';
import { preferringDisk } from '../../app/store.ts';
import { messageLimit } from '../../app/tools.ts';
import { VERSION } from '../../app/version.ts';
import { UsageError } from '../../http/errors.ts';
import { ENDING_SIGNALS } from '../../mcp/lines.ts';
import type { WrappedServer, Wrapper } from '../../mcp/wrap/wrap.ts';
import { defineBuiltInTools } from '../../tools/built-in.ts';
import { Toolbox } from '../../tools/toolbox.ts';
import { flagLevel, type Invocation } from '../define.ts';
import { warn } from '../terminal.ts';

/** JSON writes a control character as six. */
const WORST_ESCAPING = 6;
/** After a signal we leave by then, even if replies still wait for a reader. */
const EXIT_MS = 2000;

const exitSoon = (): void => void setTimeout(() => process.exit(), EXIT_MS).unref();

async function open(invocation: Invocation, way: 'tools' | 'wrap'): Promise<Sidecar> {
  const sidecar = await openSidecar({ ...invocation, settings: preferringDisk(invocation) }, way, warn);
  // Closing saves the totals before it waits for anything, so this also covers an exit that cannot wait.
  process.once('exit', () => void sidecar.reporter.savings.close());
  return sidecar;
}

export async function mcp(invocation: Invocation<{ level?: string }>): Promise<undefined> {
  const [sidecar, { serveOverStdio }] = await Promise.all([open(invocation, 'tools'), import('../../mcp/stdio.ts')]);
  const toolbox = new Toolbox(
    'prunewire',
    VERSION,
    defineBuiltInTools({ ...sidecar.services, level: flagLevel(invocation, 'dense') }),
  );
  if (process.stdin.isTTY) warn('This is an MCP server, waiting for a client on stdin. Press Ctrl-D to leave.');
  const stop = new AbortController();
  stop.signal.addEventListener('abort', exitSoon);
  for (const signal of ENDING_SIGNALS) process.once(signal, () => stop.abort());
  try {
    await serveOverStdio(toolbox, messageLimit(invocation.settings, WORST_ESCAPING), stop.signal);
  } finally {
    await sidecar.close();
  }
}

type WrapInvocation = Invocation<{
  level?: string;
  maxTokens?: number;
  header?: string[];
  envHeader?: string[];
  hideTool?: string;
}>;

interface Wrapped {
  open(wrapper: Wrapper): WrappedServer;
  close?(): Promise<void>;
}

const headersFromVariables = ({ flags, env }: WrapInvocation): string[] =>
  (flags.envHeader ?? []).flatMap((pair) => {
    const [, name, variable = ''] = /^([^=]+)=(\w+)$/.exec(pair) ?? [];
    if (!name) throw new UsageError('--env-header: write it as Name=VARIABLE.');
    return env[variable] ? `${name}: \${${variable}}` : [];
  });

/** The server that the arguments name: by its URL, or by its command. */
async function wrappedBy(invocation: WrapInvocation): Promise<Wrapped> {
  const { args, flags } = invocation;
  const [url = ''] = args;
  if (!namesUrl(url)) {
    if (flags.header || flags.envHeader)
      throw new UsageError('--header is for a URL. A command inherits the environment instead.');
    const { startChild } = await import('../../mcp/wrap/child.ts');
    return { open: (wrapper) => startChild(args, wrapper) };
  }
  if (args.length > 1) throw new UsageError('Only flags of `mcp wrap` may follow the URL. Put a header in quotes.');
  const [{ openRemote }, { authorized }, { signInApart }, { Remote }] = await Promise.all([
    import('../../app/remote.ts'),
    import('../../app/sign-in.ts'),
    import('../sign-in-process.ts'),
    import('../../mcp/remote/remote.ts'),
  ]);
  const leaving = new AbortController();
  const way = openRemote(invocation, url, [...headersFromVariables(invocation), ...(flags.header ?? [])]);
  const server = authorized(invocation, way, (asked) => signInApart(invocation, asked, leaving.signal));
  return {
    open: (wrapper) => new Remote(server, wrapper),
    close() {
      leaving.abort();
      return server.close();
    },
  };
}

export async function wrap(invocation: WrapInvocation): Promise<number> {
  const tokens = invocation.flags.maxTokens;
  const [wrapped, sidecar, { wrapServer }] = await Promise.all([
    wrappedBy(invocation),
    open(invocation, 'wrap'),
    import('../../mcp/wrap/wrap.ts'),
  ]);
  const chosen = tokens && { budget: { tokens }, budgetIsDefault: false };
  const services = { ...sidecar.services, level: flagLevel(invocation, 'dense'), ...chosen };
  process.once('SIGTERM', exitSoon);
  try {
    // It is set here, so that it stands even if `exitSoon` does not wait for the rest.
    process.exitCode = await wrapServer(wrapped.open, {
      services,
      warn: sidecar.warn,
      hiddenTool: invocation.flags.hideTool,
    });
    return process.exitCode;
  } finally {
    await Promise.all([wrapped.close?.(), sidecar.close()]);
  }
}
