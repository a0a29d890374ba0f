// Runs inside opencode, which has no timeout for a plugin and shows the model whatever one throws. So the work is done in
// the hook's own process, and here a failure or a late answer changes nothing.
import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { z } from 'zod';
import type { Launch } from '../agents/agent.ts';
import type { Block } from '../agents/hook.ts';
import { EVENT_TIMEOUT_MS, EVENT_TOOL } from '../agents/names.ts';
import type { Event, Limits, Reply } from '../agents/opencode/events.ts';
import { type Lingering, linger } from '../agents/opencode/linger.ts';
import { VERSION } from '../app/version.ts';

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

const START_TIMEOUT_MS = 15_000;
const MAX_MESSAGE_BYTES = 64 << 20;

/** In code mode a program calls the tools, and each call's id is the program's and a number. It needs the data as it is. */
const CALLED_BY_PROGRAM = /\/\d+$/;

const textOf = ({ content }: { content: Block[] }): string => content.map(({ text }) => text).join('\n');

export async function startPlugin({ directory, client }: PluginInput, launch: Launch): Promise<object> {
  const hook = new Client({ name: 'opencode', version: VERSION });
  const env = { ...(process.env as Record<string, string>), ...launch.env };
  const transport = new StdioClientTransport({
    ...launch,
    env,
    cwd: directory,
    stderr: 'ignore',
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  await hook.connect(transport, { timeout: START_TIMEOUT_MS });
  const { tools } = await hook.listTools();
  // The hook lists no tool where it has been switched off.
  if (tools.length === 0) return hook.close().then(() => ({}));

  let servers: string[] = [];
  let limits: Limits = {};
  /** By the id of a call that is an API call. */
  const apiCalls = new Map<string, Lingering | undefined>();
  /** opencode calls an MCP tool SERVER_NAME. Undefined for any other tool. */
  const nameAtServer = (tool: string): string | undefined => {
    const server = servers.find((each) => tool.startsWith(each));
    return server && tool.slice(server.length);
  };
  const ask = async (event: Event): Promise<Reply> => {
    try {
      const reply: Reply = JSON.parse(
        textOf(await hook.callTool({ name: EVENT_TOOL, arguments: event }, { timeout: EVENT_TIMEOUT_MS })),
      );
      if (reply.notice) {
        client.tui.showToast({ body: { message: reply.notice, variant: 'warning' } }).catch(() => {});
        if (!process.stderr.isTTY) process.stderr.write(`${reply.notice}\n`);
      }
      return reply;
    } catch {
      return {};
    }
  };

  return {
    tool: Object.fromEntries(
      tools.map(({ name, description, inputSchema }) => {
        const execute = async (args: Record<string, unknown>): Promise<string> =>
          textOf(await hook.callTool({ name, arguments: args }));
        const { shape } = z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema) as z.ZodObject;
        return [name, { description, args: shape, execute }];
      }),
    ),
    async config({ mcp = {}, tool_output = {} }: { mcp?: object; tool_output?: Limits }): Promise<void> {
      servers = Object.keys(mcp)
        .map((name) => `${name.replace(/[^\w-]/g, '_')}_`)
        .sort((a, b) => b.length - a.length);
      limits = tool_output;
    },
    dispose: (): Promise<void> => hook.close(),
    async 'tool.execute.before'({ tool, callID }: ToolCall, { args }: ToolCall): Promise<void> {
      const name = nameAtServer(tool);
      let reply: Reply = {};
      if (tool === 'bash')
        reply = await ask({ kind: 'command', command: args.command, cwd: resolve(directory, args.workdir ?? '') });
      else if (name) reply = await ask({ kind: 'call', call: { name, args } });
      if (reply.refusal) throw new Error(reply.refusal);
      if (reply.apiCall) apiCalls.set(callID, undefined);
    },
    async 'shell.env'({ callID }: ToolCall, { env: added }: { env: Record<string, string> }): Promise<void> {
      if (!apiCalls.has(callID)) return;
      try {
        const lingering = linger({ ...env, ...added });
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
          call: { name: nameAtServer(tool) ?? tool, args },
          content: result.content,
          limits,
        });
        if (content) result.content = content;
      }
    },
  };
}
