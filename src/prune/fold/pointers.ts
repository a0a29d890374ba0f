import { countPieces } from '../pieces.ts';
import { doubtOfPath } from './costs.ts';
import type { Folding } from './folding.ts';
import { SAME_KEY } from './format.ts';
import { extend } from './jq-path.ts';
import { type Output, type Source, sourceOf } from './output.ts';

/** What a pointer must save, since a reader has to follow it. */
const LEAST_GAIN = 4;
/** A value of so many times its pointer's length needs no counting. Below that, bytes mislead: ids cost far more than words. */
const CLEARLY_LONGER = 3;

export interface Pointer extends Source {
  /** What its path could cost beyond the estimate. */
  doubt: number;
  tokens: number;
}

/** The first of some equal values that was written. */
interface Target {
  value: number;
  path: string;
  /** How many targets were written before it. */
  number: number;
  pointer?: Pointer;
}

/** The values that have been written and that a `_same` may name. */
export class Targets {
  /** Only this many targets, from the first on, may be named for now. */
  usable = Infinity;
  readonly #folding: Folding;
  readonly #byContent = new Map<number, Target>();
  /** The keys of `#byContent`, in the order in which they were added. */
  readonly #contents: number[] = [];

  constructor(folding: Folding) {
    this.#folding = folding;
  }

  get count(): number {
    return this.#contents.length;
  }

  /** Notes a value that was written, unless an equal one was. `line` leads to it, from the root down. */
  add(value: number, line: number[]): void {
    const content = this.#folding.contentOf(value);
    const path = this.#byContent.has(content) ? undefined : this.#pathOf(line);
    if (path === undefined) return;
    this.#byContent.set(content, { value, path, number: this.count });
    this.#contents.push(content);
  }

  /** Forgets all but the first `count`, because what they were written in has been taken back. */
  keep(count: number): void {
    if (count < this.count) for (const content of this.#contents.splice(count)) this.#byContent.delete(content);
  }

  /** What can stand for the last value of a line, which has just been written out from `start` on. */
  pointerFor(line: number[], output: Output, start: number): Pointer | undefined {
    const folding = this.#folding;
    const value = line.at(-1) as number;
    if (folding.tape.isObject(line.at(-2) as number) && folding.identifies(value)) return undefined;
    const target = this.#byContent.get(folding.contentOf(value));
    const bytes = output.length - start;
    if (!target || target.number >= this.usable || target.path.length >= bytes) return undefined;
    target.pointer ??= this.#pointerTo(target);
    const { pointer } = target;
    const pays =
      bytes > CLEARLY_LONGER * pointer.bytes.length || countPieces(output.bytes, start) >= pointer.tokens + LEAST_GAIN;
    return pays ? pointer : undefined;
  }

  /** Undefined if a key on the way cannot stand in a path. */
  #pathOf(line: number[]): string | undefined {
    const { tape } = this.#folding;
    let path = '';
    for (let depth = 1; depth < line.length; depth++) {
      const value = line[depth] as number;
      const item = tape.isArray(line[depth - 1] as number);
      if (!item && !tape.isPlainKey(tape.key(value))) return undefined;
      path = extend(path, item ? tape.key(value) : tape.name(value));
    }
    return path;
  }

  #pointerTo({ value, path }: Target): Pointer {
    const { tape } = this.#folding;
    const member = this.#folding.identifierOf(value);
    const identifier = member === undefined ? '' : `${JSON.stringify(tape.name(member))}:${tape.text(member)},`;
    const { bytes, view } = sourceOf(`{${identifier}"${SAME_KEY}":${JSON.stringify(path)}}`);
    return { bytes, view, doubt: doubtOfPath(path), tokens: countPieces(bytes) };
  }
}
