// Recognises a part that was copied out of a document which we showed with keys taken out. Such a part has none of our
// keys. It is known by having nearly all that was shown of it, and none of what was not.

import { FOLDED_KEY } from '../../prune/fold/format.ts';
import { unfold } from '../../prune/fold/unfold.ts';
import { MARKER_KEY } from '../../prune/marker.ts';
import { parseIfJson } from '../../rules/parameters.ts';
import type { Shown } from './shown.ts';
import { type Container, containersIn, isContainer } from './wrappings.ts';

/** An object or a list of a shown document, as the reader saw it. */
interface Place {
  value: Container;
  /** How many scalars are in it. */
  size: number;
  parent: Place | undefined;
  key: string;
  document: Shown;
}

/** How a part of a write differs from the original of the place that it resembles. */
interface Gaps {
  /** Keys that we took out and the write lacks, and those that it has all the same. */
  folded: { lacking: number; restored: number };
  cut: { lacking: number; restored: number };
  /** Keys that were folded away and that the write lacks, where the value was null. */
  nulls: number;
  /** Keys that were shown and that the write lacks, and those that the original never had. */
  dropped: number;
  added: number;
}

const MAX_DEPTH = 64;
/** Comparing ends after this many values, which bounds its time whatever the sizes of the write and the documents. */
const MAX_STEPS = 2_000_000;
/**
 * How many equal values make a copy, by how deep the part lies in the write. What a rule cuts is the server's own, and an
 * ordinary write may well hold a small reference, such as an assignee, just as it was shown. What folding leaves out is data,
 * but deep in a new document a pair of values, such as a style, may match by chance.
 */
const LEAST_EQUAL = { cut: [2, 4, 12, 12], folded: [2, 2, 2, 3] };
/** An edit changes one value, or a fifth of them. */
const mostChanged = ({ size }: Place): number => Math.max(1, size / 5);

const own = (value: unknown, key: string): unknown =>
  isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined;

/** Puts in place of each string that holds JSON that JSON, since keys may have been folded away inside it. */
function opened<Root>(root: Root): Root {
  for (const [container] of containersIn(root)) {
    for (const key in container) {
      const inner = container[key];
      if (typeof inner === 'string') container[key] = parseIfJson(inner) ?? inner;
    }
  }
  return root;
}

/** JSON Lines are read as a list. */
const parse = (text: string): unknown => opened(parseIfJson(text) ?? parseIfJson(`[${text.trim().split(/\r?\n/)}]`));

/** What the reader sees in the items themselves: tables are written out, but defaults and patterns are not filled in. */
function asSeen({ body }: Shown): unknown {
  const bare = (line: string): string =>
    JSON.stringify(JSON.parse(line), (key, value) => (key === FOLDED_KEY ? { note: value.note } : value));
  const text = body.toString();
  try {
    return parse(text.includes(FOLDED_KEY) ? unfold(text.split('\n').map(bare).join('\n')) : text);
  } catch {
    // It has a `_folded` of its own, or nests too deeply to be rewritten. It is then known only by its marker.
    return undefined;
  }
}

/** The places of some documents, each under its first two keys, since an edit may have removed one. */
function placesOf(documents: Shown[]): Map<string, Place[]> {
  const byKey = new Map<string, Place[]>();
  const visit = (value: unknown, parent: Place | undefined, key: string, document: Shown, depth: number): number => {
    if (!isContainer(value) || depth > MAX_DEPTH) return 1;
    const place: Place = { value, size: 0, parent, key, document };
    const keys = Object.keys(value).filter((each) => each !== MARKER_KEY);
    for (const each of keys) place.size += visit(value[each], place, each, document, depth + 1);
    for (const each of keys.slice(0, 2)) if (!byKey.get(each)?.push(place)) byKey.set(each, [place]);
    return place.size;
  };
  for (const document of documents) visit(asSeen(document), undefined, '', document, 0);
  return byKey;
}

const at = (root: unknown, { parent, key }: Place): unknown => (parent ? own(at(root, parent), key) : root);

function gapsOf(written: unknown, seen: unknown, lean: unknown, original: unknown): Gaps {
  const gaps = {
    folded: { lacking: 0, restored: 0 },
    cut: { lacking: 0, restored: 0 },
    nulls: 0,
    dropped: 0,
    added: 0,
  };
  const visit = (write: unknown, shown: unknown, unfolded: unknown, whole: unknown, depth: number): void => {
    if (!isContainer(write) || !isContainer(shown) || !isContainer(whole) || depth > MAX_DEPTH) return;
    for (const key in write) if (own(whole, key) === undefined) gaps.added++;
    for (const key in whole) {
      if (key === MARKER_KEY) continue;
      const isWritten = own(write, key) !== undefined;
      const isShown = own(shown, key) !== undefined;
      const kept = own(unfolded, key);
      if (isShown && isWritten) visit(write[key], shown[key], kept, whole[key], depth + 1);
      else if (isShown) gaps.dropped += Number(!Array.isArray(shown));
      else if (!isWritten && kept === null) gaps.nulls++;
      else gaps[kept === undefined ? 'cut' : 'folded'][isWritten ? 'restored' : 'lacking']++;
    }
  };
  visit(written, seen, lean, original, 0);
  return gaps;
}

/** Compares the parts of one write with some shown documents. */
export class CopyFinder {
  readonly #places: Map<string, Place[]>;
  readonly #originalOf: (handle: string) => Promise<string | undefined>;
  readonly #sides = new Map<Shown, [lean: unknown, original: unknown]>();
  #steps = 0;

  constructor(documents: Shown[], originalOf: (handle: string) => Promise<string | undefined>) {
    this.#places = placesOf(documents);
    this.#originalOf = originalOf;
  }

  /** The handle of the document from which the write holds a part that lacks keys, if it does. */
  async find(write: object): Promise<string | undefined> {
    const whole = new Set<unknown>();
    for (const [part, depth] of containersIn(opened(write), (value) => !whole.has(value))) {
      if (this.#steps > MAX_STEPS) return undefined;
      const likest = this.#likest(part);
      const verdicts = [];
      for (const [place, equal] of likest) verdicts.push(await this.#verdictOn(part, depth, place, equal));
      // The same object may have been shown twice, and be whole in one of the two.
      if (verdicts.includes('whole')) whole.add(part);
      else if (verdicts.includes('lacking')) return likest[verdicts.indexOf('lacking')]?.[0].document.handle;
    }
    return undefined;
  }

  /** The places that a part resembles most, each with the number of values that the two share. */
  #likest(part: Container): [Place, number][] {
    let best: [Place, number][] = [];
    for (const place of new Set(Object.keys(part).flatMap((key) => this.#places.get(key) ?? []))) {
      if (this.#steps++ > MAX_STEPS) break;
      const changed = this.#changed(part, place.value, mostChanged(place), 0);
      const [equal, most] = [place.size - changed, best[0]?.[1] ?? 2];
      if (changed > mostChanged(place) || equal < most) continue;
      best = equal > most ? [[place, equal]] : [...best.slice(0, 20), [place, equal]];
    }
    return best;
  }

  /** How many of the values that were shown are otherwise in the write. It stops counting past `most`. */
  #changed(write: unknown, shown: unknown, most: number, depth: number): number {
    this.#steps++;
    if (!isContainer(shown) || depth > MAX_DEPTH) return Number(write !== shown);
    let changed = 0;
    for (const key in shown) {
      if (key !== MARKER_KEY) changed += this.#changed(own(write, key), shown[key], most - changed, depth + 1);
      if (changed > most) break;
    }
    return changed;
  }

  async #verdictOn(
    part: Container,
    depth: number,
    place: Place,
    equal: number,
  ): Promise<'whole' | 'lacking' | 'other'> {
    const [lean, original] = await this.#sidesOf(place.document);
    const { folded, cut, nulls, dropped, added } = gapsOf(part, place.value, at(lean, place), at(original, place));
    this.#steps += place.size;
    if (added > mostChanged(place) + 1) return 'other';
    // A writer who has any of what was cut has read the original, and leaves out the rest on purpose.
    if (cut.restored > 0) return 'whole';
    // Only a write that replaces a whole document can tell a null from no key, and that sends all that was shown.
    const replaces = depth <= 1 && dropped === 0;
    const unfilled = folded.lacking + (replaces ? nulls : 0) > folded.restored;
    if (!unfilled && cut.lacking === 0) return 'whole';
    return equal >= (LEAST_EQUAL[unfilled ? 'folded' : 'cut'][Math.min(depth, 3)] as number) ? 'lacking' : 'other';
  }

  /** Where the original is gone or is not JSON, only what was folded away can be missed. */
  async #sidesOf(document: Shown): Promise<[lean: unknown, original: unknown]> {
    if (!this.#sides.has(document)) {
      const lean = parse(unfold(document.body.toString()));
      this.#sides.set(document, [lean, parse((await this.#originalOf(document.handle)) ?? '{') ?? lean]);
    }
    return this.#sides.get(document) as [unknown, unknown];
  }
}
