import type { Invocation } from '../define.ts';
import { openSidecar } from '../sidecar.ts';
import { warn } from '../terminal.ts';
import { builtInTools, messageLimit, openKit, toolboxOf } from '../tool-wiring.ts';
import { flagValue, wholeNumber } from '../values.ts';

/** JSON writes a control character as six. */
const WORST_ESCAPING = 6;

export async function mcp(invocation: Invocation): Promise<undefined> {
  const [parts, { serveOverStdio }] = await Promise.all([openSidecar(invocation), import('../../mcp/stdio.ts')]);
  const { tools, close } = builtInTools(parts);
  if (process.stdin.isTTY) warn('This is an MCP server, waiting for a client on stdin. Press Ctrl-D to leave.');
  try {
    await serveOverStdio(toolboxOf(tools), messageLimit(parts.settings, WORST_ESCAPING));
  } finally {
    await close();
    parts.store.close();
  }
}

export async function wrap(invocation: Invocation<{ level?: string; maxTokens?: string }>): Promise<number> {
  const { settings, flags, args } = invocation;
  const budget = flagValue('--max-tokens', flags.maxTokens, wholeNumber(100)) ?? settings.toolBudget;
  const [parts, { wrapServer }] = await Promise.all([openSidecar(invocation), import('../../mcp/wrap.ts')]);
  const { kit, close } = openKit(parts);
  try {
    // The `level` setting is the proxy's. Here the reader is a model.
    const level = flags.level ? settings.level : 'lean';
    return await wrapServer(args, { kit: { ...kit, budget }, level, warn: parts.warn });
  } finally {
    await close();
    parts.store.close();
  }
}
