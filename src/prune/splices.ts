import { Output, type Source, sourceOf } from './fold/output.ts';

/** Copies a document with some ranges replaced. They must be given in order. */
export class Splicer {
  readonly bytes: Buffer;
  readonly #source: Source;
  readonly #output: Output;
  /** The input before this place has been copied or replaced. */
  #read = 0;

  constructor(bytes: Buffer, output = new Output(bytes.length)) {
    this.bytes = bytes;
    this.#source = sourceOf(bytes);
    this.#output = output;
  }

  /** How much has been written. */
  get length(): number {
    return this.#output.length;
  }

  /** Does nothing for a range that starts inside the one before. */
  replace(start: number, end: number, ...parts: (string | Buffer)[]): void {
    if (start < this.#read) return;
    this.#output.copy(this.#source, this.#read, start);
    for (const part of parts) {
      if (typeof part === 'string') this.#output.text(part);
      else this.#output.copy(sourceOf(part));
    }
    this.#read = end;
  }

  /** The result lies in the output, or is the document itself if nothing was replaced. */
  finish(): Buffer {
    if (this.#read + this.length === 0) return this.bytes;
    this.#output.copy(this.#source, this.#read);
    return this.#output.bytes;
  }
}

/** Replaces a range of a document with text. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Every byte outside the splices stays as it was. A splice that lies inside another is passed over. */
export function applySplices(bytes: Buffer, splices: Splice[]): Buffer {
  const room = splices.reduce((sum, { text }) => sum + Buffer.byteLength(text), bytes.length);
  const splicer = new Splicer(bytes, new Output(room));
  for (const { start, end, text } of splices.sort((a, b) => a.start - b.start || b.end - a.end)) {
    splicer.replace(start, end, text);
  }
  return splicer.finish();
}
