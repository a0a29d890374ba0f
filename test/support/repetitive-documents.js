// Generated JSON text that repeats itself in the ways that folding looks for, and in ways that nearly do.
import fc from 'fast-check';

const KEYS = ['id', 'name', 'a', 'b', 'url', 'state', 'user', '0', 'length', '', 'é😀', '__proto__', 'a.b "c"', '[]']
  .concat('title', 'user.id', 'lastModifiedBy')
  .map((key) => JSON.stringify(key))
  .concat('"caf\\u00e9"', '"x\\/y"');
const SCALARS = ['null', 'true', '0', '-0', '-7', '1.10', '1.1', '1e3', '9007199254740993', '9007199254740992', '""']
  .concat('"7"', '7', '"\\u00e9"', '"é"', '"{id}"', '"$&"', '"octo-dev"', '"a \\"quoted\\" word"', '[]', '{}')
  .concat(`"${'-'.repeat(120)}"`, '"a longer sentence, of the kind that makes an object worth a pointer to it"')
  .concat('false', `"${'a sentence that goes on for long enough to be pointed to, '.repeat(2)}"`);
const LINKS = [
  'https://api.acme.test/things/',
  '/v1/7/',
  'https:\\/\\/acme.test\\/',
  'https://acme.test/{x}/',
  'see ',
  '',
];

/** Returns a maker of values of one shape, which often makes the same value again. */
function shapeOf(random, depth) {
  const pick = (choices) => choices[random(choices.length)];
  const several = (most, make) => Array.from({ length: random(most + 1) }, make);
  const inner = () => shapeOf(random, depth + 1);
  const shapes = {
    scalar() {
      const choices = [pick(SCALARS), ...several(2, () => pick(SCALARS))];
      return () => pick(choices);
    },
    serial: () => () => pick([`${random(5000)}`, `"n${random(5000)}"`]),
    list(item = inner()) {
      return () => `[${several(depth === 0 ? 24 : 6 - depth, item)}]`;
    },
    map(value = shapes.record()) {
      return () => `{${several(8, (_, at) => `"k${at}.${random(9)}":${value()}`)}}`;
    },
    text(value = pick([shapes.record, shapes.list])(), space = pick(['', '', ' '])) {
      return () => JSON.stringify(value().replace(/^./, `$&${space}`));
    },
    mixed(either = [inner(), inner()]) {
      return () => pick(either)();
    },
    record() {
      const fields = [...new Set(several(depth === 0 && random(3) === 0 ? 30 : 7, () => pick(KEYS)))].map((key) => ({
        key,
        value: inner(),
        optional: random(8) === 0,
        link: random(4) === 0 ? pick(LINKS) : undefined,
      }));
      return () => {
        let last = '1';
        const members = fields.flatMap(({ key, value, optional, link }) => {
          if (optional && random(3) === 0) return [];
          const linked = link !== undefined && random(8) > 0 && !/^[[{]/.test(last);
          last = linked ? `"${link}${last.replace(/^"|"$/g, '')}"` : value();
          return `${key}:${last}`;
        });
        return `{${members}}`;
      };
    },
  };
  const kinds = ['scalar', 'scalar', 'serial', 'record', 'record', 'list', 'map', 'mixed', 'text'];
  const make =
    depth === 0
      ? shapes.list(pick([shapes.record, shapes.record, shapes.mixed])())
      : shapes[pick(kinds.slice(0, depth > 3 ? 3 : kinds.length))]();
  const made = [];
  return () => {
    if (made.length === 0 || random(4) > 0) made.push(make());
    else made.push(pick(made));
    return made.at(-1);
  };
}

export const repetitiveDocument = fc.noBias(fc.integer({ min: 1, max: 2 ** 31 - 2 })).map((seed) => {
  let state = seed;
  const random = (count) => {
    state = (state * 48_271) % (2 ** 31 - 1);
    return state % count;
  };
  const list = shapeOf(random, 0);
  return [list, () => `{"total":2,"items":${list()},"a.b":${list()}}`, () => `[${list()},${list().slice(1, -1) || 1}]`][
    random(3)
  ]();
});
