import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startNginx } from '../../bench/support/programs.js';
import { folderWith, ROOT } from './cli.js';

/** Real nginx with the example's configuration, changed only in its addresses and files. */
export function startBalancer(port, [first, second]) {
  const folder = folderWith();
  const changes = {
    'listen 8787': `listen 127.0.0.1:${port}`,
    '10.0.0.11:8787': `127.0.0.1:${first}`,
    '10.0.0.12:8787': `127.0.0.1:${second}`,
    '/run/': `${folder}/`,
    '/var/log/nginx/': `${folder}/`,
  };
  let config = readFileSync(join(ROOT, 'examples', 'fleet', 'nginx.conf'), 'utf8');
  for (const [from, to] of Object.entries(changes)) {
    if (!config.includes(from)) throw new Error(`The example no longer has "${from}". Bring this list up to date.`);
    config = config.replaceAll(from, to);
  }
  return startNginx(config, port);
}
