import { LRUCache } from 'lru-cache';
import { Problem } from '../http/errors.ts';
import type { Target } from '../http/target.ts';
import type { Relink } from '../prune/links.ts';
import { PathError, parsePath } from '../prune/paths.ts';
import type { PlanSpec } from '../prune/plan.ts';
import type { Signature } from '../prune/shape.ts';
import { askedFields } from '../rules/asked-fields.ts';
import { type Level, revisionOf } from '../rules/packs.ts';
import type { Match, RuleSet } from '../rules/rule-set.ts';

/** One way to prune a document. */
export interface Attempt {
  rule: string;
  level: 'safe' | 'lean';
  spec: PlanSpec;
  revision: string;
  /** It applies only to a document that has one of these. */
  signatures?: Signature[] | undefined;
  links?: string[];
  raw?: boolean | undefined;
}

/** Everything needed to prune one document, as plain data that can cross to a worker thread. */
export interface Job {
  /** The first that suits the document is used. */
  attempts: Attempt[];
  budget?: { maxTokens: number; attempts: Attempt[] };
  /** How to rewrite the link fields of the pack that prunes it. */
  relink?: Relink | undefined;
}

/** What is known about a document before it is read. */
export interface Wish {
  level: Level;
  target?: Target | undefined;
  method?: string | undefined;
  /** The MCP tool whose result it is. */
  tool?: string | undefined;
  /** The caller's own plan, which comes before every rule. */
  own?: Attempt | undefined;
  maxTokens?: number | undefined;
  /** Where no URL or tool matches, try shapes and the fallback. */
  guess: boolean;
}

/** A compiled plan lives as long as its spec does, so specs made for a request are kept for the next like it. */
const specs = new LRUCache<string, PlanSpec>({ max: 500 });

function shared(revision: string, spec: PlanSpec): PlanSpec {
  const known = specs.get(revision) ?? spec;
  specs.set(revision, known);
  return known;
}

/** An attempt from paths that a caller gave, rather than from a pack. */
export function ownAttempt(rule: string, spec: PlanSpec): Attempt {
  const revision = revisionOf(spec);
  return { rule, level: 'lean', revision, spec: shared(JSON.stringify(spec), spec) };
}

/** A comma-separated keep list, as `Prunewire-Fields` and `--fields` give it. */
export function parseFields(typed: string): string[] {
  const paths = typed
    .split(',')
    .map((path) => path.trim())
    .filter(Boolean);
  try {
    if (paths.length === 0) throw new PathError('it is empty');
    if (paths.flatMap(parsePath).some(({ kind }) => kind === 'shape')) throw new PathError('only packs have shapes');
  } catch (error) {
    throw new Problem('bad-request', `The list of fields is not valid: ${(error as Error).message}.`);
  }
  return paths;
}

export function attemptOf({ rule, by }: Match, target?: Target): Attempt {
  const spare = target ? askedFields(target.path, rule.pack) : [];
  const revision = spare.length > 0 ? `${rule.revision}${spare}` : rule.revision;
  return {
    rule: rule.name,
    level: rule.level,
    spec: spare.length > 0 ? shared(revision, { ...rule.spec, spare }) : rule.spec,
    revision,
    signatures: by === 'shape' ? rule.definition.match.shape : undefined,
    links: rule.pack.links,
    raw: rule.definition.raw,
  };
}

/** The rules to try for a document, best first. */
export function matchesFor(rules: RuleSet, { target, method = 'GET', tool, guess }: Wish, level: Level): Match[] {
  const matches = target ? rules.matchUrl(target, method, level) : tool ? rules.matchTool(tool, level) : [];
  if (!guess || matches.some(({ by }) => by !== 'shape')) return matches;
  return [...matches, ...rules.matchUnknown(level)];
}

export function jobFor(rules: RuleSet, wish: Wish): Job {
  if (wish.level === 'off') return { attempts: [] };
  const attemptsAt = (level: Level): Attempt[] => {
    const attempts = matchesFor(rules, wish, level).map((match) => attemptOf(match, wish.target));
    return wish.own && !attempts[0]?.raw ? [wish.own, ...attempts] : attempts;
  };
  const attempts = attemptsAt(wish.level);
  const { maxTokens } = wish;
  if (maxTokens === undefined) return { attempts };
  return { attempts, budget: { maxTokens, attempts: wish.level === 'lean' ? attempts : attemptsAt('lean') } };
}
