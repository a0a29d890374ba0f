// What the level `dense` adds to a draft: folding, and names in the marker.
import type { Draft } from './budget/fit.ts';
import { CLEARLY_LARGE, costliestPaths, type Trace } from './cut-paths.ts';
import { estimateTokens } from './fold/costs.ts';
import { fold } from './fold/fold.ts';
import { hasLosses, type JsonLosses } from './losses.ts';
import { markerLength, withMarkerFirst } from './marker.ts';

/** The names in a marker take at most this share of the saving, or of the reader's room. */
const NAME_SHARE = 0.1;
/** More than a token of JSON takes, so that a saving in bytes is not overrated. */
const BYTES_PER_SAVED_TOKEN = 6;

/** Folding takes memory for every value. Under a budget it is not spent on a draft that has no hope of fitting. */
const ALWAYS_FOLDED_BYTES = 2 ** 20;
const HOPELESS_TIMES_ROOM = 16;

/** One `expand` costs about 1,700 tokens, so a cut that saves fewer than this is a bad bet. */
const LEAST_CUT_TOKENS = 100;

/** A handle and a URL cost at most a token for every two characters. */
export const tokensOfMarker = (text: string): number => markerLength(text) / 2;

/** Whether a cut is too large to need weighing against folding alone. */
export const isClearlyLarge = ({ unfoldable }: Trace): boolean => unfoldable >= CLEARLY_LARGE;

/** The estimate takes any run of letters for a word. A long one is a blob, or text in a script that has no spaces. */
const LONG_RUN = /[A-Za-z\x80-\xff]{24,4096}/g;
const BYTES_PER_TOKEN_IN_RUN = 5;

function tokensOf(bytes: Buffer): number {
  const inRuns = bytes.length - bytes.toString('latin1').replace(LONG_RUN, '').length;
  return estimateTokens(bytes) + inRuns / BYTES_PER_TOKEN_IN_RUN;
}

export const cutPays = (uncut: Buffer, cut: Buffer): boolean => tokensOf(uncut) - tokensOf(cut) >= LEAST_CUT_TOKENS;

/** Finishes the drafts of one document. */
export class Densifier {
  readonly #room: number;
  readonly #describe: (losses: JsonLosses) => string;
  readonly #cutPaths: { names: string[]; count: number };
  /** About the length of the document without whitespace, before it was cut. */
  readonly #wholeBytes: number;

  /** `room` is about how many bytes the reader can take. */
  constructor(describe: (losses: JsonLosses) => string, trace: Trace, keptBytes: number, room: number) {
    this.#room = room;
    this.#describe = describe;
    this.#cutPaths = costliestPaths(trace);
    this.#wholeBytes = [...trace.bytes.values()].reduce((sum, bytes) => sum + bytes, keptBytes);
  }

  /** The losses, with the paths that were cut, and what a body of this length can afford to spend on their names. */
  withNames(losses: JsonLosses, length: number): JsonLosses {
    const tokens = (NAME_SHARE * Math.min(this.#wholeBytes - length, 2 * this.#room)) / BYTES_PER_SAVED_TOKEN;
    return { ...losses, cutPaths: { ...this.#cutPaths, tokens } };
  }

  mayFold({ bytes }: Draft): boolean {
    return bytes.length <= Math.max(ALWAYS_FOLDED_BYTES, this.#room * HOPELESS_TIMES_ROOM);
  }

  /**
   * The draft folded and marked, if that pays. `saved` is the tokens that it has saved already, which go towards the
   * marker. `finish` acts first, while every value is still in its place.
   */
  fold(
    draft: Draft,
    saved: number,
    finish = (bytes: Buffer): Buffer => bytes,
  ): { body: Buffer; losses: JsonLosses } | undefined {
    if (!this.mayFold(draft)) return undefined;
    const unnamed = { ...draft.losses, folded: true };
    const unpaid = hasLosses(unnamed) ? 0 : Math.max(0, tokensOfMarker(this.#describe(unnamed)) - saved);
    const folded = fold(finish(draft.bytes), unpaid);
    if (!folded) return undefined;
    const losses = this.withNames(unnamed, folded.bytes.length);
    return { body: withMarkerFirst(folded, this.#describe(losses)), losses };
  }
}
