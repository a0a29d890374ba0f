import { matchesGlob, PathError, parsePath, type Segment } from './paths.ts';

/** A place in a path: `segment` is what must come next, and is absent at the end. */
export interface Position {
  id: number;
  /** The index of the path in its list. */
  path: number;
  segment?: Segment;
  next?: Position;
}

/** Everywhere that a list of paths may have got to, after the keys so far. Sorted by id. */
export type Positions = readonly Position[];

export interface Advance {
  positions: Positions;
  /** A path spelled this key out, and did not merely pass over it with `**`. */
  named: boolean;
}

export const isMatch = (positions: Positions): boolean => positions.some((position) => !position.segment);

export const signatureOf = (positions: Positions): string => positions.map((position) => position.id).join();

export function accepts(segment: Segment | undefined, key: string): boolean {
  return segment?.kind === 'key' ? segment.key === key : segment?.kind === 'glob' && matchesGlob(segment.pieces, key);
}

/** A nondeterministic automaton over keys. Shapes are edges in it, so a shape may contain itself. */
export class PathGraph {
  readonly #shapes: Map<string, string[]>;
  readonly #shapeStarts = new Map<string, Position[]>();
  readonly #ignoreCase: boolean;
  #count = 0;

  constructor(shapes: Record<string, string[]>, ignoreCase: boolean) {
    this.#shapes = new Map(Object.entries(shapes));
    this.#ignoreCase = ignoreCase;
  }

  fold(key: string): string {
    return this.#ignoreCase ? key.toLowerCase() : key;
  }

  start(paths: readonly string[] = []): Positions {
    return this.#close(paths.map((path, index) => this.#chain(path, index)));
  }

  /** `key` has been through `fold`. */
  advance(from: Positions, key: string): Advance {
    const spelled = from.flatMap(({ segment, next }) => (next && accepts(segment, key) ? [next] : []));
    const passed = from.filter(({ segment }) => segment?.kind === 'any-depth');
    return { positions: this.#close([...spelled, ...passed]), named: spelled.length > 0 };
  }

  #chain(path: string, index: number): Position {
    return parsePath(path).reduceRight<Position>(
      (next, segment) => ({ id: this.#count++, path: index, segment: this.#foldSegment(segment), next }),
      { id: this.#count++, path: index },
    );
  }

  #foldSegment(segment: Segment): Segment {
    if (segment.kind === 'key') return { kind: 'key', key: this.fold(segment.key) };
    if (segment.kind === 'glob') return { kind: 'glob', pieces: segment.pieces.map((piece) => this.fold(piece)) };
    return segment;
  }

  /** Adds the positions that are reached without reading a key. */
  #close(seeds: Position[]): Positions {
    const reached = new Set(seeds);
    for (const { segment, next } of reached) {
      if (segment?.kind === 'any-depth' && next) reached.add(next);
      if (segment?.kind === 'shape') for (const start of this.#shape(segment.name)) reached.add(start);
    }
    return [...reached].filter(({ segment }) => segment?.kind !== 'shape').sort((a, b) => a.id - b.id);
  }

  #shape(name: string): Position[] {
    const paths = this.#shapes.get(name);
    if (!paths) throw new PathError(`there is no shape named <${name}>`);
    const starts = this.#shapeStarts.get(name) ?? paths.map((path) => this.#chain(path, -1));
    this.#shapeStarts.set(name, starts);
    return starts;
  }
}
