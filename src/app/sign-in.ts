// Wires up OAuth for `mcp wrap URL`. The SDK loads only once a server has asked for it.
import { isIP } from 'node:net';
import { hostPatternsOf } from '../http/target.ts';
import type { RemoteServer } from '../mcp/remote/endpoint.ts';
import { Authorizer } from '../mcp/sign-in/authorizer.ts';
import type { Outcome, SignIn } from '../mcp/sign-in/sign-in.ts';
import { targetOf } from '../tools/urls.ts';
import { isLoopback, type Reach, refusalOf } from '../upstream/guard.ts';
import { grantsFor } from './grants.ts';
import type { Context } from './home.ts';
import type { RemoteWay } from './remote.ts';
import { openUpstream } from './upstream.ts';
import { USER_AGENT } from './version.ts';

/** What is known of a server that wants a sign-in. */
export interface SignInAsked {
  /** Its `WWW-Authenticate` header. */
  challenge: string;
  reach: Reach;
}

const PATIENCE_MS = 5 * 60_000;

async function withFetch<Result>(
  { settings, env }: Context,
  { url, network }: RemoteWay,
  reach: Reach,
  use: (fetchFn: SignIn['fetchFn']) => Promise<Result>,
): Promise<Result> {
  const { fetchThrough } = await import('../mcp/sign-in/oauth-requests.ts');
  const upstream = openUpstream(settings, env, { reach, network });
  return use(fetchThrough(upstream, url, USER_AGENT)).finally(() => upstream.close());
}

/** The server, with our tokens on its requests, unless the user has given it credentials of their own. */
export function authorized(
  context: Context,
  way: RemoteWay,
  signIn: (asked: SignInAsked) => Promise<void>,
): RemoteServer & { close(): Promise<void> } {
  const { host } = way.url;
  if (way.hasAuthorization) return { host, send: way.send, close: way.close };
  const authorizer = new Authorizer({
    send: way.send,
    grants: grantsFor(context.home, way.url),
    async refreshed(grant) {
      const { refreshed } = await import('../mcp/sign-in/refresh.ts');
      return withFetch(context, way, way.reach(), (fetchFn) => refreshed(grant, fetchFn));
    },
    signIn: ({ status, header }) =>
      signIn({ challenge: header('www-authenticate') ?? '', reach: way.reach() }).catch(({ message }) => {
        throw new Error(`${host} answered HTTP ${status}. ${message}`);
      }),
  });
  return { host, send: authorizer.send, close: () => authorizer.close().then(way.close) };
}

/** Sends the server a request without a token, to hear how it wants us to sign in. */
export async function askForChallenge({ send, reach }: RemoteWay): Promise<SignInAsked> {
  const reply = await send({
    method: 'POST',
    headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    body: Buffer.from('{"jsonrpc":"2.0","id":1,"method":"ping"}'),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  reply.close();
  return { challenge: reply.header('www-authenticate') ?? '', reach: reach() };
}

export async function signInTo(
  context: Context,
  way: RemoteWay,
  { challenge, reach }: SignInAsked,
  user: Pick<SignIn, 'open' | 'say'> & { patienceMs?: number },
): Promise<Outcome> {
  const { signIn } = await import('../mcp/sign-in/sign-in.ts');
  const checkPage = (page: URL): void => {
    const { host } = targetOf(page);
    const address = isIP(host) ? host : isLoopback(host) && '127.0.0.1';
    const allowed = context.settings.allowHost.some((each) => hostPatternsOf(host).includes(each.toLowerCase()));
    const refusal = address && refusalOf(address, allowed ? 'local' : reach);
    if (refusal) throw new Error(`Its sign-in page is at ${host}, which is ${refusal}.`);
  };
  const options = { server: way.url, challenge, grants: grantsFor(context.home, way.url), checkPage };
  return withFetch(context, way, reach, (fetchFn) => signIn({ patienceMs: PATIENCE_MS, ...options, ...user, fetchFn }));
}
