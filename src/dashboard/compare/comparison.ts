// An original, compared with what its reader received.

/** What became of a part of the original. What is `folded` is said once elsewhere in what the reader received. */
export type Fate = 'kept' | 'folded' | 'shortened' | 'cut';

/** A line of the original, indented for reading. Keys and scalars are as they were written, quotes included. */
export interface Line {
  /** Names the line within its document. A closing bracket has none. */
  id?: number;
  depth: number;
  key?: string | undefined;
  /** A scalar, a bracket, a pair of empty brackets, or a line of text. */
  value: string;
  comma?: true | undefined;
  /** Absent if it was kept. */
  fate?: Fate | undefined;
  /** Of a shortened string: how many UTF-16 units of `value` were kept at its start, and at its end. */
  kept?: number | undefined;
  keptEnd?: number | undefined;
  /** The key and the value as the reader got them, where one was renamed or rewritten. */
  newKey?: string | undefined;
  newValue?: string | undefined;
}

export interface Hit {
  /** As jq writes it, or the number of a line of text. */
  path: string;
  /** The value, or the part of it around what was looked for. */
  excerpt: string;
  page: number;
  line: number;
}

/** The hits in one field that met the same fate. */
export interface Finding {
  /** As a rule writes it. Empty for text, and for the root. */
  field: string;
  fate: Fate;
  /** The rule's paths cut it. If not, it was lost to a budget or to the rule's `limit` or `truncate`. */
  byPaths: boolean;
  /** It was kept, but not all that it holds. */
  partly: boolean;
  /** The path that `alwaysKeep` must name to keep it, whole, if the rule's paths cut any of it. */
  keep?: string | undefined;
  /** The command that does that. */
  remedy?: { text: string; code?: string | undefined } | undefined;
  count: number;
  /** The first of them. */
  hits: Hit[];
}

export interface Findings {
  findings: Finding[];
  /** All hits, those in no finding included. */
  count: number;
}

export interface Comparison {
  readonly format: 'json' | 'text';
  readonly pages: Pages;
  /** Pages count from 0. */
  page(number: number): Line[];
  /** Looks in keys and values, in any letter case. `needle` is in lower case. */
  find(needle: string): Findings;
}

/** About as much as a browser lays out without a long pause. */
const PAGE_LINES = 20_000;
const PAGE_BYTES = 2 << 20;

/** Divides `count` lines into pages. */
export class Pages {
  /** The first line of each page, and then `count`. */
  readonly #starts = [0];

  constructor(count: number, offsetOf: (line: number) => number) {
    for (let line = 1, first = 0; line < count; line++) {
      if (line - first < PAGE_LINES && offsetOf(line) - offsetOf(first) < PAGE_BYTES) continue;
      first = line;
      this.#starts.push(line);
    }
    this.#starts.push(count);
  }

  get count(): number {
    return this.#starts.length - 1;
  }

  linesOf(page: number): number[] {
    const [first = 0, end = 0] = this.#starts.slice(page);
    return Array.from({ length: end - first }, (_, index) => first + index);
  }

  pageOf(line: number): number {
    return this.#starts.findLastIndex((start) => start <= line);
  }
}

const MAX_FINDINGS = 50;
const MAX_HITS = 20;
const EXCERPT = 160;

export function excerptOf(text: string, needle: string): string {
  if (text.length <= EXCERPT) return text;
  const start = Math.max(0, text.toLowerCase().indexOf(needle) - EXCERPT / 4);
  return `${start > 0 ? '…' : ''}${text.slice(start, start + EXCERPT)}${start + EXCERPT < text.length ? '…' : ''}`;
}

/** Sorts hits into findings. Only the hits that will be shown are described. */
export class FindingList {
  readonly #findings = new Map<string, Finding>();
  #count = 0;

  add(kind: string, describe: () => Omit<Finding, 'count' | 'hits'>, hit: () => Hit): void {
    this.#count++;
    if (!this.#findings.has(kind) && this.#findings.size < MAX_FINDINGS) {
      this.#findings.set(kind, { ...describe(), count: 0, hits: [] });
    }
    const finding = this.#findings.get(kind);
    if (finding && finding.count++ < MAX_HITS) finding.hits.push(hit());
  }

  get result(): Findings {
    return { findings: [...this.#findings.values()], count: this.#count };
  }
}
