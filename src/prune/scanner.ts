import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import type { Machine } from './machine.ts';
import { EXPECTED, MARKED } from './verdict.ts';

/** A value in the input. `keyStart` is -1 for an array item or a top-level value. */
export interface Span {
  verdict: number;
  keyStart: number;
  start: number;
  end: number;
  depth: number;
}

export interface Observer {
  /** A watched value has ended: children come before their parent. It must not start another scan. */
  value?(span: Span): void;
  /** A member was cut. It may contain members that were reported before. */
  cut?(start: number, end: number, verdict: number): void;
}

/** Where a member of the input has its key and its value, where that ends, and where its object's brace is. */
export interface LastMember {
  key: number;
  value: number;
  end: number;
  brace: number;
}

export interface Scanned {
  input: Buffer;
  /** Borrowed: the next scan overwrites it. */
  output: Buffer;
  /** Where in the output the object that takes the marker closes, or -1. */
  markerAt: number;
  /** If the layout was kept: the last member that this object had, whose layout the marker copies. */
  lastMember?: LastMember | undefined;
  cuts: number;
  expected: boolean;
  marked: boolean;
  /** There were objects in arrays, and every one of them lost all its members. */
  hollow: boolean;
  /** Some object in an array lost all its members. */
  emptied: boolean;
}

export type ScanFailure = 'invalid-json' | 'invalid-utf8' | 'too-deep';

/** What assembly/scanner.ts exports. */
interface Exports {
  memory: WebAssembly.Memory;
  INPUT: WebAssembly.Global;
  OUTPUT: WebAssembly.Global;
  RESULT: WebAssembly.Global;
  /** Returns the length of the output, or one of the negative codes. */
  scan(length: number, machine: number, root: number, traceCuts: number): number;
  scanKeepingLayout: Exports['scan'];
}

const TOO_DEEP = -2;
const PAGE = 65_536;
/** The scanner reads and writes whole vectors past the end of its input. */
const PADDING = 128;

let compiled: WebAssembly.Module | undefined;

/** An instance of the scanner, with room for inputs of up to `capacity` bytes. */
class Arena {
  readonly capacity: number;
  readonly #exports: Exports;
  readonly #memory: Buffer;
  readonly #result: Int32Array;
  readonly #input: number;
  readonly #output: number;
  /** The input as it came. Its copy in the memory is overwritten by the output. */
  #bytes: Buffer | undefined;
  #machine: Machine | undefined;
  #observer: Observer | undefined;

  constructor(capacity: number) {
    compiled ??= new WebAssembly.Module(readFileSync(new URL('../../dist/prune/scanner.wasm', import.meta.url)));
    const keys = {
      step: (state: number, start: number, end: number): number | undefined =>
        this.#machine?.step(state, JSON.parse(this.#memory.toString('utf8', start, end))),
    };
    const scanner = {
      isDefault: (state: number, start: number, end: number): boolean | undefined =>
        this.#machine?.isDefault?.(state, this.#bytes as Buffer, start, end),
      onValue: (verdict: number, keyStart: number, start: number, end: number, depth: number): void =>
        this.#observer?.value?.({ verdict, keyStart, start, end, depth }),
      onCut: (start: number, end: number, verdict: number): void => this.#observer?.cut?.(start, end, verdict),
    };
    const exports = new WebAssembly.Instance(compiled, { keys, scanner }).exports as unknown as Exports;
    this.capacity = capacity;
    this.#exports = exports;
    this.#input = exports.INPUT.value;
    this.#output = exports.OUTPUT.value;
    exports.memory.grow(Math.ceil((this.#input + capacity + PADDING) / PAGE));
    this.#memory = Buffer.from(exports.memory.buffer);
    this.#result = new Int32Array(exports.memory.buffer, exports.RESULT.value, 8);
  }

  scan(bytes: Buffer, machine: Machine, observer: Observer | undefined, layout: boolean): Scanned | ScanFailure {
    this.#bytes = bytes;
    this.#machine = machine;
    this.#observer = observer;
    this.#memory.set(bytes, this.#input);
    const run = layout ? this.#exports.scanKeepingLayout : this.#exports.scan;
    const length = run(bytes.length, machine.id, machine.root, observer?.cut ? 1 : 0);
    this.#bytes = this.#machine = this.#observer = undefined;
    if (length < 0) return length === TOO_DEEP ? 'too-deep' : 'invalid-json';
    const result = this.#result;
    return {
      input: bytes,
      output: this.#memory.subarray(this.#output, this.#output + length),
      markerAt: result[0] as number,
      lastMember: layout ? this.#lastMember() : undefined,
      cuts: result[1] as number,
      expected: ((result[2] as number) & EXPECTED) !== 0,
      marked: ((result[2] as number) & MARKED) !== 0,
      hollow: result[3] === 1,
      emptied: ((result[3] as number) & 1) === 1,
    };
  }

  #lastMember(): LastMember | undefined {
    const result = this.#result;
    const key = result[4] as number;
    return key < 0
      ? undefined
      : { key, value: result[5] as number, end: result[6] as number, brace: result[7] as number };
  }
}

const EVERYDAY_BYTES = 4 << 20;
let everyday: Arena | undefined;
/** WebAssembly memory never shrinks, so an arena for a large body is left to the collector. */
let large: WeakRef<Arena> | undefined;

function arenaFor(length: number): Arena {
  if (length <= EVERYDAY_BYTES) {
    everyday ??= new Arena(EVERYDAY_BYTES);
    return everyday;
  }
  const known = large?.deref();
  if (known && known.capacity >= length) return known;
  // Pages that are never written cost nothing, and the slack serves the next body of about this size.
  const arena = new Arena(Math.ceil(length * 1.25));
  large = new WeakRef(arena);
  return arena;
}

/** Validates JSON, or several JSON values in a row, and copies what the machine keeps of it, less whitespace. */
export function scan(bytes: Buffer, machine: Machine, observer?: Observer): Scanned | ScanFailure {
  return isUtf8(bytes) ? arenaFor(bytes.length).scan(bytes, machine, observer, false) : 'invalid-utf8';
}

/** As `scan`, but what is kept has the whitespace that it came with. */
export function scanKeepingLayout(bytes: Buffer, machine: Machine): Scanned | ScanFailure {
  return isUtf8(bytes) ? arenaFor(bytes.length).scan(bytes, machine, undefined, true) : 'invalid-utf8';
}
