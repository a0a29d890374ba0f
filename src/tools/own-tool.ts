import type { z } from 'zod';
import { type Answer, Answered, type CallContext } from './answer.ts';
import { findMcpClient, firstBlockFor, withinCap } from './mcp-client.ts';
import type { Call, PruningServices } from './services.ts';
import type { Tool } from './tool.ts';

export type Work<Services, Args> = (call: Call<Services>, args: Args) => Answer | Promise<Answer>;

/** One of our own tools. It only reads, and fits each answer to the client that called. */
export function ownTool<Services extends PruningServices, Args>(
  services: Services,
  name: string,
  description: string,
  schema: z.ZodType<Args>,
  work: Work<Services, Args>,
): Tool<Args> {
  return {
    name,
    description,
    schema,
    annotations: { readOnlyHint: true, openWorldHint: false },
    async run(args, context: CallContext): Promise<Answered> {
      const client = findMcpClient(services.pruner.rules, context.clientName);
      const level = context.program && services.levelIsDefault ? 'lean' : services.level;
      const answer = await work({ ...context, ...withinCap(services, client), level }, args);
      return new Answered({ ...answer, text: firstBlockFor(client, answer.text) });
    },
  };
}
