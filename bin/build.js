// Installs and builds whatever is missing or stale, so that the command and each npm script work on a fresh clone.
//   --dev       also installs what tests, the linter and benchmarks need
//   --no-build  only installs
import { compile } from './build/compile.js';
import { enterWorkshop } from './build/lock.js';
import { install, packagesToInstall } from './build/packages.js';
import { publish, writeStamp } from './build/publish.js';
import { surveySources } from './build/sources.js';
import { isUntouched, ROOT, readStamp } from './build/stamp.js';
import { BuildError, say } from './build/steps.js';

const dev = process.argv.includes('--dev');
const builds = !process.argv.includes('--no-build');

async function update() {
  if (!packagesToInstall({ dev }) && (!builds || isUntouched({ quick: false }))) return;
  const workshop = await enterWorkshop();
  // All is looked at again, since the lock's last holder may have done the work.
  const sources = surveySources();
  const manifest = packagesToInstall({ dev });
  if (manifest) await install(manifest, workshop);
  if (!builds) return;
  let { digest, retired } = readStamp();
  if (digest !== sources.digest) {
    say(digest ? 'the sources have changed; building again' : 'building');
    retired = publish(await compile(workshop));
  }
  writeStamp({ ...sources, retired }, workshop);
}

// The build is worth finishing even if whoever asked for it has gone.
process.stderr.on('error', () => {});
try {
  await update();
} catch (error) {
  const unwritable = ['EACCES', 'EPERM', 'EROFS'].includes(error.code);
  if (!unwritable && !error.syscall && !(error instanceof BuildError)) throw error;
  // A copy of a built clone, as in a container's image, has new times on the same content.
  const isCurrent = unwritable && !packagesToInstall({ dev }) && readStamp().digest === surveySources().digest;
  if (!isCurrent) {
    say(unwritable ? `cannot build, since this account cannot write in ${ROOT} (${error.message})` : error.message);
    process.exitCode = 1;
  }
}
