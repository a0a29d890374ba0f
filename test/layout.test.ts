import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { expect, it } from 'vitest';

const BELOW_EXCHANGE = ['http', 'prune', 'rules', 'upstream', 'originals', 'workers', 'report'];
const EVERYTHING = [...BELOW_EXCHANGE, 'exchange', 'proxy', 'tools', 'mcp', 'cli'];

/** What each part of src/ may import, besides itself. */
const MAY_IMPORT = {
  http: [],
  prune: [],
  rules: ['http', 'prune'],
  upstream: ['http'],
  originals: [],
  workers: [],
  report: ['workers'],
  exchange: BELOW_EXCHANGE,
  proxy: ['exchange', ...BELOW_EXCHANGE],
  tools: ['exchange', ...BELOW_EXCHANGE],
  mcp: ['tools'],
  cli: EVERYTHING,
  'index.ts': EVERYTHING,
  'tools.ts': ['tools', 'mcp'],
};

const files = readdirSync('src', { recursive: true })
  .map((name) => name.replaceAll(sep, '/'))
  .filter((name) => /\.c?ts$/.test(name))
  .map((name) => ({ name, part: name.split('/')[0], text: readFileSync(`src/${name}`, 'utf8') }));

const where = (pattern) => files.filter(({ text }) => pattern.test(text)).map(({ name }) => name);

it('holds src/ to the import table', () => {
  const imports = files.flatMap(({ name, part, text }) =>
    [...text.matchAll(/(?:from|import)\s*\(?\s*'(\.[^']*)'/g)].map(([, path]) => ({
      name,
      part,
      of: posix.join(posix.dirname(name), path).split('/')[0],
    })),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ part, of }) => of !== part && !MAY_IMPORT[part]?.includes(of))).toEqual([]);
  expect(new Set(files.map(({ part }) => part))).toEqual(new Set(Object.keys(MAY_IMPORT)));
});

it('reads the environment only in cli/', () => {
  expect(new Set(where(/process\.env/).map((name) => name.split('/')[0]))).toEqual(new Set(['cli']));
});

it('leaves knowledge of APIs to rules.d/', () => {
  expect(where(/github\.com|gitlab|stripe|atlassian|slack\.com|serper|tavily/i)).toEqual([]);
});
