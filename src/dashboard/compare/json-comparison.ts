import { isDeepStrictEqual } from 'node:util';
import { cutsOf } from '../../prune/cuts.ts';
import { extend } from '../../prune/fold/jq-path.ts';
import { reshapeBytes, unfoldBytes } from '../../prune/fold/unfold.ts';
import { GAP, SENTINEL } from '../../prune/marker.ts';
import { Plan, type PlanSpec } from '../../prune/plan.ts';
import { isJson } from '../../prune/validate.ts';
import type { Cut } from '../record/cut.ts';
import { type Comparison, excerptOf, type Fate, FindingList, type Findings, type Line, Pages } from './comparison.ts';
import { fieldOf, pathThatKeeps } from './keep.ts';
import { decoded, TOP, Tree } from './tree.ts';
import { NO_TWIN, twinsOf } from './twins.ts';
import { endsAsWanted, parseWanted, type Step } from './wanted-path.ts';

const CLOSERS: Record<string, string> = { '{': '}', '[': ']' };

/** True for two strings whose JSON differs only as `_json` may make it: in white space and the order of keys. */
function holdSameJson(first: string, second: string): boolean {
  const read = (text: string): unknown =>
    JSON.parse(text, (_, value) =>
      typeof value === 'string' && /^[[{]/.test(value) && isJson(Buffer.from(value)) ? read(value) : value,
    );
  try {
    return first.startsWith('"') && isDeepStrictEqual(read(first), read(second));
  } catch {
    return false;
  }
}

/** What the reader received says what was lost. The rule's paths are asked only who is to blame. */
export class JsonComparison implements Comparison {
  readonly format = 'json';
  readonly pages: Pages;
  readonly #original: Tree;
  readonly #unfolded: Tree;
  readonly #spec: PlanSpec;
  /** For each value of the original: its twin in what was received, a table's rows read as its items, and in that once it is unfolded. */
  readonly #receivedTwins: Int32Array;
  readonly #twins: Int32Array;
  readonly #byPaths: Uint8Array;
  readonly #partly: Uint8Array;
  readonly #depths: Int32Array;
  /** Its place among the values of its parent. */
  readonly #indexes: Int32Array;

  constructor(json: Buffer, { received, spec, renamed }: Cut) {
    const original = new Tree(json);
    const cuts = cutsOf(json, new Plan(spec));
    if (typeof cuts === 'string') throw new Error(`the original cannot be read: ${cuts}`);
    const clues = { isPlanned: (value: number) => cuts.has(original.offset(value)), renamed: new Map(renamed) };
    const unfolded = unfoldBytes(received);
    this.#original = original;
    this.#unfolded = new Tree(unfolded);
    this.#spec = spec;
    this.pages = new Pages(original.length, (value) => original.offset(value));
    this.#twins = twinsOf(original, this.#unfolded, clues);
    this.#receivedTwins =
      unfolded === received ? this.#twins : twinsOf(original, new Tree(reshapeBytes(received)), clues);

    this.#byPaths = new Uint8Array(original.length);
    this.#partly = new Uint8Array(original.length);
    this.#depths = new Int32Array(original.length);
    this.#indexes = new Int32Array(original.length);
    for (let value = 0; value < original.length; value++) {
      const parent = original.parent(value);
      this.#depths[value] = (this.#depths[parent] ?? -1) + 1;
      if (!original.isLast(value)) this.#indexes[original.next(value)] = (this.#indexes[value] as number) + 1;
      if (this.#twins[value] !== NO_TWIN) continue;
      // What lies inside something that was cut shares its cause.
      const inside = this.#twins[parent] === NO_TWIN;
      this.#byPaths[value] = inside ? (this.#byPaths[parent] as number) : Number(clues.isPlanned(value));
      for (let above = parent; !inside && this.#partly[above] === 0; above = original.parent(above)) {
        this.#partly[above] = 1;
      }
    }
  }

  page(number: number): Line[] {
    const original = this.#original;
    return this.pages.linesOf(number).flatMap((value) => {
      const lines = [this.#lineOf(value)];
      if (original.next(value) > value + 1) return lines;
      let ended = value;
      for (; original.isLast(ended) && original.parent(ended) !== TOP; ended = original.parent(ended)) {
        const parent = original.parent(ended);
        const { depth, fate } = this.#lineOf(parent);
        lines.push({ depth, value: CLOSERS[original.bracket(parent)] as string, fate });
      }
      if (original.parent(ended) !== TOP) (lines.at(-1) as Line).comma = true;
      return lines;
    });
  }

  find(needle: string): Findings {
    const original = this.#original;
    const list = new FindingList();
    const wanted = parseWanted(needle);
    const last = wanted.steps.at(-1);
    /** Values that have the same keys above them have the same number. */
    const fields = new Int32Array(original.length);
    const numbers = new Map<string, number>();
    for (let value = 0; value < original.length; value++) {
      const name = original.name(value);
      const above = fields[original.parent(value)] ?? 0;
      const place = `${above} ${name}`;
      if (name !== undefined && !numbers.has(place)) numbers.set(place, numbers.size + 1);
      fields[value] = name === undefined ? above : (numbers.get(place) as number);

      const key = name?.toLowerCase();
      const mayEnd = typeof last === 'string' ? key?.startsWith(last) : this.#indexes[value] === last;
      const named = key?.includes(needle) || (mayEnd && endsAsWanted(this.#stepsTo(value), wanted));
      if (!named && (original.bracket(value) || !this.#holds(original, value, needle))) continue;
      const fate = this.#fateOf(value, named ? undefined : needle);
      const [byPaths, partly] = [this.#byPaths[value] === 1, this.#partly[value] === 1];
      list.add(
        `${fields[value]} ${fate} ${byPaths} ${partly}`,
        () => {
          const keys = original.keysTo(value);
          const keep =
            byPaths || this.#lostToPaths(value) ? pathThatKeeps(this.#spec, keys, original.text(value)) : undefined;
          return { field: fieldOf(keys), fate, byPaths, partly, keep };
        },
        () => ({
          path: this.#pathOf(value),
          excerpt: excerptOf(decoded(original.text(value)), needle),
          page: this.pages.pageOf(value),
          line: value,
        }),
      );
    }
    return list.result;
  }

  /** Whether the rule's paths cut anything inside a value. */
  #lostToPaths(value: number): boolean {
    return this.#byPaths.subarray(value, this.#original.next(value)).includes(1);
  }

  #holds(tree: Tree, scalar: number, needle: string): boolean {
    return decoded(tree.text(scalar)).toLowerCase().includes(needle);
  }

  /** Given a needle, a shortened string counts as kept if the needle is in what is left of it. */
  #fateOf(value: number, needle?: string): Fate {
    const twin = this.#twins[value] as number;
    if (twin === NO_TWIN) return 'cut';
    const became = this.#original.bracket(value) ? '' : this.#unfolded.text(twin);
    const shortened = became.includes(SENTINEL) && became !== this.#original.text(value);
    if (shortened && !(needle && this.#holds(this.#unfolded, twin, needle))) return 'shortened';
    return this.#receivedTwins[value] === NO_TWIN ? 'folded' : 'kept';
  }

  #lineOf(id: number): Line {
    const original = this.#original;
    const bracket = original.bracket(id);
    const value = bracket ? bracket + (original.next(id) === id + 1 ? CLOSERS[bracket] : '') : original.text(id);
    const fate = this.#fateOf(id);
    const line: Line = { id, depth: this.#depths[id] as number, key: original.key(id), value };
    if (fate !== 'kept') line.fate = fate;
    if (fate === 'cut') return line;
    const twin = this.#twins[id] as number;
    const became = bracket ? value : this.#unfolded.text(twin);
    if (this.#unfolded.name(twin) !== original.name(id)) line.newKey = this.#unfolded.key(twin);
    if (fate === 'shortened') {
      line.kept = became.lastIndexOf(SENTINEL);
      if (became.startsWith(GAP, line.kept)) line.keptEnd = became.length - line.kept - GAP.length;
    } else if (became !== value && !holdSameJson(became, value)) line.newValue = became;
    return line;
  }

  /** The keys and indexes from a value's root down to it. */
  #stepsTo(value: number): Step[] {
    const [, ...below] = this.#original.trail(value);
    return below.map((each) => this.#original.name(each) ?? (this.#indexes[each] as number));
  }

  #pathOf(value: number): string {
    const path = this.#stepsTo(value).reduce(extend, '') || '.';
    if (this.#original.isLast(0)) return path;
    const [root = 0] = this.#original.trail(value);
    return `line ${(this.#indexes[root] as number) + 1}: ${path}`;
  }
}
