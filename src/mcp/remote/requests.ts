// HTTP requests whose responses are read as they arrive.
import type { ServerResponse } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { codingOf, decoderOf } from '../../http/codings.ts';
import { Problem } from '../../http/errors.ts';
import { headerOf } from '../../http/headers.ts';
import { targetOf } from '../../tools/urls.ts';
import type { Upstream } from '../../upstream/upstream.ts';
import { Cookies } from './cookies.ts';

export interface StreamRequest {
  method: string;
  headers: Record<string, string>;
  body?: Buffer | undefined;
  signal: AbortSignal;
  /** An access token. It goes to the server that it was issued for, and to no other that a redirect names. */
  token?: string | undefined;
  /** The client waits for the answer, so the user may be asked to sign in for it. */
  attended?: boolean;
}

export interface StreamReply {
  status: number;
  /** Names and values in turn. */
  headers: string[];
  header(name: string): string | undefined;
  /** Decoded. */
  body: Readable;
  /** No more of the body is wanted. */
  close(): void;
}

export type SendRequest = (request: StreamRequest) => Promise<StreamReply>;

const MAX_REDIRECTS = 5;
/** A body that is no longer wanted has this long to end, so that its connection can be used again. */
const LINGER_MS = 1000;

/** We ask for no compression, since it can hold events back. Some servers compress all the same. */
function decoded(body: Readable, contentEncoding: string | undefined, host: string): Readable {
  const coding = codingOf(contentEncoding);
  if (coding === 'identity') return body;
  const output = new PassThrough().on('error', () => {});
  const unreadable = (): PassThrough =>
    output.destroy(new Error(`${host} compressed its reply as "${contentEncoding}", and it cannot be decoded.`));
  const decoder = coding && decoderOf(coding);
  if (!decoder) return unreadable();
  body.on('error', (error) => output.destroy(error));
  return body.pipe(decoder).on('error', unreadable).pipe(output);
}

/** One request, with no redirect followed. */
export async function sendOnce(
  upstream: Upstream,
  url: URL,
  { method, headers, body, signal }: StreamRequest,
): Promise<StreamReply> {
  signal.throwIfAborted();
  const all = Object.entries({ ...headers, 'accept-encoding': 'identity' }).flat();
  const call = upstream.send({ target: targetOf(url), method, headers: all, body });
  const cancel = (): void => call.cancel();
  const forget = (): void => signal.removeEventListener('abort', cancel);
  signal.addEventListener('abort', cancel);
  const head = await call.head.catch((error) => {
    forget();
    throw error;
  });
  // A call pipes into an HTTP response, of which it needs only the stream and a place for trailers.
  const received = Object.assign(new PassThrough(), { addTrailers: () => {} });
  // Whoever reads the body hears of a failure. One that comes after `close` concerns no one.
  received.on('error', () => {});
  call
    .pipe(received as unknown as ServerResponse)
    .catch((error) => void received.destroy(error))
    .finally(forget);
  return {
    status: head.status,
    headers: head.headers,
    header: (name) => headerOf(head.headers, name),
    body: decoded(received, headerOf(head.headers, 'content-encoding'), url.host),
    close() {
      received.unpipe().resume();
      if (!received.writableEnded) setTimeout(cancel, LINGER_MS).unref();
    },
  };
}

/** One host may have a server at each path. A last slash makes no other server: frameworks redirect to add or drop it. */
export const serverAt = ({ origin, pathname, search }: URL): string => origin + pathname.replace(/\/$/, '') + search;

/** Sends requests to one URL. They carry the user's `headers`, so a redirect is followed only within its origin. */
export function requestsTo(upstream: Upstream, url: URL, headers: Record<string, string>): SendRequest {
  const cookies = new Cookies(headers.cookie);
  const broken = (what: string): Problem => new Problem('upstream-broken', `${url.host} ${what}`);
  return async (request) => {
    for (let at = url, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const elsewhere = serverAt(at) !== serverAt(url);
      const bearer = request.token && !elsewhere && { authorization: `Bearer ${request.token}` };
      const all = { ...headers, ...cookies.headerFor(at), ...request.headers, ...bearer };
      const reply = await sendOnce(upstream, at, { ...request, headers: all });
      await cookies.take(reply.headers, at);
      if (elsewhere && reply.status === 401 && !headers.authorization) {
        reply.close();
        throw broken('redirects to another path, which answered HTTP 401. To sign in there, wrap that URL instead.');
      }
      const location = reply.status >= 300 && reply.status < 400 ? reply.header('location') : undefined;
      if (!location || !URL.canParse(location, at.href)) return reply;
      reply.close();
      at = new URL(location, at);
      if (at.origin !== url.origin) {
        throw broken(
          `redirects to ${at.origin}, and your headers are not sent to another origin. If you trust it, wrap its URL instead.`,
        );
      }
    }
    throw broken(`redirected more than ${MAX_REDIRECTS} times.`);
  };
}
