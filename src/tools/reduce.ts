// The tools' way to the pruner: a model is the reader, and the outcome becomes an answer.
import { bytesOf, type Document, isOneJsonValue, textOf } from '../engine/document.ts';
import type { Level, Reader, Source } from '../engine/engine.ts';
import type { Answer } from './answer.ts';
import { budgetOf, type Call } from './services.ts';

/** The arguments that every reducing tool takes. */
export interface ReducingArgs {
  level?: Level | undefined;
  max_tokens?: number | undefined;
}

export function readerOf(call: Call, args: ReducingArgs): Reader {
  const { level, expandName: tool, markerAside } = call;
  return { kind: 'model', level: args.level ?? level, budget: budgetOf(call, args), recovery: { tool }, markerAside };
}

/** A document as it was given, with the reason why it was not cut. */
export function unchangedAnswer(document: Document, reason: string): Answer {
  const bytes = bytesOf(document);
  const json = document.format === 'json' && isOneJsonValue(bytes);
  return { text: textOf(document), json, figures: { status: 'skipped', reason, from: bytes.length, to: bytes.length } };
}

export async function reduceToAnswer(call: Call, document: Document, source: Source, reader: Reader): Promise<Answer> {
  const outcome = await call.pruner.prune(document, source, reader, call.signal);
  if (outcome.kind === 'skipped') return unchangedAnswer(document, outcome.reason);
  const { body, aside, rule, handle, losses } = outcome;
  const bytes = bytesOf(document);
  const to = body.length + Buffer.byteLength(aside ?? '');
  // JSON Lines stay text, even if only one line is left.
  const json = document.format === 'json' && (losses.everything || isOneJsonValue(bytes));
  return { text: body.toString(), json, aside, figures: { status: 'pruned', rule, from: bytes.length, to, handle } };
}
