import { Finder, STOP } from './finder.ts';
import { matchesGlob, parsePath, ROOT_PATH } from './paths.ts';
import type { Span } from './scanner.ts';
import { isArray, isObject, scalarOf } from './walk.ts';

/** Paths that a document must all have, each with the values it may have there. `*` alone also admits a container. */
export type Signature = Record<string, string[]>;

/** A document has a shape if it has any one of its signatures. */
export interface Shape {
  signatures: Signature[];
  /** Where a path leads through a list, every item must have it. Otherwise one of the first few is enough. */
  everyItem?: boolean;
}

/** Whether a document that has been recognised, and so has an object in it, is a list at its root. */
export const isList = (bytes: Buffer): boolean => bytes.subarray(0, bytes.indexOf('{')).includes('[');

/** What one signature asks of one path. */
interface Condition {
  id: number;
  signature: number;
  /** The globs that the value may match, or undefined if any value will do. */
  globs: string[][] | undefined;
  everyItem: boolean;
}

/** A path that the finder watches. */
interface Watched {
  /** The conditions on the value here. */
  ending: Condition[];
  /** Those that lead through here, and that every item of a list here must meet. */
  passing: Condition[];
  /** How deep the items lie of a list that is the first on this path. */
  itemDepth: number;
}

/** Where one item is enough, so many are tried. The items of a list are alike, and a `url` has many globs to fail. */
const MAX_VALUES = 32;

/** The paths above this one, from the root's on, as far as their depth is known. */
function pathsAbove(path: string): string[] {
  const above = [...path.matchAll(/\\.|(?<!^\$?(?:\[\*?\])*)\./gs)]
    .filter(([token]) => token === '.')
    .map(({ index }) => path.slice(0, index));
  return [ROOT_PATH, ...above.filter((each) => parsePath(each).every(({ kind }) => kind !== 'any-depth'))];
}

function meets({ globs }: Condition, value: string | undefined): boolean {
  return !globs || (value !== undefined && globs.some((glob) => matchesGlob(glob, value)));
}

/** Tells which of many shapes a document has, in one pass. Making one is slow, so it should be kept. */
export class ShapeIndex {
  readonly #finder: Finder;
  /** For each of the finder's paths. The root's is first. */
  readonly #watched: Watched[];
  readonly #signatures: { shape: number; conditions: Condition[]; everyItem: boolean }[] = [];
  #conditions = 0;

  constructor(shapes: Shape[]) {
    const byPath = new Map<string, Watched>();
    const watch = (path: string): Watched => {
      const watched = byPath.get(path) ?? { ending: [], passing: [], itemDepth: parsePath(path).length + 1 };
      byPath.set(path, watched);
      return watched;
    };
    watch(ROOT_PATH);
    for (const [shape, { signatures, everyItem = false }] of shapes.entries()) {
      for (const paths of signatures) {
        const conditions = Object.entries(paths).map(([path, values]) => {
          const globs = values.includes('*') ? undefined : values.map((value) => value.split('*'));
          const condition = { id: this.#conditions++, signature: this.#signatures.length, globs, everyItem };
          watch(path).ending.push(condition);
          for (const above of everyItem ? pathsAbove(path) : []) watch(above).passing.push(condition);
          return condition;
        });
        this.#signatures.push({ shape, conditions, everyItem });
      }
    }
    this.#finder = new Finder([...byPath.keys()]);
    this.#watched = [...byPath.values()];
  }

  /** The indexes of the shapes that the document has. */
  recognise(bytes: Buffer): Set<number> {
    /** For each condition, where the last value that met it starts. */
    const metAt = new Float64Array(this.#conditions).fill(-1);
    /** The signatures that some item lacks. */
    const failed = new Set<number>();
    const strict = this.#signatures.filter(({ everyItem }) => everyItem).length;
    const open = this.#watched.map((watched) => ({ ...watched, tried: 0 }));
    let rootItems = 0;

    const visit = (path: number, span: Span): unknown => {
      const here = open[path] as (typeof open)[number];
      if (here.ending.length > 0) {
        const value = isObject(bytes, span) || isArray(bytes, span) ? undefined : scalarOf(bytes, span);
        const early = here.tried++ < MAX_VALUES && rootItems < MAX_VALUES;
        here.ending = here.ending.filter((condition) => {
          if (failed.has(condition.signature) || !(early || condition.everyItem)) return false;
          const met = meets(condition, value);
          if (met) metAt[condition.id] = span.start;
          return condition.everyItem || !met;
        });
      }
      // An item is visited after all that is inside it.
      if (span.keyStart < 0 && span.depth <= here.itemDepth && here.passing.length > 0 && isObject(bytes, span)) {
        for (const { id, signature } of here.passing) if ((metAt[id] as number) < span.start) failed.add(signature);
        here.passing = here.passing.filter(({ signature }) => !failed.has(signature));
      }
      return path === 0 && ++rootItems >= MAX_VALUES && failed.size === strict ? STOP : undefined;
    };
    this.#finder.find(bytes, visit);
    const found = this.#signatures.filter(
      ({ conditions }, at) => !failed.has(at) && conditions.every(({ id }) => metAt[id] !== -1),
    );
    return new Set(found.map(({ shape }) => shape));
  }
}
