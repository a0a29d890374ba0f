// What `replay` runs on: the settings of the hook and of `mcp wrap`, with no totals and no log.
import { Pruner } from '../engine/pruner.ts';
import { handleMaker } from '../originals/handles.ts';
import { MemoryStore } from '../originals/memory-store.ts';
import type { Stage } from '../replay/rehearsal.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { defineBuiltInTools } from '../tools/built-in.ts';
import type { Context } from './home.ts';
import { skipsOf } from './hook.ts';
import { openToolServices } from './tools.ts';

export function stageOf({ settings, env }: Context, rules: RuleSet, maxTokens?: number): Stage {
  const { handleKey, maxBody, workTimeout } = settings;
  // A handle's tokens depend on its key. These lead to nothing, so a fixed key is safe, and makes two runs agree.
  const originals = { store: new MemoryStore({ maxBytes: 1, ttlMs: 1 }), handleOf: handleMaker(handleKey ?? 'replay') };
  const parts = { rules: () => rules, originals };
  const { services } = openToolServices({ settings, env, pruner: new Pruner({ ...parts, workTimeout }) });
  const ownTools = defineBuiltInTools(services).map(({ name }) => name);
  const chosen = maxTokens && { budget: { tokens: maxTokens }, budgetIsDefault: false };
  return {
    parts,
    hook: { level: settings.hookLevel, skips: skipsOf(settings), budget: { tokens: maxTokens }, ownTools, maxBody },
    wrap: { ...services, ...chosen },
  };
}
