import { openPruner } from '../../app/in-process.ts';
import { preferringDisk } from '../../app/store.ts';
import { openToolServices } from '../../app/tools.ts';
import { parseReference, select } from '../../engine/expand.ts';
import { ORIGINALS_PATH } from '../../exchange/originals.ts';
import { ArgumentError, Problem, UsageError } from '../../http/errors.ts';
import { findOriginal } from '../../tools/expand.ts';
import type { Invocation } from '../define.ts';
import { servingUrl } from '../serving.ts';
import { warn } from '../terminal.ts';

const GONE =
  'There is no such original in the store, nor in a running proxy. It may have expired. One that holds a credential ' +
  'is only in the memory of the process that cut it, where the expand tool finds it. Otherwise make the first call again.';

/** No model reads what this prints, so it is not counted against any saving. */
export async function expand(invocation: Invocation<{ jq?: string }>): Promise<number> {
  const { env, flags, args } = invocation;
  const settings = preferringDisk(invocation);
  const pruner = await openPruner({ ...settings, rules: [] }, env);
  const { services, close } = openToolServices({ settings, env, pruner });
  try {
    const { handle, url = new URL(servingUrl(invocation) + ORIGINALS_PATH + handle) } = parseReference(args[0] ?? '');
    const found = await findOriginal(services, handle, url, new AbortController().signal).catch(() => undefined);
    if (!found) throw new UsageError(GONE);
    const filter = flags.jq ?? url.searchParams.get('jq');
    const selected = filter ? await select(found.body, filter, pruner.limits()) : undefined;
    process.stdout.write(selected === undefined ? found.body : selected && `${selected}\n`);
    return 0;
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof ArgumentError || error instanceof Problem)) throw error;
    warn(error.message);
    return 1;
  } finally {
    pruner.store?.close();
    await close();
  }
}
