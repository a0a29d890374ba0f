// The `url` argument of the tools.

import { ArgumentError } from '../http/errors.ts';
import { parseTarget, type Target } from '../http/target.ts';
import type { RuleSet } from '../rules/rule-set.ts';

/** Checks a `url` argument. No message quotes it, since it may hold a password. */
export function parseUrl(typed: string): URL {
  const url = URL.parse(typed);
  if (!url) throw new ArgumentError('url', 'write a whole URL, such as https://api.acme.test/orders.');
  if (!/^https?:$/.test(url.protocol)) throw new ArgumentError('url', 'only http:// and https:// URLs are supported.');
  return url;
}

/** For a URL that only names a document's source, where the scheme makes no difference. */
export const parseSourceUrl = (typed: string): URL =>
  parseUrl(/^[\w-]+(\.[\w-]+)+(:\d+)?(\/|$)/.test(typed) ? `https://${typed}` : typed);

export const targetOf = (url: URL): Target => parseTarget(url.href);

/** Whether a rule names a POST to this URL, which is how a pack says that it is a search. */
export const isSearch = (rules: RuleSet, target: Target): boolean => rules.matchUrl(target, 'POST', 'lean').length > 0;

/** How a document most likely came from this URL. */
export function likelyMethod(rules: RuleSet, target: Target): string {
  const byPath = rules.matchUrl(target, 'GET', 'lean').some(({ by }) => by === 'path');
  return !byPath && isSearch(rules, target) ? 'POST' : 'GET';
}
