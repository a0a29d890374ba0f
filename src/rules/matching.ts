import { pathnameOf, queryOf } from '../http/target.ts';
import { matchesGlob } from '../prune/paths.ts';
import { cutsHard, type Level, type Pack } from './packs.ts';
import { matchesRoute, type Route, routesOf, segmentsOf } from './route.ts';
import type { Rule } from './rule.ts';

export interface Match {
  rule: Rule;
  /** `shape` holds only if the document turns out to have the rule's shape. */
  by: 'path' | 'host' | 'tool' | 'shape';
  route?: Route;
}

export const allowedAt = (level: Level, rule: Rule): boolean =>
  cutsHard(level) || (level === 'safe' && rule.level === 'safe');

export const matchesAny = (patterns: string[], text: string): boolean =>
  patterns.some((pattern) => matchesGlob(pattern.split('*'), text));

const shapeSize = ({ rule }: Match): number => Object.keys(rule.definition.match.shape?.[0] ?? {}).length;

/** A rule's shape is no condition where its path has matched. */
const conditionsOf = (match: Match): number =>
  Object.keys(match.rule.definition.match.query ?? {}).length + (match.by === 'path' ? 0 : shapeSize(match));

/** The path decides, then a query to match, the level, a tool, more conditions, the later layer. */
function bySpecificity(a: Match, b: Match): number {
  return (
    (b.route?.specificity ?? 0) - (a.route?.specificity ?? 0) ||
    Number(Boolean(b.rule.definition.match.query)) - Number(Boolean(a.rule.definition.match.query)) ||
    Number(b.rule.level === 'lean') - Number(a.rule.level === 'lean') ||
    Number(b.rule.needsToolAndShape) - Number(a.rule.needsToolAndShape) ||
    conditionsOf(b) - conditionsOf(a) ||
    b.rule.order - a.rule.order ||
    shapeSize(b) - shapeSize(a) ||
    a.rule.pack.rules.indexOf(a.rule) - b.rule.pack.rules.indexOf(b.rule)
  );
}

/** The user's rules come before the built-in ones. But one for a whole host was not written for the files on it. */
export function ranked(matches: Match[]): Match[] {
  matches.sort(bySpecificity);
  if (matches.some(({ rule }) => rule.builtIn && rule.definition.raw)) return matches;
  return matches.sort((a, b) => Number(a.rule.builtIn) - Number(b.rule.builtIn));
}

/** A pack's routes, each filed under its last literal segment, so that a request meets few of them. */
class RouteIndex {
  readonly #bySegment = new Map<string, Match[]>();
  /** The matches that need no particular segment. */
  readonly #general: Match[] = [];

  constructor({ rules, pathAliases }: Pack) {
    for (const rule of rules) {
      const { path, tool, shape } = rule.definition.match;
      if (!path && (shape || !tool) && !rule.needsToolAndShape)
        this.#general.push({ rule, by: shape ? 'shape' : 'host' });
      for (const route of path?.flatMap((text) => routesOf(text, pathAliases)) ?? []) {
        const match: Match = { rule, by: 'path', route };
        const literal = route.steps.findLast((step) => step !== '**' && step.length === 1)?.[0];
        if (literal === undefined) this.#general.push(match);
        else if (!this.#bySegment.get(literal)?.push(match)) this.#bySegment.set(literal, [match]);
      }
    }
  }

  /** A rule appears once for each of its routes that matches. */
  find(segments: string[]): Match[] {
    const found: Match[] = [];
    const tried = [this.#general];
    for (const segment of segments) {
      const filed = this.#bySegment.get(segment);
      if (filed && !tried.includes(filed)) tried.push(filed);
    }
    for (const matches of tried) {
      for (const match of matches) if (!match.route || matchesRoute(match.route, segments)) found.push(match);
    }
    return found;
  }
}

const indexes = new WeakMap<Pack, RouteIndex>();

/** The segments of a path that a pack's routes are matched against. */
export function belowBase({ basePaths }: Pack, whole: string[]): string[] {
  const base = basePaths.find((prefix) => prefix.every((segment, at) => whole[at] === segment));
  return base ? whole.slice(base.length) : whole;
}

function matchSegments(pack: Pack, whole: string[]): Match[] {
  let index = indexes.get(pack);
  if (!index) {
    index = new RouteIndex(pack);
    indexes.set(pack, index);
  }
  const segments = belowBase(pack, whole);
  const matches = index.find(segments);
  if (segments === whole || pack.rules.every(({ builtIn }) => builtIn)) return matches;
  // A user's rule may spell out a base path that only the built-in pack of the same name declares.
  return [...matches, ...index.find(whole).filter(({ rule }) => !rule.builtIn)];
}

function hasQuery(path: string, query: Record<string, string[]>): boolean {
  const given = queryOf(path);
  return Object.entries(query).every(([name, patterns]) =>
    given.getAll(name).some((value) => matchesAny(patterns, value)),
  );
}

/**
 * The rules of some packs that match a request, the best first. A method other than GET matches only where some
 * rule names it. That shows the request to be a read, so the `safe` rules then stand behind that rule, as for GET.
 */
export function matchPath(packs: Pack[], path: string, method: string, level: Level): Match[] {
  const whole = segmentsOf(pathnameOf(path));
  const matches: Match[] = [];
  let read = method === 'GET';
  for (const pack of packs) {
    for (const match of matchSegments(pack, whole)) {
      const { rule } = match;
      const { method: methods, query } = rule.definition.match;
      if (methods ? !methods.includes(method) : method !== 'GET' && rule.level === 'lean') continue;
      if (query && !hasQuery(path, query)) continue;
      if (methods) read = true;
      if (allowedAt(level, rule)) matches.push(match);
    }
  }
  if (!read) return [];
  return ranked(matches).filter(({ rule }, at) => matches.findIndex((each) => each.rule === rule) === at);
}
