// Runs inside opencode, and passes its events on to the hook's process.
import { resolve } from 'node:path';
import { z } from 'zod';
import type { Launch } from '../agents/agent.ts';
import type { Block, Call } from '../agents/hook.ts';
import type { Event, Limits } from '../agents/opencode/events.ts';
import { type Lingering, linger } from '../agents/opencode/linger.ts';
import { startHook } from './hook-client.ts';

/** As much of opencode's plugin interface as is used. */
interface PluginInput {
  directory: string;
  client: { tui: { showToast(request: { body: { message: string; variant: string } }): Promise<unknown> } };
}

interface ToolCall {
  tool: string;
  callID: string;
  args: { command: string; workdir?: string };
}

interface ToolOutput {
  output: string;
  metadata: { truncated?: boolean; outputPath?: string };
  content?: Block[];
  isError?: boolean;
}

/** In code mode a program calls the tools, and each call's id is the program's and a number. It needs the data as it is. */
const CALLED_BY_PROGRAM = /\/\d+$/;

export async function startPlugin({ directory, client }: PluginInput, launch: Launch): Promise<object> {
  const hook = await startHook<Event>('opencode', launch, directory, (message) => {
    client.tui.showToast({ body: { message, variant: 'warning' } }).catch(() => {});
    if (!process.stderr.isTTY) process.stderr.write(`${message}\n`);
  });
  if (!hook) return {};
  const { tools, ask } = hook;

  let servers: string[] = [];
  let limits: Limits = {};
  /** By the id of a call that is an API call. */
  const apiCalls = new Map<string, Lingering | undefined>();
  /** opencode calls an MCP tool SERVER_NAME. Undefined for any other tool. */
  const mcpCallOf = (tool: string, args: unknown): Call | undefined => {
    const server = servers.find((each) => tool.startsWith(`${each}_`));
    return server === undefined ? undefined : { server, name: tool.slice(server.length + 1), args };
  };

  return {
    tool: Object.fromEntries(
      tools.map(({ name, description, inputSchema }) => {
        const execute = async (args: Record<string, unknown>): Promise<string> => (await hook.call(name, args)).text;
        const { shape } = z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema) as z.ZodObject;
        return [name, { description, args: shape, execute }];
      }),
    ),
    async config({ mcp = {}, tool_output = {} }: { mcp?: object; tool_output?: Limits }): Promise<void> {
      servers = Object.keys(mcp)
        .map((name) => name.replace(/[^\w-]/g, '_'))
        .sort((a, b) => b.length - a.length);
      limits = tool_output;
    },
    dispose: (): Promise<void> => hook.close(),
    async 'tool.execute.before'({ tool, callID }: ToolCall, { args }: ToolCall): Promise<void> {
      const action =
        tool === 'bash'
          ? { command: args.command, cwd: resolve(directory, args.workdir ?? '') }
          : mcpCallOf(tool, args);
      if (!action) return;
      const reply = await ask({ kind: 'before', action });
      if (reply.refusal) throw new Error(reply.refusal);
      if (reply.apiCall) apiCalls.set(callID, undefined);
    },
    async 'shell.env'({ callID }: ToolCall, { env: added }: { env: Record<string, string> }): Promise<void> {
      if (!apiCalls.has(callID)) return;
      try {
        const lingering = linger({ ...process.env, ...added });
        apiCalls.set(callID, lingering);
        Object.assign(added, lingering.variables);
      } catch {
        // Without a temporary folder, the call runs as it would without us.
      }
    },
    async 'tool.execute.after'({ tool, callID, args }: ToolCall, result: ToolOutput): Promise<void> {
      if (tool === 'bash') {
        apiCalls.get(callID)?.end();
        apiCalls.delete(callID);
        const { output } = await ask({
          kind: 'printed',
          command: args.command,
          output: result.output,
          metadata: result.metadata,
          limits,
        });
        if (output !== undefined) result.output = output;
      } else if (result?.content && !result.isError && !CALLED_BY_PROGRAM.test(callID)) {
        const { content } = await ask({
          kind: 'result',
          call: mcpCallOf(tool, args) ?? { name: tool, args },
          content: result.content,
          limits,
        });
        if (content) result.content = content;
      }
    },
  };
}
