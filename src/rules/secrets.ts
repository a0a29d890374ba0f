// What the packs know of which answers hold credentials: their `secrets` tables, and their rules that say `secret: true`.
// A match only keeps an original off the disk, so each test is a generous one, and holds at every level and for every method.
import { pathnameOf } from '../http/target.ts';
import type { Secrecy } from '../originals/store.ts';
import type { Call } from './api-names.ts';
import { callsBehind } from './gateways.ts';
import { belowBase, matchesAny } from './matching.ts';
import { matchesRoute, parseRoute, routesOf, segmentsOf } from './route.ts';
import type { Pack, Rule } from './rule.ts';
import type { RuleSet } from './rule-set.ts';
import type { SecretsDefinition } from './schema.ts';

/** What is known of how an answer was asked for. */
export interface Provenance extends Call {
  /** The rule that cut it. */
  rule?: string | undefined;
}

/** A line is not parsed, so that a command is found behind any wrapper and inside any quotes. */
const WORD = /[^\s"'`\\,;|&()<>[\]{}=]+/g;

/** Whether the pattern's words come in this order, with any others between them. */
function hasInOrder(words: string[], pattern: string): boolean {
  const [program = '', ...wanted] = pattern.split(/ +/);
  const start = words.findIndex((word) => matchesAny([program, `*/${program}`], word));
  let found = 0;
  for (const word of words.slice(start + 1)) if (matchesAny(wanted.slice(found, found + 1), word)) found++;
  return start >= 0 && found === wanted.length;
}

function isOnRoute(pack: Pack, patterns: string[], path: string): boolean {
  const whole = segmentsOf(pathnameOf(path));
  const routes = patterns.flatMap((pattern) => routesOf(pattern, pack.pathAliases));
  return routes.some((route) => matchesRoute(route, whole) || matchesRoute(route, belowBase(pack, whole)));
}

function names(rules: RuleSet, { name, pack, definition }: Rule, { target, tool, rule }: Provenance): boolean {
  const { path, tool: tools, shape } = definition.match;
  if (name === rule || (tool && tools && matchesAny(tools, tool))) return true;
  if (!target || !rules.packsFor(target).includes(pack)) return false;
  return path ? isOnRoute(pack, path, target.path) : !tools && !shape;
}

function isListed(table: SecretsDefinition[], { target, tool = '', input, command = '' }: Provenance): boolean {
  const words = `${command} ${JSON.stringify(input) ?? ''}`.match(WORD) ?? [];
  const paths = [target?.path ?? [], words.filter((word) => word.includes('/'))]
    .flat()
    .map((url) => segmentsOf(pathnameOf(url.replace(/^https?:\/\/[^/]*/i, ''))));
  return table.some(
    (entry) =>
      matchesAny(entry.tool, tool) ||
      entry.command.some((pattern) => hasInOrder(words, pattern)) ||
      entry.path.map(parseRoute).some((route) => paths.some((path) => matchesRoute(route, path))),
  );
}

/** An id follows the name of its collection. A long word with digits that follows at most a version is a key. */
const KEY_IN_PATH = /^(?:\/api)?(?:\/v?[\d.]{1,10})?\/(?=[^/]*\d)(?=[^/]*[a-z])([\w:-]{20,})\//i;

/** `given` are the accounts that there are of one answer. A table only grows, so that no later layer can weaken it. */
export function secrecyOf(rules: RuleSet, given: Provenance[]): Secrecy {
  const sources = given.flatMap((source) => [source, ...callsBehind(rules, source)]);
  const table = rules.files.flatMap(({ definition }) => definition.secrets ?? []);
  const marked = rules.packs.flatMap((pack) => pack.rules.filter(({ definition }) => definition.secret));
  const signatures = [
    ...table.flatMap(({ shape }) => shape),
    ...marked.flatMap((rule) => (rule.needsNaming ? [] : (rule.definition.match.shape ?? []))),
  ];
  return {
    known: sources.some((source) => isListed(table, source) || marked.some((rule) => names(rules, rule, source))),
    keys: given.flatMap(({ target }) => KEY_IN_PATH.exec(pathnameOf(target?.path ?? ''))?.[1] ?? []),
    declarations: signatures.map((signature) =>
      Object.entries(signature).map(([path, values]) => [path.replace(/.*(?<!\\)\./, '').replaceAll('\\', ''), values]),
    ),
  };
}
