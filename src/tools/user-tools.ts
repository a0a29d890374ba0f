import { isJsonText, jsonDocument } from '../engine/document.ts';
import type { Level } from '../engine/engine.ts';
import { Pruner } from '../engine/pruner.ts';
import { handleMaker } from '../originals/handles.ts';
import { MemoryStore } from '../originals/memory-store.ts';
import { RuleSet } from '../rules/rule-set.ts';
import { Answered, type CallContext } from './answer.ts';
import { expandTool, freeExpandName, servicesOf } from './expand-tool.ts';
import { readerOf, reduceToAnswer } from './reduce.ts';
import { DEFAULT_TOKENS, type PruningServices } from './services.ts';
import { defineTool, type Tool } from './tool.ts';
import { answerOf } from './toolbox.ts';

/** As the command's settings are by default. */
const STORE = { maxBytes: 128 << 20, ttlMs: 3_600_000 };
const DEFAULTS = { level: 'lean', budget: { tokens: DEFAULT_TOKENS } } as const;
const WORK_TIMEOUT_MS = 20_000;

function pruning(tool: Tool, services: PruningServices, level: Level | undefined): Tool {
  const { name, prune } = defineTool(tool);
  if (!prune) return tool;
  return {
    ...tool,
    async run(args, context: CallContext): Promise<Answered> {
      const answer = answerOf(await tool.run(args, context));
      if (!isJsonText(answer.text)) return new Answered(answer);
      const call = { ...context, ...services };
      // Only the tool's own rule acts: no pack's, and no budget.
      const reader = { ...readerOf(call, { level }), budget: undefined, rules: [{ name, spec: prune }] };
      const cut = await reduceToAnswer(call, jsonDocument(answer.text), { picked: true }, reader);
      // A tool that returns a string goes on doing so, whatever is in it.
      return new Answered({ ...answer, ...cut, json: answer.json });
    },
  };
}

/**
 * Puts the tools' prune rules in force. Originals go to the store of the built-in `expand` if that is among the tools,
 * and otherwise to a new one, for which an `expand` is added.
 */
export function withPruning(tools: Tool[], level?: Level): { tools: Tool[]; close(): void } {
  const shared = tools.map(servicesOf).find(Boolean);
  if (shared) return { tools: tools.map((tool) => pruning(tool, shared, level)), close: () => {} };
  if (!tools.some(({ prune }) => prune)) return { tools, close: () => {} };
  const expandName = freeExpandName((name) => tools.some((tool) => tool.name === name));
  const store = new MemoryStore(STORE);
  const noPacks = new RuleSet([]);
  const originals = { store, handleOf: handleMaker() };
  const pruner = new Pruner({ rules: () => noPacks, originals, workTimeout: WORK_TIMEOUT_MS });
  const services = { pruner, expandName, ...DEFAULTS };
  return {
    tools: [...tools.map((tool) => pruning(tool, services, level)), expandTool(services)],
    close: () => store.close(),
  };
}
