// What the packs know of which answers hold credentials: their `secrets` tables, and their rules that say `secret: true`.
// A match only keeps an original off the disk, so each test is a generous one, and holds at every level and for every method.
import { pathnameOf, type Target } from '../http/target.ts';
import type { Secrecy } from '../originals/store.ts';
import { belowBase, matchesAny } from './matching.ts';
import { matchesRoute, parseRoute, segmentsOf, withAliases } from './route.ts';
import type { Pack, Rule } from './rule.ts';
import type { RuleSet } from './rule-set.ts';

/** What is known of how an answer was asked for. */
export interface Provenance {
  target?: Target | undefined;
  tool?: string | undefined;
  /** The tool's arguments, which may hold a command or a URL. */
  input?: unknown;
  command?: string | undefined;
  /** The rule that cut it. */
  rule?: string | undefined;
}

function isOnRoute(pack: Pack, patterns: string[], path: string): boolean {
  const whole = segmentsOf(pathnameOf(path));
  const routes = patterns.flatMap((pattern) =>
    withAliases(
      parseRoute(pattern),
      pack.pathAliases.map(([alias, usual]) => [parseRoute(alias), parseRoute(usual)]),
    ),
  );
  return routes.some((route) => matchesRoute(route, whole) || matchesRoute(route, belowBase(pack, whole)));
}

function names(rules: RuleSet, { name, pack, definition }: Rule, { target, tool, rule }: Provenance): boolean {
  const { path, tool: tools, shape } = definition.match;
  if (name === rule || (tool && tools && matchesAny(tools, tool))) return true;
  if (!target || !rules.packsFor(target).includes(pack)) return false;
  return path ? isOnRoute(pack, path, target.path) : !tools && !shape;
}

/** `sources` are the accounts that there are of one answer. */
export function secrecyOf(rules: RuleSet, sources: Provenance[]): Secrecy {
  const marked = rules.packs.flatMap((pack) => pack.rules.filter(({ definition }) => definition.secret));
  const signatures = [...marked.flatMap((rule) => (rule.builtIn ? [] : (rule.definition.match.shape ?? [])))];
  return {
    known: sources.some((source) => marked.some((rule) => names(rules, rule, source))),
    declarations: signatures.map((signature) =>
      Object.entries(signature).map(([path, values]) => [path.replace(/.*(?<!\\)\./, '').replaceAll('\\', ''), values]),
    ),
  };
}
