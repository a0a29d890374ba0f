import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { JsonComparison } from '../../src/dashboard/compare/json-comparison.ts';
import { TextComparison } from '../../src/dashboard/compare/text-comparison.ts';
import { cutOf } from '../../src/dashboard/record/cut.ts';
import { pruneJson } from '../../src/engine/json.ts';
import { choose } from '../../src/engine/policy/choose.ts';
import { parseTarget } from '../../src/http/target.ts';
import { unfold } from '../../src/prune/fold/unfold.ts';
import { GAP, SENTINEL } from '../../src/prune/marker.ts';
import { loadRules } from '../../src/rules/load.ts';
import { WorkerPool } from '../../src/workers/pool.ts';
import { folderWith } from '../support/cli.js';
import { withoutMarker } from '../support/documents.js';

const PACK = `
version: 1
name: acme
hosts: [api.acme.test]
rules:
  - { id: noise, drop: ["**.noise"], dropNull: [twice], dropAlways: ["**.avatars"], narrow: { "**.team": [name] } }
  - { id: brief, level: lean, match: { path: /brief }, keep: [id, user.login] }
  - id: edits
    match: { path: /edits }
    drop: ["**.a"]
    dropEmpty: ["**.b"]
    limit: { "**.c": 1 }
    truncate: { "**.d": 2 }
    rename: { "**.c": z }
`;
const NOISE = 'a rendering hint '.repeat(60);
const rulesWith = (files) => loadRules({ extra: [folderWith({ 'acme.yaml': PACK, ...files })] });
const rules = await rulesWith();

/** Prunes a document as the proxy would, and compares the result with it. */
function compare(document, { path = '/', level = 'safe', bytes: most, by = rules } = {}) {
  const bytes = Buffer.from(typeof document === 'string' ? document : JSON.stringify(document));
  const reader = { kind: 'client', level, budget: most && { bytes: most } };
  const choice = choose(by, { target: parseTarget(`https://api.acme.test${path}`) }, reader);
  const outcome = pruneJson(bytes, choice, '');
  if (outcome.kind !== 'pruned') return undefined;
  return Object.assign(new JsonComparison(bytes, cutOf({ choice, outcome })), { received: outcome.body.toString() });
}

const written = (lines) =>
  lines.map(({ key, value, comma }) => `${key ? `${key}:` : ''}${value}${comma ? ',' : ''}`).join('');

/** The document that is left once everything marked as cut is taken out. */
function survivorOf(lines) {
  const kept = lines
    .filter(({ fate }) => fate !== 'cut')
    .map((line) => ({
      key: line.newKey ?? line.key,
      value:
        line.kept === undefined
          ? line.value
          : `${line.value.slice(0, line.kept)}${line.keptEnd ? GAP : SENTINEL}${line.value.slice(-(line.keptEnd ?? 1))}`,
      depth: line.depth,
    }));
  const hasSibling = ({ depth, value }, at) => kept[at + 1]?.depth === depth && !/^[[{]$/.test(value);
  return JSON.parse(written(kept.map((line, at) => ({ ...line, comma: hasSibling(line, at) }))));
}

const fatesOf = (comparison, needle) =>
  comparison.find(needle).findings.map(({ field, fate, byPaths, count }) => [field, fate, byPaths, count]);

const user = {
  login: 'octo-dev',
  bio: 'Writes parsers and reads other ones, mostly in the evening',
  site: 'example.test',
};
const issues = Array.from({ length: 30 }, (_, id) => ({
  id,
  state: 'open',
  user,
  body: `${id} ${NOISE} centre ${NOISE} end`,
  noise: `${(id + 1) * 7919}`.repeat(5),
}));

describe('the lines of an original', () => {
  it('have every key and scalar exactly as it was written, and mark the right one of a repeated key', () => {
    const cut = `"twice":null,"noise":{"a":["${NOISE}"]},`;
    const body = `{"id":9007199254740993,"id":1.10,"\\u00e9":["\\\\","\\"",-0,1E5,{},[]],${cut}"twice":2}`;
    const lines = compare(body).page(0);
    expect(written(lines)).toBe(body);
    expect(written(lines.filter(({ fate }) => fate === 'cut'))).toBe(cut);
  });

  it('show each of JSON Lines', () => {
    const comparison = compare(`{"id":1,"noise":"${NOISE}"}\r\n{"noise":2,"id":2}\n`);
    expect(written(comparison.page(0).filter(({ fate }) => !fate))).toBe('{"id":1,}{"id":2}');
    expect(comparison.find('noise').findings[0].hits[1].path).toBe('line 2: .noise');
  });

  it('come in pages that join up to all of it, and a hit names its page', () => {
    const document = Array.from({ length: 15_000 }, (_, id) => ({ id, noise: `hint ${id}.` }));
    const comparison = compare(document);
    const pages = Array.from({ length: comparison.pages.count }, (_, page) => comparison.page(page));
    expect([pages.length, written(pages.flat())]).toEqual([3, JSON.stringify(document)]);
    const [{ page, line, path }] = comparison.find('hint 14999.').findings[0].hits;
    expect([path, pages[page].find(({ id }) => id === line).value]).toEqual(['.[14999].noise', '"hint 14999."']);
  });

  it('mark as cut exactly what the reader lacks, whatever the document, the level and the budget', () => {
    const key = fc.constantFrom('a', 'b', 'c', 'd', 'e"', 'id');
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(null, 1, '', '\\', '}', NOISE),
        fc.array(tie('value'), { maxLength: 4 }),
        fc.dictionary(key, tie('value')),
      ),
    }));
    const holds = (data, indent, level, bytes) => {
      const document = { a: NOISE, data: [data, data, { id: 2, data }] };
      const comparison = compare(JSON.stringify(document, null, indent), { path: '/edits', level, bytes });
      fc.pre(comparison !== undefined);
      expect(written(comparison.page(0))).toBe(JSON.stringify(document));
      expect(survivorOf(comparison.page(0))).toEqual(withoutMarker(JSON.parse(unfold(comparison.received))));
    };
    const level = fc.constantFrom('safe', 'dense');
    fc.assert(fc.property(value, fc.nat(2), level, fc.nat(4000), holds), { numRuns: 500, seed: 1 });
  });
});

describe('finding a field', () => {
  it('tells kept, folded and cut apart', () => {
    const comparison = compare(issues, { level: 'dense' });
    expect(fatesOf(comparison, 'id')).toEqual([['id', 'kept', false, 30]]);
    expect(fatesOf(comparison, 'state')).toEqual([['state', 'folded', false, 30]]);
    expect(fatesOf(comparison, 'noise')).toEqual([['noise', 'cut', true, 30]]);
    expect(fatesOf(comparison, '.[].user.bi')).toEqual(fatesOf(comparison, 'parsers'));
    expect(fatesOf(comparison, 'parsers').at(-1).slice(0, 2)).toEqual(['user.bio', 'folded']);
  });

  it('takes a cell of a table, and JSON that was shown out of its string, as kept and not rewritten', () => {
    const body = JSON.stringify(
      issues.map(({ noise, ...issue }) => issue),
      null,
      2,
    );
    const comparison = compare({ issues, body }, { level: 'dense' });
    expect(comparison.received).toMatch(/"issues":\{"_count".*"body":\{"_json"/);
    expect(fatesOf(comparison, 'issues.id')).toEqual([['issues.id', 'kept', false, 30]]);
    expect(comparison.page(0).at(-2)).toMatchObject({ key: '"body"', value: JSON.stringify(body) });
    expect(comparison.page(0).at(-2)).not.toHaveProperty('fate');
    expect(comparison.page(0).filter((line) => line.newValue)).toEqual([]);
  });

  it('does not blame the rule for what a budget took', () => {
    const nestedCut = compare(
      issues.map(({ id }) => ({ name: `n${id}`, owner: { ...user, id } })),
      { bytes: 600 },
    );
    expect(fatesOf(nestedCut, 'owner')).toEqual([['owner', 'cut', false, 30]]);
    const itemsCut = compare(issues, { bytes: 2000 });
    expect(fatesOf(itemsCut, 'id').map((row) => row.slice(1, 3))).toEqual([
      ['kept', false],
      ['cut', false],
    ]);
    expect(['centre', ' end'].map((needle) => fatesOf(itemsCut, needle)[0][1])).toEqual(['shortened', 'kept']);
  });

  it.each([
    ['drop', {}, 'user.noise.size'],
    ['narrow', {}, 'team.size'],
    ['dropAlways', {}, 'avatars'],
    ['drop, under a key that needs escapes', {}, 'a\\.b\\*.noise'],
    ['keep', { path: '/brief', level: 'lean' }, 'user.extra.size'],
    ['keep, beside fields that the request names', { path: '/brief?fields=team', level: 'dense' }, 'user.extra.size'],
  ])('offers the path that keeps what is cut by %s', async (_, options, path) => {
    const document = {
      id: 1,
      noise: NOISE,
      user: { login: 'octo-dev', noise: [{ size: 'user.noise.size!' }], extra: { size: 'user.extra.size!' } },
      team: { name: 'core', size: 'team.size!' },
      avatars: { small: 'avatars!' },
      'a.b*': { id: 2, noise: 'a\\.b\\*.noise!' },
    };
    expect(compare(document, options).find(`${path}!`).findings).toMatchObject([{ fate: 'cut', keep: path }]);
    const by = await rulesWith({ 'keep.yaml': JSON.stringify({ version: 1, name: 'acme', alwaysKeep: [path] }) });
    expect(compare(document, { ...options, by }).find(`${path}!`).findings).toMatchObject([{ fate: 'kept' }]);
  });

  it('goes by lines in a log, and by words in a page', () => {
    const log = new TextComparison('ok 1\nok 2\nfailed 3', '[2 lines omitted]\nfailed 3', false);
    expect(log.page(0).map(({ fate }) => fate)).toEqual(['cut', 'cut', undefined]);
    const page = new TextComparison('<nav>Menu</nav><p>Facts</p>', 'Facts', true);
    expect(['menu', 'facts'].map((needle) => page.find(needle).findings[0].fate)).toEqual(['cut', 'kept']);
  });

  it('shows a line as kept, whichever escape sequences it lost', async () => {
    const entry = new URL('../../dist/dashboard/compare/worker.js', import.meta.url);
    const pool = new WorkerPool({ entry, kind: 'thread', heapMb: 256, size: 1 });
    const original = Buffer.from('ok 1\n\x1b[38:2:255:0:0mfailed 2\x1b[0m\n\x1b]0;my build\x07failed 3');
    const cut = { received: Buffer.from('failed 2\nfailed 3') };
    const { lines } = await pool.run('page', [{ id: '1', original, type: 'text/plain', cut }, 0], {
      timeoutMs: 20_000,
    });
    expect(lines.map(({ value, fate = 'kept' }) => `${value}: ${fate}`)).toEqual([
      'ok 1: cut',
      'failed 2: kept',
      'failed 3: kept',
    ]);
  });
});
