// Answers Copilot's events.
import { basename } from 'node:path';
import type { Call, Hook } from '../hook.ts';

interface ToolEvent {
  sessionId: string;
  cwd: string;
  toolName: string;
  toolArgs: { command: string };
}
type Result = ToolEvent & { toolResult: { resultType: string; textResultForLlm: string } };
type Event =
  | ({ event: 'preToolUse' } & ToolEvent)
  | ({ event: 'postToolUse' } & Result)
  | { event: 'preMcpToolCall'; serverName: string; toolName: string }
  | { event: 'subagentStart'; agentId: string; agentType: string };

export const SHELL_TOOL = 'bash';
/** Copilot's 20 KB, less room for the line that ends a command's output. */
export const CAP = { bytes: 20_480 - 200 };

/** A failed command is a success too. Only this line tells. */
const SUCCEEDED = /\n<shellId: [^\n]* completed with exit code 0>$/;
/** What stands for an output past the cap. */
const SAVED =
  /^Output too large to read at once \([^)]*\)\. Saved to: (.+)\n.*\n\nPreview \(first \d+ chars\):\n([\s\S]+)/;
const SAVED_NAME = /^\d+-copilot-tool-output-[\w-]+\.\w+$/;

/** By Copilot's name for it, SERVER-NAME, which cannot be split for certain: both parts may have dashes. */
const mcpTools = new Map<string, Omit<Call, 'args'>>();
/** The subagents that have only some of the tools. A subagent's events carry its id as that of their session. */
const withoutExpand = new Set<string>();

function callOf({ toolName, toolArgs: args }: ToolEvent): Call {
  const dash = toolName.lastIndexOf('-');
  return { ...(mcpTools.get(toolName) ?? { server: toolName.slice(0, dash), name: toolName.slice(dash + 1) }), args };
}

/** Any server's text could claim to be a preview. Copilot indents JSON as it saves it. */
async function wholeOf(hook: Hook, file: string, preview: string): Promise<string | undefined> {
  const whole = SAVED_NAME.test(basename(file)) ? await hook.readSaved(file) : undefined;
  const bare = (text: string): string => text.replace(/[\s\uFFFD]+/g, '');
  return whole && bare(whole.slice(0, CAP.bytes)).startsWith(bare(preview)) ? whole : undefined;
}

async function after(hook: Hook, event: Result): Promise<string | undefined> {
  const { toolName: tool, toolArgs, toolResult, cwd, sessionId } = event;
  const { resultType, textResultForLlm: shown } = toolResult;
  const ending = tool === SHELL_TOOL ? SUCCEEDED.exec(shown)?.[0] : '';
  if (resultType !== 'success' || ending === undefined) return undefined;
  const text = shown.slice(0, shown.length - ending.length);
  const [, file, preview = ''] = SAVED.exec(text) ?? [];
  const read = async (): Promise<string | undefined> => (file ? wholeOf(hook, file, preview) : text);
  const known = { tool, canExpand: !withoutExpand.has(sessionId), now: { cwd, transcript: '' } };
  const output = { ...known, ...(file ? { cap: CAP, preview: text } : { cap: {} }) };
  if (tool === SHELL_TOOL) return (await hook.cutPrinted(toolArgs.command, read, output))?.trimEnd().concat(ending);
  const whole = await read();
  const blocks = whole ? await hook.cutResult(callOf(event), [{ type: 'text', text: whole }], output) : undefined;
  return blocks?.map((block) => block.text).join('\n');
}

export async function answer(hook: Hook, event: Event): Promise<object | undefined> {
  switch (event.event) {
    case 'preMcpToolCall': {
      const { serverName: server, toolName: name } = event;
      return void mcpTools.set(`${server}-${name}`.replace(/[^\w-]/g, '-'), { server, name });
    }
    case 'subagentStart':
      return void (event.agentType === 'general-purpose' || withoutExpand.add(event.agentId));
    case 'preToolUse': {
      const { toolName, toolArgs, cwd } = event;
      const refusal = await hook.refusal(toolName === SHELL_TOOL ? { command: toolArgs.command, cwd } : callOf(event));
      // To allow a call would skip the user's approval.
      return refusal ? { permissionDecision: 'deny', permissionDecisionReason: refusal } : undefined;
    }
    case 'postToolUse': {
      const textResultForLlm = await after(hook, event);
      return textResultForLlm ? { modifiedResult: { ...event.toolResult, textResultForLlm } } : undefined;
    }
  }
}
