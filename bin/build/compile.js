// Makes a whole dist/ in a folder apart.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './stamp.js';
import { runScript } from './steps.js';

const TSC = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
const ASC = join(ROOT, 'node_modules', 'assemblyscript', 'bin', 'asc.js');
const ASC_FLAGS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert'];

/** Gives the path of the new dist/. */
export async function compile(workshop) {
  const dist = join(workshop, 'dist');
  await runScript('compiling', [TSC, '--outDir', dist], ROOT);
  const scanner = ['src/prune/assembly/scanner.ts', '--outFile', join(dist, 'prune', 'scanner.wasm')];
  await runScript('compiling the scanner', [ASC, ...scanner, ...ASC_FLAGS], ROOT);
  // The new modules look for these beside their dist/.
  for (const name of ['package.json', 'rules.d']) cpSync(ROOT + name, join(workshop, name), { recursive: true });
  await runScript('bundling', [join(ROOT, 'bin', 'build', 'bundle.js')], workshop);
  const page = join('dashboard', 'page');
  cpSync(join(ROOT, 'src', page), join(dist, page), { recursive: true, filter: (path) => !path.endsWith('.ts') });
  await (await import(pathToFileURL(join(dist, 'rules', 'built-in.js')))).saveBuiltIn();
  return dist;
}
