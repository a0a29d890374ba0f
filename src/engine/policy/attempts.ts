import type { PlanSpec } from '../../prune/plan.ts';
import type { Shape } from '../../prune/shape.ts';
import { type AskedFields, sparing } from '../../rules/asked-fields.ts';
import type { Match } from '../../rules/rule-set.ts';

/** One rule, made ready to try on a document. It is plain data, so that it can cross to a worker. */
export interface Attempt {
  rule: string;
  level: 'safe' | 'lean';
  spec: PlanSpec;
  /** Equal for attempts that do the same thing. Compiled plans are cached under it, and ETags derived from it. */
  revision: string;
  /** It applies only to a document of this shape and, with `list`, a list. `revision` changes with it. */
  shape?: (Shape & { list: boolean; revision: string }) | undefined;
  /** The pack's fields that hold next-page and self URLs. */
  links?: string[];
  /** The document is a file, which must not be touched. */
  raw?: boolean | undefined;
}

/** An attempt from a reader's own paths, rather than from a pack. */
export const ownAttempt = (rule: string, spec: PlanSpec): Attempt => ({
  rule,
  level: 'lean',
  spec,
  revision: JSON.stringify(spec),
});

/** Cuts no field, so that a budget can act where no rule does. */
export const BUDGET_ALONE = ownAttempt('budget', {});

/** Cuts no field, so that a document is folded even where every rule steps back. */
export const FOLD_ALONE = ownAttempt('fold', {});

/** The dashboard keeps each request's attempts, so those that are alike are shared. */
const plainAttempts = new WeakMap<Match['rule'], Attempt>();
const shapeAttempts = new WeakMap<Match['rule'], Attempt>();

/** The attempt for a pack's rule, with the fields that the request asked for spared. */
export function attemptOf(match: Match, asked?: AskedFields): Attempt {
  if (asked) return makeAttempt(match, asked);
  const made = match.by === 'shape' ? shapeAttempts : plainAttempts;
  if (!made.has(match.rule)) made.set(match.rule, makeAttempt(match));
  return made.get(match.rule) as Attempt;
}

function makeAttempt({ rule, by }: Match, asked?: AskedFields): Attempt {
  const { spec, revision } = rule;
  const { list = false } = rule.definition.match;
  return {
    rule: rule.name,
    level: rule.level,
    spec: asked ? sparing(spec, asked) : spec,
    revision: asked ? revision + asked.revision : revision,
    shape: by === 'shape' ? { ...rule.shape, list, revision } : undefined,
    links: rule.pack.links,
    raw: rule.definition.raw,
  };
}

/** Makes an attempt rename some keys. They are spared too: what is worth renaming is worth keeping. */
export function withRenames(attempt: Attempt, rename: Record<string, string>): Attempt {
  const { spec, revision } = attempt;
  const spare = [...(spec.spare ?? []), ...Object.keys(rename)];
  return {
    ...attempt,
    spec: { ...spec, rename: { ...spec.rename, ...rename }, spare, ignoreCase: true },
    revision: revision + JSON.stringify(rename),
  };
}
