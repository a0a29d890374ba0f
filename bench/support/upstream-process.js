// The API in a process of its own, for `startModule`. Asked, it tells how many connections it has accepted.
import { startUpstream } from '../../test/support/upstream.js';
import { issuesOf, serveIssues } from './issues-api.js';

for (const bytes of JSON.parse(process.argv[2]).sizes) issuesOf(bytes).pieces(0, 'gzip');

const upstream = await startUpstream((request, response) => {
  upstream.seen.length = 0;
  serveIssues(request, response);
});
let connections = 0;
for (const server of upstream.servers) {
  // Announced in Keep-Alive, so that a proxy's connections outlast the other proxies' turns.
  server.keepAliveTimeout = 600_000;
  server.on('connection', () => connections++);
}

const { flags, ca, caFile, httpPort, httpsPort } = upstream;
process.on('message', () => process.send(connections));
for (const event of ['disconnect', 'SIGINT']) {
  process.on(event, () => {
    upstream.close();
    process.exit();
  });
}
process.send({ flags, ca, caFile, httpPort, httpsPort });
