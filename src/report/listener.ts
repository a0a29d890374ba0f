/** How a document reached the engine, as the savings tell them apart. */
export type WayIn = 'proxy' | 'tools' | 'wrap' | 'hook';

/**
 * Why a cut is neither a saving nor a loss. Past its client's cap the model would have had only a preview, and now has
 * every item (`completed`) or as many as fit (`fitted`). What it has `written` itself, it has paid for already.
 */
export const APART = ['completed', 'fitted', 'written'] as const;
export type Apart = (typeof APART)[number];

/** A document that was pruned and whose original is stored. Its bodies are only lent, so a listener copies what it keeps. */
export interface Saving {
  /** Empty for a document that has no URL. */
  host: string;
  rule: string;
  handle: string;
  original: Buffer;
  pruned: Buffer;
  apart?: Apart | undefined;
}

/**
 * What the engine tells the reporter, for one way in. `Replay` is how a cut was made, and `Pass` why none was. Only the
 * dashboard reads those.
 */
export interface OutcomeListener<Replay = unknown, Pass = unknown> {
  pruned?(saving: Saving, replay: Replay): void;
  /** The reader got a document as it was. */
  passed?(pass: Pass): void;
  /** An original, or a part of it, was fetched back. */
  fetched?(handle: string, body: Buffer): void;
  /** A bug of ours made a document pass through. */
  crashed(stack: string): void;
}
