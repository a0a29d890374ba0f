import { Plan } from './plan.ts';
import { type Span, scan } from './scanner.ts';

/** Finds the values at some paths. For an array, each item is found and then the array. */
export class Finder {
  readonly #plan: Plan;

  constructor(paths: string[], options: { ignoreCase?: boolean } = {}) {
    this.#plan = new Plan({ ...options, watch: paths });
  }

  /** Returns false if the document is not valid, in which case some values may have been visited all the same. */
  find(bytes: Buffer, visit: (pathIndex: number, span: Span) => void): boolean {
    const value = (span: Span): void => {
      for (const index of this.#plan.watched(span.verdict)) visit(index, span);
    };
    return typeof scan(bytes, this.#plan, { value }) !== 'string';
  }
}
