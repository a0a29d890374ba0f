import { describe, expect, it } from 'vitest';
import { builtInExamples, faultsOf } from '../../src/app/examples.ts';
import { Pruner } from '../../src/engine/pruner.ts';
import { outcomeOf, rules } from '../support/built-in-rules.js';

// fixtures/<pack>.json is a list of examples as a pack has them, but for its paths, which have `/` between their keys.
const FILES = builtInExamples();
const RULES = rules.packs.flatMap((pack) => pack.rules);
const namesOf = (some) => some.map(({ name }) => name);

describe('the built-in packs', () => {
  it('have no rule that no example exercises', () => {
    const used = FILES.flatMap(({ examples }) => examples).flatMap((each) =>
      ['safe', 'lean'].map((level) => each[level] && outcomeOf(each, level).rule),
    );
    expect(namesOf(RULES).filter((name) => !used.includes(name))).toEqual([rules.fallback.name]);
  });

  it('never remove an item, shorten a string or rename a key', () => {
    expect(namesOf(RULES.filter(({ spec }) => spec.limit || spec.truncate || spec.rename))).toEqual([]);
  });

  it('never guess', () => {
    const guessing = RULES.filter(
      ({ definition }) => definition.fallback || definition.extends === rules.fallback.name,
    );
    expect(namesOf(guessing)).toEqual([]);
  });
});

describe.each(FILES)('the examples of $pack', ({ examples }) => {
  const pruner = new Pruner({ rules: () => rules, workTimeout: 60_000 });
  it.each(examples)('$about', async (example) => expect(await faultsOf(pruner, example)).toEqual([]));
});
