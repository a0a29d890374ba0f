import { extend } from '../fold/jq-path.ts';
import { addShortfall, isPlainKey, type JsonLosses } from '../losses.ts';
import { escapeKey, ROOT_PATH } from '../paths.ts';
import { type Listener, read } from '../read.ts';
import { isWord, keepEnds } from '../shorten.ts';
import { Splicer } from '../splices.ts';
import { CLOSE_OBJECT, COLON, closes, OPEN_ARRAY, QUOTE } from '../syntax.ts';
import { LONG_TEXT, looksLikeJson, type Place } from './places.ts';
import { CLAUSE_BYTES, type List, type Survey } from './survey.ts';

/** How much of each thing is kept. */
export interface Allowance {
  /** Bytes of a text. */
  text: number;
  /** A URL or a cursor is useless once cut, so it stays whole. With this, a long one is cut to so many bytes. */
  stub?: number;
  /** How many of the bulky values at each of these places stay. `root` leads to them. */
  omit?: { root: Place; kept: Map<Place, number> };
  /** Bytes of a list or a map. One number cuts the outermost and the heaviest lists first. */
  items: number;
  /** Keys of any other object. */
  keys: number;
}

/** No cursor or URL is longer, so a longer word is data. */
const LONG_WORD = 4096;
/** The marker names a value by this many keys at most. */
const PATH_KEYS = 16;

/** What a reader is likeliest to want next, if several things were cut. Among equals, it is the largest. */
const URGENCY = { text: 1, nested: 2, list: 3 };

interface Open {
  /** -1 for the lines of the document. */
  start: number;
  /** The key of the entry that is being read, in an object. */
  keyStart: number;
  keyEnd: number;
  /** How many entries came before that one, and how many of those were left out. */
  index: number;
  omitted: number;
  list: List | undefined;
  place: Place | undefined;
}

const opened = (start: number, place: Place | undefined): Open => ({
  start,
  keyStart: -1,
  keyEnd: -1,
  index: 0,
  omitted: 0,
  list: undefined,
  place,
});

/** What the trimmers of one draft share: there is one more for each string that holds JSON. */
interface Tally {
  losses: JsonLosses;
  /** How many bulky values each place has shown. */
  seen: Map<Place, number>;
  worst: { urgency: number; bytes: number };
}

/** Copies a minified document, cut to an allowance. The items that are dropped are jumped over, unread. */
class Trimmer implements Listener {
  readonly #survey: Survey;
  readonly #bytes: Buffer;
  readonly #allowance: Allowance;
  readonly #tally: Tally;
  /** The trimmer of the document in which this one is a string. */
  readonly #outer: Trimmer | undefined;
  readonly #open: Open[];
  readonly #splicer: Splicer;
  #member: Place | undefined;
  /** How deep the reader is inside a value that is left out. */
  #skipping = 0;

  constructor(survey: Survey, allowance: Allowance, tally: Tally, outer?: Trimmer) {
    this.#survey = survey;
    this.#bytes = survey.bytes;
    this.#allowance = allowance;
    this.#tally = tally;
    this.#outer = outer;
    this.#open = [opened(-1, outer ? undefined : allowance.omit?.root)];
    survey.output.length = 0;
    this.#splicer = new Splicer(survey.bytes, survey.output);
  }

  run(): Buffer {
    read(this.#bytes, this);
    return this.#splicer.finish();
  }

  get #top(): Open {
    return this.#open[this.#open.length - 1] as Open;
  }

  key(start: number, end: number): void {
    if (this.#skipping > 0) return;
    const top = this.#top;
    top.keyStart = start;
    top.keyEnd = end;
    this.#member = top.place?.children.get(this.#bytes.toString('utf8', start, end));
  }

  open(start: number): void {
    if (this.#skipping > 0 || (!closes(this.#bytes[start + 1] as number) && this.#omits(start))) this.#skipping++;
    else this.#open.push(opened(start, this.#bytes[start - 1] === COLON ? this.#member : this.#top.place));
  }

  close(end: number): void {
    if (this.#skipping === 0) this.#open.pop();
    else if (--this.#skipping === 0) this.#omit(end);
  }

  scalar(start: number, end: number): void {
    const bytes = this.#bytes;
    const { text, stub } = this.#allowance;
    if (this.#skipping > 0 || bytes[start] !== QUOTE) return;
    if (end - start > LONG_TEXT && this.#omits(start) && this.#omit(end)) return;
    const inner = end - start > LONG_TEXT && looksLikeJson(bytes, start) && this.#survey.inside(start, end);
    if (inner) {
      const rest = new Trimmer(inner, this.#allowance, this.#tally, this).run();
      if (rest !== inner.bytes) this.#splicer.replace(start, end, JSON.stringify(rest.toString()));
    } else if (end - start > Math.min(text, stub ?? text)) {
      const word = end - start <= LONG_WORD && isWord(bytes, start, end);
      if (word && (!stub || end - start <= LONG_TEXT)) return;
      const head = keepEnds(this.#splicer, start, end, word ? (stub as number) : text);
      if (head === undefined) return;
      this.#tally.losses.shortened++;
      // jq counts characters.
      const offset = (): number => [...JSON.parse(`${bytes.toString('utf8', start, head)}"`)].length;
      this.#offer('text', end - start, () => `${this.#jq(0)}[${offset()}:]`);
    }
  }

  /** A list is cut after the entry that takes it past its allowance. So one inside an item is reached last. */
  between(at: number): number {
    if (this.#skipping > 0) return at;
    const open = this.#top;
    if (++open.index === 1) open.list = this.#survey.listAfter(at);
    if (!open.list || open.omitted === open.index) return at;
    const { end, total, record, tableBytes } = open.list;
    const { index } = open;
    const kept = tableBytes > 0 ? (index * tableBytes) / total : at - Math.max(0, open.start);
    const rest = tableBytes > 0 ? tableBytes - kept : end - at;
    if ((record ? index < this.#allowance.keys : kept <= this.#allowance.items) || rest <= CLAUSE_BYTES) return at;
    this.#splicer.replace(at, end);
    const unit = open.start < 0 ? 'lines' : this.#bytes[open.start] === OPEN_ARRAY ? 'items' : 'keys';
    addShortfall(this.#tally.losses, unit === 'lines' ? 'the input' : this.#name(), { unit, kept: index, total });
    this.#offer('list', rest, () => `${this.#jq(1)}${unit === 'keys' ? '|to_entries' : ''}[${index}:]`);
    return end;
  }

  /** Whether the bulky value that starts here is to be left out. */
  #omits(start: number): boolean {
    const place = this.#bytes[start - 1] === COLON ? this.#member : undefined;
    const kept = place && this.#allowance.omit?.kept.get(place);
    if (!place || kept === undefined) return false;
    const seen = this.#tally.seen.get(place) ?? 0;
    this.#tally.seen.set(place, seen + 1);
    return seen >= kept;
  }

  /** Leaves out the member that ends here, unless its object would become `{}`. */
  #omit(end: number): boolean {
    const top = this.#top;
    const place = this.#member as Place;
    const first = top.omitted === top.index;
    if (first && this.#bytes[end] === CLOSE_OBJECT) return false;
    this.#splicer.replace(first ? top.keyStart : top.keyStart - 1, first ? end + 1 : end);
    top.omitted++;
    const { losses, seen } = this.#tally;
    const name = place.keys.every(isPlainKey) ? place.keys.join('.') : '';
    losses.fields = true;
    losses.leftOut ??= new Map();
    if (!losses.leftOut.has(name)) losses.leftOut.set(name, { after: (seen.get(place) ?? 1) - 1, bytes: place.bytes });
    // From this item on, in the outermost list.
    this.#offer('nested', place.bytes, () => this.#jq(0).replace(/\[(\d+)\]/, (_, at) => (+at ? `[${at}:][]` : '[]')));
    return true;
  }

  #offer(kind: keyof typeof URGENCY, bytes: number, filter: () => string): void {
    const { worst, losses } = this.#tally;
    const urgency = URGENCY[kind];
    if (urgency < worst.urgency || (urgency === worst.urgency && bytes <= worst.bytes)) return;
    this.#tally.worst = { urgency, bytes };
    losses.next = this.#open.length <= PATH_KEYS && this.#keys(0).every(isPlainKey) ? filter() : undefined;
  }

  #keyOf({ keyStart, keyEnd }: Open): string {
    return JSON.parse(this.#bytes.toString('utf8', keyStart, keyEnd));
  }

  /** The last keys on the way to the value that is being read or, with `up`, to what holds it. */
  #keys(up: number): string[] {
    const objects = this.#open.slice(-up - 2 * PATH_KEYS, up ? -up : undefined).filter(({ keyStart }) => keyStart >= 0);
    return [...(this.#outer ? this.#outer.#keys(0) : []), ...objects.map((open) => this.#keyOf(open))];
  }

  /** The same place as a jq filter. */
  #jq(up: number): string {
    const [lines, ...below] = this.#open.slice(0, this.#open.length - up);
    const path = below.reduce((sofar, open) => extend(sofar, open.keyStart < 0 ? open.index : this.#keyOf(open)), '');
    if (this.#outer) return `${this.#outer.#jq(0)}|fromjson${path && `|${path}`}`;
    if (!this.#survey.hasLines) return path || '.';
    return `[.,inputs]${lines ? `[${lines.index}]` : ''}${path.replace(/^\.\[/, '[')}`;
  }

  /** The open list, as a rule would name it. */
  #name(): string {
    const keys = this.#keys(1).map(escapeKey);
    // An item has the path of its array, and must not be counted with it.
    const item = this.#open.length > 2 && this.#bytes[this.#top.start - 1] !== COLON;
    return `${keys.length > PATH_KEYS ? '**.' : ''}${keys.slice(-PATH_KEYS).join('.') || ROOT_PATH}${item ? '[]' : ''}`;
  }
}

/** The surveyed document within an allowance, and what that adds to `losses`. The bytes are lent until the next call. */
export const trim = (survey: Survey, allowance: Allowance, losses: JsonLosses): Buffer =>
  new Trimmer(survey, allowance, { losses, seen: new Map(), worst: { urgency: 0, bytes: 0 } }).run();
