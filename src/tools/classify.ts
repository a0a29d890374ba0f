import { jobFor, type Wish } from '../exchange/job.ts';
import { parseTarget, type Target } from '../http/target.ts';
import type { Match, RuleSet } from '../rules/rule-set.ts';
import { type Answer, ArgumentError } from './answer.ts';
import type { JsonOrder } from './cut-json.ts';
import { type Signals, withSignals } from './signals.ts';

/** Checks a `url` argument. No message quotes it, since it may hold a password. */
export function parseUrl(typed: string): URL {
  if (!URL.canParse(typed)) throw new ArgumentError('url', 'write a whole URL, such as https://api.acme.test/orders.');
  const url = new URL(typed);
  if (!/^https?:$/.test(url.protocol)) throw new ArgumentError('url', 'only http:// and https:// URLs are supported.');
  return url;
}

/** For a URL that only names a document's source, where the scheme makes no difference. */
export const parseSource = (typed: string): URL =>
  parseUrl(/^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/.test(typed) ? `https://${typed}` : typed);

export const targetOf = (url: URL): Target => parseTarget(url.href);

/** Whether a rule names a POST to this URL, which is how a pack says that it is a search. */
export const isSearch = (rules: RuleSet, target: Target): boolean => rules.matchUrl(target, 'POST', 'lean').length > 0;

/** How a document most likely came from this URL. */
export function likelyMethod(rules: RuleSet, target: Target): string {
  const byPath = rules.matchUrl(target, 'GET', 'lean').some(({ by }) => by === 'path');
  return !byPath && isSearch(rules, target) ? 'POST' : 'GET';
}

export function classify(rules: RuleSet, url: string): Answer {
  const target = targetOf(parseSource(url));
  const matches = rules.matchUrl(target, likelyMethod(rules, target), 'lean');
  const match: Match | undefined = matches.find(({ by }) => by !== 'shape');
  if (!match) return { text: 'null', json: true };
  const { name, pack, definition } = match.rule;
  return { text: JSON.stringify({ rule: name, pack: pack.name, ...definition }), json: true };
}

/** Signals first, then the rules of the URL or tool, then shapes, then the fallback. At `off`, only the budget cuts. */
export function orderFor(rules: RuleSet, wish: Wish, signals: Signals = {}): JsonOrder {
  const { attempts, budget } = jobFor(rules, wish);
  if (wish.level === 'off') return { attempts, maxTokens: wish.maxTokens };
  return {
    attempts: withSignals(attempts, signals),
    leaner: withSignals(budget?.attempts ?? attempts, signals),
    maxTokens: wish.maxTokens,
  };
}
