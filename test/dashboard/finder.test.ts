import { expect, it } from 'vitest';
import { JsonComparison } from '../../src/dashboard/compare/json-comparison.ts';
import { cutsOf } from '../../src/prune/cuts.ts';
import { Plan } from '../../src/prune/plan.ts';
import { alwaysKeeping } from '../../src/rules/rule.ts';

const issues = (user) =>
  Buffer.from(
    JSON.stringify(Array.from({ length: 30 }, (_, id) => ({ id, user, tags: [{ name: 'a' }, { name: 'b' }] }))),
  );
const original = issues({ login: 'octo', bio: { text: 'Hi' } });
const compared = (spec) => new JsonComparison(original, { received: issues({ login: 'octo' }), spec, renamed: [] });

it.each([
  ['.[3].user.login', 1],
  ['$[3].user.lo', 1],
  ['.[3]."user"', 1],
  ['.[3]', 1],
  ['.[999].user.login', 0],
  ['.[].user.login', 30],
  ['user.login', 30],
  ['tags.name', 60],
  ['tags[1].name', 30],
  ['.[1].name', 0],
])('the finder, given %s, has %i hits', (needle, count) => {
  expect(compared({}).find(needle).count).toBe(count);
});

it.each([
  { drop: ['user.bio'] },
  { dropAlways: ['**.bio'] },
  { narrow: { user: ['login'] } },
  { keep: ['id', 'tags', 'user.login'] },
])('a field that %j keeps only in part comes with the path that keeps it whole', (spec) => {
  const [{ fate, partly, keep }] = compared(spec).find('user').findings;
  expect([fate, partly, cutsOf(original, new Plan(alwaysKeeping(spec, [keep]))).size]).toEqual(['kept', true, 0]);
});
