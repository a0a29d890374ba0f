import { type Machine, nextMachineId } from './machine.ts';
import { escapeKey, ROOT_PATH } from './paths.ts';
import type { Span } from './scanner.ts';
import { STATE_SHIFT, WATCH } from './verdict.ts';

export const isString = (bytes: Buffer, span: Span): boolean => bytes[span.start] === 0x22;
export const isArray = (bytes: Buffer, span: Span): boolean => bytes[span.start] === 0x5b;
export const isObject = (bytes: Buffer, span: Span): boolean => bytes[span.start] === 0x7b;

/** The value of a string, or the text of any other scalar. */
export function scalarOf(bytes: Buffer, span: Span): string {
  const text = bytes.toString('utf8', span.start, span.end);
  return isString(bytes, span) ? JSON.parse(text) : text;
}

export const keyEndOf = (bytes: Buffer, span: Span): number => bytes.lastIndexOf(0x22, span.start - 1) + 1;

export const keyOf = (bytes: Buffer, span: Span): string =>
  JSON.parse(bytes.toString('utf8', span.keyStart, keyEndOf(bytes, span)));

/** A verdict has room for 2^21 states. Past this many distinct paths, a key takes the path of its parent. */
const MAX_PATHS = 1_000_000;

/** A machine that watches every value, and whose states are the paths that it has met. */
export class Outline implements Machine {
  readonly id = nextMachineId();
  readonly root = WATCH;
  readonly #places = [{ parent: 0, key: '' }];
  readonly #numbers = new Map<string, number>();

  step(parent: number, key: string): number {
    const name = `${parent}.${key}`;
    if (!this.#numbers.has(name) && this.#places.length < MAX_PATHS) {
      this.#numbers.set(name, this.#places.push({ parent, key }) - 1);
    }
    return ((this.#numbers.get(name) ?? parent) << STATE_SHIFT) | WATCH;
  }

  keysOf(verdict: number): string[] {
    const keys: string[] = [];
    for (let at = verdict >> STATE_SHIFT; at > 0; at = this.#places[at]?.parent ?? 0) {
      keys.push(this.#places[at]?.key ?? '');
    }
    return keys.reverse();
  }

  pathOf(verdict: number): string {
    return this.keysOf(verdict).map(escapeKey).join('.') || ROOT_PATH;
  }
}
