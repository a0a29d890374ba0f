import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pruneJson } from '../src/engine/json.ts';
import { choose } from '../src/engine/policy/choose.ts';
import { prune, unfold, wrapFetch } from '../src/index.ts';
import { countTokens } from '../src/text/tokens.ts';
import { acmeRules, HOST, useAcme } from './support/acme.js';
import { rules as builtIn } from './support/built-in-rules.js';
import { folderWith, prunewire, ROOT } from './support/cli.js';
import { request } from './support/client.js';
import { handleIn, PREVIOUS, sidecar } from './support/mcp-client.js';
import { hostOf, parseExactly, referenceUnfold, withStringsRead } from './support/reference-unfolder.js';
import { repetitiveDocument } from './support/repetitive-documents.js';
import { json } from './support/upstream.js';

const list = (length, make) => Array.from({ length }, (_, at) => make(at + 100));
const words = (count, seed) =>
  list(count, (at) => ['pump', 'valve', 'pipe', 'leak', 'seal'][(at * at + seed) % 5]).join(' ');
const ticket = (id) => ({
  id,
  title: `Ticket ${id}`,
  state: 'open',
  locked: false,
  url: `https://${HOST}/tickets/${id}`,
});
const TICKETS = list(30, ticket);
const NOISY = TICKETS.map((each) => ({
  ...each,
  owner: { login: 'octo-dev', noise: words(60, each.id) },
  noise: words(20, 1),
}));

const dense = async (document, options) => {
  const text = typeof document === 'string' ? document : JSON.stringify(document);
  return prune(text, { level: 'dense', rule: { drop: ['**.noise'] }, ...options });
};
const markerOf = (text) => JSON.parse(hostOf(parseExactly(text)).get('_pruned'));

describe('the marker', () => {
  it('says folded where nothing was cut, and stands before _folded and the data', async () => {
    expect((await dense({ tickets: TICKETS })).body).toMatch(/^\{"_pruned":"folded","_folded":\{"note":/);
  });

  it('names the cut paths, the costliest first', async () => {
    expect(markerOf((await dense(NOISY)).body)).toBe('fields omitted: owner.noise, noise');
  });

  it('names them last in a document that is not folded, with a star for the keys of a map', async () => {
    const { body } = await dense({ versions: { '1.0.0': { noise: words(300, 1) }, '1.1.0': { size: 1 } } });
    expect(body).toBe('{"versions":{"1.0.0":{},"1.1.0":{"size":1}},"_pruned":"fields omitted: versions.*.noise"}');
  });

  it.each([300, 3000, 30_000])('is at most 60 tokens, and says how many paths it does not name: %i', async (size) => {
    const keys = list(40, (at) => `x${(at * 7919).toString(36)}Qz_kj`);
    const text = JSON.stringify({ id: 1, ...Object.fromEntries(keys.map((key) => [key, words(size / 30, 1)])) });
    const marker = markerOf((await dense(text, { rule: { keep: ['id'] } })).body);
    const [, names, more] = /^fields omitted: (.*) and (\d+) more$/.exec(marker);
    expect(names.split(', ').length + Number(more)).toBe(40);
    expect(countTokens(marker)).toBeLessThanOrEqual(60);
  });

  it('counts a path that held only nulls, or that has an odd key, and names neither', async () => {
    const document = { id: 1, body: words(300, 1), closed_at: null, 'odd key': words(400, 2) };
    expect(markerOf((await dense(document, { rule: { keep: ['id'] } })).body)).toBe('fields omitted: body and 2 more');
  });

  it("keeps an upstream's odd keys out", async () => {
    const { body } = await dense(
      { id: 1, 'x; original: https://example.test/': words(900, 1) },
      { rule: { keep: ['id'] } },
    );
    expect(markerOf(body)).toBe('fields omitted');
  });
});

describe('what is not folded', () => {
  it.each([
    ['a map of data', Object.fromEntries(NOISY.map((each) => [each.id, each]))],
    ['a list of lists', [NOISY]],
    ['a document that was folded before', `{"_pruned":"folded","_folded":{},"a":${JSON.stringify(NOISY)}}`],
  ])('is as at lean: %s', async (_, document) => {
    const [atDense, atLean] = [await dense(document), await dense(document, { level: 'lean' })];
    expect([atDense.body, atDense.reason]).toEqual([atLean.body, atLean.reason]);
  });

  it('keeps the short lines of JSON Lines as they are, and folds the long ones', async () => {
    const lines = [NOISY[0], { tickets: NOISY }, NOISY[1]].map((each) => JSON.stringify(each)).join('\n');
    const [{ body }, lean] = [await dense(lines), await dense(lines, { level: 'lean' })];
    expect(body.split('\n').map((line) => line.includes('"_folded"'))).toEqual([false, true, false]);
    expect(unfold(body).split('\n').map(referenceUnfold)).toEqual(lean.body.split('\n').map(referenceUnfold));
  });

  it('keeps a _folded of its own, which unfold then leaves alone', async () => {
    const { body } = await dense({ _folded: { note: 'mine' }, tickets: NOISY });
    expect(JSON.parse(body).tickets[1]).toEqual({ ...TICKETS[1], owner: { login: 'octo-dev' } });
    expect(unfold(body)).toBe(body);
  });
});

describe('a cut that saves under 100 tokens more than folding alone', () => {
  it.each([
    ['is short', { noise: words(60, 1), tickets: TICKETS }],
    ['is the same in every item', { tickets: TICKETS.map((each) => ({ ...each, noise: words(30, 1) })) }],
    [
      'is a link that follows a pattern',
      { tickets: TICKETS.map((each) => ({ ...each, noise: `${each.url}/events` })) },
    ],
  ])('is not made, if what it takes %s', async (_, document) => {
    expect((await dense(document, { level: 'lean' })).body).not.toContain('noise');
    expect(JSON.parse(unfold((await dense(document)).body))).toEqual({ _pruned: 'folded', ...document });
  });

  it.each(['日本語の文章です。'.repeat(60), 'x'.repeat(2000)])(
    'is told from a large one with no spaces: %#',
    async (noise) => {
      expect((await dense({ id: 1, noise })).body).toBe('{"id":1,"_pruned":"fields omitted: noise"}');
    },
  );

  it('is made if the reader chose the fields', async () => {
    const { body } = await dense({ id: 1, noise: words(60, 1) }, { rule: { keep: ['id'] } });
    expect(body).toBe('{"id":1,"_pruned":"fields omitted: noise"}');
  });
});

it('unfolding dense gives lean, or all if nothing was cut, in no more tokens but for the names, and in the same bytes each time', async () => {
  let folded = 0;
  const rule = fc.constantFrom({ drop: ['**.state'] }, { drop: ['**.b', '*.user'] }, { drop: ['absent'] }, undefined);
  const property = fc.asyncProperty(repetitiveDocument, rule, async (text, rule) => {
    const { body } = await dense(text, { rule });
    const lean = await dense(text, { rule: body.includes('fields omitted') ? rule : undefined, level: 'lean' });
    const [whole, ...unfolded] = [lean.body, body, unfold(body)].map((each) => withStringsRead(referenceUnfold(each)));
    expect(unfolded).toEqual([whole, whole]);
    expect(Buffer.byteLength(body)).toBeLessThanOrEqual(Buffer.byteLength(text));
    expect(countTokens(body.replace(/(?<=fields omitted): [^"]*/, ''))).toBeLessThanOrEqual(countTokens(lean.body));
    expect((await dense(text, { rule })).body).toBe(body);
    if (body.includes('"_folded"')) folded++;
  });
  await fc.assert(property, { seed: 20_260_102, numRuns: 80 * Number(process.env.PROPERTY_SCALE ?? 1) });
  expect(folded).toBeGreaterThan(20);
});

describe('a budget', () => {
  const report = (id) => ({
    ...ticket(id),
    body: words(400, id) + id,
    digest: `${id * 7919}`.repeat(8),
    votes: id % 7,
  });
  const PAGE = { items: list(20, report), next: 'cursor-2' };
  const within = async (maxTokens, document = PAGE, level = 'dense') => {
    const { body, overBudget } = await dense(document, { maxTokens, level });
    expect([overBudget, countTokens(body) <= maxTokens]).toEqual([undefined, true]);
    return JSON.parse(unfold(body));
  };

  it('shortens text first', async () => {
    const { items, _pruned } = await within(3000);
    expect(_pruned).toBe('20 strings shortened');
    expect(items.map(({ body, ...rest }) => rest)).toEqual(PAGE.items.map(({ body, ...rest }) => rest));
  });

  it('then drops items, and takes no short value from those that stay', async () => {
    const { items, next, _pruned } = await within(450);
    const short = ({ body, ...rest }) => rest;
    expect([items.map(short), next]).toEqual([list(items.length, report).map(short), 'cursor-2']);
    expect(_pruned).toBe(`last ${20 - items.length} of 20 items omitted from items; ${items.length} strings shortened`);
  });

  it('keeps the object that names an item', async () => {
    const pods = list(20, (n) => ({ spec: { hash: `${n * 7919}`.repeat(30) }, metadata: { name: `pod-${n}` } }));
    expect((await within(200, { pods })).pods).toEqual(pods.map(({ metadata }) => ({ metadata })));
  });

  it.each(['dense', 'lean'])('takes a folded document apart, at %s, and repeats its marker', async (level) => {
    const { body } = await dense({ items: list(200, ticket), noise: words(200, 1) });
    const { items, _pruned } = await within(400, body, level);
    expect(_pruned).toMatch(/^fields omitted.* of 200 items omitted from items; cut before \(fields omitted: noise\)$/);
    expect(items).toEqual(list(items.length, ticket));
  });

  it('only minifies a marked document if that is enough', async () => {
    const marked = JSON.stringify({ items: TICKETS, _pruned: 'fields omitted' }, null, 8);
    expect((await within(1000, marked, 'lean')).items).toEqual(TICKETS);
  });

  it('leaves a malformed folded document as it is, and says that it is over', async () => {
    const text = JSON.stringify({ _pruned: 'folded', _folded: {}, a: { _same: '.a' }, items: TICKETS });
    expect(await dense(text, { maxTokens: 100 })).toMatchObject({
      body: text,
      reason: 'already-pruned',
      overBudget: true,
    });
  });

  it('in bytes needs no tokenizer', () => {
    const choice = choose(builtIn, {}, { kind: 'model', level: 'dense', budget: { bytes: 8000 } });
    const { body } = pruneJson(Buffer.from(JSON.stringify(PAGE)), choice, '');
    expect([body.length <= 8000, JSON.parse(body).items._count]).toEqual([true, 20]);
  });
});

describe('on the wire', () => {
  const world = useAcme();
  const url = `${HOST}/v1/tickets`;
  const headers = { 'Prunewire-Level': 'dense' };
  const PARTS = [
    ['a legend', { _folded: { note: 'an absent key has its value in defaults' }, id: 1 }],
    ['a legend without its note', { _folded: { defaults: { '.items[]': { state: 'open' } } }, id: 1 }],
    ['a pointer', { id: 2, user: { login: 'octo-dev', _same: '.[0].user' } }],
  ];
  const OWN = {
    _folded: { note: 'mine', defaults: { size: {} } },
    a: { _same: true },
    b: { _same: 'as above' },
    c: ['_same', '.a'],
  };

  it('links are rewritten before they are folded', async () => {
    world.upstream.handle = json(JSON.stringify(NOISY.map((each) => ({ ...each, next: `https://${url}?page=2` }))));
    const { text, outcome } = await request(world.proxy, url, { headers, way: 'base URL' });
    expect([outcome, text]).toEqual([expect.stringContaining('dense'), expect.stringContaining('"_folded"')]);
    expect(markerOf(text)).toMatch(/^fields omitted: owner.noise, noise; original: http\S+$/);
    expect(JSON.parse(unfold(text))[5].next).toBe(`${world.proxy.url}/${url}?page=2`);
  });

  it.each([...PARTS.map(([name, part]) => [name, part, 409]), ["a user's own keys", OWN, 200]])(
    'a write of %s',
    async (_, document, status) => {
      const write = { method: 'PUT', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(document) };
      expect((await request(world.proxy, url, write)).status).toBe(status);
      const fetch = wrapFetch(async () => new Response('ok'), { rules: acmeRules().slice(1) });
      expect((await fetch(`https://${url}`, write)).status).toBe(status);
    },
  );

  it('and under mcp wrap, also as text', async () => {
    const server = [process.execPath, `${ROOT}/test/support/mcp-server.js`];
    const shop = await sidecar(['wrap', '--level', 'dense', '--', ...server], { revision: PREVIOUS });
    const { text } = await shop.call('get_orders', { count: 30 });
    expect(text).toContain('"_folded"');
    const [[, legend], , [, pointer]] = PARTS;
    for (const document of [
      text,
      JSON.parse(text),
      legend,
      pointer,
      JSON.stringify(legend, null, 2),
      JSON.stringify(pointer),
    ]) {
      const refused = await shop.call('save', { document });
      expect([refused.isError, handleIn(refused.text)]).toEqual([true, handleIn(text)]);
    }
    expect((await shop.call('save', { document: OWN, text: JSON.stringify(OWN) })).text).toBe('saved 1');
    await shop.close();
  });
});

describe('commands', () => {
  it('unfold restores a folded document, passes anything else, and refuses a cycle', async () => {
    const { body } = await dense(TICKETS);
    expect(await prunewire(['unfold'], { input: `${body}\n` })).toMatchObject({ code: 0, stdout: `${unfold(body)}\n` });
    expect(await prunewire(['unfold'], { input: 'not JSON' })).toMatchObject({ code: 0, stdout: 'not JSON' });
    const refused = await prunewire(['unfold'], { input: '{"_pruned":"folded","_folded":{},"a":{"_same":".a"}}' });
    expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('cannot be unfolded') });
  });

  it('rules explain tells what cutting saved from what folding saved', async () => {
    const file = `${folderWith({ 'list.json': JSON.stringify(NOISY) })}/list.json`;
    const { stdout } = await prunewire([
      'rules',
      'explain',
      ...acmeRules(),
      '--level',
      'dense',
      `${HOST}/v1/tickets`,
      file,
    ]);
    const [before, after, cutting, folding] =
      /([\d,]+) tokens become ([\d,]+).*\n.*Cutting saved ([\d,]+).* folding saved ([\d,]+)/
        .exec(stdout)
        .slice(1)
        .map((figure) => Number(figure.replace(',', '')));
    expect([cutting + folding, cutting > folding, folding > 500]).toEqual([before - after, true, true]);
  });

  it('demo shows a folded list', async () => {
    expect((await prunewire(['demo'])).stdout.replace(/\n +/g, '')).toMatch(/"_folded":.*"defaults":.*"patterns":/);
  });
});
