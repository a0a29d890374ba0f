import { describe, expect, it } from 'vitest';
import { pruneJson } from '../../src/engine/json.ts';
import { choose } from '../../src/engine/policy/choose.ts';
import { parseTarget } from '../../src/http/target.ts';
import { loadRules } from '../../src/rules/load.ts';
import { folderWith } from '../support/cli.js';

const PACK = `version: 1
name: acme
hosts: api.acme.test
fieldParams: columns
sortParams: rank
sortFields: { stars: watchers, "votes-*": votes }
shapes: { pictures: ["**": [icon, "thumb*"]] }
rules:
  - id: search
    level: lean
    match: { method: [GET, POST], path: /search }
    keep: [items.id]
    dropAlways: <pictures>
`;
const rules = await loadRules({ extra: [folderWith({ 'acme.yaml': PACK })] });

const PLAIN = ['title', 'updated_at', 'createdTime', 'comment_count', 'watchers', 'due_on', 'Due date', 'Sys.Area'];
const ITEM = {
  id: 1,
  filler: 'x'.repeat(200),
  ...Object.fromEntries(PLAIN.map((key) => [key, 1])),
  votes: { up: 1 },
  icon: { small: 1, large: 1 },
  owner: { name: 1, thumbnail: 1, team: { updated_at: 1 } },
};

const leavesOf = (value, path = []) =>
  typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
    : [path.join('/')];

function choiceFor(query, body) {
  const requestBody = body && Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
  const target = parseTarget(`https://api.acme.test/search?${query}`);
  return choose(rules, { target, method: body ? 'POST' : 'GET', requestBody }, { kind: 'client', level: 'lean' });
}

/** What survives beside the id. */
function spared(query, body) {
  const outcome = pruneJson(Buffer.from(JSON.stringify({ items: [ITEM] })), choiceFor(query, body), '');
  return leavesOf(outcome.body ? JSON.parse(outcome.body).items[0] : ITEM).slice(1);
}

describe('a field that the request names is spared', () => {
  it.each([
    ['page=2&order=desc', []],
    ['fields=title,-watchers', ['title']],
    ['$SELECT=title', ['title']],
    ['columns[]=title', ['title']],
    ['fields=["title","watchers"]', ['title', 'watchers']],
    ['projection={"title":1}', ['title']],
    ['only=title', ['title']],
    ['fields=Sys.Area', ['Sys.Area']],
    ['q=SELECT+title,watchers+FROM+Issue', ['title', 'watchers']],
  ])('in the query %s', (query, fields) => expect(spared(query)).toEqual(fields));

  it.each([
    [{ text: 'title', filter: { select: { equals: 'title' } } }, []],
    [{ fields: ['title', 'watchers'] }, ['title', 'watchers']],
    [{ properties: 'title,watchers' }, ['title', 'watchers']],
    [{ objects: [{ expand: ['votes'] }] }, ['votes/up']],
    [{ select: { title: true, watchers: false } }, ['title']],
    [{ columns: [{ name: 'title' }] }, ['title']],
    ['\ufeff{"fields":["title"]}', ['title']],
    ['text=a&fields=title%2Cwatchers', ['title', 'watchers']],
    ['{"fields":["title"', []],
  ])('in the body %j', (body, fields) => expect(spared('', body)).toEqual(fields));

  it.each([
    ['fields=owner', ['owner/name', 'owner/team/updated_at']],
    ['fields=icon', ['icon/small', 'icon/large']],
    ['fields=icon/small', ['icon/small']],
    ['fields=owner.thumbnail', ['owner/thumbnail']],
  ])('from dropAlways, only if it is named itself: %s', (query, fields) => expect(spared(query)).toEqual(fields));
});

describe('what a list is sorted by is spared, and not in deeply embedded objects', () => {
  it.each([
    ['sort=-updated', ['updated_at']],
    ['orderBy=createdTime%20desc,title', ['title', 'createdTime']],
    ['order_by=created&sort=asc', ['createdTime']],
    ['$orderby=owner/name+desc', ['owner/name']],
    ['sort=comments', ['comment_count']],
    ['sort=due-on', ['due_on']],
    ['sort=updated_at:1', ['updated_at']],
    ['order=title.desc', ['title']],
    ['sort[title]=desc', ['title']],
    ['sort={"title":-1}', ['title']],
    ['rank=stars', ['watchers']],
    ['sort=votes-%2B1', ['votes/up']],
    ['q=leak+sort:updated-desc', ['updated_at']],
    ['jql=project=A+order+by+title+ASC,+updated', ['title', 'updated_at']],
    ['q=active=true^ORDERBYDESCtitle^watchers=1', ['title']],
  ])('in the query %s', (query, fields) => expect(spared(query)).toEqual(fields));

  it.each([
    [{ sorts: [{ property: 'Due date', direction: 'ascending' }] }, ['due_on', 'Due date']],
    [{ sorts: ['-title'] }, ['title']],
    [{ sort: [{ title: { order: 'desc' } }] }, ['title']],
    [{ query: 'Select [id] From Items Order By [Sys.Area] desc' }, ['Sys.Area']],
  ])('in the body %j', (body, fields) => expect(spared('', body)).toEqual(fields));
});

describe('everything but dropAlways is spared', () => {
  const many = (count) => Array.from({ length: count }, (_, at) => `f${at}x`);
  it.each([
    ['for *all', { fields: ['*all'] }],
    ['for a filter', { jq_filter: '.items | map(select(.title))' }],
    ['for GraphQL', { query: 'query { items { id } }' }],
    ['for a persisted GraphQL query', { extensions: { persistedQuery: { version: 1, sha256Hash: 'a1b2' } } }],
    ['past 1,000 fields', { fields: many(1001) }],
    ['past 20 sort keys', { sort: many(21) }],
    ['for a body over 1 MiB', { text: 'x'.repeat(1 << 20) }],
  ])('%s', (_, body) => {
    expect(spared('', body)).toEqual(leavesOf(ITEM).filter((path) => !/^id|icon|thumb/.test(path)));
  });
});

it('gives requests that ask for different fields different revisions, and does not hold on to the body', () => {
  const choices = [{ fields: ['a'] }, { fields: ['b'] }, { fields: 'a', page: 2 }].map((body) => choiceFor('', body));
  const [a, b, again] = choices.map(({ attempts }) => attempts[0].revision);
  expect([a === b, a === again]).toEqual([false, true]);
  expect(choices[0].source.requestBody).toBeUndefined();
});
