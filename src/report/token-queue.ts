import type { Measure } from './totals.ts';

/** Counts each body's tokens, off the event loop. */
export type TokenCounter = (bodies: Buffer[], signal: AbortSignal) => Promise<number[]>;

/** A body, and the measure that it adds to. */
export type Measured = [Measure, Buffer];

/** At most this much waits to be counted whole, and this much more in samples. The rest is estimated from its bytes. */
const WHOLE_BYTES = 2 << 20;
const SAMPLED_BYTES = 1 << 20;
const SLICES = 128;
const SLICE_BYTES = 512;
const SAMPLE_BYTES = SLICES * SLICE_BYTES;
const ALIKE = 0.75;

/** A copy of slices from all over a body. */
function sampleOf(body: Buffer): Buffer {
  if (body.length <= SAMPLE_BYTES) return Buffer.from(body);
  const starts = Array.from({ length: SLICES }, (_, at) => Math.floor((at * body.length) / SLICES));
  return Buffer.concat(starts.map((start) => body.subarray(start, start + SLICE_BYTES)));
}

/** The bodies whose tokens have yet to be counted into their measures. */
export class TokenQueue {
  readonly #counter: TokenCounter;
  #waiting: { day: number; measure: Measure; text: Buffer; bytes: number }[] = [];
  #waitingBytes = 0;
  #countingBytes = 0;

  constructor(counter: TokenCounter) {
    this.#counter = counter;
  }

  /** Those being counted included. */
  get bytes(): number {
    return this.#waitingBytes + this.#countingBytes;
  }

  /** An original and its pruned form are counted together or not at all, so that an estimate compares like with like. */
  add(day: number, bodies: Measured[]): void {
    const original = bodies[0]?.[1] as Buffer;
    const whole = this.#waitingBytes + original.length <= WHOLE_BYTES;
    if (!whole && this.#waitingBytes + SAMPLE_BYTES > WHOLE_BYTES + SAMPLED_BYTES) return;
    for (const [measure, body] of bodies) {
      // Two samples differ by chance, which would swamp a small saving. So a body that has lost little shares one.
      const alike = original.length > SAMPLE_BYTES && body.length > ALIKE * original.length;
      const text = whole ? Buffer.from(body) : sampleOf(alike ? original : body);
      this.#waiting.push({ day, measure, text, bytes: body.length });
      this.#waitingBytes += text.length;
    }
  }

  /** Counts what is waiting, and gives the days whose measures have changed. What cannot be counted stays an estimate. */
  async count(signal: AbortSignal): Promise<number[]> {
    const batch = this.#waiting.splice(0);
    if (batch.length === 0) return [];
    this.#countingBytes = this.#waitingBytes;
    this.#waitingBytes = 0;
    const counts = await this.#counter(
      batch.map(({ text }) => text),
      signal,
    ).catch(() => []);
    this.#countingBytes = 0;
    return counts.map((tokens, index) => {
      const { day, measure, text, bytes } = batch[index] as (typeof batch)[number];
      const sampled = text.length !== bytes;
      measure.tokens += sampled ? Math.round((tokens * bytes) / text.length) : tokens;
      measure.countedBytes += bytes;
      if (sampled) measure.sampled = true;
      return day;
    });
  }
}
