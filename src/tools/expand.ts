import { ASK_AGAIN, pageOf, parseReference, type Wanted } from '../engine/expand.ts';
import { describeRecovery } from '../engine/marker.ts';
import type { Answer } from './answer.ts';
import { budgetOf, type Call, type PruningServices } from './services.ts';

export interface ExpandArgs extends Wanted {
  handle: string;
  max_tokens?: number | undefined;
}

/** Looks in our own store, and then in that of the proxy which the URL names. */
export async function findOriginal(
  { pruner, localProxy }: PruningServices,
  handle: string,
  url: URL | undefined,
  signal: AbortSignal,
): Promise<{ body: Buffer; ours: boolean }> {
  try {
    return { body: (await pruner.original(handle, ASK_AGAIN)).body, ours: true };
  } catch (error) {
    if (!url || !localProxy) throw error;
    const { readProxyOriginal } = await import('./fetch/proxy-original.ts');
    return { body: await readProxyOriginal(localProxy, url, handle, signal), ours: false };
  }
}

export async function expand(call: Call, args: ExpandArgs): Promise<Answer> {
  const { pruner, expandName, signal, markerAside } = call;
  const { handle, url } = parseReference(args.handle);
  const { body, ours } = await findOriginal(call, handle, url, signal);
  const wanted = { ...args, jq: args.jq || url?.searchParams.get('jq') || undefined };
  const { text, json, next } = await pageOf(body, wanted, {
    budget: budgetOf(call, args),
    recovery: describeRecovery({ tool: expandName }, handle),
    limits: pruner.limits(signal),
  });
  // The marker goes beside the page wherever it can, so that the pages join up to the original.
  const page = next && !markerAside ? { text: `${text}\n${next.marker}` } : { text, json, aside: next?.marker };
  // Another proxy has counted the fetch itself.
  if (ours) pruner.countFetch(handle, Buffer.from(page.text));
  return { ...page, figures: { handle, from: body.length, nextOffset: next?.offset } };
}
