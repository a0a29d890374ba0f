import { viewOf } from '../syntax.ts';
import { UnfoldError } from './unfold-error.ts';

/** Up to this length, a loop copies bytes faster than a call into Node does. */
const SHORT = 96;

/** Bytes to copy from. A tape is one. */
export interface Source {
  bytes: Buffer;
  view: DataView;
}

export function sourceOf(content: string | Buffer): Source {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  return { bytes, view: viewOf(bytes) };
}

/** A buffer that grows as it is written to. Only unfolding gives it a limit. */
export class Output {
  /** Lowering it takes back what was written. */
  length = 0;
  readonly #limit: number;
  #buffer: Buffer;
  #view: DataView;

  constructor(expectedBytes: number, limit = Infinity) {
    this.#limit = limit;
    this.#buffer = Buffer.allocUnsafe(Math.min(expectedBytes, limit));
    this.#view = viewOf(this.#buffer);
  }

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  copy(source: Source, start = 0, end = source.bytes.length): void {
    let to = this.#reserve(end - start);
    if (end - start > SHORT) {
      source.bytes.copy(this.#buffer, to, start, end);
      return;
    }
    const from = source.view;
    const view = this.#view;
    let at = start;
    for (; at + 4 <= end; at += 4, to += 4) view.setInt32(to, from.getInt32(at, true), true);
    while (at < end) view.setUint8(to++, from.getUint8(at++));
  }

  byte(byte: number): void {
    const at = this.#reserve(1);
    this.#buffer[at] = byte;
  }

  text(text: string): void {
    const at = this.#reserve(Buffer.byteLength(text));
    this.#buffer.write(text, at);
  }

  /** Replaces a byte that was written. */
  mend(at: number, byte: number): void {
    this.#buffer[at] = byte;
  }

  /** Writes a part of the output again. */
  repeat(start: number, end: number): void {
    const to = this.#reserve(end - start);
    this.#buffer.copyWithin(to, start, end);
  }

  #reserve(bytes: number): number {
    const at = this.length;
    this.length += bytes;
    if (this.length > this.#buffer.length) this.#grow(at);
    return at;
  }

  #grow(written: number): void {
    if (this.length > this.#limit) throw new UnfoldError(`it would unfold to more than ${this.#limit / 2 ** 20} MiB`);
    const larger = Buffer.allocUnsafe(Math.min(2 * this.length, this.#limit));
    this.#buffer.copy(larger, 0, 0, written);
    this.#buffer = larger;
    this.#view = viewOf(larger);
  }
}
