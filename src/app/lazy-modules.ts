// Much of the proxy loads on first use. Node remembers an import that failed, so one that met a shortage of file
// descriptors would go on failing until a restart. So everything is loaded before clients can cause a shortage.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

const require = createRequire(import.meta.url);
const BUNDLE = new URL('../../dist/bundle/', import.meta.url);

/** Descriptors for all that is not a connection: workers, files, and imports under way. */
const MARGIN = 1024;

function loadAll(): void {
  // The build lists the bundle's files, and the packages that they import.
  for (const name of require(fileURLToPath(new URL('modules.json', BUNDLE))) as string[]) {
    try {
      // `require` has finished before the next connection is accepted, and opens one file at a time.
      require(fileURLToPath(name.startsWith('.') ? new URL(name, BUNDLE) : import.meta.resolve(name)));
    } catch {
      // It is being imported at this moment, or else its first use will report the fault.
    }
  }
}

/** Infinite where there is no such limit, as on Windows. */
const openFileLimit = (): number => Number(spawnSync('/bin/sh', ['-c', 'ulimit -n']).stdout?.toString()) || Infinity;

/** Gives a function to call with the number of connections, whenever one has been accepted. */
export function loadBeforeShortage(): (connections: number) => void {
  let limit: number | undefined;
  return (connections) => {
    limit ??= openFileLimit();
    // Each client's connection may have one to an upstream beside it.
    if (2 * connections + MARGIN < limit) return;
    limit = Infinity;
    loadAll();
  };
}
