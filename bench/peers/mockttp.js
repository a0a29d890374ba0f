// Mockttp with a hook that parses, filters and stringifies. Every request goes to the loopback upstream.
import { writeFileSync } from 'node:fs';
import { generateCACertificate, getLocal } from 'mockttp';
import { Filter } from '../support/filter.js';

const { port, caFile, level, upstream } = JSON.parse(process.argv[2]);
const filter = new Filter('issues', level);
const https = await generateCACertificate();
writeFileSync(caFile, https.cert);

async function beforeResponse({ headers, body }) {
  const rawBody = filter.apply(await body.getDecodedBuffer());
  // Like Prunewire, it does not spend time compressing what it has filtered.
  const { 'content-encoding': _, ...kept } = headers;
  return { headers: { ...kept, 'content-length': String(rawBody.length) }, rawBody };
}

const proxy = getLocal({ https, http2: false, recordTraffic: false });
await proxy.start(port);
for (const [protocol, upstreamPort] of Object.entries({ http: upstream.httpPort, https: upstream.httpsPort })) {
  await proxy
    .forAnyRequest()
    .withProtocol(protocol)
    .always()
    .thenPassThrough({
      transformRequest: { replaceHost: { targetHost: `127.0.0.1:${upstreamPort}`, updateHostHeader: false } },
      additionalTrustedCAs: [{ cert: upstream.ca }],
      beforeResponse,
    });
}
console.log('ready');
