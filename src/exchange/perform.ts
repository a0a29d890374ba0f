import { rewriteLinks } from '../prune/links.ts';
import { Plan, type PlanSpec } from '../prune/plan.ts';
import { type Pruned, type PruneOptions, prune } from '../prune/prune.ts';
import { recognise, type Signature } from '../prune/shape.ts';
import type { Attempt, Job } from './job.ts';
import type { Reason } from './reasons.ts';

export type Performed = ((Pruned & { attempt: Attempt }) | { kind: 'skipped'; reason: Reason; attempt?: Attempt }) & {
  /** There was a budget, and nothing could be made to fit it. */
  overBudget?: boolean;
};

export type Delivery = Pick<PruneOptions, 'recovery' | 'markerAside'>;

const plans = new WeakMap<PlanSpec, Plan>();

function planOf(spec: PlanSpec): Plan {
  if (!plans.has(spec)) plans.set(spec, new Plan(spec));
  return plans.get(spec) as Plan;
}

/** Cuts no field, so that a budget can act where no rule does. */
const BUDGET_ALONE: Attempt = { rule: 'budget', level: 'lean', spec: {}, revision: '' };

/** Uses the first attempt that suits the document. One that meets another shape steps back to the next. */
function attemptInTurn(bytes: Buffer, { attempts, relink }: Job, options: PruneOptions): Performed {
  let recognised: Set<Signature> | undefined;
  let reason: 'no-rule' | 'other-shape' = 'no-rule';
  for (const attempt of attempts) {
    if (attempt.signatures) {
      recognised ??= recognise(
        bytes,
        attempts.flatMap(({ signatures }) => signatures ?? []),
      );
      if (!attempt.signatures.some((signature) => recognised?.has(signature))) continue;
    }
    if (attempt.raw) return { kind: 'skipped', reason: 'raw-content', attempt };
    const { spec, links } = attempt;
    const finish = relink && links?.length ? (body: Buffer): Buffer => rewriteLinks(body, links, relink) : undefined;
    const result = prune(bytes, planOf(spec), finish ? { ...options, finish } : options);
    if (result.kind === 'pruned') return { kind: 'pruned', body: result.body, aside: result.aside, attempt };
    if (result.reason !== 'other-shape') return { kind: 'skipped', reason: result.reason, attempt };
    reason = result.reason;
  }
  return { kind: 'skipped', reason };
}

export function perform(bytes: Buffer, job: Job, delivery: Delivery): Performed {
  return attemptInTurn(bytes, job, delivery);
}

/** As `perform`, and if the result does not fit: `lean`, then shorter text, then fewer items. */
export function performWithin(bytes: Buffer, job: Job, delivery: Delivery, fits: (body: Buffer) => boolean): Performed {
  const plain = perform(bytes, job, delivery);
  const within = (result: Performed): boolean => fits(result.kind === 'pruned' ? result.body : bytes);
  if (within(plain)) return plain;
  const attempts = [...(job.budget?.attempts ?? []), BUDGET_ALONE];
  const fitted = attemptInTurn(bytes, { ...job, attempts }, { ...delivery, fits });
  return { ...fitted, overBudget: !within(fitted) };
}
