/** How a document reached the engine, as the savings tell them apart. */
export type WayIn = 'proxy' | 'tools' | 'wrap' | 'hook';

/** A document that was pruned and whose original is stored. */
export interface Saving {
  /** Empty for a document that has no URL. */
  host: string;
  rule: string;
  handle: string;
  original: Buffer;
  pruned: Buffer;
  /** For an output past an agent's cap: all that the model would have received of it. */
  preview?: Buffer | undefined;
  /** Items were left out, and not only fields. */
  partial?: boolean | undefined;
}

/** What the engine tells the reporter, for one way in. `Replay` is how the cut was made, which only the dashboard reads. */
export interface OutcomeListener<Replay = unknown> {
  pruned?(saving: Saving, replay: Replay): void;
  /** An original, or a part of it, was fetched back. */
  fetched?(handle: string, body: Buffer): void;
  /** A bug of ours made a document pass through. */
  crashed(stack: string): void;
}
