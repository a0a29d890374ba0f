// The JSON documents that readers were lately shown, so that a part which comes back in a write can be recognised.

export interface Shown {
  handle: string;
  body: Buffer;
}

const MAX_DOCUMENTS = 200;
const MAX_BYTES = 8 << 20;
/** So many words of a write are looked for, and so many documents that have the most of them are compared with it. */
const SAMPLED_WORDS = 24;
const MAX_CANDIDATES = 6;

/** How many of the words a body has. It gives up once there cannot be `least`, since a word that it lacks takes a whole pass. */
function countIn(body: Buffer, words: string[], least: number): number {
  let most = words.length;
  for (const word of words) if (most >= least && !body.includes(word)) most--;
  return most;
}

export class ShownDocuments {
  /** Bodies are copied into one ring, since holding on to them would keep the proxy's collector busy. */
  #ring: Buffer | undefined;
  /** How many bytes have gone into the ring, or been skipped at its end, since the start. */
  #written = 0;
  readonly #entries: { handle: string; from: number; length: number }[] = [];

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  add(handle: string, body: Buffer): void {
    if (body.length > MAX_BYTES / 4 || this.#entries.at(-1)?.handle === handle) return;
    this.#ring ??= Buffer.allocUnsafeSlow(MAX_BYTES);
    const room = MAX_BYTES - (this.#written % MAX_BYTES);
    const from = this.#written + (body.length > room ? room : 0);
    this.#written = from + body.copy(this.#ring, from % MAX_BYTES);
    const entries = this.#entries;
    entries.push({ handle, from, length: body.length });
    while (entries.length > MAX_DOCUMENTS || this.#written - (entries[0]?.from as number) > MAX_BYTES) entries.shift();
  }

  /** The documents that a text is likeliest to have been copied from, by the words that they share with it. */
  like(text: string): Shown[] {
    const all = [...new Set(text.match(/\w{2,40}/g))];
    const words = all.filter((_, at) => at % Math.ceil(all.length / SAMPLED_WORDS) === 0);
    let best: (Shown & { score: number })[] = [];
    for (const { handle, from, length } of this.#entries.toReversed()) {
      const body = (this.#ring as Buffer).subarray(from % MAX_BYTES, (from % MAX_BYTES) + length);
      const least = Math.max(2, words.length / 4, (best[MAX_CANDIDATES - 1]?.score ?? 0) + 1);
      const score = countIn(body, words, least);
      if (score < least) continue;
      best = [...best, { handle, body, score }].sort((a, b) => b.score - a.score).slice(0, MAX_CANDIDATES);
    }
    return best.map(({ handle, body }) => ({ handle, body: Buffer.from(body) }));
  }
}
