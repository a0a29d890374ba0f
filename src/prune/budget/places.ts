// Finds the nested objects and lists that a budget may leave out.
import { isIdentifying } from '../fold/identity.ts';
import { type Listener, read } from '../read.ts';
import { COLON, OPEN_ARRAY, OPEN_OBJECT, opens, QUOTE } from '../syntax.ts';
import { CLAUSE_BYTES, isMap } from './survey.ts';

/** A string of more bytes than this is long. Text is shortened no further while there is anything else to cut. */
export const LONG_TEXT = 200;

/** Only so many places are told apart. What stands at the others is not left out. */
const MAX_PLACES = 4096;
const MAX_KEYS = 256;
const MAX_DEPTH = 16;

/** The members that one path names, looking through lists. */
export class Place {
  readonly keys: string[];
  /** By the key as it is written, with its quotes. */
  readonly children = new Map<string, Place>();
  /** How many objects stand here, in lists or not. */
  objects = 0;
  /** How many of the members are objects, lists or long strings. The rest are short, and always stay. */
  bulky = 0;
  /** The bytes of the bulky members: all, the largest, and those that differ from the one before. */
  bytes = 0;
  largest = 0;
  unrepeated = 0;
  last = { start: 0, end: 0 };
  /** Some member is a list; is an object, a list or a string of JSON; is a short string; is a short value. */
  list = false;
  nested = false;
  word = false;
  short = false;

  constructor(keys: string[]) {
    this.keys = keys;
  }
}

/** An empty object or list is a short value. */
const isBulky = (bytes: Buffer, start: number, end: number): boolean =>
  end - start > (opens(bytes[start] as number) ? 2 : LONG_TEXT);

export const looksLikeJson = (bytes: Buffer, start: number): boolean =>
  bytes[start] === QUOTE && opens(bytes[start + 1] as number);

class Weigher implements Listener {
  readonly root = new Place([]);
  readonly #bytes: Buffer;
  readonly #open: { start: number; place: Place | undefined }[] = [{ start: -1, place: this.root }];
  #member: Place | undefined;
  #places = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  key(start: number, end: number): void {
    const parent = this.#open.at(-1)?.place;
    const key = this.#bytes.toString('utf8', start, end);
    this.#member = parent?.children.get(key);
    if (this.#member || !parent || parent.children.size === MAX_KEYS) return;
    if (parent.keys.length === MAX_DEPTH || this.#places++ >= MAX_PLACES) return;
    this.#member = new Place([...parent.keys, JSON.parse(key)]);
    parent.children.set(key, this.#member);
  }

  open(start: number): void {
    const place = this.#bytes[start - 1] === COLON ? this.#member : this.#open.at(-1)?.place;
    if (place && this.#bytes[start] === OPEN_OBJECT) place.objects++;
    this.#open.push({ start, place });
  }

  close(end: number): void {
    const { start = 0, place } = this.#open.pop() ?? {};
    this.#weigh(place, start, end);
  }

  scalar(start: number, end: number): void {
    this.#weigh(this.#member, start, end);
  }

  #weigh(place: Place | undefined, start: number, end: number): void {
    const bytes = this.#bytes;
    if (!place || bytes[start - 1] !== COLON) return;
    if (!isBulky(bytes, start, end)) {
      place.short = true;
      place.word ||= bytes[start] === QUOTE;
      return;
    }
    const { last } = place;
    const size = end - start;
    const repeated = last.end - last.start === size && bytes.compare(bytes, last.start, last.end, start, end) === 0;
    place.bulky++;
    place.bytes += size;
    place.largest = Math.max(place.largest, size);
    place.unrepeated += repeated ? 0 : size;
    place.last = { start, end };
    place.list ||= bytes[start] === OPEN_ARRAY;
    place.nested ||= opens(bytes[start] as number) || looksLikeJson(bytes, start);
  }
}

/** What can be left out of a document. Each list has the costliest first. */
export interface Omissible {
  root: Place;
  /** Nested objects and lists. */
  nested: Place[];
  /** Those that are a third or more of an item with no name, as in `{"id":1,"fields":{…}}`. Such an item says nothing without them. */
  bodies: Place[];
  /** Long strings. */
  texts: Place[];
}

const nameOf = ({ keys }: Place): string => keys.at(-1) as string;
const membersOf = ({ children }: Place): Place[] => [...children.values()];
const hasId = (place: Place): boolean => membersOf(place).some((each) => each.short && isIdentifying(nameOf(each)));
const hasName = (place: Place): boolean =>
  membersOf(place).some((each) => each.word && /name|title|login|subject|summary/i.test(nameOf(each)));

/** The entries of a map are its items, so they go from the end. */
const holdsMap = (place: Place): boolean =>
  isMap(
    place.children.size,
    membersOf(place).every(({ objects }) => objects > 0),
  );

/** With `folds`, a value that repeats the one before costs next to nothing. */
export function findOmissible(bytes: Buffer, { folds, room }: { folds: boolean; room: number }): Omissible {
  const weigher = new Weigher(bytes);
  read(bytes, weigher);
  const found: Omissible = { root: weigher.root, nested: [], bodies: [], texts: [] };
  const costOf = (place: Place): number => (folds ? place.unrepeated : place.bytes);
  const holdsLongList = (place: Place): boolean =>
    10 * place.bytes >= bytes.length && (place.list || holdsMap(place) || membersOf(place).some(holdsLongList));

  const visit = (parent: Place, parentBytes: number): void => {
    if (holdsMap(parent)) return;
    const inItems = parent.objects > 1;
    const holderOfName = inItems && !hasId(parent) ? membersOf(parent).find((one) => !one.list && hasName(one)) : null;
    // Beside the items, a small object may hold the cursor, and leaving it out would make room for few of them.
    const least = inItems ? CLAUSE_BYTES : Math.max(CLAUSE_BYTES, Math.min(room, bytes.length) / 10);
    for (const place of membersOf(parent)) {
      const isTheDocument = 2 * place.largest > bytes.length || (!inItems && holdsLongList(place));
      if (!place.nested) {
        if (place.bulky > 0) found.texts.push(place);
      } else if (isTheDocument || place === holderOfName) {
        visit(place, place.bytes);
      } else if (inItems && 3 * place.bytes > parentBytes && !hasName(parent)) {
        if (costOf(place) >= least) found.bodies.push(place);
        visit(place, place.bytes);
      } else if (costOf(place) >= least) found.nested.push(place);
    }
  };
  visit(found.root, bytes.length);
  for (const places of [found.nested, found.bodies, found.texts]) places.sort((a, b) => costOf(b) - costOf(a));
  return found;
}
