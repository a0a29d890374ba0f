// Finds values in a JSON message as the bytes that they were written in, so that a relay can change some and keep the rest.
import { Plan } from './plan.ts';
import { type Span, scan } from './scanner.ts';
import { isString, keyOf } from './walk.ts';

/** A value inside a message, as the bytes that it was written in. */
export class Member {
  readonly start: number;
  readonly end: number;
  /** Its items, or those of its members that were asked for. */
  readonly children: Member[];
  readonly #bytes: Buffer;
  readonly #span: Span;

  constructor(bytes: Buffer, span: Span, children: Member[]) {
    this.start = span.start;
    this.end = span.end;
    this.children = children;
    this.#bytes = bytes;
    this.#span = span;
  }

  get bytes(): Buffer {
    return this.#bytes.subarray(this.start, this.end);
  }

  get text(): string {
    return this.bytes.toString();
  }

  get isString(): boolean {
    return isString(this.#bytes, this.#span);
  }

  /** Undefined unless it is a member of an object. */
  get key(): string | undefined {
    return this.#span.keyStart >= 0 ? keyOf(this.#bytes, this.#span) : undefined;
  }

  /** The last of that name, as JSON.parse has it. */
  member(key: string): Member | undefined {
    return this.children.findLast((child) => child.key === key);
  }
}

/** Makes a function that finds these dotted paths in a message. A path's parents must be listed too. */
export function membersAt(...paths: string[]): (bytes: Buffer) => Member | undefined {
  const plan = new Plan({ watch: ['.', ...paths] });
  return (bytes) => {
    // A value is reported after its children, which are then the last of those that have no parent yet.
    const orphans: Member[] = [];
    const value = (span: Span): void => {
      const children = orphans.splice(orphans.findLastIndex(({ start }) => start < span.start) + 1);
      orphans.push(new Member(bytes, span, children));
    };
    return typeof scan(bytes, plan, { value }) !== 'string' && orphans.length === 1 ? orphans[0] : undefined;
  };
}
