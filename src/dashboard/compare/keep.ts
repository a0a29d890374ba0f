import { cutsOf } from '../../prune/cuts.ts';
import { escapeKey } from '../../prune/paths.ts';
import { Plan, type PlanSpec } from '../../prune/plan.ts';
import { alwaysKeeping } from '../../rules/rule.ts';

export const fieldOf = (keys: string[]): string => keys.map(escapeKey).join('.');

/**
 * The narrowest path that, in a pack's `alwaysKeep`, saves the field at these keys from a rule, with all of
 * its `value`. Each is tried on the rule itself. It is the field's own, unless `dropAlways` takes an object around it whole.
 */
export function pathThatKeeps(spec: PlanSpec, keys: string[], value = '0'): string | undefined {
  const sample = Buffer.from(keys.reduceRight((inner, key) => `{${JSON.stringify(key)}:${inner}}`, value));
  const keepsAll = (path: string): boolean => {
    const cuts = cutsOf(sample, new Plan(alwaysKeeping(spec, [path])));
    return typeof cuts !== 'string' && cuts.size === 0;
  };
  for (let length = keys.length; length > 0; length--) {
    const field = fieldOf(keys.slice(0, length));
    const path = [field, `${field}.**.*`].find(keepsAll);
    if (path) return path;
  }
  return undefined;
}
