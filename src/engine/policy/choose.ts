// The policy: turns what is known of a document and its reader into a choice. Every way in comes through here.
import { askedFieldsOf } from '../../rules/asked-fields.ts';
import { cutsHard } from '../../rules/packs.ts';
import { cutsAnything } from '../../rules/rule.ts';
import type { Match, RuleSet } from '../../rules/rule-set.ts';
import type { Notation } from '../document.ts';
import type { Level, Reader, Source } from '../engine.ts';
import type { Reason } from '../reasons.ts';
import { type Asks, asksForPruning, asksIn, withAsks } from './asks.ts';
import { type Attempt, attemptOf, BUDGET_ALONE, FOLD_ALONE, ownAttempt, withRenames } from './attempts.ts';
import { exemptionByRequest, exemptionByResponse } from './exemptions.ts';
import { isFile } from './files.ts';

/** What to do with a document, decided before it is read. It is plain data, so that it can cross to a worker. */
export interface Choice {
  /** Without the request's headers and body, or the call's arguments: a choice outlives them, and they hold secrets. */
  source: Source;
  reader: Reader;
  /** It is a file, or may be one. */
  file: boolean;
  /** The rule that says so, if one does. */
  fileRule?: string | undefined;
  /** The first that suits the document is used. */
  attempts: Attempt[];
  /** Why no pack's rule will cut it, if that is known already. A `client` then gets the document whole. */
  reason?: Reason | undefined;
  /** If no rule suits it and it does not fold, it is minified. */
  minifies: boolean;
  /** It was not JSON when it came. That is known only once it has been read, so `draftOf` adds it. */
  notation?: Notation | undefined;
  /** For a document that is still over the reader's budget: the attempts to try then, before it is shortened. */
  budgetAttempts?: Attempt[] | undefined;
  /** The request or the host's pack says to prune even a response that has `Cache-Control: no-transform`. */
  ignoreNoTransform: boolean;
}

/** Such a document holds only what was asked for. It is never cut, but it loses nothing by being folded. */
const ONLY_FOLDED: (Reason | undefined)[] = ['picked', 'graphql'];

/** What is printed beside such an answer cannot be told from it. */
const STAYS_WHOLE: (Reason | undefined)[] = ['raw-content', 'level-off'];

const namedBy = (rules: RuleSet, { target, method = 'GET', tool }: Source, level: Level): Match[] =>
  target ? rules.matchUrl(target, method, level) : tool ? rules.matchTool(tool, level) : [];

/** The rules to try, best first: those of the URL or the tool or, failing any, those that go by shape. */
export function matchesFor(
  rules: RuleSet,
  source: Source,
  level: Level,
  named = namedBy(rules, source, level),
): Match[] {
  if (named.some(({ by }) => by !== 'shape')) return named;
  const { target, tool, server, client, command } = source;
  return rules.matchShapes({ target, tool, server, command: client ?? command }, level);
}

/** Most calls that no rule knows get the same long list of attempts, so that list is made once. */
const madeAttempts = new WeakMap<Match[], Attempt[]>();

function attemptsFor(rules: RuleSet, source: Source, level: Level, named: Match[] | undefined): Attempt[] {
  const matches = matchesFor(rules, source, level, named);
  const askedOf = askedFieldsOf(source.target?.path ?? '', source.requestBody, source.input);
  const make = (): Attempt[] => matches.map((match) => attemptOf(match, askedOf?.(match.rule.pack)));
  if (askedOf || matches.some(({ by }) => by !== 'shape')) return make();
  if (!madeAttempts.has(matches)) madeAttempts.set(matches, make());
  return madeAttempts.get(matches) as Attempt[];
}

/** Puts the reader's own rules before the packs', and its renames into all of them. */
function withOwn(attempts: Attempt[], { rules = [], rename }: Reader): Attempt[] {
  if (rules.length === 0 && !rename) return attempts;
  const all = [...rules.map(({ name, spec }) => ownAttempt(name, spec)), ...attempts];
  return rename ? [...all, ownAttempt('aliases', {})].map((attempt) => withRenames(attempt, rename)) : all;
}

/** Why these attempts will cut nothing, if that can be told without the document. Budgets and folding need no rule. */
function idleReason([first]: Attempt[], cutsWithoutRule: boolean): Reason | undefined {
  if (first?.shape || cutsWithoutRule) return undefined;
  if (!first) return 'no-rule';
  return cutsAnything(first.spec) ? undefined : 'nothing-to-cut';
}

/** Raw files skip the rules, but a model's still get the budget: its software would reject a larger result. */
const forModel = (attempt: Attempt): Attempt =>
  attempt.raw
    ? { ...attempt, rule: BUDGET_ALONE.rule, spec: {}, revision: `raw${attempt.revision}`, raw: false }
    : attempt;

/** Decides what to try on a document. `asks` is given by a caller that has read the request's headers already. */
export function choose(
  rules: RuleSet,
  source: Source,
  given: Reader,
  asks: Asks = asksIn(source.requestHeaders),
): Choice {
  const reader = withAsks(given, asks);
  const { level, kind } = reader;
  const { target, method, response, tool, command, client, exitCode, envelope } = source;
  const insists = asksForPruning(asks);
  const ignoreNoTransform = insists || (target ? rules.packsFor(target).some((pack) => pack.ignoreNoTransform) : false);
  const named = namedBy(rules, source, level === 'off' ? 'safe' : level);
  const staysWhole = (other: Source): boolean => STAYS_WHOLE.includes(choose(rules, other, given).reason);
  const file = isFile(source, reader, named) || (source.mixedWith?.some(staysWhole) ?? false);
  const byResponse = response && exemptionByResponse(response, reader, ignoreNoTransform);
  const byFacts = file ? 'raw-content' : (byResponse ?? exemptionByRequest(rules, source, reader, insists));
  const exemption = level === 'off' ? 'level-off' : byFacts;
  // An error is read whole, whichever fields the call asked for.
  const whole = level === 'off' || source.failed || (response?.status ?? 200) >= 300;

  const reshapes = !exemption || (kind !== 'client' && ONLY_FOLDED.includes(exemption));
  const attemptsAt = (at: Level): Attempt[] => {
    if (whole) return [];
    const attempts = withOwn(exemption ? [] : attemptsFor(rules, source, at, at === level ? named : undefined), reader);
    return at === 'dense' && (reshapes || attempts.length > 0) ? [...attempts, FOLD_ALONE] : attempts;
  };
  const attempts = attemptsAt(level);
  // What must stay whole is left to an agent that saves it. Any other model's software would reject it.
  const leftWhole = reader.savesOverflow
    ? exemption && !ONLY_FOLDED.includes(exemption)
    : kind !== 'model' && (level === 'off' || file);
  const budgeted = reader.budget !== undefined && !leftWhole;
  const mixedWith = source.mixedWith?.map((other) => ({ target: other.target }));
  const choice = {
    source: { target, method, tool, command, client, exitCode, envelope, mixedWith },
    reader,
    file,
    fileRule: file && named[0]?.rule.definition.raw ? named[0].rule.name : undefined,
    attempts,
    reason: exemption ?? idleReason(attempts, budgeted || attempts.at(-1) === FOLD_ALONE),
    minifies: cutsHard(level) && reshapes && !whole && !reader.rules?.length,
    ignoreNoTransform,
  };
  if (!budgeted) return choice;
  const lean = level === 'safe' ? attemptsAt('lean') : attempts;
  return { ...choice, budgetAttempts: [...(kind === 'model' ? lean.map(forModel) : lean), BUDGET_ALONE] };
}
