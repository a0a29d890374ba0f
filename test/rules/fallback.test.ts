import { describe, expect, it } from 'vitest';
import { prune } from '../../src/index.ts';
import { prunewire } from '../support/cli.js';
import { withoutMarker } from '../support/documents.js';

const avatar_url = 'https://img.example.test/people/kit42/portrait-256.png';

const PACK = 'test/rules/fallback-pack.json';

async function lean(query, body) {
  const result = await prune(JSON.stringify(body), { url: `https://api.example.test/q?${query}`, rules: [PACK] });
  return withoutMarker(JSON.parse(result.body));
}

describe('the fallback, for a rule that asks for it,', () => {
  it('cuts what is noise by convention, and keeps what only looks like it', async () => {
    const { code, stdout } = await prunewire(['rules', 'test', PACK]);
    expect([stdout, code]).toEqual([expect.stringMatching(/^ok .*\(13 examples\)/), 0]);
  });

  it('keeps the nulls of a table that has a row of them', async () => {
    const rows = [
      { peak: 1200, hold: null },
      { peak: null, hold: null },
    ];
    expect(await lean('', { rows, avatar_url })).toEqual({ rows });
  });

  it.each([
    ['{me{avatar_url away}}', true],
    ['query Me($id: ID!) { me(id: $id) { avatar_url away } }', true],
    ['{"me":true}', false],
    ['{job="api"}', false],
    ['kettle', false],
  ])('takes the query %s for GraphQL: %s', async (query, whole) => {
    const body = { data: { me: { id: 1, avatar_url, away: null } } };
    expect(await lean(new URLSearchParams({ query }), body)).toEqual(whole ? body : { data: { me: { id: 1 } } });
  });

  it('leaves the answer to a persisted GraphQL query whole', async () => {
    const body = { data: { me: { id: 1, avatar_url, away: null } } };
    expect(await lean('operationName=Me&extensions={"persistedQuery":{"version":1}}', body)).toEqual(body);
  });
});
