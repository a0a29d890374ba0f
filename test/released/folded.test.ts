import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { unfold } from '../../src/prune/fold/unfold.ts';
import { withoutMarker } from '../support/documents.js';

const documents = JSON.parse(readFileSync(new URL('folded-b5d9c19.json', import.meta.url), 'utf8'));

it.each(documents)('unfolds what b5d9c19 folded: $name', ({ original, folded }) => {
  expect(folded).toContain('"_folded"');
  expect(withoutMarker(JSON.parse(unfold(folded)))).toEqual(JSON.parse(original));
});
