import { describe, expect, it } from 'vitest';
import { prune, unfold } from '../../src/index.ts';
import { cutsOf } from '../../src/prune/cuts.ts';
import { Plan } from '../../src/prune/plan.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { prune as pruneBytes } from '../support/pruner.js';

const list = (length, make) => Array.from({ length }, (_, at) => make(at + 100));
/** Text without spaces that costs many tokens, and is different for each seed. */
const digest = (seed, parts = 10) => list(parts, (at) => (seed * at * 2654435761).toString(36)).join('');
const PICTURE = `https://cdn.acme.test/${digest(1, 30)}.png`;

async function within(maxTokens, document, level = 'dense') {
  const { body, overBudget } = await prune(JSON.stringify(document), { level, maxTokens });
  expect([overBudget, countTokens(body) <= maxTokens]).toEqual([undefined, true]);
  return JSON.parse(unfold(body));
}

describe.each(['lean', 'dense'])('the fallback at %s', (level) => {
  const options = { level, url: 'https://api.example.test/', rules: ['test/rules/fallback-pack.json'] };

  it.each([
    ['a picture', { avatar_url: PICTURE }],
    ['a picture in a wrapper', { data: { user: { avatar_url: PICTURE, bio: null } } }],
    ['a list of pictures', [{ avatar_url: PICTURE }, { icon: `${PICTURE}?small` }]],
    ['nulls', Object.fromEntries(list(20, (at) => [`say "${at}":`, null]).concat([['a', null]]))],
  ])('leaves a document that is only %s', async (_, document) => {
    for (const text of [JSON.stringify(document), JSON.stringify(document, null, 2)]) {
      expect(JSON.parse((await prune(text, options)).body)).toEqual(document);
    }
  });

  it.each([0, false, 'text', []])('still cuts a picture that stands beside %j', async (value) => {
    const { body } = await prune(JSON.stringify({ avatar_url: PICTURE, value }), options);
    expect(JSON.parse(body)).toEqual({ value, _pruned: expect.stringMatching(/^fields omitted/) });
  });

  it('still fits a document of pictures to a budget', async () => {
    const { people } = await within(500, { people: list(20, (at) => ({ avatar_url: PICTURE + at })) }, level);
    expect(people[0]).toEqual({ avatar_url: `${PICTURE}100` });
  });
});

describe('a rule that would cut every value', () => {
  const bytes = Buffer.from(JSON.stringify({ avatar_url: PICTURE }));

  it('is obeyed if it names what to drop', async () => {
    const { body } = await prune(bytes.toString(), { rule: { drop: ['avatar_url'] } });
    expect(body).toBe('{"_pruned":"fields omitted"}');
  });

  it('steps back where the layout is kept, also after a byte-order mark', () => {
    const plan = new Plan({ drop: ['avatar_url'], dropNull: ['**'] });
    for (const given of [bytes, Buffer.from(`\uFEFF${bytes}`)]) {
      expect(pruneBytes(given, plan, { keepLayout: true })).toEqual({ kind: 'skipped', reason: 'nothing-to-cut' });
    }
  });

  it('is explained as it acts', () => {
    expect(cutsOf(bytes, new Plan({ drop: ['avatar_url'], dropNull: ['**'] })).size).toBe(0);
    expect(cutsOf(bytes, new Plan({ dropAlways: ['avatar_url'], dropNull: ['**'] })).size).toBe(1);
  });
});

describe('under a budget, an item', () => {
  it.each([
    ['has a name only now and then', (at) => ({ hash: digest(at), ...(at % 9 === 0 && { name: `pump ${at}` }) })],
    ['holds a named object only now and then', (at) => ({ hash: digest(at), ...(at % 9 === 0 && { by: { id: at } }) })],
    ['shares no key with the others', (at) => ({ [at % 2 ? 'opened' : 'closed']: digest(at), [`n${at % 3}`]: at })],
  ])('does not become {} if it %s', async (_, make) => {
    const { items } = await within(300, { items: list(40, make) });
    expect(items.length).toBeGreaterThan(1);
    expect(items).not.toContainEqual({});
  });
});

describe.each(['lean', 'dense'])('a long cursor at %s', (level) => {
  const cursor = digest(7, 100);
  const results = list(30, (id) => ({ id, name: `Pump ${id}`, hash: digest(id) }));

  it('stays whole while there is room for it and an item', async () => {
    const page = await within(countTokens(cursor) + 150, { cursor, results }, level);
    expect([page.cursor, page.results[0].id]).toEqual([cursor, 100]);
  });

  it.each([
    ['before', { kind: 'page', cursor, results, status: 'OK' }],
    ['after', { results, cursor, status: 'OK' }],
  ])('that stands %s the list and cannot fit is shortened, and takes no other key with it', async (_, document) => {
    const page = await within(300, document, level);
    expect(page.cursor).toContain('...[cut by prunewire]...');
    expect([page.results.length > 1, page.status]).toEqual([true, 'OK']);
    expect(page._pruned).toContain('1 string shortened');
  });
});
