// Says why a result stays as it is, if it is an API's answer. No other output is listed.
import type { Chosen } from '../engine/budget.ts';
import { bytesOf } from '../engine/document.ts';
import type { Draft, Pass } from '../engine/draft.ts';
import type { Reader, Source } from '../engine/engine.ts';
import type { Pruner } from '../engine/pruner.ts';
import { apiCallOf } from '../rules/api-call.ts';

/** For a result in which `found` is the first document. A file that a tool has read is no API's answer. */
export function passOfDocument({ choice, document }: Chosen, drafts: Draft[]): Pass | undefined {
  const { target, client } = choice.source;
  if (choice.file && !target && !client) return undefined;
  const outcome = drafts.find((draft) => draft.choice.source === choice.source)?.outcome;
  const reason = outcome?.kind === 'skipped' ? outcome.reason : (choice.reason ?? 'over-cap');
  return { choice, reason, format: document.format, size: bytesOf(document).length };
}

/** For an API client's output in which there is no document. */
export function passOfPrinted(pruner: Pruner, source: Source, reader: Reader, text: string): Pass | undefined {
  const call = source.command === undefined ? undefined : apiCallOf(pruner.rules, source.command);
  if (!call) return undefined;
  const { client, target, method, picked } = call;
  const choice = pruner.choose({ client, target, method, picked, failed: source.failed }, reader);
  return { choice, reason: choice.reason ?? 'content-type', format: 'plain', size: Buffer.byteLength(text) };
}

/** For a result that was cut, but that the model cannot be given. */
export const passOfDrafts = ([first]: Draft[], reason: Pass['reason']): Pass | undefined =>
  first && { choice: first.choice, reason, format: first.format, size: first.bytes.length };
