// Remedies for the reasons that depend on no rule, level or client: limits, faults, and what is never cut.
import type { Pass } from '../../engine/draft.ts';
import type { Reason } from '../../engine/reasons.ts';
import type { ProblemCode } from '../../http/errors.ts';
import { anyOf, baseUrlStep, type Case, nothingWould, type Remedy } from './steps.ts';

type Advice = string | Remedy | ((given: Case) => Remedy);

const trust =
  (opening: string): Advice =>
  (given) => {
    const { row, dashboard } = given;
    const host = row.host.replace(/:\d+$/, '');
    const bypass = 'To let it go past the proxy, unpruned, paste this into the shell that starts it or prunewire run:';
    const advice = row.trustAdvice ? [{ text: opening + row.trustAdvice }] : [];
    return anyOf([
      [...advice, { text: bypass, code: dashboard.shell.bypass(host) }],
      [baseUrlStep(given, '. It needs no certificate')],
    ]);
  };

/** A request that asks for a level outranks no-transform, whether the client or the server sent that. */
const overNoTransform: Advice = ({ row }) => [
  {
    text: 'To have it pruned all the same, have the client send this header:',
    code: `Prunewire-Level: ${row.level === 'dense' ? 'dense' : 'lean'}`,
  },
];

const raise = (flags: string): string => `Start Prunewire with a higher ${flags}, or ask the API for less at a time.`;
const UPSTREAM_AT_FAULT =
  'The fault is in what the upstream sent, which the client got unchanged. Try the request again.';
const SEE_LOG = 'This is a bug in Prunewire. Please report it, with the stack that is in the log.';
const STORE = 'Check that the store named by --store is reachable and has room: prunewire doctor tells.';

export const FIXED: Partial<Record<Pass['reason'] | ProblemCode | 'certificate-rejected' | 'no-request', Advice>> = {
  'package-manager': nothingWould('a package manager checks and caches what it reads, so it gets all of it'),
  status: nothingWould('errors, redirects and confirmations of a cached copy reach the client as they came'),
  'content-type':
    'No rule would cut it. If the API offers JSON, ask for it with "Accept: application/json". For pages and logs, use the fetch tool of prunewire mcp.',
  picked: 'Nothing would cut it: it holds only what was picked. Pick fewer fields.',
  failed: nothingWould('an error is always read whole'),
  graphql: 'Nothing would cut it: it holds only what was asked for. Ask for fewer fields in the query itself.',
  'raw-content': nothingWould('a file must arrive byte for byte'),
  'request-unread': "Send the request's body uncompressed and at once, or raise --max-write-check.",
  range: 'Request the whole document, without a Range header.',
  'no-transform': overNoTransform,
  signed: nothingWould('a change to the body would break its signature'),
  'not-http': nothingWould('only HTTP can be pruned'),
  'other-protocol': "Let the client offer HTTP/1.1, or use the API's REST form.",
  'client-certificate': 'Pipe what the client prints through prunewire prune, since the proxy cannot read it.',
  chained: 'Look at the dashboard of the Prunewire that is nearer to the client, which has decided about this traffic.',
  upgrade: nothingWould('the messages of a WebSocket are never pruned'),
  'unknown-coding': 'Have the client send "Accept-Encoding: gzip".',
  'invalid-coding': UPSTREAM_AT_FAULT,
  'invalid-utf8': UPSTREAM_AT_FAULT,
  'invalid-json': UPSTREAM_AT_FAULT,
  'too-deep': 'Ask the API for a flatter document: this limit cannot be raised.',
  'too-large': raise('--max-body'),
  'too-slow': raise('--buffer-timeout and --buffer-idle'),
  'too-costly': raise('--work-timeout'),
  'internal-error': SEE_LOG,
  busy: raise('--max-buffered'),
  'already-pruned': nothingWould('another Prunewire has pruned it, and its marker leads to the original'),
  'no-marker-place':
    'Pipe it through jq, or use the tools of prunewire mcp, which can put the marker beside the document.',
  'not-stored': `${STORE} For a large original, raise --store-size.`,
  'over-cap': 'Ask the API for less at a time.',
  obstructed: [{ text: 'To see what is in the way:', code: 'prunewire doctor' }],
  'dry-run': 'Start Prunewire without --dry-run to make these cuts.',

  'bad-request': 'Correct the request as the message says, and send it again.',
  'bad-filter': 'Correct the jq filter. The answer to the request says what is wrong with it.',
  unauthorized: [
    { text: 'For /mcp, send what prunewire token prints in this header:', code: 'Authorization: Bearer TOKEN' },
    { text: 'By base URL, send the value of PRUNEWIRE_TOKEN in this header:', code: 'Prunewire-Token: TOKEN' },
  ],
  'proxy-unauthorized': ({ dashboard: { address } }) => [
    {
      text: "Put the value of PRUNEWIRE_TOKEN into the proxy's URL:",
      code: `HTTPS_PROXY=${address.replace('://', '://prunewire:TOKEN@')}`,
    },
  ],
  'browser-refused':
    'Send it from a program, not from a web page. To call the proxy by another name, start it with --server-name.',
  'address-refused': ({ row, dashboard }) => [
    {
      text: 'If the host may be reached, add it to NO_PROXY, or start Prunewire with:',
      code: `--allow-host ${dashboard.shell.quote(row.host || 'HOST')}`,
    },
  ],
  'not-found': ({ dashboard: { address } }) => [
    { text: "Put the API's host first in the path:", code: `${address}/HOST/PATH` },
  ],
  'method-not-allowed': ({ dashboard: { address } }) => [
    { text: 'Send requests for APIs to the proxy itself:', code: `HTTPS_PROXY=${address}` },
  ],
  'pruned-write-back':
    'Edit the original, which the marker leads to, and send that. The pruned document lacks fields, which the write could erase.',
  'original-expired':
    'Request it from the API again. To keep originals for longer, raise --store-ttl and --store-size.',
  'filter-too-costly': 'Use a simpler jq filter, or raise --work-timeout.',
  cancelled: "If the client gave up too soon, raise the client's own timeout.",
  internal: SEE_LOG,
  'certificate-rejected': trust(''),
  'no-request': trust('If the client reported a certificate error: '),
  'upstream-dns': "Check the host's spelling and your network. Behind a company proxy, set --upstream-proxy.",
  'upstream-unreachable': 'Check that the host is up. Behind a company proxy, set --upstream-proxy.',
  'upstream-tls': "If the host's certificate is from your company's CA, name that CA with --upstream-ca.",
  'upstream-broken': 'The upstream broke off. Try the request again.',
  'upstream-proxy': 'Check the address and the password in --upstream-proxy or HTTPS_PROXY.',
  'store-unavailable': STORE,
  'upstream-timeout': 'Try again, or raise --connect-timeout or --response-timeout.',
  loop: ({ dashboard: { address } }) => [
    { text: `Start Prunewire in a shell whose HTTPS_PROXY is not ${address}, or with:`, code: '--upstream-proxy none' },
  ],
};

/** For a tool's own faults, whose codes are not the proxy's. */
const OTHERWISE = 'The answer that the caller got says what to do.';

export function fixedRemedy(given: Case, reason: string): Remedy {
  const advice = FIXED[reason as Reason] ?? OTHERWISE;
  if (typeof advice === 'function') return advice(given);
  return typeof advice === 'string' ? [{ text: advice }] : advice;
}
