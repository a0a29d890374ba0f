import { isIP } from 'node:net';
import { ORIGINALS_PATH } from '../../exchange/originals.ts';
import { ArgumentError, Problem } from '../../http/errors.ts';
import { headerOf, isJsonType } from '../../http/headers.ts';
import { parseTarget } from '../../http/target.ts';
import { isLoopback } from '../../upstream/guard.ts';
import { ToolFailure } from '../answer.ts';
import type { PruningServices } from '../services.ts';
import { receive } from './receive.ts';

const ASK_AGAIN = 'Do not retry: ask the API again, with the header Prunewire-Level: off.';

/**
 * Asks a proxy on this machine for an original. A model chose the URL, so only its port is trusted: the path is ours,
 * no redirect is followed, and nothing but a JSON document is passed on.
 */
export async function readProxyOriginal(
  proxy: NonNullable<PruningServices['localProxy']>,
  url: URL,
  handle: string,
  signal: AbortSignal,
): Promise<Buffer> {
  const target = parseTarget(url.origin + ORIGINALS_PATH + handle);
  // Other names under .localhost go to the resolver, which may say anything.
  if (target.host !== 'localhost' && !(isIP(target.host) && isLoopback(target.host))) {
    throw new ArgumentError('handle', 'only a proxy on this machine can be asked for an original. Fetch that URL.');
  }
  const gone = new ToolFailure(`This original has expired or never existed. ${ASK_AGAIN}`);
  const upstream = await proxy.upstream();
  const outgoing = { target, method: 'GET', headers: [] };
  const receiving = receive(upstream, outgoing, proxy.limits, { signal }, ({ status }) => status === 200);
  const { head, body } = await receiving.catch((error) => {
    if (!(error instanceof Problem)) throw error;
    // A loop means that we are that proxy, and our store has been asked already.
    throw error.code === 'loop' ? gone : new ToolFailure(`${error.message} Its proxy may have ended. ${ASK_AGAIN}`);
  });
  if (head.status === 200 && isJsonType(headerOf(head.headers, 'content-type'))) return body;
  if (head.status === 410) throw gone;
  throw new ToolFailure(`${target.authority} answered ${head.status}, and not with an original. ${ASK_AGAIN}`);
}
