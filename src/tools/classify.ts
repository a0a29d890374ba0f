import type { RuleSet } from '../rules/rule-set.ts';
import type { Answer } from './answer.ts';
import { likelyMethod, parseSourceUrl, targetOf } from './urls.ts';

/** The work of classify_url: the rule that a URL picks, whatever the document's shape. */
export function classify(rules: RuleSet, url: string): Answer {
  const target = targetOf(parseSourceUrl(url));
  const match = rules.matchUrl(target, likelyMethod(rules, target), 'lean').find(({ by }) => by !== 'shape');
  if (!match) return { text: 'null', json: true };
  const { name, pack, definition } = match.rule;
  return { text: JSON.stringify({ rule: name, pack: pack.name, ...definition }), json: true };
}
