// What a build depends on.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { changedAt, ROOT } from './stamp.js';

const MANIFESTS = ['package.json', 'package-lock.json', 'tsconfig.json'];
const FOLDERS = ['src', 'rules.d', 'bin/build'];

/** The stamp that a build would get if it began now. Times are taken before content, so a change meanwhile is seen later. */
export function surveySources() {
  const timed = (path) => [path, changedAt(ROOT + path)];
  const [outline, files] = [MANIFESTS.map(timed), []];
  const visit = (folder) => {
    outline.push(timed(folder));
    for (const entry of readdirSync(ROOT + folder, { withFileTypes: true })) {
      // Such as an editor's swap file.
      if (entry.name.startsWith('.')) continue;
      if (entry.isDirectory()) visit(`${folder}/${entry.name}`);
      else files.push(timed(`${folder}/${entry.name}`));
    }
  };
  for (const folder of FOLDERS) visit(folder);
  const hash = createHash('sha256');
  for (const path of [...MANIFESTS, ...files.map(([name]) => name).sort()]) {
    hash.update(`${path}\0`).update(readFileSync(ROOT + path));
  }
  return { digest: hash.digest('hex'), outline, files };
}
