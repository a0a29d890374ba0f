// Node spends longer on finding and linking a small module than on running it. So the command and the library start
// from dist/bundle/, where modules that always load together share a file. They are bundled in one go, so a process
// that uses several of the entries has one copy of each module. Tests and benchmarks use the rest of dist/.
// All that a process may load later has a hash in its name, so that it keeps to its own build when another is made.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, relative, resolve, sep } from 'node:path';
import { build } from 'rolldown';

const FOLDER = 'dist/bundle';
/** Code that is started by its URL and not imported: a worker, or the scanner. */
const STARTED = /new URL\('([^']+(?:worker\.js|watchdog\.js|\.wasm))', import\.meta\.url\)|import\.meta\.url/g;

function copy(file) {
  const bytes = readFileSync(file);
  const name = `${basename(file, extname(file))}-${hash('sha256', bytes).slice(0, 8)}${extname(file)}`;
  writeFileSync(`${FOLDER}/${name}`, bytes);
  return name;
}

const started = new Map();
/** Puts such code into the bundle's folder, once, and gives its name there. */
function nameInBundle(file) {
  const add = async () =>
    extname(file) === '.js' ? (await bundle([file], '[name]-[hash].js'))[0].fileName : copy(file);
  if (!started.has(file)) started.set(file, add());
  return started.get(file);
}

/** Gives each module the URL that it has outside the bundle, since it finds other files from there. */
const ownUrls = {
  name: 'own-urls',
  async transform(code, file) {
    const own = `new URL('${relative(FOLDER, file).replaceAll(sep, '/')}', import.meta.url).href`;
    const urls = await Promise.all(
      [...code.matchAll(STARTED)].map(async ([, path]) =>
        path ? `new URL('./${await nameInBundle(resolve(dirname(file), path))}', import.meta.url)` : own,
      ),
    );
    return code.replace(STARTED, () => urls.shift());
  },
};

async function bundle(input, entryFileNames) {
  const { output } = await build({
    input,
    platform: 'node',
    external: (name) => !name.startsWith('.') && !isAbsolute(name),
    plugins: [ownUrls],
    // For the sake of stack traces, the code keeps its names and lines, and a comment names the file of each part.
    output: {
      dir: FOLDER,
      entryFileNames,
      chunkFileNames: '[name]-[hash].js',
      minify: false,
      minifyInternalExports: false,
    },
  });
  return output;
}

mkdirSync(FOLDER);
const output = await bundle(['dist/index.js', 'dist/tools.js', 'dist/frameworks.js', 'dist/cli/main.js'], '[name].js');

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
writeFileSync(`${FOLDER}/modules.json`, JSON.stringify(modules));
