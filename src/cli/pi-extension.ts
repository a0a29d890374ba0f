// Runs inside pi, and passes its events on to the hook's process.
import type { Launch } from '../agents/agent.ts';
import { type Event, mcpCallOf, SHELL_TOOL, type ToolResult } from '../agents/pi/events.ts';
import { argsThatMatter } from '../agents/pi/flags.ts';
import { type HookClient, startHook } from './hook-client.ts';

/** As much of pi's extension interface as is used. */
interface Pi {
  on<Given>(name: string, handler: (event: Given, context: Context) => unknown): void;
  registerTool(tool: object): void;
  getActiveTools(): string[];
  getAllTools(): { name: string }[];
}

interface Context {
  cwd: string;
  hasUI: boolean;
  ui: { notify(message: string, kind: 'warning'): void };
}

interface ToolCall {
  toolName: string;
  toolCallId: string;
  /** A script made the call, and needs its data as it is. */
  parentToolCallId?: string;
  input: { command: string };
}

export function startExtension(pi: Pi, launch: Launch): void {
  let hook: HookClient<Event> | undefined;
  let expand = 'expand';
  /** The arguments of the model's own calls, until their results come. */
  const inputs = new Map<string, unknown>();

  pi.on('session_start', async (_, { cwd, hasUI, ui }) => {
    const notify = (notice: string): void => (hasUI ? ui.notify(notice, 'warning') : console.error(notice));
    const args = [...launch.args, '--', ...argsThatMatter(process.argv)];
    try {
      hook = await startHook('pi', { ...launch, args }, cwd, notify);
    } catch (error) {
      notify(`Prunewire: the hook is off, because it did not start: ${(error as Error).message}`);
    }
    const [tool] = hook?.tools ?? [];
    if (!hook || !tool) return;
    const { call } = hook;
    if (pi.getAllTools().some(({ name }) => name === tool.name)) expand = `prunewire_${tool.name}`;
    pi.registerTool({
      name: expand,
      label: expand,
      description: tool.description,
      parameters: tool.inputSchema,
      annotations: tool.annotations,
      async execute(_id: string, given: Record<string, unknown>): Promise<object> {
        const { text, isError } = await call(tool.name, given);
        return { content: [{ type: 'text', text }], details: {}, isError };
      },
    });
  });
  pi.on('session_shutdown', () => hook?.close());

  pi.on<ToolCall>('tool_call', async ({ toolName, toolCallId, parentToolCallId, input }, { cwd }) => {
    const call = mcpCallOf(toolName, input);
    if (!hook || (!call && toolName !== SHELL_TOOL)) return undefined;
    const { refusal } = await hook.ask({ kind: 'before', action: call ?? { command: input?.command, cwd } });
    if (!parentToolCallId) inputs.set(toolCallId, input);
    return refusal ? { block: true, reason: refusal } : undefined;
  });

  // This comes after every handler of `tool_result`, so one that redacts has seen the output as it was.
  pi.on<{ message: ToolResult & { toolCallId: string } }>('message_end', async ({ message }) => {
    const input = inputs.get(message.toolCallId);
    if (!hook || !inputs.delete(message.toolCallId) || message.isError) return undefined;
    const { toolName, content, details } = message;
    const { server, tool, fullOutputPath } = details ?? {};
    const result = { toolName, content, details: { server, tool, fullOutputPath } };
    const reply = await hook.ask({ kind: 'result', result, input, canExpand: pi.getActiveTools().includes(expand) });
    return reply.content && { message: { ...message, content: reply.content } };
  });
}
