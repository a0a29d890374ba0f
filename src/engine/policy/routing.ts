// A gateway's result is that of the tool behind it: that tool's name and arguments decide what becomes of it.
import { callsBehind } from '../../rules/gateways.ts';
import type { RuleSet } from '../../rules/rule-set.ts';
import type { Source } from '../engine.ts';

export function routed(rules: RuleSet, source: Source): Source {
  const calls = callsBehind(rules, source);
  // A rule on the gateway's own tool was written for its results as they come.
  if (calls.length === 0 || rules.matchTool(source.tool as string, 'lean').length > 0) return source;
  if (calls.length === 1) return { ...source, ...calls[0] };
  // One rule cannot suit several answers, and a file among them must stay whole.
  return { ...source, picked: true, mixedWith: calls };
}
