import { handleMaker } from '../originals/handles.ts';
import { MemoryStore } from '../originals/memory-store.ts';
import { Answered, type CallContext } from './answer.ts';
import { expandTool, freeExpandName, keeperOf } from './expand-tool.ts';
import type { Keeper } from './kit.ts';
import { defineTool, type Tool } from './tool.ts';
import { answerOf } from './toolbox.ts';

/** As the command's settings are by default. */
const STORE = { maxBytes: 128 << 20, ttlMs: 3_600_000 };
const LIMITS = { budget: 20_000, workTimeout: 20_000 };

function pruning(tool: Tool, keeper: Keeper): Tool {
  const { name, prune } = defineTool(tool);
  if (!prune) return tool;
  return {
    ...tool,
    async run(args, context): Promise<Answered> {
      const answer = answerOf(await tool.run(args, context));
      const [{ ownAttempt }, { cutJson }, { isJsonDocument }] = await Promise.all([
        import('../exchange/job.ts'),
        import('./cut-json.ts'),
        import('./detect.ts'),
      ]);
      if (!isJsonDocument(answer.text)) return new Answered(answer);
      const cut = await cutJson(keeper, answer.text, { attempts: [ownAttempt(name, prune)] }, context as CallContext);
      // A tool that returns a string goes on doing so, whatever is in it.
      return new Answered({ ...answer, ...cut, json: answer.json });
    },
  };
}

/**
 * Puts the tools' prune rules in force. Originals go to the store of the built-in `expand` if that is among the tools,
 * and otherwise to a new one, for which an `expand` is added.
 */
export function withPruning(tools: Tool[]): { tools: Tool[]; close(): void } {
  const shared = tools.map(keeperOf).find(Boolean);
  if (shared) return { tools: tools.map((tool) => pruning(tool, shared)), close: () => {} };
  if (!tools.some(({ prune }) => prune)) return { tools, close: () => {} };
  const expandName = freeExpandName((name) => tools.some((tool) => tool.name === name));
  const keeper = { ...LIMITS, store: new MemoryStore(STORE), handleOf: handleMaker(), expandName };
  return {
    tools: [...tools.map((tool) => pruning(tool, keeper)), expandTool(keeper)],
    close: () => keeper.store.close(),
  };
}
