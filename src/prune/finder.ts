import { Plan } from './plan.ts';
import { type Span, scan } from './scanner.ts';

export const STOP = Symbol('stop');

/** Finds the values at some paths. For an array, each item is found and then the array. */
export class Finder {
  readonly #plan: Plan;

  constructor(paths: string[]) {
    this.#plan = new Plan({ watch: paths });
  }

  /**
   * Returns false if the document is not valid, in which case some values may have been visited all the same.
   * A visit that returns `STOP` ends the search, and the rest of the document is not checked.
   */
  find(bytes: Buffer, visit: (pathIndex: number, span: Span) => unknown): boolean {
    const value = (span: Span): void => {
      for (const index of this.#plan.watched(span.verdict)) if (visit(index, span) === STOP) throw STOP;
    };
    try {
      return typeof scan(bytes, this.#plan, { value }) !== 'string';
    } catch (thrown) {
      if (thrown === STOP) return true;
      throw thrown;
    }
  }
}
