// For a plugin that runs inside an agent, where a throw would refuse a call and nothing times out. So the work is done
// in the hook's own process, and here a failure or a late answer changes nothing.
import { Client, type Tool } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Launch } from '../agents/agent.ts';
import type { Block } from '../agents/hook.ts';
import { EVENT_TIMEOUT_MS, EVENT_TOOL } from '../agents/names.ts';
import type { Reply } from '../agents/relay.ts';
import { VERSION } from '../app/version.ts';

export interface HookClient<Event> {
  /** For the model. */
  tools: Tool[];
  call(name: string, args: Record<string, unknown>): Promise<{ text: string; isError: boolean }>;
  /** It never rejects. */
  ask(event: Event): Promise<Reply>;
  close(): Promise<void>;
}

const START_TIMEOUT_MS = 15_000;
const MAX_MESSAGE_BYTES = 64 << 20;

const textOf = ({ content }: { content: Block[] }): string => content.map(({ text }) => text).join('\n');

/** Starts the hook's process. It gives nothing where the hook has been switched off. `notify` shows the user a warning. */
export async function startHook<Event extends Record<string, unknown>>(
  agent: string,
  launch: Launch,
  cwd: string,
  notify: (notice: string) => void,
): Promise<HookClient<Event> | undefined> {
  const client = new Client({ name: agent, version: VERSION });
  const env = { ...(process.env as Record<string, string>), ...launch.env };
  const transport = new StdioClientTransport({
    ...launch,
    env,
    cwd,
    stderr: 'ignore',
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  await client.connect(transport, { timeout: START_TIMEOUT_MS });
  const { tools } = await client.listTools();
  if (tools.length === 0) return client.close().then(() => undefined);
  return {
    tools,
    async call(name, args) {
      const result = await client.callTool({ name, arguments: args });
      return { text: textOf(result), isError: result.isError === true };
    },
    async ask(event) {
      try {
        const result = await client.callTool({ name: EVENT_TOOL, arguments: event }, { timeout: EVENT_TIMEOUT_MS });
        const reply: Reply = JSON.parse(textOf(result));
        if (reply.notice) notify(reply.notice);
        return reply;
      } catch {
        return {};
      }
    },
    close: () => client.close(),
  };
}
