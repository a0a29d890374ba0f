// Explains a value that a cut would have hidden: where it lay, and what would keep it.
import { fieldOf, pathThatKeeps } from '../dashboard/compare/keep.ts';
import type { Draft } from '../engine/draft.ts';
import { holdsCredential } from '../originals/credentials.ts';
import { cutsOf } from '../prune/cuts.ts';
import { Plan } from '../prune/plan.ts';
import { packThatKeeps } from '../rules/pack-text.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { secrecyOf } from '../rules/secrets.ts';
import { ruledPartOf } from './ruled-part.ts';
import { type Scalar, scalarsIn, valuesOf } from './values.ts';

export interface Loss {
  /** Absent if its document holds a credential. */
  value: string | undefined;
  /** The rule that cut it or, for text, its format. */
  rule: string;
  /** Its path, in JSON. */
  field: string | undefined;
  /** What to put in which pack's `alwaysKeep`. Absent where no path of a rule cut it, but a limit or a budget. */
  keep: { pack: string; path: string; yaml: string } | undefined;
}

/** The first place of the value that the rule's paths cut, or else its first place. */
function placeOf(value: string, draft: Draft): { scalar?: Scalar; keep?: Loss['keep'] } {
  const { choice, outcome } = draft;
  const bytes = ruledPartOf(draft);
  if (!bytes) return {};
  const places = [...scalarsIn(bytes)].filter((scalar) => valuesOf(scalar).includes(value));
  const [first] = places;
  const spec = [...choice.attempts, ...(choice.budgetAttempts ?? [])].find(({ rule }) => rule === outcome.rule)?.spec;
  if (!first) return {};
  const cuts = spec && cutsOf(bytes, new Plan(spec));
  const spans = cuts instanceof Map ? [...cuts] : [];
  const scalar = places.find(({ offset }) => spans.some(([start, end]) => offset >= start && offset < end));
  const path = spec && scalar && pathThatKeeps(spec, scalar.keys());
  if (!scalar || !path) return { scalar: first };
  const [pack = ''] = outcome.rule?.split('/') ?? [];
  return { scalar, keep: { pack, path, yaml: packThatKeeps(pack, [path]).trimEnd() } };
}

/** A value's own key may not tell, as in `{"name": "API_KEY", "value": …}`. So it is judged with its whole document. */
async function mayBeCredential(rules: RuleSet, { bytes, choice, outcome, call }: Draft): Promise<boolean> {
  const { known, declarations } = secrecyOf(rules, [{ ...choice.source, rule: outcome.rule }, call ?? {}]);
  return known || holdsCredential(bytes, declarations);
}

export async function explainLoss(rules: RuleSet, value: string, draft: Draft): Promise<Loss> {
  const { scalar, keep } = placeOf(value, draft);
  return {
    value: (await mayBeCredential(rules, draft)) ? undefined : value,
    rule: draft.outcome.rule ?? '',
    field: scalar && fieldOf(scalar.keys()),
    keep,
  };
}
