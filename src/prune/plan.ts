import { DefaultValue } from './default-value.ts';
import { type Machine, nextMachineId } from './machine.ts';
import { MARKER_KEY } from './marker.ts';
import { isMatch, isOpen, namedBy, PathGraph, type Positions, signatureOf } from './positions.ts';
import {
  CUT,
  EXPECTED,
  IF_DEFAULT,
  IF_EMPTY,
  IF_LINK,
  IF_NULL,
  MARKED,
  SEARCH,
  SETTLED,
  STATE_SHIFT,
  WATCH,
} from './verdict.ts';

/** What to cut, as plain data that can cross to a worker thread. Every list holds dotted paths. */
export interface PlanSpec {
  /** Cut all but these. */
  keep?: string[];
  drop?: string[];
  dropEmpty?: string[];
  dropNull?: string[] | undefined;
  dropLinks?: string[];
  /** Cut each path where it has this value. At any other it stays, even under `keep` or `narrow`. */
  dropDefault?: Record<string, unknown> | undefined;
  /** Cut whole, even inside what is spared. */
  dropAlways?: string[];
  /** From each of these paths down, cut all but the listed fields. */
  narrow?: Record<string, string[]>;
  /** Safe from the drops, and never the start of a narrowing. */
  except?: string[];
  /** Safe from all but `dropAlways`: the fields that the request asked for. */
  spare?: string[];
  /** The document is of another kind unless it has one of these. By default, the keep list. */
  expect?: string[];
  shapes?: Record<string, string[]>;
  ignoreCase?: boolean;
  rename?: Record<string, string>;
  limit?: Record<string, number>;
  truncate?: Record<string, number>;
  /** Report these values to the scanner's observer. */
  watch?: string[];
}

/** A keep list in force. A member survives only if every filter lets it. */
interface Filter {
  positions: Positions;
  /** It holds the exceptions to a drop, so what merely leads towards one does not survive for its own sake. */
  rescue: boolean;
}

/** Without these lists, only `keep`, `dropAlways` and the edits are left to act. */
export const CUTTING = ['drop', 'dropEmpty', 'dropNull', 'dropLinks', 'dropDefault', 'narrow'] as const;
/** `settings` has the paths of `dropDefault` again, to let them past keep lists even where they are excepted. */
const LISTS = [...CUTTING, 'dropAlways', 'settings', 'except', 'spare', 'expect', 'watch'] as const;
type Lists = Record<(typeof LISTS)[number], Positions>;

interface State {
  lists: Lists;
  filters: Filter[];
  /** The indexes of the watched paths that end here. */
  watched: number[];
  /** The values at which a member is cut here. */
  defaults: DefaultValue[];
  /** The positions of all its lists and filters. */
  all: Positions;
  /** By the positions that a key names. Most keys name none, which keeps a map of a million keys cheap. */
  verdicts: Map<string, number>;
}

/** About how many bytes each part of a plan takes. */
const COST = { position: 300, state: 1500, positionInState: 40, verdict: 100 };
/** Some paths, such as many of the form `**.a.**.b`, have more states than could be held. */
const MAX_PLAN_BYTES = 32 << 20;

let allocated = 0;

/** About how many bytes all plans of this thread have taken so far, those that are garbage by now included. */
export const planBytesAllocated = (): number => allocated;

const listsOf = (make: (name: keyof Lists) => Positions): Lists =>
  Object.fromEntries(LISTS.map((name) => [name, make(name)])) as Lists;

/** A spec compiled to a deterministic automaton. States are made as documents reach them, and kept. */
export class Plan implements Machine {
  readonly id = nextMachineId();
  readonly root: number;
  readonly spec: PlanSpec;
  readonly #graph: PathGraph;
  readonly #narrowings: Positions[];
  readonly #defaults: DefaultValue[];
  readonly #states: State[] = [];
  readonly #numbers = new Map<string, number>();
  readonly #variants = new Map<string, Plan>();
  #bytes = 0;
  #positionsCounted = 0;

  constructor(spec: PlanSpec) {
    this.spec = spec;
    const graph = new PathGraph(spec.shapes ?? {}, spec.ignoreCase ?? false);
    this.#graph = graph;
    this.#narrowings = Object.values(spec.narrow ?? {}).map((fields) => graph.start(fields));
    this.#defaults = Object.values(spec.dropDefault ?? {}).map((value) => new DefaultValue(value));
    const dropDefault = Object.keys(spec.dropDefault ?? {});
    const paths = {
      ...spec,
      dropDefault,
      settings: (spec.keep ?? spec.narrow) ? dropDefault : [],
      narrow: Object.keys(spec.narrow ?? {}),
      expect: spec.expect ?? spec.keep,
    };
    const lists = listsOf((name) => graph.start(paths[name], ['watch', 'narrow', 'dropDefault'].includes(name)));
    const filters = spec.keep ? [{ positions: graph.start(spec.keep), rescue: false }] : [];
    // The root is never cut, whatever matches it, and is never settled, so that a marker in it is seen.
    this.root = this.#enter(lists, filters, 0, true) & ~(CUT | SEARCH | SETTLED);
  }

  /** The same plan without some of its lists. */
  without(lists: readonly (keyof PlanSpec)[]): Plan {
    const absent = Object.fromEntries(lists.map((name) => [name, undefined]));
    const variant = this.#variants.get(lists.join()) ?? new Plan({ ...this.spec, ...absent });
    this.#variants.set(lists.join(), variant);
    return variant;
  }

  /** The indexes, in `spec.watch`, of the paths that a verdict matched. */
  watched(verdict: number): number[] {
    return this.#states[verdict >> STATE_SHIFT]?.watched ?? [];
  }

  isDefault(number: number, bytes: Buffer, start: number, end: number): boolean {
    return (this.#states[number] as State).defaults.some((value) => value.equals(bytes, start, end));
  }

  step(number: number, rawKey: string): number {
    const state = this.#states[number] as State;
    const key = this.#graph.normalise(rawKey);
    const kind = namedBy(state.all, key)
      .map(({ serial }) => serial)
      .join();
    let verdict = state.verdicts.get(kind);
    if (verdict === undefined) {
      verdict = this.#advance(state, key);
      state.verdicts.set(kind, verdict);
      this.#grow(COST.verdict + kind.length);
    }
    return number === 0 && rawKey === MARKER_KEY ? verdict | MARKED : verdict;
  }

  #advance(from: State, key: string): number {
    let flags = 0;
    const lists = listsOf((name) => this.#graph.advance(from.lists[name], key).positions);
    const filters = from.filters.flatMap(({ positions: before, rescue }) => {
      const { positions, named } = this.#graph.advance(before, key);
      // A keep list that names fields inside a setting still holds there. Any other lets the setting through whole.
      if (!rescue && !named && isMatch(lists.settings)) return [];
      if (!isMatch(positions) && (rescue || !named)) flags |= SEARCH;
      return { positions, rescue };
    });
    return this.#enter(lists, filters, flags, false);
  }

  /** Acts on the paths that end at this member, and returns its verdict. */
  #enter(lists: Lists, inherited: Filter[], inheritedFlags: number, root: boolean): number {
    let flags = inheritedFlags;
    let filters = inherited.filter(({ positions }) => !isMatch(positions));
    if (isMatch(lists.spare)) {
      filters = [];
      flags = 0;
    }
    if (isMatch(lists.spare) || isMatch(lists.except)) for (const name of CUTTING) lists[name] = [];
    if (isMatch(lists.except)) lists.dropAlways = [];

    if (!root && isMatch(lists.drop)) {
      filters.push({ positions: lists.except, rescue: true });
      flags |= SEARCH;
    }
    const narrowed = lists.narrow.flatMap(({ ends }) => ends.flatMap((path) => this.#narrowings[path] ?? []));
    if (narrowed.length > 0 && !isMatch(narrowed)) filters.push({ positions: narrowed, rescue: false });
    if (isMatch(lists.dropEmpty)) flags |= IF_EMPTY;
    if (isMatch(lists.dropNull)) flags |= IF_NULL;
    if (isMatch(lists.dropLinks)) flags |= IF_LINK;
    if (isMatch(lists.dropDefault)) flags |= IF_DEFAULT;
    if (isMatch(lists.expect)) flags |= EXPECTED;
    if (isMatch(lists.watch)) flags |= WATCH;

    const isSpent = ({ positions, rescue }: Filter): boolean =>
      positions.length === 0 && (rescue || !isOpen(lists.settings));
    const unwanted = !isOpen(lists.spare) && filters.some(isSpent);
    const cut = unwanted || (!root && isMatch(lists.dropAlways));
    const whole = filters.length === 0 && !isOpen(lists.dropAlways) && !CUTTING.some((name) => isOpen(lists[name]));
    if (cut) flags |= CUT;
    // What is expected may lie inside what is cut. The keep list, which is expected by default, cannot.
    const looking = isOpen(lists.watch) || (this.spec.expect !== undefined && isOpen(lists.expect));
    if ((cut || whole) && !looking) flags |= SETTLED;
    return (this.#intern(lists, filters, root) << STATE_SHIFT) | flags;
  }

  #intern(lists: Lists, repeated: Filter[], root: boolean): number {
    const filters = new Map(repeated.map((filter) => [`${filter.rescue}${signatureOf(filter.positions)}`, filter]));
    const signature = [root, ...LISTS.map((name) => signatureOf(lists[name])), ...[...filters.keys()].sort()].join(';');
    const known = this.#numbers.get(signature);
    if (known !== undefined) return known;
    const all = [...Object.values(lists), ...repeated.map(({ positions }) => positions)].flat();
    this.#numbers.set(signature, this.#states.length);
    this.#states.push({
      lists,
      filters: [...filters.values()],
      watched: lists.watch.flatMap(({ ends }) => ends).sort((a, b) => a - b),
      defaults: lists.dropDefault.flatMap(({ ends }) => ends.flatMap((path) => this.#defaults[path] ?? [])),
      all,
      verdicts: new Map(),
    });
    this.#grow(COST.state + COST.positionInState * all.length);
    return this.#states.length - 1;
  }

  /** Counts what has just been made. Shapes are compiled on first use, so the graph may have grown too. */
  #grow(bytes: number): void {
    const added = bytes + COST.position * (this.#graph.size - this.#positionsCounted);
    this.#positionsCounted = this.#graph.size;
    this.#bytes += added;
    allocated += added;
    if (this.#bytes <= MAX_PLAN_BYTES) return;
    throw Object.assign(new Error(`the rule's paths need more than ${MAX_PLAN_BYTES >> 20} MiB`), {
      name: 'LimitError',
    });
  }
}
