// npm run bench:savings -- DIR [--cases] [--no-packs] [--before CLONE]
// Measures the built-in rules on a folder of recorded responses: DIR/manifest.json, and DIR/<id>.json for each case.
// A folder of pages and logs, which has texts.json instead, is measured by savings-text.js. `--before` names another build.
// Tokens are counted on the output as it is sent. Facts are judged after unfolding it.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { table } from '../dist/cli/terminal.js';
import { pruneJson } from '../dist/engine/json.js';
import { choose } from '../dist/engine/policy/choose.js';
import { parseTarget } from '../dist/http/target.js';
import { unfold } from '../dist/prune/fold/unfold.js';
import { loadRules } from '../dist/rules/load.js';
import { RuleSet } from '../dist/rules/rule-set.js';
import { countTokens } from '../dist/text/tokens.js';
import { printTextSavings } from './savings-text.js';

const options = { cases: { type: 'boolean' }, 'no-packs': { type: 'boolean' }, before: { type: 'string' } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
if (!positionals[0]) throw new Error('Name the folder: npm run bench:savings -- DIR [--cases] [--no-packs]');
const folder = resolve(process.env.INIT_CWD ?? '.', positionals[0]);
if (existsSync(join(folder, 'texts.json'))) {
  await printTextSavings(folder, {
    ...flags,
    before: flags.before && resolve(process.env.INIT_CWD ?? '.', flags.before),
  });
  process.exit();
}

/** A marker as the proxy writes it. */
const recovery = 'original: http://127.0.0.1:8787/_prunewire/o/q3Zx-7LbT0vKe9Rm';

/** Pairs each value that a JSONPath names in the original with what stands at the same place in the output. */
function pairsAt(path, original, output) {
  let pairs = [[original, output]];
  for (const [, dotted, quoted, index] of path.matchAll(/\.([^.[]+)|\[['"](.*?)['"]\]|\[(\*|\d+)\]/g)) {
    const key = dotted ?? quoted ?? index;
    pairs = pairs.flatMap(([whole, cut]) => {
      if (whole === null || typeof whole !== 'object') return [];
      const keys = key === '*' && !quoted ? Object.keys(whole) : Object.hasOwn(whole, key) ? [key] : [];
      return keys.map((each) => [whole[each], cut?.[each]]);
    });
  }
  return pairs.filter(([whole]) => whole !== null && whole !== '');
}

const sameKind = (a, b) => b !== null && typeof b === 'object' && Array.isArray(a) === Array.isArray(b);
const factKept = ([whole, cut]) => isDeepStrictEqual(whole, cut);
const readServed = ([whole, cut]) => (typeof whole === 'object' ? sameKind(whole, cut) : whole === cut);

function measure(rules, level, { id, method, url, facts, reads = [] }) {
  const bytes = readFileSync(join(folder, `${id}.json`));
  const choice = choose(rules, { method, target: url ? parseTarget(url) : undefined }, { kind: 'caller', level });
  const result = pruneJson(bytes, choice, recovery);
  const original = JSON.parse(bytes);
  const text = String(result.body ?? bytes);
  const output = JSON.parse(unfold(text));
  const lost = (paths, holds) => paths.filter((path) => !pairsAt(path, original, output).every(holds));
  return {
    id,
    outcome: result.reason ?? result.rule,
    before: countTokens(JSON.stringify(original)),
    after: countTokens(JSON.stringify(JSON.parse(text))),
    facts: facts.length,
    reads: reads.length,
    lostFacts: lost(facts, factKept),
    lostReads: lost(reads, readServed),
  };
}

function row(name, results) {
  const sum = (pick) => results.reduce((total, result) => total + pick(result), 0);
  const share = (lost, all) => (all === 0 ? '' : `${(100 - (100 * lost) / all).toFixed(1)}%`);
  const before = sum((result) => result.before);
  return [
    name,
    results.length,
    before,
    share(
      sum((result) => result.after),
      before,
    ),
    share(
      sum((result) => result.lostFacts.length),
      sum((result) => result.facts),
    ),
    share(
      sum((result) => result.lostReads.length),
      sum((result) => result.reads),
    ),
  ];
}

const builtIn = await loadRules();
const rules = flags['no-packs'] ? new RuleSet([]) : builtIn;
const manifest = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
const apiOf = ({ id }) => id.split('/')[0];

for (const level of flags['no-packs'] ? ['dense'] : ['safe', 'lean', 'dense']) {
  const results = manifest.map((entry) => measure(rules, level, entry));
  const rows = flags.cases
    ? results.map((result) => row(`${result.id} (${result.outcome})`, [result]))
    : [...new Set(results.map(apiOf))].sort().map((api) =>
        row(
          api,
          results.filter((result) => apiOf(result) === api),
        ),
      );
  const head = [
    flags['no-packs'] ? `${level}, no packs` : level,
    'cases',
    'tokens',
    'saved',
    'facts kept',
    'reads served',
  ];
  console.log(`${table([head, ...rows, row('all', results)]).join('\n')}\n`);
  for (const { id, lostFacts, lostReads } of results) {
    if (lostFacts.length > 0) console.log(`${id} lost facts: ${lostFacts.join(' ')}`);
    if (lostReads.length > 0 && level === 'safe') console.log(`${id} lost reads: ${lostReads.join(' ')}`);
  }
}
