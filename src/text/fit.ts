import { largest } from '../search/bisect.ts';
import { type Budget, fitsSize } from './budget.ts';
import { Lines } from './logs/excerpt.ts';
import { failureIn } from './logs/failures.ts';
import { fromBothEnds, wantedLines } from './logs/ranking.ts';
import { headFinder } from './logs/records.ts';
import { fitsTokens, MAX_TOKEN_CHARS, wholeCharacter } from './tokens.ts';

export type Priority = 'head' | 'failures';

/** A prefix gives up at most this share of itself to end with a whole line. */
const LINE_END_REACH = 0.2;
const MIN_LINE_CHARS = 120;

const fits = (text: string, budget: Budget): boolean =>
  fitsSize(text, budget) && (budget.tokens === undefined || fitsTokens(text, budget.tokens));

/** No longer text can fit. */
const mostCharacters = ({ tokens = Infinity, bytes = Infinity }: Budget): number =>
  Math.min(tokens * MAX_TOKEN_CHARS, bytes);

export function fitText(text: string, budget: Budget, priority: Priority): string {
  if (fits(text, budget)) return text;
  return priority === 'head' ? head(text, budget) : failures(text, budget);
}

/** Never empty, even if one character is over the budget: a caller that pages must get ahead. */
function head(text: string, budget: Budget): string {
  const prefix = (length: number): string => text.slice(0, wholeCharacter(text, length));
  const longest = Math.min(text.length, mostCharacters(budget));
  const most = prefix(largest(0, longest, (length) => fits(prefix(length), budget)));
  if (most === '') return [...text.slice(0, 2)][0] ?? '';
  const wholeLines = most.slice(0, most.lastIndexOf('\n') + 1);
  const near = wholeLines.length >= most.length * (1 - LINE_END_REACH);
  return near && fits(wholeLines, budget) ? wholeLines : most;
}

function failures(text: string, budget: Budget): string {
  const lines = new Lines(text);
  const { tokens = Math.ceil((budget.bytes ?? text.length) / 4) } = budget;
  const ranked = new Set<number>();
  const headsOf = headFinder(lines);
  /** Where the order may be cut: after a line and all its heads. The first line can stand alone. */
  const stops = [0, 1];
  for (const index of new Set(byImportance(lines))) {
    if (index < 0 || index >= lines.all.length) continue;
    for (const line of [index, ...headsOf(index)]) ranked.add(line);
    stops.push(ranked.size);
    if (ranked.size > tokens) break;
  }
  const order = Uint32Array.from(ranked);
  const write = (count: number, width: number): string =>
    lines.excerpt(order.slice(0, count).sort(), (line) => clip(line, width));

  // About a quarter of the budget for any one line, and then whatever the other lines leave over.
  const narrow = Math.max(MIN_LINE_CHARS, tokens);
  const count = stops[largest(0, stops.length - 1, (n) => fits(write(stops[n] ?? 0, narrow), budget))] ?? 0;
  if (count === 0) {
    const mark = write(0, narrow);
    return fits(mark, budget) ? mark : '…';
  }
  if (count < lines.all.length) return write(count, narrow);
  const widest = Math.max(narrow, Math.min(text.length, mostCharacters(budget)));
  return write(
    count,
    largest(narrow, widest, (width) => fits(write(count, width), budget)),
  );
}

function* byImportance(lines: Lines): Generator<number> {
  yield* wantedLines(lines, false);
  yield* fromBothEnds([...lines.all.keys()]);
}

/** About `width` characters of a line: its two ends, and the failure if it lies between them. */
function clip(line: string, width: number): string {
  if (line.length <= width * 1.5) return line;
  const third = Math.floor(width / 3);
  const failure = failureIn(line) - Math.floor(third / 3);
  const middle = Math.min(Math.max(failure, third), line.length - 2 * third);
  let clipped = '';
  let next = 0;
  for (const start of [0, middle, line.length - third]) {
    const from = wholeCharacter(line, start);
    if (from > next) clipped += `[… ${from - next} characters omitted]`;
    next = wholeCharacter(line, start + third);
    clipped += line.slice(from, next);
  }
  return clipped;
}
