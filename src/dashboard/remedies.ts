// What a user can do about each reason for which a response passed whole or a request failed.
import type { Reason } from '../engine/reasons.ts';
import type { ProblemCode } from '../http/errors.ts';
import type { Dashboard } from './dashboard.ts';
import type { Row } from './record/row.ts';

/** Steps to choose from, each a sentence and perhaps the lines to type. */
export type Remedy = { text: string; code?: string }[];

/** What a remedy is filled in with. */
interface Case {
  row: Row;
  /** The request's URL without its query. A tunnel's path cannot be seen, so it is written PATH. */
  url: string;
  /** The base URL that reaches its host through us. */
  base: string;
  address: string;
  /** Ends a sentence that says where to save a pack. */
  folder: string;
  tokenNote: string;
}

type Advice = string | ((filled: Case) => Remedy);

/** Text from a client stays one word in a shell, and one string in YAML. */
const word = (text: string): string => (/^[\w@+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
const yamlText = JSON.stringify;

const byBaseUrl = ({ base, tokenNote }: Case): Remedy[number] => ({
  text: `To have it pruned, give the client this base URL${tokenNote}:`,
  code: base,
});

const learn = ({ url, row }: Case): Remedy[number] => ({
  text: `Save a response as sample.json, and draft a pack from it${row.path ? '' : ', with its own path in place of PATH'}:`,
  code: `prunewire rules learn --url ${word(url)} sample.json --save`,
});

const explain = ({ url, row: { method } }: Case): Remedy[number] => ({
  text: 'To see which rule acts at each level, and what it cuts from a saved response:',
  code: `prunewire rules explain ${method === 'GET' ? '' : `--method ${word(method)} `}${word(url)} sample.json`,
});

const askLean = {
  text: 'For deeper cuts, start with --level lean, or send this header:',
  code: 'Prunewire-Level: lean',
};

function forClient(filled: Case): Remedy {
  const { userAgent = '', method } = filled.row;
  const product = /^[^/\s]+\//.exec(userAgent)?.[0];
  const id = product?.replace(/[^\w.-]/g, '') || 'my-client';
  const entry = `{ id: ${yamlText(id)}, kind: general, userAgent: ${yamlText(product ? `${product}*` : userAgent)} }`;
  const header = { text: 'Or have it send this header:', code: 'Prunewire-Level: safe' };
  return [
    byBaseUrl(filled),
    ...(method === 'CONNECT' ? [] : [header]),
    {
      text: `Or, if only a model reads what this client fetches, save this as a .yaml file in ${filled.folder}:`,
      code: `version: 1\nname: my-clients\nclients:\n  - ${entry}`,
    },
  ];
}

const trust =
  (opening: string): Advice =>
  ({ row, base, tokenNote }) => [
    { text: opening + row.advice },
    { text: `Or give the client this base URL${tokenNote}, which needs no certificate:`, code: base },
  ];

const raise = (flags: string): string => `Start Prunewire with a higher ${flags}, or ask the API for less at a time.`;
const leftAlone = (why: string): string => `Nothing needs doing: ${why}.`;
const UPSTREAM_AT_FAULT =
  'The fault is in what the upstream sent, which the client got unchanged. Try the request again.';
const SEE_LOG = 'This is a bug in Prunewire. Please report it, with the stack that is in the log.';
const STORE = 'Check that the store named by --store is reachable and has room: prunewire doctor tells.';

export const REMEDIES: Partial<Record<Reason | ProblemCode | 'certificate-rejected' | 'no-request', Advice>> = {
  'level-off': () => [
    {
      text: 'run and env cut on the wire only if they are given --level. Give them that, start serve without --level off, or send:',
      code: 'Prunewire-Level: safe',
    },
  ],
  client: forClient,
  'package-manager': leftAlone('a package manager checks and caches what it reads, so it gets all of it'),
  'no-pack': (filled) => [
    learn(filled),
    {
      text: `Or use this base URL${filled.tokenNote}, and send "Prunewire-Level: lean" to cut common noise:`,
      code: filled.base,
    },
  ],
  'no-rule': (filled) => [askLean, learn(filled)],
  method:
    'If this request only reads, as a search does, name its method in the match of a rule. The answer to a write is never cut.',
  status: leftAlone('errors, redirects and confirmations of a cached copy reach the client as they came'),
  'content-type':
    'If the API offers JSON, ask for it with "Accept: application/json". For pages and logs, use the fetch tool of prunewire mcp.',
  picked: 'Ask for fewer fields in the filter itself.',
  failed: 'An error is always read whole.',
  graphql: 'Ask for fewer fields in the query itself.',
  'raw-content': leftAlone('a file must arrive byte for byte'),
  'request-unread': "Send the request's body uncompressed and at once, or raise --max-write-check.",
  range: 'Request the whole document, without a Range header.',
  'no-transform': ({ folder }) => [
    {
      text: `Leave no-transform out of the request. If the server sends it, add this to the host's pack in ${folder}:`,
      code: 'ignoreNoTransform: true',
    },
  ],
  signed: leftAlone('a change to the body would break its signature'),
  'not-http': leftAlone('only HTTP can be pruned'),
  'tls-not-opened': (filled) => [
    byBaseUrl(filled),
    { text: "Or start Prunewire with this flag, or with the pack's name in place of all:", code: '--open-tls all' },
  ],
  'other-protocol': "Let the client offer HTTP/1.1, or use the API's REST form.",
  'client-certificate': 'Pipe what the client prints through prunewire prune, since the proxy cannot read it.',
  chained: 'Look at the dashboard of the Prunewire that is nearer to the client, which has decided about this traffic.',
  upgrade: leftAlone('the messages of a WebSocket are never pruned'),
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
  'other-shape': (filled) => [explain(filled), learn(filled)],
  'already-pruned': leftAlone('another Prunewire has pruned it, and its marker leads to the original'),
  'nothing-to-cut': (filled) => [askLean, explain(filled)],
  'no-marker-place':
    'Pipe it through jq, or use the tools of prunewire mcp, which can put the marker beside the document.',
  'no-saving': (filled) => [askLean, explain(filled)],
  'not-stored': `${STORE} For a large original, raise --store-size.`,
  'dry-run': 'Start Prunewire without --dry-run to make these cuts.',

  'bad-request': 'Correct the request as the message says, and send it again.',
  'bad-filter': 'Correct the jq filter. The answer to the request says what is wrong with it.',
  unauthorized: () => [
    { text: 'For /mcp, send what prunewire token prints in this header:', code: 'Authorization: Bearer TOKEN' },
    { text: 'By base URL, send the value of PRUNEWIRE_TOKEN in this header:', code: 'Prunewire-Token: TOKEN' },
  ],
  'proxy-unauthorized': ({ address }) => [
    {
      text: "Put the value of PRUNEWIRE_TOKEN into the proxy's URL:",
      code: `HTTPS_PROXY=${address.replace('://', '://prunewire:TOKEN@')}`,
    },
  ],
  'browser-refused':
    'Send it from a program, not from a web page. To call the proxy by another name, start it with --server-name.',
  'address-refused': ({ row }) => [
    {
      text: 'If the host may be reached, add it to NO_PROXY, or start Prunewire with:',
      code: `--allow-host ${word(row.host || 'HOST')}`,
    },
  ],
  'not-found': ({ address }) => [{ text: "Put the API's host first in the path:", code: `${address}/HOST/PATH` }],
  'method-not-allowed': ({ address }) => [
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
  loop: ({ address }) => [
    { text: `Start Prunewire in a shell whose HTTPS_PROXY is not ${address}, or with:`, code: '--upstream-proxy none' },
  ],
};

/** For a tool's own faults, whose codes are not the proxy's. */
const OTHERWISE = 'The answer that the caller got says what to do.';

export function remedyFor(row: Row, { address, hasToken, rulesFolder, proxy }: Dashboard): Remedy | undefined {
  if (!row.reason || row.outcome === 'original') return undefined;
  const advice = REMEDIES[row.reason as Reason] ?? OTHERWISE;
  if (typeof advice === 'string') return [{ text: advice }];
  const plain = row.scheme === 'http';
  return advice({
    row,
    url: `${plain ? 'http' : 'https'}://${row.host}${row.path ?? '/PATH'}`,
    base: `${address}/${plain ? 'http://' : ''}${row.host}`,
    address,
    folder: rulesFolder ?? 'a folder that --rules names',
    tokenNote: `${proxy ? '' : ' while prunewire serve runs'}${hasToken ? ', with the token in the header Prunewire-Token' : ''}`,
  });
}
