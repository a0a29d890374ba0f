import { attemptOf, matchesFor, type Wish } from '../../exchange/job.ts';
import { perform } from '../../exchange/perform.ts';
import { explainReason } from '../../exchange/reasons.ts';
import { UsageError } from '../../http/errors.ts';
import { minify } from '../../prune/prune.ts';
import { cutFields, describeMatch, idlePaths } from '../../rules/explain.ts';
import type { Rule } from '../../rules/packs.ts';
import type { Match } from '../../rules/rule-set.ts';
import type { Invocation } from '../define.ts';
import { ruleFoldersOf } from '../home.ts';
import { readInput, typedTarget } from '../input.ts';
import { loadRulesAloud, print, printable, table } from '../terminal.ts';

const indented = (lines: string[]): string[] => lines.map((line) => `  ${printable(line)}`);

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

async function explainDocument(bytes: Buffer, matches: Match[], wish: Wish): Promise<void> {
  const { countTokens } = await import('../../workers/tokens.ts');
  const attempts = matches.map((match) => attemptOf(match, wish.target));
  const result = perform(bytes, { attempts }, {});
  const winner = matches[result.attempt ? attempts.indexOf(result.attempt) : -1];
  printRanking(
    matches.filter((match) => match.by !== 'shape' || match === winner),
    winner,
  );
  if (result.kind === 'skipped') print('', `  Not pruned: ${explainReason(result.reason)}.`);
  else {
    const [before, after] = [bytes, result.body].map((body) => countTokens(body.toString())) as [number, number];
    const cuts = cutFields(bytes, result.attempt.spec).map(({ path, count, text }) => ({
      path,
      count,
      tokens: countTokens(text),
    }));
    const rows = cuts.sort((a, b) => b.tokens - a.tokens).map(({ tokens, count, path }) => [tokens, count, path]);
    const saved = `${before.toLocaleString('en')} tokens become ${after.toLocaleString('en')}: ${Math.round(100 - (100 * after) / before)}% saved.`;
    print('', ...indented([saved, ...table([['Tokens', 'Times', 'Field cut'], ...rows])]));
  }
  // Where every rule stepped back, it is the first one's paths that the writer needs to see.
  const shown = winner ?? matches.find(({ by }) => by !== 'shape');
  const idle = shown ? idlePaths(bytes, shown.rule.spec) : [];
  if (idle.length === 0) return;
  print(
    '',
    ...indented([
      `Paths of ${shown?.rule.name} that matched nothing:`,
      ...idle.map(([key, paths]) => `  ${key}: ${paths.join(', ')}`),
    ]),
  );
}

export async function explain({
  settings,
  home,
  flags,
  args: [url = '', file],
}: Invocation<{ method?: string; level?: string }>): Promise<undefined> {
  const rules = await loadRulesAloud(ruleFoldersOf(home, settings.rules));
  const target = url === '-' ? undefined : typedTarget(url);
  const bytes = file ? minify(await readInput(file, settings.maxBody)) : undefined;
  if (typeof bytes === 'string') throw new UsageError(`${file}: ${explainReason(bytes)}.`);
  if (target && rules.packsFor(target).length === 0) {
    print(`${target.authority} has no pack, so the proxy leaves it alone. This is what prune and the tools do:`, '');
  }
  for (const level of flags.level ? [settings.level] : (['safe', 'lean'] as const)) {
    const wish = { level, target, method: flags.method?.toUpperCase(), guess: true };
    const matches = matchesFor(rules, wish, level);
    print(`At level ${level}:`);
    if (bytes) await explainDocument(bytes, matches, wish);
    else {
      const certain = matches.filter(({ by }) => by !== 'shape');
      printRanking(certain, certain[0]);
      if (certain[0]) printActions(certain[0].rule);
      if (certain.length < matches.length)
        print('  A rule that knows the document by its shape may come first. Give a FILE to see.');
    }
    print('');
  }
}
