import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { expect, it } from 'vitest';

const BELOW_ENGINE = ['http', 'prune', 'text', 'workers', 'originals', 'rules', 'report'];
const BELOW_EXCHANGE = [...BELOW_ENGINE, 'upstream', 'engine'];
const WAYS_IN = ['exchange', 'results', 'proxy', 'dashboard', 'tools', 'mcp', 'agents', 'replay'];
const BELOW_APP = [...BELOW_EXCHANGE, ...WAYS_IN, 'client-setup'];

/** What each part of src/ may import, besides itself. */
const MAY_IMPORT = {
  http: [],
  search: [],
  prune: ['search'],
  text: ['search'],
  workers: [],
  originals: [],
  rules: ['http', 'prune', 'text', 'originals'],
  upstream: ['http'],
  report: ['http', 'workers', 'originals'],
  engine: BELOW_ENGINE,
  exchange: BELOW_EXCHANGE,
  results: BELOW_EXCHANGE,
  proxy: ['exchange', ...BELOW_EXCHANGE],
  dashboard: ['exchange', ...BELOW_EXCHANGE],
  tools: ['exchange', 'results', ...BELOW_EXCHANGE],
  mcp: ['tools', 'results', ...BELOW_EXCHANGE],
  agents: ['tools', 'results', 'client-setup', ...BELOW_EXCHANGE],
  replay: ['agents', 'mcp', 'tools', 'results', 'dashboard', ...BELOW_EXCHANGE],
  'client-setup': ['http'],
  app: BELOW_APP,
  cli: ['app', ...BELOW_APP],
  'index.ts': ['app', ...BELOW_APP],
  'tools.ts': ['tools', 'mcp'],
  'frameworks.ts': ['agents'],
};

const files = readdirSync('src', { recursive: true })
  .map((name) => name.replaceAll(sep, '/'))
  .filter((name) => /\.c?ts$/.test(name))
  .map((name) => ({ name, part: name.split('/')[0], text: readFileSync(`src/${name}`, 'utf8') }));

const where = (pattern) => files.filter(({ text }) => pattern.test(text)).map(({ name }) => name);

/** Type imports and dynamic ones count too. */
const importsOf = ({ name, text }) =>
  [...text.matchAll(/(?:from|import)\s*\(?\s*'(\.[^']*)'/g)].map(([, path]) => posix.join(posix.dirname(name), path));
const partsWhere = (pattern) => [...new Set(where(pattern).map((name) => name.split('/')[0]))].sort();

it('holds src/ to the import table', () => {
  const imports = files.flatMap((file) =>
    importsOf(file).map((path) => ({ ...file, text: '', of: path.split('/')[0] })),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ part, of }) => of !== part && !MAY_IMPORT[part]?.includes(of))).toEqual([]);
  expect(files.filter(({ part }) => !MAY_IMPORT[part]).map(({ name }) => name)).toEqual([]);
});

it('has no circle of imports', () => {
  const graph = new Map(files.map((file) => [file.name, importsOf(file)]));
  const cleared = new Set();
  const circles = [];
  const visit = (name, trail) => {
    if (trail.includes(name)) circles.push([...trail.slice(trail.indexOf(name)), name].join(' > '));
    else if (!cleared.has(name)) {
      for (const next of graph.get(name) ?? []) visit(next, [...trail, name]);
      cleared.add(name);
    }
  };
  for (const name of graph.keys()) visit(name, []);
  expect(circles).toEqual([]);
});

// The library hands the environment down too: startProxy follows HTTPS_PROXY, and the fetch tool finds its keys there.
it('reads the environment only at the entry points', () => {
  expect(partsWhere(/process\.env/)).toEqual(['cli', 'index.ts']);
});

it('stores originals, counts savings and words markers only in the engine', () => {
  expect(partsWhere(/store\??\.put\(/)).toEqual(['engine']);
  expect(partsWhere(/\.pruned\?\.\(/)).toEqual(['engine']);
  expect(where(/['`](fields|lines|filler|everything) omitted/)).toEqual(['engine/marker.ts']);
});

it('has one shell parser', () => {
  expect(where(/'unbash'/)).toEqual(['text/shell-line.ts']);
});

it('leaves knowledge of APIs to rules.d/', () => {
  expect(where(/github\.com|gitlab|stripe|atlassian|slack\.com|serper|tavily/i)).toEqual([]);
});
