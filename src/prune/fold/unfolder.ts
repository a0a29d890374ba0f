import { SAME_KEY } from './format.ts';
import { stepsOf } from './jq-path.ts';
import { type Filling, type PathNode, readLegend } from './legend.ts';
import { Output } from './output.ts';
import type { Tape } from './tape.ts';
import { quoted, UnfoldError } from './unfold-error.ts';

const NO_FIELD = -1;

/** On the tape, the value of `_folded` is the first item of the root, and the document is the second. */
export const LEGEND = 1;

/** An array or object that is being written. */
interface Open {
  value: number;
  /** The next of its children to look at. */
  child: number;
  /** The paths of `_folded` that lead to it. */
  nodes: PathNode[];
}

/** The paths that go on to a member with this name, or to an item. */
function nodesBelow(nodes: PathNode[], name: string | undefined): PathNode[] {
  const below: PathNode[] = [];
  for (const { every, keys } of nodes) {
    const named = name === undefined ? undefined : keys.get(name);
    if (named) below.push(named);
    if (every) below.push(every);
  }
  return below;
}

/** Fills in defaults, patterns and pointers, in one pass. A pointer is filled by copying what was written for its target. */
export class Unfolder {
  readonly #tape: Tape;
  readonly #root: number;
  readonly #output: Output;
  /** The input before this place has been written, or passed over. */
  #read: number;
  /** For each value that has been written, where it starts and ends in the output. */
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;
  /** For each key, the last object that was seen to have it, and its value there. */
  readonly #owners: Int32Array;
  readonly #values: Int32Array;
  readonly #children = new Map<number, Map<string | number, number>>();
  /** How many more steps may write nothing. What we fold needs fewer than one for each byte. */
  #idleSteps: number;

  /** The tape is of a list of two: the value of `_folded`, and the document with its tables written out. */
  constructor(tape: Tape, maxBytes: number) {
    this.#output = new Output(2 * tape.bytes.length, maxBytes);
    this.#tape = tape;
    this.#root = tape.next(LEGEND);
    this.#read = tape.start(this.#root);
    this.#starts = new Int32Array(tape.length);
    this.#ends = new Int32Array(tape.length);
    this.#owners = new Int32Array(tape.names.length).fill(-1);
    this.#values = new Int32Array(tape.names.length);
    this.#idleSteps = 4 * tape.bytes.length;
  }

  unfold(): Buffer {
    const tape = this.#tape;
    const stack: Open[] = [];
    this.#enter(stack, this.#root, [readLegend(tape, LEGEND)]);
    for (let open = stack.at(-1); open; open = stack.at(-1)) {
      const { value, child, nodes } = open;
      if (child === tape.next(value)) {
        this.#leave(value, nodes);
        stack.pop();
        continue;
      }
      open.child = tape.next(child);
      if (tape.isContainer(child)) {
        this.#idle(nodes.length);
        this.#enter(stack, child, nodesBelow(nodes, tape.isObject(value) ? tape.name(child) : undefined));
      } else {
        this.#starts[child] = this.#output.length + tape.start(child) - this.#read;
        this.#ends[child] = this.#output.length + tape.end(child) - this.#read;
      }
    }
    return this.#output.bytes;
  }

  #copyUpTo(end: number): void {
    this.#output.copy(this.#tape, this.#read, end);
    this.#read = end;
  }

  #idle(steps: number): void {
    this.#idleSteps -= steps;
    if (this.#idleSteps < 0) throw new UnfoldError('its paths and patterns overlap too much to be filled in');
  }

  #enter(stack: Open[], value: number, nodes: PathNode[]): void {
    const tape = this.#tape;
    this.#copyUpTo(tape.start(value));
    this.#starts[value] = this.#output.length;
    const pointer = tape.isObject(value) ? tape.member(value, SAME_KEY) : undefined;
    if (pointer === undefined) {
      stack.push({ value, child: value + 1, nodes });
      return;
    }
    const target = this.#targetOf(value, pointer);
    this.#output.repeat(this.#starts[target] as number, this.#ends[target] as number);
    this.#ends[value] = this.#output.length;
    this.#read = tape.end(value);
  }

  #leave(value: number, nodes: PathNode[]): void {
    const tape = this.#tape;
    this.#copyUpTo(tape.end(value) - 1);
    if (tape.isObject(value) && nodes.length > 0) this.#fill(value, nodes);
    this.#copyUpTo(tape.end(value));
    this.#ends[value] = this.#output.length;
  }

  /** Only a value that has been written in full can be named, which rules out cycles. */
  #targetOf(object: number, pointer: number): number {
    const tape = this.#tape;
    const path: string = tape.isString(pointer) ? tape.string(pointer) : tape.text(pointer);
    const steps = stepsOf(path);
    let target = steps && this.#root;
    for (const step of steps ?? []) {
      if (target !== undefined) target = this.#childrenOf(target).get(step as string | number);
    }
    if (target === undefined || this.#ends[target] === 0) {
      throw new UnfoldError(`the ${SAME_KEY} ${quoted(path)} is not the path of a value that ends before it`);
    }
    // If items were moved or taken out, the path names another object, and the field beside it shows that.
    for (const member of tape.children(object)) {
      if (member === pointer) continue;
      const twin = this.#childrenOf(target).get(tape.name(member));
      // The target may lack a field such as `accountId`, which can have a default.
      if (tape.isObject(target) && (twin === undefined || tape.text(twin) === tape.text(member))) continue;
      throw new UnfoldError(`the ${SAME_KEY} ${quoted(path)} names a value with another ${quoted(tape.name(member))}`);
    }
    return target;
  }

  #childrenOf(value: number): Map<string | number, number> {
    const tape = this.#tape;
    const stepTo = (child: number): string | number => (tape.isObject(value) ? tape.name(child) : tape.key(child));
    const children = this.#children.get(value) ?? new Map(tape.children(value).map((child) => [stepTo(child), child]));
    this.#children.set(value, children);
    return children;
  }

  #fill(object: number, nodes: PathNode[]): void {
    const tape = this.#tape;
    for (const member of tape.children(object)) this.#note(object, tape.key(member), member);
    for (const { defaults } of nodes) for (const filling of defaults) this.#add(object, filling, filling.member);
    // What a pattern gives is not a field for another.
    for (const { patterns } of nodes) for (const filling of patterns) this.#add(object, filling, NO_FIELD);
  }

  #note(object: number, key: number, field: number): void {
    this.#owners[key] = object;
    this.#values[key] = field;
  }

  /** Writes a default or a pattern, unless the object has its key. */
  #add(object: number, { member, parts }: Filling, field: number): void {
    const key = this.#tape.key(member);
    if (this.#owners[key] === object) {
      this.#idle(1);
      return;
    }
    this.#note(object, key, field);
    for (const part of parts) {
      // An object's first member needs no comma.
      const from = this.#output.length === (this.#starts[object] as number) + 1 ? 1 : 0;
      if (typeof part === 'string') this.#writeField(object, part);
      else this.#output.copy(part, from);
    }
  }

  #writeField(object: number, name: string): void {
    const tape = this.#tape;
    const key = tape.keyNamed(name);
    const field = key !== undefined && this.#owners[key] === object ? (this.#values[key] as number) : NO_FIELD;
    if (field === NO_FIELD || !(tape.isString(field) || tape.isNumber(field))) {
      throw new UnfoldError(`a pattern names the field ${quoted(name)}, but an object has no such string or number`);
    }
    const quote = tape.isString(field) ? 1 : 0;
    if (tape.size(field) === 2 * quote) this.#idle(name.length);
    this.#output.copy(tape, tape.start(field) + quote, tape.end(field) - quote);
  }
}
