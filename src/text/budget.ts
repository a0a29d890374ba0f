/** The most that a reader can take. Every limit that is given holds. */
export interface Budget {
  tokens?: number | undefined;
  /** In UTF-8. An agent's cap in characters is met by as many bytes. */
  bytes?: number | undefined;
  lines?: number | undefined;
}

/** What a token of a marker is taken to cost, where room is left for one in a budget of bytes. */
const BYTES_PER_TOKEN = 4;

/** Text of up to this many bytes is within the budget whatever it holds, since a token or a line is at least a byte. */
export const surelyWithin = ({ tokens = Infinity, bytes = Infinity, lines = Infinity }: Budget): number =>
  Math.min(tokens, bytes, lines);

function countLines(text: string | Buffer): number {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Checks the limits that need no tokenizer. */
export const fitsSize = (text: string | Buffer, { bytes = Infinity, lines }: Budget): boolean =>
  text.length <= bytes && Buffer.byteLength(text) <= bytes && (lines === undefined || countLines(text) <= lines);

function less(budget: Budget, taken: Record<keyof Budget, number>): Budget {
  const left = (unit: keyof Budget): number | undefined => budget[unit] && Math.max(1, budget[unit] - taken[unit]);
  return { tokens: left('tokens'), bytes: left('bytes'), lines: left('lines') };
}

/** What is left of a budget once a marker or a note of about `tokens`, on a line of its own, has its room. */
export const budgetLess = (budget: Budget, tokens: number): Budget =>
  less(budget, { tokens, bytes: tokens * BYTES_PER_TOKEN, lines: 1 });

/** What is left of a budget beside a text that must stay. */
export function budgetWithout(budget: Budget, text: string): Budget {
  const size = Buffer.byteLength(text);
  // Headers and prose take at least two bytes for a token.
  return less(budget, { tokens: Math.ceil(size / 2), bytes: size, lines: countLines(text) - 1 });
}

/** A part of a budget, where `share` is from 0 to 1. */
export function budgetShare({ tokens, bytes, lines }: Budget, share: number): Budget {
  const part = (limit: number | undefined): number | undefined => limit && Math.max(1, Math.floor(limit * share));
  return { tokens: part(tokens), bytes: part(bytes), lines: part(lines) };
}

/** As `budgetLess`, but the note never takes more than half. */
export const budgetBeside = (budget: Budget, tokens: number): Budget =>
  shareOfTokens(tokens, budget) > 0.5 ? budgetShare(budget, 0.5) : budgetLess(budget, tokens);

/** How much of a budget a text of this many tokens takes, with a line end after it. Over 1, it does not fit. */
export function shareTaken(
  text: string,
  tokenCount: number,
  { tokens = Infinity, bytes = Infinity, lines = Infinity }: Budget,
): number {
  return Math.max((tokenCount + 1) / tokens, (Buffer.byteLength(text) + 1) / bytes, countLines(text) / lines);
}

/** How much of a budget a marker or a note of about `count` tokens takes. */
export const shareOfTokens = (count: number, { tokens = Infinity, bytes = Infinity }: Budget): number =>
  Math.max(count / tokens, (count * BYTES_PER_TOKEN) / bytes);

/** A budget in tokens alone, if there is one. */
export function tokenBudget(maxTokens: number | undefined): Budget | undefined {
  if (maxTokens === undefined) return undefined;
  if (!(maxTokens >= 1)) throw new RangeError('maxTokens must be 1 or more');
  return { tokens: maxTokens };
}

/** The budget that meets every limit of both. */
export function smallerBudget(one: Budget, other: Budget): Budget {
  const least = (unit: keyof Budget): number | undefined =>
    one[unit] && other[unit] ? Math.min(one[unit], other[unit]) : (one[unit] ?? other[unit]);
  return { tokens: least('tokens'), bytes: least('bytes'), lines: least('lines') };
}

/** A budget that needs no tokenizer, and is within this one: a token is at least a byte. */
export const inBytes = ({ tokens, ...size }: Budget): Budget => smallerBudget(size, { bytes: tokens });
