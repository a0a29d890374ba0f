import { jsonOfOriginal } from '../engine/document.ts';
import type { Draft } from '../engine/draft.ts';
import { envelopeOf } from '../prune/envelope.ts';

/** The JSON that a rule's paths start from: the document, or the answer that a gateway has wrapped in it. Text has none. */
export function ruledPartOf({ bytes, choice: { source } }: Draft): Buffer | undefined {
  const json = jsonOfOriginal(bytes);
  return (json && source.envelope && envelopeOf(json, source.envelope)?.inner) ?? json;
}
