import type { Level, Source } from '../../engine/engine.ts';
import { pruneJson } from '../../engine/json.ts';
import { type Choice, choose, matchesFor } from '../../engine/policy/choose.ts';
import { explainReason, type Reason } from '../../engine/reasons.ts';
import { UsageError } from '../../http/errors.ts';
import type { Target } from '../../http/target.ts';
import { unfoldBytes } from '../../prune/fold/unfold.ts';
import { minify } from '../../prune/validate.ts';
import { cutFields, describeMatch, idlePaths } from '../../rules/explain.ts';
import type { Rule } from '../../rules/packs.ts';
import type { Match, RuleSet } from '../../rules/rule-set.ts';
import type { Invocation } from '../define.ts';
import { readInput, typedApi, typedTarget } from '../input.ts';
import { loadRulesAloud, print, printable, table } from '../terminal.ts';

const indented = (lines: string[]): string[] => lines.map((line) => `  ${printable(line)}`);

const figure = (count: number): string => count.toLocaleString('en');
const share = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

const describeSkip = (reason: Reason): string => `  Not pruned: ${explainReason(reason)} (skipped; reason=${reason}).`;

function describeHost(rules: RuleSet, target: Target): string {
  const [pack] = rules.packsFor(target);
  const host = target.authority;
  if (!pack) return `${host} has no pack, so the proxy leaves it alone. This is what prune and the tools do:`;
  if (rules.opensTls(target)) return `The proxy opens TLS for ${host}.`;
  return `The proxy does not open TLS for ${host} without --open-tls ${pack.name}. Every other way in uses these rules:`;
}

function printRanking(matches: Match[], winner: Match | undefined): void {
  const rows = matches.map((match, at) => {
    const standing =
      match === winner ? 'wins' : !winner || at < matches.indexOf(winner) ? 'does not suit' : 'less specific';
    return [match.rule.name, standing, `matches ${describeMatch(match)}`, match.rule.file];
  });
  print(...indented(rows.length > 0 ? table(rows) : ['No rule matches, so nothing is cut.']));
}

function printActions({ definition: { id, level, match, ...actions } }: Rule): void {
  const text = (value: unknown): string => (Array.isArray(value) ? value.join(', ') : JSON.stringify(value));
  const lines = Object.entries(actions).map(([key, value]) => `${key}: ${text(value)}`);
  print(...indented(lines.length > 0 ? lines : ['It cuts nothing.']));
}

async function explainDocument(bytes: Buffer, matches: Match[], choice: Choice): Promise<void> {
  const { countTokens } = await import('../../text/tokens.ts');
  const outcome = pruneJson(bytes, choice, '');
  const winner = matches.find(({ rule }) => rule.name === outcome.rule);
  printRanking(
    matches.filter((match) => match.by !== 'shape' || match === winner),
    winner,
  );
  if (outcome.kind === 'skipped') print('', describeSkip(outcome.reason));
  else {
    const [before, after] = [bytes, outcome.body].map((body) => countTokens(body.toString())) as [number, number];
    const unfolded = countTokens(unfoldBytes(outcome.body).toString());
    const { spec = {} } = choice.attempts.find(({ rule }) => rule === outcome.rule) ?? {};
    const cuts = cutFields(bytes, spec).map(({ path, count, text }) => ({
      path,
      count,
      tokens: countTokens(text),
    }));
    const rows = cuts.sort((a, b) => b.tokens - a.tokens).map(({ tokens, count, path }) => [tokens, count, path]);
    const { fields, folded } = outcome.losses;
    // The marker counts against cutting, unless folding is all that was done.
    const byCutting = fields || !folded ? before - unfolded : 0;
    const lines = [`${figure(before)} tokens become ${figure(after)}: ${share(before - after, before)} saved.`];
    if (choice.reader.level === 'dense') {
      const part = (tokens: number): string => `${figure(tokens)} tokens (${share(tokens, before)})`;
      lines.push(`Cutting saved ${part(byCutting)}, and folding saved ${part(before - after - byCutting)}.`);
    }
    print('', ...indented(fields ? [...lines, ...table([['Tokens', 'Times', 'Field cut'], ...rows])] : lines));
  }
  // Where every rule stepped back, it is the first one's paths that the writer needs to see.
  const shown = winner ?? matches.find(({ by }) => by !== 'shape');
  // Only its own: the fallback has hundreds of paths, few of which match any one document.
  const idle = shown ? idlePaths(bytes, shown.rule.ownSpec) : [];
  if (idle.length === 0) return;
  print(
    '',
    ...indented([
      `Paths of ${shown?.rule.name} that matched nothing:`,
      ...idle.map(([key, paths]) => `  ${key}: ${paths.join(', ')}`),
    ]),
  );
}

function explainUrl(matches: Match[]): void {
  const certain = matches.filter(({ by }) => by !== 'shape');
  printRanking(certain, certain[0]);
  if (certain[0]) printActions(certain[0].rule);
  if (certain.length < matches.length)
    print('  A rule that knows the document by its shape may come first. Give a FILE to see.');
}

async function explainLevel(rules: RuleSet, source: Source, level: Level, bytes: Buffer | undefined): Promise<void> {
  // On a host with a pack this is the proxy's choice, and elsewhere that of `prune`.
  const proxied = source.target !== undefined && rules.packsFor(source.target).length > 0;
  const choice = choose(rules, source, { kind: proxied ? 'client' : 'caller', level });
  const { reason, attempts } = choice;
  // With a reason and no attempts, it does not come to matching: the rules that would match never act.
  if (reason && reason !== 'no-rule' && reason !== 'raw-content' && attempts.length === 0)
    return print(describeSkip(reason));
  const matches = matchesFor(rules, source, level);
  if (bytes) return explainDocument(bytes, matches, choice);
  if (reason === 'raw-content') print(describeSkip(reason));
  explainUrl(matches);
}

export async function explain(
  invocation: Invocation<{ api?: string; method?: string; level?: string }>,
): Promise<undefined> {
  const { settings, flags } = invocation;
  const [url = '', file] = invocation.args;
  const rules = await loadRulesAloud(invocation, { openTls: settings.openTls });
  const target = url === '-' ? undefined : typedTarget(url);
  const bytes = file ? minify(await readInput(file, settings.maxBody)) : undefined;
  if (typeof bytes === 'string') throw new UsageError(`${file}: ${explainReason(bytes)}.`);
  if (target) print(describeHost(rules, target), '');
  const source = { target, method: flags.method?.toUpperCase(), client: typedApi(rules, flags.api) };
  for (const level of flags.level ? [settings.level] : (['safe', 'lean', 'dense'] as const)) {
    print(`At level ${level}:`);
    await explainLevel(rules, source, level, bytes);
    print('');
  }
}
