// The process that an agent's hook runs in. It is an MCP server that lasts as long as the conversation.

import type { Answer, Hooking, Place } from '../agents/agent.ts';
import { Hook } from '../agents/hook.ts';
import { DEADLINE_MS, EVENT_TOOL } from '../agents/names.ts';
import type { Skips } from '../agents/skips.ts';
import { defineBuiltInTools } from '../tools/built-in.ts';
import { expandTool } from '../tools/expand-tool.ts';
import type { Tool } from '../tools/tool.ts';
import { Toolbox } from '../tools/toolbox.ts';
import type { Context } from './home.ts';
import type { Settings } from './settings.ts';
import { openSidecar } from './sidecar.ts';
import { VERSION } from './version.ts';

/** Serves the event tool without listing it. */
export class HookToolbox extends Toolbox {
  readonly #event: Tool;

  constructor(listed: Tool[], answer: Answer) {
    super('prunewire', VERSION, listed);
    this.#event = { name: EVENT_TOOL, run: async (event) => (await answer(event as Record<string, unknown>)) ?? {} };
  }

  override find(name: string): Tool | undefined {
    return name === EVENT_TOOL ? this.#event : super.find(name);
  }
}

export const skipsOf = ({ hookSkipServer, hookSkipTool, hookSkipCommand }: Settings): Skips => ({
  servers: hookSkipServer,
  tools: hookSkipTool,
  commands: hookSkipCommand,
});

export interface HookSetUp {
  hooking: Hooking;
  place: Place;
  maxTokens: number | undefined;
  /** Goes into the names of the totals files, so that `run` can find them. */
  tag: string | undefined;
}

export async function openHook(
  context: Context,
  { hooking, place, maxTokens, tag }: HookSetUp,
): Promise<{ toolbox: Toolbox; close(): Promise<void> }> {
  const settings = context.settingsWith({ store: 'disk' });
  const { maxBody, maxWriteCheck, dryRun } = settings;
  // No one reads an MCP server's stderr, so warnings go to the agent with the next answer.
  const warnings = new Set<string>();
  const sidecar = await openSidecar({ ...context, settings }, 'hook', (message) => warnings.add(message), tag);
  const services = { ...sidecar.services, level: 'dense', budget: { tokens: maxTokens } } as const;
  const hook = new Hook({
    pruner: services.pruner.with({
      listener: sidecar.reporter.listenerFor('hook', dryRun),
      // The hook's deadline must come first: a job that timed out would leave the model a marker in place of the output.
      workTimeout: 2 * DEADLINE_MS,
    }),
    level: settings.hookLevel,
    skips: skipsOf(settings),
    budget: services.budget,
    obstacles: (now) => hooking.obstacles({ ...place, harmlessHooks: settings.harmlessHook, now }),
    ownTools: defineBuiltInTools(sidecar.services).map(({ name }) => name),
    warnings,
    maxBody,
    maxWriteCheck,
    dryRun,
  });
  const expand = expandTool({ ...services, budget: { ...services.budget, ...hooking.resultCap } });
  const answer: Answer = (event) =>
    hooking.answer(hook, event).then(
      (reply) => ({ ...reply, [hooking.noticeKey ?? 'notice']: hook.takeNotices() }),
      (error: Error) => void sidecar.warn(`an output was left as it was, because the hook failed: ${error.message}`),
    );
  // With no events nothing is cut, and `expand` still serves the handles of a resumed conversation.
  const stop = await hooking.listen?.(answer, tag !== undefined).catch((error: Error) => {
    sidecar.warn(`the hook is off, because it cannot take events: ${error.message}`);
  });
  const close = (): Promise<void> => {
    stop?.();
    return sidecar.close();
  };
  return { toolbox: new HookToolbox([expand], answer), close };
}
