// What becomes of samples under a set of rules, for `rules learn`.

import type { Level, Outcome } from '../../engine/engine.ts';
import { pruneJson } from '../../engine/json.ts';
import { choose } from '../../engine/policy/choose.ts';
import { pathnameOf } from '../../http/target.ts';
import type { SampledEndpoint } from '../../rules/learn/draft.ts';
import { routeOf } from '../../rules/learn/routes.ts';
import type { Sample, ToolSample } from '../../rules/learn/samples.ts';
import { belowBase } from '../../rules/matching.ts';
import type { Pack, Rule } from '../../rules/packs.ts';
import { segmentsOf } from '../../rules/route.ts';
import type { RuleSet } from '../../rules/rule-set.ts';

function outcomeOf(rules: RuleSet, { body, ...source }: Sample | ToolSample, level: Level): Outcome {
  return pruneJson(body, choose(rules, source, { kind: 'caller', level, markerAside: true }), '');
}

function ruleFor(rules: RuleSet, sample: Sample | ToolSample, level: Level): Rule | undefined {
  const { rule } = outcomeOf(rules, sample, level);
  return rules.packs.flatMap((pack) => pack.rules).find(({ name }) => name === rule);
}

/** A route is written below the base of the pack that it is added to. */
function routeIn(pack: Pack | undefined, sample: Sample, lean: Rule | undefined): string {
  const segments = routeOf(sample, lean?.pack);
  const below = pack ? belowBase(pack, segmentsOf(pathnameOf(sample.target.path))) : segments;
  return `/${segments.slice(segments.length - below.length).join('/')}`;
}

/** The samples by route or tool, each with the rules that act on its largest sample. `pack` is the one that is added to. */
export function endpointsOf(
  rules: RuleSet,
  samples: (Sample | ToolSample)[],
  pack: Pack | undefined,
): SampledEndpoint[] {
  const endpoints = new Map<string, SampledEndpoint>();
  for (const sample of samples.toSorted((a, b) => b.body.length - a.body.length)) {
    const lean = ruleFor(rules, sample, 'lean');
    const route = 'tool' in sample ? sample.tool : routeIn(pack, sample, lean);
    if (!endpoints.get(route)?.samples.push(sample)) {
      endpoints.set(route, { route, samples: [sample], lean, safe: ruleFor(rules, sample, 'safe') });
    }
  }
  return [...endpoints.values()];
}

/** Whether any sample comes out larger at any level. */
export function savesLess(drafted: RuleSet, without: RuleSet, { samples }: SampledEndpoint): boolean {
  const sizeOf = (rules: RuleSet, sample: Sample | ToolSample, level: Level): number => {
    const outcome = outcomeOf(rules, sample, level);
    return (outcome.kind === 'pruned' ? outcome : sample).body.length;
  };
  return samples.some((sample) =>
    (['safe', 'lean', 'dense'] as const).some(
      (level) => sizeOf(drafted, sample, level) > sizeOf(without, sample, level),
    ),
  );
}
