// The SDK's requests to an authorization server. Their URLs come from the MCP server, and are not trusted.
import { type FetchLike, OAuthError, RegistrationRejectedError } from '@modelcontextprotocol/client';
import { pairsOf } from '../../http/headers.ts';
import { targetOf } from '../../tools/urls.ts';
import { isLoopback } from '../../upstream/guard.ts';
import type { Upstream } from '../../upstream/upstream.ts';
import { wholeBody } from '../remote/replies.ts';
import { sendOnce } from '../remote/requests.ts';

const PATIENCE_MS = 30_000;
const MAX_REPLY_BYTES = 1 << 20;
const MAX_QUOTED = 300;

/** Plain http is for loopback, and for the origin that the user typed. */
export function checkScheme(url: URL, server: URL): void {
  if (url.protocol === 'https:') return;
  if (url.protocol === 'http:' && (isLoopback(targetOf(url).host) || url.origin === server.origin)) return;
  throw new Error(`It names a ${url.protocol} URL, where only https: is safe.`);
}

/** It sends none of the user's headers and no cookie. The SDK follows redirects, and only within an origin. */
export function fetchThrough(upstream: Upstream, server: URL, userAgent: string): FetchLike {
  return async (input, { method = 'GET', headers, body } = {}) => {
    const url = new URL(input);
    const signal = AbortSignal.timeout(PATIENCE_MS);
    try {
      checkScheme(url, server);
      const reply = await sendOnce(upstream, url, {
        method,
        headers: { 'user-agent': userAgent, ...Object.fromEntries(new Headers(headers)) },
        body: body ? Buffer.from(String(body)) : undefined,
        signal,
      });
      const text = await wholeBody(reply, MAX_REPLY_BYTES).finally(reply.close);
      const { status } = reply;
      // A server that is busy or down has not refused a grant, whatever its body says.
      if (method === 'POST' && (status >= 500 || status === 429 || status === 408)) {
        throw new Error(`${url.host} answered HTTP ${status}.`);
      }
      return new Response(text || null, { status, headers: pairsOf(reply.headers) });
    } catch (error) {
      // As `fetch` does. The SDK takes any other error for metadata that is missing, and goes on without it.
      throw new TypeError(signal.aborted ? `${url.host} did not answer in time.` : (error as Error).message);
    }
  };
}

/** A server's words, cut short, and unable to drive a terminal. */
export const quoted = (text: string): string => text.replace(/\p{C}+/gu, ' ').slice(0, MAX_QUOTED);

/** A sentence that says why. The SDK's own messages may quote a whole response, and with it a token. */
export function causeOf(error: unknown): string {
  if (error instanceof RegistrationRejectedError) return `It did not register us (HTTP ${error.status}).`;
  if (error instanceof OAuthError) return `The authorization server answered "${quoted(error.code)}".`;
  const { name, message } = error as Error;
  if (name === 'SyntaxError' || name === 'ZodError') return 'An answer was not what OAuth prescribes.';
  return quoted(message).replace(/\.?$/, '.');
}
