// Finds the lines that head a line: its record, its folder, its host or its task. Shown without them, it would seem to
// belong to the last ones that are shown.
import type { Lines } from './excerpt.ts';
import { indentOf } from './routine.ts';
import { masked, wordsOf } from './templates.ts';

const RULE = /^\s*([-=_*#~─━═+.]) ?(?:\1 ?){2,}$/;
/** `src/app:`, `[web-1]`, `==> a.log <==`, `TASK [x] ****`, `## Tests`, `::group::Build`. */
const TITLE = /^\S.*:$|^\[[^\]]+\]$|^(?:#+[ []|::group|[=-]+>|[=*]{3})|[-=*]{4}$/;
/** A line that a logger began, as opposed to the further lines of its message. */
const LOGGED =
  /^\W{0,2}(?:\d[\d/.T :-]{7}|[A-Z][a-z]{2} +\d+ \d|[IWEF]\d{4} |(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b)/;
/** Lines are of one kind if they begin with the same words, up to this many, or end with them. */
const KIND_WORDS = 4;
const MAX_KINDS = { known: 30, each: 3 };
const MAX_INDENTS = 8;

/** The places of the lines that head groups in one way, in order. */
type Heads = number[];

/** For any line, gives those that it needs above it. */
export function headFinder(log: Lines): (at: number) => number[] {
  const { all, messages } = log;
  const where = (test: (text: string, at: number) => boolean): Heads =>
    messages.flatMap((text, at) => (test(text.slice(0, 300).trimEnd(), at) ? [at] : []));
  const rules = new Set(where((text) => RULE.test(text)));
  const parts = (at: number): boolean => rules.has(at) || messages[at]?.trim() === '';
  const drawn = [
    where((_, at) => !parts(at) && parts(at - 1)),
    // A rule may underline a heading, as well as part two records.
    where((_, at) => rules.has(at + 1) && !parts(at) && (at === 0 || parts(at - 1))),
    where((text, at) => TITLE.test(text) && !rules.has(at)),
    where((text, at) => LOGGED.test(text) || LOGGED.test(all[at] ?? '')),
  ];
  const kinds = openingKinds(log).map((heads) => ({ heads, reach: 2 * longestStep(heads) }));
  const outer = outdented(messages);

  const headsOf = (at: number): number[] => {
    const near = kinds.flatMap(({ heads, reach }) => latest(heads, at).filter((head) => at - head <= reach));
    const found = [...drawn.flatMap((heads) => latest(heads, at)), ...near.slice(0, MAX_KINDS.each)];
    for (let line = outer[at] ?? -1, depth = 0; line >= 0 && depth < MAX_INDENTS; depth++, line = outer[line] ?? -1)
      found.push(line);
    return found;
  };
  // What was taken for a head may be a line of an earlier record, which then needs its own.
  return (at) => headsOf(at).flatMap((head) => [...nearest(headsOf(head), head), head]);
}

const nearest = (heads: number[], at: number): number[] =>
  heads.includes(at) || heads.length === 0 ? [] : [Math.max(...heads)];

/** The last head at or above a line, if there is one. */
function latest(heads: Heads, at: number): number[] {
  let [low, high] = [0, heads.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((heads[middle] ?? 0) <= at) low = middle + 1;
    else high = middle;
  }
  return heads.slice(Math.max(0, low - 1), low);
}

const longestStep = (heads: Heads): number =>
  heads.reduce((most, at, n) => Math.max(most, at - (heads[n - 1] ?? at)), 0);

/** For each line, the nearest one above it that is indented less, or -1. */
function outdented(lines: string[]): number[] {
  const open: number[] = [];
  return lines.map((line, at) => {
    if (line.trim() === '') return -1;
    while (open.length > 0 && indentOf(lines[open.at(-1) ?? 0]) >= indentOf(line)) open.pop();
    return open[open.push(at) - 2] ?? -1;
  });
}

/** The kinds of line that open records: they come again and again, seldom twice in a row, and not always the same. */
function openingKinds({ messages, labels }: Lines): Heads[] {
  const textAt = (at: number): string => labels.reduce((text, layer) => text + layer[at], '') + messages[at];
  const groups = new Map<string, Heads>();
  messages.forEach((_, at) => {
    const words = wordsOf(textAt(at).slice(0, 200)).map(masked);
    const distinct = words.filter((each, n) => each !== words[n - 1]);
    const keys = distinct.slice(0, KIND_WORDS).map((_, n) => distinct.slice(0, n + 1).join(' '));
    // A line may begin with the name that it is about.
    for (const key of [...keys, ` ${distinct.slice(1).slice(-KIND_WORDS).join(' ')}`]) {
      if (key !== ' ' && !groups.get(key)?.push(at)) groups.set(key, [at]);
    }
  });
  const candidates = [...groups.values()].filter((heads) => {
    const twice = heads.filter((at, n) => heads[n - 1] === at - 1).length;
    const varies = heads.length > 3 && heads.some((at) => textAt(at) !== textAt(heads[0] ?? 0));
    return varies && twice * 2 <= heads.length ** 2 / messages.length;
  });
  // Every field of a record is such a kind. The head is the first of them in the first record, or else, in a log
  // whose beginning is cut off, in the last.
  const byLast = candidates.toSorted((a, b) => (a.at(-1) ?? 0) - (b.at(-1) ?? 0));
  return [...new Set([candidates, byLast].flatMap(firstOfEachRecord))];
}

function firstOfEachRecord(candidates: Heads[]): Heads[] {
  const chosen: Heads[] = [];
  for (const kind of candidates) {
    const isFieldOf = (heads: Heads): boolean =>
      kind.length * 2 > heads.length && new Set(kind.map((at) => latest(heads, at)[0])).size > kind.length * 0.9;
    if (chosen.length < MAX_KINDS.known && !chosen.some(isFieldOf)) chosen.push(kind);
  }
  return chosen;
}
