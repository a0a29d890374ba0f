import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { jobFor } from '../../src/exchange/job.ts';
import { perform } from '../../src/exchange/perform.ts';
import { parseTarget } from '../../src/http/target.ts';
import { loadRules } from '../../src/rules/load.ts';
import { isSubset, withoutMarker } from '../support/documents.js';

// fixtures/<pack>.json is a list of cases:
//   { about, url?, method?, tool?, body, safe: { rule, keeps, cuts }, lean: { rule, keeps, cuts } }
// `rule` is the rule that prunes the body, or the reason that none does. `keeps` and `cuts` are paths with `/` between
// the keys, which look through arrays. `cuts` may be left out.

const rules = await loadRules();

function valuesAt(value, keys) {
  if (keys.length === 0) return [value];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, keys));
  return value && typeof value === 'object' && Object.hasOwn(value, keys[0])
    ? valuesAt(value[keys[0]], keys.slice(1))
    : [];
}

describe('the built-in packs', () => {
  it('each have a fixture', () => {
    const without = rules.packs.filter(({ name, rules }) => rules.length > 0 && !existsSync(`fixtures/${name}.json`));
    expect(without.map(({ name }) => name)).toEqual([]);
  });

  it('never remove an item, shorten a string or rename a key', () => {
    const editing = rules.packs
      .flatMap((pack) => pack.rules)
      .filter(({ spec }) => spec.limit || spec.truncate || spec.rename);
    expect(editing.map(({ name }) => name)).toEqual([]);
  });
});

describe.each(readdirSync('fixtures').filter((name) => name.endsWith('.json')))('fixtures/%s', (name) => {
  const cases = JSON.parse(readFileSync(`fixtures/${name}`, 'utf8'));
  const runs = cases.flatMap((each) =>
    ['safe', 'lean'].filter((level) => each[level]).map((level) => ({ ...each, level })),
  );

  it.each(runs)('$about, at $level', ({ url, method, tool, body, level, ...expected }) => {
    const job = jobFor(rules, { level, method, tool, target: url && parseTarget(url), guess: true });
    const result = perform(Buffer.from(JSON.stringify(body)), job, {});
    const { rule, keeps = [], cuts = [] } = expected[level];
    expect(result.reason ?? result.attempt.rule).toBe(rule);

    const output = result.body ? withoutMarker(JSON.parse(result.body)) : body;
    expect(isSubset(output, body)).toBe(true);
    for (const path of [...keeps, ...cuts]) {
      const before = valuesAt(body, path.split('/'));
      expect(before, `${path} is in the fixture`).not.toEqual([]);
      expect(valuesAt(output, path.split('/')), path).toEqual(keeps.includes(path) ? before : []);
    }
  });
});
