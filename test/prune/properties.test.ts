import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Plan } from '../../src/prune/plan.ts';
import { scan, scanKeepingLayout } from '../../src/prune/scanner.ts';
import { faultIn } from '../../src/prune/validate.ts';
import { isSubset, markerOf, withoutMarker } from '../support/documents.js';
import { prune } from '../support/pruner.js';
import { referencePrune } from '../support/reference-pruner.js';

const runs = (numRuns) => ({ seed: 20_260_101, numRuns: numRuns * Number(process.env.PROPERTY_SCALE ?? 1) });

const LONG = 'a_key_that_is_longer_than_a_slot_of_the_key_cache_holds';
const KEYS = [
  'a',
  'b',
  'id',
  'x_url',
  'ab',
  'é😀',
  'constructor',
  '__proto__',
  'seventeen_bytes_a',
  'seventeen_bytes_b',
  LONG,
];
const key = fc.constantFrom(...KEYS);

/** Documents as pairs of tokens and members, so that scalars and keys can be written in ways that JSON.stringify never would. */
const scalarText = fc.oneof(
  fc.constantFrom(
    'null',
    'true',
    'false',
    '0',
    '-0',
    '1.10',
    '1E+2',
    '9007199254740993',
    '123456789012345678901234567890.5e-7',
  ),
  fc.constantFrom('""', '"\\u00e9"', '"\\/"', '"https://x.test/"', '"http:\\/\\/x.test"', '"httpx"', '"\\ud83d"'),
  fc.string({ unit: 'binary', maxLength: 40 }).map((text) => JSON.stringify(text)),
);
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof({ maxDepth: 5 }, scalarText, tie('object'), tie('object'), fc.array(tie('tree'), { maxLength: 3 })),
  object: fc
    .uniqueArray(fc.tuple(key, fc.boolean(), tie('tree')), { maxLength: 5, selector: ([name]) => name })
    .map((members) => ({ members })),
}));
const space = fc.constantFrom('', ' ', '\r\n\t', `\n${' '.repeat(20)}`);

function write(node, gap, wanted) {
  if (typeof node === 'string') return node;
  if (Array.isArray(node))
    return `[${gap}${node.map((item, at) => write(item, gap, wanted?.[at])).join(`${gap},${gap}`)}${gap}]`;
  const escaped = (name) =>
    `"${name.replace(/[\s\S]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;
  const members = node.members
    .filter(([name]) => !wanted || Object.hasOwn(wanted, name))
    .map(
      ([name, isEscaped, value]) =>
        `${isEscaped ? escaped(name) : `"${name}"`}${gap}:${gap}${write(value, gap, wanted?.[name])}`,
    );
  return `{${gap}${members.join(`${gap},${gap}`)}${gap}}`;
}

const segment = fc.oneof(
  { weight: 3, arbitrary: key },
  { weight: 2, arbitrary: fc.constantFrom('*', '**', '**', '*_url', 'a*', '*e*_a') },
);
const plainPath = fc.array(segment, { minLength: 1, maxLength: 3 }).map((segments) => segments.join('.'));
const path = fc.oneof(
  { weight: 5, arbitrary: plainPath },
  { weight: 1, arbitrary: plainPath.map((prefix) => `${prefix}.<s>`) },
);
const paths = fc.array(path, { minLength: 1, maxLength: 3 });
const sometimes = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);
const spec = fc.record({
  keep: sometimes(paths),
  drop: sometimes(paths),
  dropEmpty: sometimes(paths),
  dropNull: sometimes(paths),
  dropLinks: sometimes(paths),
  dropDefault: sometimes(fc.dictionary(plainPath, fc.constantFrom(null, true, false, 0, '', [], {}), { maxKeys: 3 })),
  dropAlways: sometimes(sometimes(paths)),
  except: sometimes(paths),
  spare: sometimes(sometimes(paths)),
  narrow: sometimes(fc.dictionary(plainPath, paths, { maxKeys: 2 })),
  shapes: fc.record({ s: fc.array(plainPath, { minLength: 1, maxLength: 3 }) }),
});

describe('for random documents and rules, the pruner', () => {
  it('keeps what the reference keeps, with every key and scalar as it was written', () => {
    let changed = 0;
    fc.assert(
      fc.property(tree, space, spec, (node, gap, rule) => {
        const text = write(node, gap);
        const { output, cuts } = scan(Buffer.from(text), new Plan(rule));
        expect(output.toString()).toBe(write(node, '', referencePrune(JSON.parse(text), rule)));
        if (cuts > 0) changed++;
      }),
      runs(3000),
    );
    expect(changed).toBeGreaterThan(500);
  });

  it('returns a marked subset that is smaller than the input, or nothing', () => {
    let pruned = 0;
    fc.assert(
      fc.property(tree, space, spec, (node, gap, rule) => {
        const bytes = Buffer.from(write(node, gap));
        const result = prune(bytes, new Plan(rule));
        if (result.kind !== 'pruned') return;
        pruned++;
        const output = JSON.parse(result.body);
        expect(markerOf(output)).toBe('fields omitted');
        expect(result.body.length).toBeLessThan(bytes.length);
        const original = JSON.parse(bytes);
        expect(
          isSubset(
            JSON.parse(result.body, (name, value) => (name === '_pruned' ? undefined : value)),
            original,
          ),
        ).toBe(true);
      }),
      runs(1500),
    );
    expect(pruned).toBeGreaterThan(100);
  });

  it('meets a budget with valid JSON, whose marker accounts for every missing item', () => {
    const items = fc.array(fc.record({ id: fc.nat(), text: fc.lorem({ maxCount: 80 }) }), {
      minLength: 1,
      maxLength: 40,
    });
    fc.assert(
      fc.property(items, fc.integer({ min: 400, max: 4000 }), (list, bytes) => {
        const result = prune(Buffer.from(JSON.stringify({ items: list, next: 'cursor' })), new Plan({}), {
          fits: (body) => body.length <= bytes,
        });
        if (result.kind !== 'pruned') return JSON.stringify(list).length < bytes;
        const output = JSON.parse(result.body);
        const shortened = output.items.filter((item, at) => item.text !== list[at].text).length;
        expect(result.body.length).toBeLessThanOrEqual(bytes);
        expect(Object.keys(withoutMarker(output))).toEqual(['items', 'next']);
        expect(Number(/last (\d+) of/.exec(output._pruned)?.[1] ?? 0)).toBe(list.length - output.items.length);
        expect(Number(/(\d+) strings? short/.exec(output._pruned)?.[1] ?? 0)).toBe(shortened);
      }),
      runs(200),
    );
  });
});

it('a document whose keys the scanner has met in that order gives the same answer as at first, even if it is broken', () => {
  const flat = fc.uniqueArray(
    fc.tuple(key, fc.oneof({ weight: 5, arbitrary: scalarText }, { weight: 1, arbitrary: tree })),
    {
      minLength: 4,
      selector: ([name]) => name,
    },
  );
  const style = fc.constantFrom([':', ','], [':', ','], [': ', ',\n  '], [':  ', ', '], [' :', ' ,']);
  const change = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', '', '', ...'",:\\} 0\n'));
  const answerOf = (text, plan, run) => {
    const cut = [];
    const scanned = run(Buffer.from(text), plan, (start, end) => cut.push([start, end]));
    return typeof scanned === 'string' ? scanned : { ...scanned, output: scanned.output.toString(), cut };
  };
  const ways = [
    scanKeepingLayout,
    (bytes, plan) => scan(bytes, plan),
    (bytes, plan, cut) => scan(bytes, plan, { cut }),
  ];
  const seen = { cut: 0, broken: 0 };
  fc.assert(
    fc.property(flat, style, spec, change, (members, [colon, comma], rule, [place, removed, added]) => {
      const whole = `{${members.map(([name, value]) => `"${name}"${colon}${write(value, '')}`).join(comma)}}`;
      const text = [...whole].toSpliced(place % whole.length, removed, added).join('');
      for (const run of ways) {
        const atFirst = answerOf(text, new Plan(rule), run);
        const known = new Plan(rule);
        answerOf(whole, known, run);
        expect(answerOf(text, known, run)).toEqual(atFirst);
        if (atFirst.cuts > 0) seen.cut++;
        if (atFirst === 'invalid-json') seen.broken++;
      }
    }),
    runs(400),
  );
  expect(Math.min(seen.cut, seen.broken)).toBeGreaterThan(150);
});

describe('the pruner accepts exactly what JSON.parse accepts', () => {
  const parses = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  /** One value, or several with whitespace between them or with two containers back to back. */
  function isValid(text) {
    if (parses(text)) return true;
    const breaks = [...text.matchAll(/[ \t\r\n]+|(?<=[\]}])(?=[[{])/g)];
    return breaks.some(({ index }) => parses(text.slice(0, index)) && isValid(text.slice(index)));
  }
  const piece = fc.constantFrom(
    ...'{}[],:"\\/ \n\t0129.-+eEu\0\x1f\x7f\f\u00a0\ufeff',
    'true',
    'false',
    'null',
    'nul',
    '"a"',
    '"a":',
    '\\u00e9',
    '\\u12',
  );
  const agrees = (text) =>
    faultIn(Buffer.from(text)) === (isValid(text.replace(/^\ufeff/, '')) ? undefined : 'invalid-json');

  it('among strings of JSON-like pieces', () => {
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => agrees(pieces.join(''))),
      runs(10_000),
    );
  });

  it('among valid documents with one small change', () => {
    const changed = fc
      .tuple(tree, fc.constantFrom('', ' '), fc.nat(), fc.nat(2), fc.oneof(piece, fc.constant('')))
      .map(([node, gap, place, removed, added]) => {
        const characters = [...write(node, gap)];
        characters.splice(place % (characters.length + 1), removed, added);
        return characters.join('');
      });
    fc.assert(fc.property(changed, agrees), runs(3000));
  });
});
