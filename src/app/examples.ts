// Runs the examples of packs: a user's, and those of the built-in packs in fixtures/.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { planOf } from '../engine/compiled.ts';
import type { Draft } from '../engine/draft.ts';
import type { Pruner } from '../engine/pruner.ts';
import { explainReason } from '../engine/reasons.ts';
import { parseTarget } from '../http/target.ts';
import { Finder } from '../prune/finder.ts';
import { escapeKey } from '../prune/paths.ts';
import { prune } from '../prune/prune.ts';
import { minify } from '../prune/validate.ts';
import { cutResult } from '../results/result.ts';
import { apiCallOf } from '../rules/api-call.ts';
import { BUILT_IN_RULES } from '../rules/built-in.ts';
import { type Example, exampleSchema } from '../rules/example-schema.ts';

/** The examples of one file. */
export interface ExampleFile {
  file: string;
  pack: string;
  examples: Example[];
}

const LEVELS = ['safe', 'lean'] as const;
type Level = (typeof LEVELS)[number];

const FIXTURES = join(BUILT_IN_RULES, '..', 'fixtures');

/** Many vendors' keys hold dots, so a fixture writes a path as its plain keys, with `/` between them. */
const dotted = (paths: string[] = []): string[] => paths.map((path) => path.split('/').map(escapeKey).join('.'));

function exampleOf(fixture: Example): Example {
  const [safe, lean] = [fixture.safe, fixture.lean].map(
    (each) => each && { ...each, keeps: dotted(each.keeps), cuts: dotted(each.cuts) },
  );
  return exampleSchema.parse({ ...fixture, safe, lean });
}

/** They stand apart from their packs, which are read at every start. */
export function builtInExamples(): ExampleFile[] {
  return readdirSync(FIXTURES)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(FIXTURES, name))
    .map((file) => ({
      file,
      pack: basename(file, '.json'),
      examples: JSON.parse(readFileSync(file, 'utf8')).map(exampleOf),
    }));
}

async function draftOf(pruner: Pruner, example: Example, bytes: Buffer, level: Level): Promise<Draft | undefined> {
  const { url, method, tool, command, input } = example;
  if (command !== undefined && url === undefined && apiCallOf(pruner.rules, command)) {
    return (await cutResult(pruner, { command }, [bytes.toString()], { level, expandName: 'expand' })).drafts[0];
  }
  const target = url === undefined ? undefined : parseTarget(url);
  return pruner.cut(
    { format: 'json', bytes },
    pruner.choose({ target, method, tool, command, input }, { kind: 'caller', level }),
  );
}

/** The rule that acts, or the reason that none does, and what is left. An example need not be long enough to pay for a marker. */
function resultOf({ outcome, choice, bytes }: Draft): { acts: string; left: Buffer } {
  const stopped = outcome.kind === 'skipped' && !['no-saving', 'no-marker-place'].includes(outcome.reason);
  const attempt = choice.attempts.find(({ rule }) => rule === outcome.rule);
  if (stopped || !attempt) return { acts: outcome.kind === 'skipped' ? outcome.reason : outcome.rule, left: bytes };
  const result = prune(bytes, planOf(attempt), { describe: () => '' });
  return { acts: attempt.rule, left: result.kind === 'pruned' ? result.body : bytes };
}

function valuesAt(bytes: Buffer, path: string): string[] {
  const values: string[] = [];
  new Finder([path]).find(bytes, (_, { keyStart, start, end, depth }) => {
    if (keyStart >= 0 || depth === 0) values.push(bytes.toString('utf8', start, end));
  });
  return values;
}

async function faultsAt(pruner: Pruner, example: Example, bytes: Buffer, level: Level): Promise<string[]> {
  const { rule, keeps = [], cuts = [] } = example[level] ?? {};
  const draft = await draftOf(pruner, example, bytes, level);
  const { acts, left } = draft ? resultOf(draft) : { acts: 'no-rule', left: bytes };
  const acting = acts.includes('/') ? `${acts} acts` : `no rule acts (${acts})`;
  const faults = rule === undefined || rule === acts ? [] : [`${rule} was expected, but ${acting}`];
  for (const path of [...keeps, ...cuts]) {
    const [before, after] = [valuesAt(bytes, path), valuesAt(left, path)];
    // A path that names nothing would pass whatever the rule did.
    if (before.length === 0) faults.push(`${path} is not in the body`);
    else if (cuts.includes(path) && after.length > 0) faults.push(`${path} must go, but stays; ${acting}`);
    else if (keeps.includes(path) && after.join() !== before.join()) {
      faults.push(`${path} must stay, but is cut${after.length > 0 ? ' in part' : ''}; ${acting}`);
    }
  }
  return faults.map((fault) => `at ${level}, ${fault}`);
}

/** How an example fails under a pruner's rules. If it passes, there is nothing. */
export async function faultsOf(pruner: Pruner, example: Example): Promise<string[]> {
  const { body } = example;
  const bytes = minify(Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)));
  if (typeof bytes === 'string') return [`its body cannot be read: ${explainReason(bytes)}`];
  const levels = LEVELS.filter((level) => example[level]);
  return (await Promise.all(levels.map((level) => faultsAt(pruner, example, bytes, level)))).flat();
}
