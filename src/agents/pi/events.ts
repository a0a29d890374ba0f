// Answers the events that our extension, cli/pi-extension.ts, passes on from pi.
import type { Block, Call, Hook } from '../hook.ts';
import { type Before, type Reply, replyBefore } from '../relay.ts';

export interface ToolResult {
  toolName: string;
  content: Block[];
  /** Past the cap, `fullOutputPath` is the file that holds the whole output. */
  details?: { server?: string | undefined; tool?: string | undefined; fullOutputPath?: string | undefined };
  isError?: boolean;
}

export type Event = Before | { kind: 'result'; result: ToolResult; input: unknown; canExpand: boolean };

export const SHELL_TOOL = 'bash';
export const SHELL_CAP = { bytes: 51_200, lines: 2000 };
const RESULT_CAP = { bytes: 20_480 };

/** What pi writes around the end of a command's output, and around both ends of an MCP result. */
const NOTES = /^Warning: truncated output .*\nTotal output lines: \d+\n\n|\n\n\[(?:Showing|Full output:) .*\]$/g;
const GAP = /…\d+ chars truncated…/;

/** pi calls an MCP tool mcp__SERVER__NAME. Undefined for any other tool. */
export function mcpCallOf(tool: string, args: unknown, details?: ToolResult['details']): Call | undefined {
  const [prefix, server, ...name] = tool.split('__');
  if (prefix !== 'mcp' || name.length === 0) return undefined;
  return { name: details?.tool ?? name.join('__'), server: details?.server ?? server, args };
}

/** Whether what is shown of a saved output is as pi left it. If not, another extension has changed it. */
function isPartOf(whole: string, shown: string): boolean {
  const ends = shown.replace(NOTES, '').split(GAP);
  const end = ends.pop()?.trimEnd() ?? '';
  return end !== '' && whole.trimEnd().endsWith(end) && whole.startsWith(ends[0] ?? '');
}

/** What the model should get in place of a result, if anything. `read` gives the whole of a saved one. */
export async function cutToolResult(
  hook: Hook,
  { toolName: tool, content, details }: ToolResult,
  input: unknown,
  read: (file: string, shown: string) => Promise<string | undefined>,
  canExpand = true,
): Promise<Block[] | undefined> {
  const call = mcpCallOf(tool, input, details);
  const file = details?.fullOutputPath;
  const shown = content.flatMap(({ text }) => text ?? []).join('\n');
  const output = { tool, canExpand, ...(file ? { cap: call ? RESULT_CAP : SHELL_CAP, preview: shown } : { cap: {} }) };
  const whole = async (): Promise<string | undefined> => (file ? read(file, shown) : shown);
  const blocksWith = (text: string | undefined): Block[] | undefined =>
    text === undefined ? undefined : [{ type: 'text', text }, ...content.filter(({ type }) => type !== 'text')];
  if (!call) return blocksWith(await hook.cutPrinted((input as { command: string }).command, whole, output));
  const blocks = file ? blocksWith(await whole()) : content;
  return blocks && hook.cutResult(call, blocks, output);
}

export async function answer(hook: Hook, event: Event): Promise<Reply> {
  if (event.kind === 'before') return replyBefore(hook, event);
  const read = async (file: string, shown: string): Promise<string | undefined> => {
    const whole = await hook.readSaved(file);
    return whole && isPartOf(whole, shown) ? whole : undefined;
  };
  return { content: await cutToolResult(hook, event.result, event.input, read, event.canExpand) };
}
