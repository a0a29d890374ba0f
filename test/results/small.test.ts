import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { createPruner } from '../../src/index.ts';
import { unfold } from '../../src/prune/fold/unfold.ts';
import { countTokens } from '../../src/text/tokens.ts';
import { repetitiveDocument } from '../support/repetitive-documents.js';

const pruner = await createPruner();
afterAll(() => pruner.close());
const shown = async (text) => (await pruner.prune(text, { tool: 'get_booking' })).text;

/** As Python's `json.dumps` writes it. */
const spaced = (value) => JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => comma && ', ');
const LAYOUTS = {
  spaced,
  indented: (value) => JSON.stringify(value, null, 2),
  'indented by tabs': (value) => JSON.stringify(value, null, '\t'),
  'indented, with CRLF': (value) => JSON.stringify(value, null, 4).replaceAll('\n', '\r\n'),
};
const booking = (fields) => Object.fromEntries(Array.from({ length: fields }, (_, at) => [`seat${at}`, `row ${at}`]));

describe.each(Object.entries(LAYOUTS))('a small result that is %s', (_, write) => {
  it('loses its white space, and says so', async () => {
    const { _pruned, ...data } = JSON.parse(await shown(write(booking(40))));
    expect([_pruned, data]).toEqual([expect.stringMatching(/^folded; expand handle: /), booking(40)]);
  });

  it('stays as it is if that would not pay for the marker', async () => {
    expect(await shown(write(booking(6)))).toBe(write(booking(6)));
  });

  it('never takes more tokens', async () => {
    const staysSmall = async (document) => {
      const given = write(JSON.parse(document));
      expect(countTokens(await shown(given))).toBeLessThanOrEqual(countTokens(given));
    };
    await fc.assert(fc.asyncProperty(repetitiveDocument, staysSmall), { seed: 1, numRuns: 40 });
  });
});

it('folds a short list whose white space has paid for the marker', async () => {
  const rows = ['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo'].map((name, at) => ({ name, seat_number: at, booking_class: at }));
  const text = await shown(LAYOUTS.indented(rows));
  expect(JSON.parse(text)._rows).toHaveLength(6);
  expect(JSON.parse(unfold(text))).toMatchObject(rows);
  expect(await shown(JSON.stringify(rows))).toBe(JSON.stringify(rows));
});
