import { validateHeaderName, validateHeaderValue } from 'node:http';
import { READABLE_CODINGS } from '../../http/codings.ts';
import { ArgumentError } from '../../http/errors.ts';
import { headerOf, hopByHopIn } from '../../http/headers.ts';
import type { RuleSet } from '../../rules/rule-set.ts';
import type { Head } from '../../upstream/call.ts';
import { ToolFailure } from '../answer.ts';
import type { Call, ToolServices } from '../services.ts';
import { isSearch, parseUrl, targetOf } from '../urls.ts';
import { attach, type Credential, redactor } from './credentials.ts';
import { type Received, receive } from './receive.ts';

export interface RequestArgs {
  url: string;
  method?: 'GET' | 'POST' | undefined;
  headers?: Record<string, string> | undefined;
  body?: string | Record<string, unknown> | undefined;
}

/** One request of a fetch, without our own key. Header names are lower case. */
export interface Hop {
  url: URL;
  method: string;
  headers: Map<string, string>;
  body?: Buffer | undefined;
  credential?: Credential | undefined;
}

/** Ours to set. */
const FRAMING = /^(?:host|content-length|accept-encoding|expect|prunewire-.*)$/;
/** Any header may be a credential, so only these follow a redirect to another origin. */
const HARMLESS = /^(?:accept|accept-language|content-type|user-agent)$/;

function checkHeaders(given: Record<string, string>): Map<string, string> {
  const hopByHop = hopByHopIn([]);
  const headers = new Map<string, string>();
  for (const [typed, value] of Object.entries(given)) {
    const name = typed.toLowerCase();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new ArgumentError('headers', `${JSON.stringify(typed.slice(0, 60))} has a character that HTTP forbids.`);
    }
    if (/^x-(?:http-)?method(?:-override)?$/.test(name)) {
      throw new ArgumentError('headers', `${name} could turn a read into a write. Leave it out.`);
    }
    if (!FRAMING.test(name) && !hopByHop(name)) headers.set(name, value);
  }
  return headers;
}

function checkBody(body: NonNullable<RequestArgs['body']>, maxBytes: number): Buffer {
  const exact = (_: string, value: unknown): unknown => {
    if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value;
    throw new ArgumentError('body', 'a number in it is too large to have arrived exactly. Give the body as a string.');
  };
  const bytes = Buffer.from(typeof body === 'string' ? body : JSON.stringify(body, exact));
  if (bytes.length <= maxBytes) return bytes;
  throw new ArgumentError('body', `it is larger than max-input, which is ${maxBytes} bytes.`);
}

/** Checks the arguments, and makes the first request of them. */
export function firstHop(services: ToolServices, args: RequestArgs): Hop {
  const url = parseUrl(args.url);
  if (url.username || url.password) throw new ArgumentError('url', 'put credentials in `headers`, not in the URL.');
  const { method = 'GET', body = '' } = args;
  if (method === 'GET' && body !== '')
    throw new ArgumentError('body', 'a GET has none. For a search, set method to POST.');
  if (method === 'POST' && !isSearch(services.pruner.rules, targetOf(url))) {
    throw new ArgumentError(
      'method',
      'this tool only reads, and no rule names a POST to this URL as a search. Use GET.',
    );
  }
  const headers = new Map([
    ['user-agent', services.fetch.userAgent],
    ['accept', 'application/json, */*;q=0.8'],
    ...(method === 'POST' ? [['content-type', 'application/json'] as const] : []),
    ...checkHeaders(args.headers ?? {}),
  ]);
  return { url, method, headers, body: method === 'POST' ? checkBody(body, services.maxInput) : undefined };
}

const locationOf = ({ status, headers }: Head): string | undefined =>
  [301, 302, 303, 307, 308].includes(status) ? headerOf(headers, 'location') : undefined;

function nextHop(rules: RuleSet, from: Hop, status: number, location: string): Hop {
  // Header bytes arrive as Latin-1, and servers write UTF-8.
  const reference = redactor(from.credential)(Buffer.from(location, 'latin1').toString());
  const url = URL.parse(reference, from.url.href);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ToolFailure(`${from.url.host} redirected to something that is not an http or https URL.`);
  }
  url.username = url.password = '';
  const hop = { ...from, url, headers: new Map(from.headers) };
  if (url.origin !== from.url.origin) {
    hop.headers = new Map([...from.headers].filter(([name]) => HARMLESS.test(name)));
    hop.credential = undefined;
  }
  // https://fetch.spec.whatwg.org/#http-redirect-fetch
  if (status < 307) {
    hop.headers.delete('content-type');
    return { ...hop, method: 'GET', body: undefined };
  }
  if (hop.method === 'GET' || isSearch(rules, targetOf(url))) return hop;
  throw new ToolFailure(`${from.url.host} redirected the POST to ${url.origin}${url.pathname}, which is no search.`);
}

/** Sends a request and follows its redirects. Each hop is dialled anew, and so passes the address guard. */
export async function follow(
  { fetch, pruner, signal }: Call<ToolServices>,
  first: Hop,
): Promise<Received & { hop: Hop }> {
  const upstream = await fetch.upstream();
  const patience = { signal, since: performance.now() };
  let hop = first;
  for (let redirects = 0; redirects <= fetch.redirects; redirects++) {
    const url = new URL(hop.url);
    const headers = new Map([...hop.headers, ['accept-encoding', READABLE_CODINGS]]);
    if (hop.credential) attach(hop.credential, url, headers);
    const outgoing = { target: targetOf(url), method: hop.method, headers: [...headers].flat(), body: hop.body };
    const received = await receive(upstream, outgoing, fetch, patience, (head) => !locationOf(head));
    const location = locationOf(received.head);
    if (!location) return { ...received, hop };
    hop = nextHop(pruner.rules, hop, received.head.status, location);
  }
  throw new ToolFailure(`Too many redirects: fetch-redirects is ${fetch.redirects}. The last led to ${hop.url.host}.`);
}
