import { pruneJson } from '../../src/engine/json.ts';
import { choose } from '../../src/engine/policy/choose.ts';
import { parseTarget } from '../../src/http/target.ts';
import { loadRules } from '../../src/rules/load.ts';

export const rules = await loadRules();

/** What the built-in rules make of a parsed body from this source. */
export function outcomeOf({ url, method, tool, command, body }, level) {
  const choice = choose(rules, { method, tool, command, target: url && parseTarget(url) }, { kind: 'caller', level });
  return pruneJson(Buffer.from(JSON.stringify(body)), choice, '');
}
