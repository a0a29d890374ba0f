// Node spends longer on finding and linking a small module than on running it. So the command and the library start
// from dist/bundle/, where modules that always load together share a file. They are bundled in one go, so a process
// that uses several of the entries has one copy of each module. Workers, tests and benchmarks use the rest of dist/.
import { writeFileSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { build } from 'rolldown';

/** Gives each module the URL that it has outside the bundle, since it finds other files from there. */
const ownUrls = {
  name: 'own-urls',
  transform(code, file) {
    const path = relative('dist/bundle', file).replaceAll(sep, '/');
    return code.replaceAll('import.meta.url', `new URL('${path}', import.meta.url).href`);
  },
};

const { output } = await build({
  input: ['dist/index.js', 'dist/tools.js', 'dist/cli/main.js'],
  platform: 'node',
  external: (name) => !name.startsWith('.') && !isAbsolute(name),
  plugins: [ownUrls],
  // For the sake of stack traces, the code keeps its names and lines, and a comment names the file of each part.
  output: { dir: 'dist/bundle', chunkFileNames: '[name]-[hash].js', minify: false, minifyInternalExports: false },
});

// For src/app/lazy-modules.ts: all that the library can load. It can start the proxy and the tools, so theirs too.
const chunks = new Map(output.map((chunk) => [chunk.fileName, chunk]));
// The bundler does not see unbash, which is loaded by `require`.
const reached = new Set(['index.js', 'unbash']);
for (const name of reached) {
  const { imports = [], dynamicImports = [] } = chunks.get(name) ?? {};
  for (const each of [...imports, ...dynamicImports]) reached.add(each);
}
const modules = [...reached]
  .filter((name) => !name.startsWith('node:'))
  .map((name) => (chunks.has(name) ? `./${name}` : name));
writeFileSync('dist/bundle/modules.json', JSON.stringify(modules));
