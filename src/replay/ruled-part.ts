import type { Draft } from '../engine/draft.ts';
import { envelopeOf } from '../prune/envelope.ts';

/** What a rule's paths start from: the document, or the answer that a gateway has wrapped in it. */
export const ruledPartOf = ({ bytes, choice: { source } }: Draft): Buffer =>
  (source.envelope && envelopeOf(bytes, source.envelope)?.inner) || bytes;
