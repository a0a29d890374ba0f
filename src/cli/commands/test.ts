import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { builtInExamples, type ExampleFile, faultsOf } from '../../app/examples.ts';
import { Pruner } from '../../engine/pruner.ts';
import { UsageError } from '../../http/errors.ts';
import { counted } from '../../report/summary.ts';
import { listRuleFiles } from '../../rules/layers.ts';
import { RuleSet } from '../../rules/rule-set.ts';
import type { Invocation } from '../define.ts';
import { loadRulesAloud, print, printable, warn } from '../terminal.ts';

/** Prints each example that fails, and counts them. */
async function run(pruner: Pruner, { file, examples }: ExampleFile): Promise<number> {
  let failed = 0;
  for (const [at, example] of examples.entries()) {
    const faults = await faultsOf(pruner, example);
    if (faults.length === 0) continue;
    failed++;
    const title = example.about ?? example.url ?? example.tool ?? example.command ?? '';
    print(...[`FAIL  ${file} examples[${at}] ${title}`, ...faults.map((fault) => `      ${fault}`)].map(printable));
  }
  return failed;
}

export async function test(invocation: Invocation): Promise<number> {
  const { settings, args } = invocation;
  const paths = args.filter((arg) => existsSync(arg));
  const names = args.filter((arg) => !paths.includes(arg));
  const rules = await loadRulesAloud(invocation, { extra: paths });
  const unknown = names.find((name) => !rules.packs.some((pack) => pack.name === name));
  if (unknown) throw new UsageError(`There is no file, folder or pack called ${unknown}.`);

  const named = paths.flatMap(listRuleFiles).map((file) => resolve(file));
  const isChosen = ({ file, pack }: ExampleFile): boolean =>
    args.length === 0 || names.includes(pack) || named.includes(resolve(file));
  // A file that is named, and is in a layer too, has been read twice.
  const files = new Map(rules.files.map((each) => [resolve(each.file), each]));
  const own = [...files.values()]
    .map(({ file, definition: { name, examples = [] } }) => ({ file, pack: name, examples }))
    .filter((each) => each.examples.length > 0 && isChosen(each));
  const builtIn = builtInExamples().filter(isChosen);
  if (own.length + builtIn.length === 0) {
    throw new UsageError(`There are no examples in ${args.join(', ')}. Add some under the key "examples".`);
  }

  const prunerOf = (set: RuleSet): Pruner =>
    new Pruner({ rules: () => set, workTimeout: settings.workTimeout, listener: { crashed: warn } });
  // A user's layers may change a built-in rule on purpose, so its examples are run without them.
  const unchanged = prunerOf(new RuleSet(rules.files.filter(({ layer }) => layer === 'built-in')));
  let failed = 0;
  for (const each of builtIn) failed += await run(unchanged, each);
  for (const each of own) {
    const failing = await run(prunerOf(rules), each);
    if (failing === 0) print(`ok    ${each.file} (${counted(each.examples.length, 'example')})`);
    failed += failing;
  }
  const countOf = (list: ExampleFile[]): number => list.reduce((sum, { examples }) => sum + examples.length, 0);
  print(`${counted(countOf(own), 'example')} of yours and ${countOf(builtIn)} built in: ${failed || 'none'} failed.`);
  return failed > 0 ? 1 : 0;
}
