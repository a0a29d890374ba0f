import { percentOf } from './entry.ts';
import type { Apart, WayIn } from './listener.ts';
import { type Measure, type Row, wayOf } from './totals.ts';

export interface Summary {
  /** All that were pruned, those that are counted apart included. */
  responses: number;
  /** Bytes and tokens saved, less those of the originals that were fetched back. */
  bytesSaved: number;
  tokensSaved: number;
  tokensBefore: number;
  tokensAfter: number;
  originalsFetched: number;
  /** Those that are taken off the saving, and those from results that are counted apart. */
  tokensFetched: number;
  tokensFetchedApart: number;
  /** Counted apart: outputs that arrived complete, where the agent would have shown a preview, and their tokens. */
  previewsCompleted: number;
  tokensCompleted: number;
  /** Counted apart: outputs past the agent's cap of which as much arrived as fits. */
  previewsFitted: number;
  /** Counted apart: texts that the model itself wrote, as a tool's argument. */
  inputsReduced: number;
  /** Some of the saving was on the wire, where a pipe or an agent's cap may have followed. */
  upperBound: boolean;
  /** Some tokens were worked out from a sample, or from bytes. */
  estimated: boolean;
  /** The ways in that it adds up. */
  ways: WayIn[];
}

/** For JSON of which nothing at all was counted. */
const BYTES_PER_TOKEN = 3.5;

/** A measure is estimated from nothing but itself, so every grouping of rows adds up to the same total. */
function tokensOf({ bytes, countedBytes, tokens }: Measure): number {
  return Math.round(countedBytes > 0 ? (tokens * bytes) / countedBytes : bytes / BYTES_PER_TOKEN);
}

const isEstimated = ({ bytes, countedBytes, sampled }: Measure): boolean => sampled === true || countedBytes < bytes;

const sum = (rows: Row[], figureOf: (row: Row) => number): number =>
  rows.reduce((total, row) => total + figureOf(row), 0);

export function summarise(rows: Row[]): Summary {
  const where = (kind: Apart | undefined): Row[] => rows.filter(({ apart }) => apart === kind);
  const responsesOf = (some: Row[]): number => sum(some, ({ pruned }) => pruned.count);
  const tokensIn = (some: Row[], part: 'original' | 'pruned' | 'fetched'): number =>
    sum(some, (row) => tokensOf(row[part]));
  const counted = where(undefined);
  const tokensBefore = tokensIn(counted, 'original');
  const tokensAfter = tokensIn(counted, 'pruned');
  const tokensFetched = tokensIn(counted, 'fetched');
  return {
    responses: responsesOf(rows),
    bytesSaved: sum(counted, ({ original, pruned, fetched }) => original.bytes - pruned.bytes - fetched.bytes),
    tokensSaved: tokensBefore - tokensAfter - tokensFetched,
    tokensBefore,
    tokensAfter,
    originalsFetched: sum(rows, ({ fetched }) => fetched.count),
    tokensFetched,
    tokensFetchedApart: tokensIn(rows, 'fetched') - tokensFetched,
    previewsCompleted: responsesOf(where('completed')),
    tokensCompleted: tokensIn(where('completed'), 'pruned'),
    previewsFitted: responsesOf(where('fitted')),
    inputsReduced: responsesOf(where('written')),
    upperBound: counted.some((row) => wayOf(row) === 'proxy' && row.pruned.count > 0),
    estimated: rows.some(({ original, pruned, fetched }) => [original, pruned, fetched].some(isEstimated)),
    ways: [...new Set(rows.map(wayOf))].sort(),
  };
}

/** A summary for each name, the greatest saving first. */
export function summariseBy<Name>(rows: Row[], nameOf: (row: Row) => Name): (Summary & { name: Name })[] {
  const groups = new Map<Name, Row[]>();
  for (const row of rows) if (!groups.get(nameOf(row))?.push(row)) groups.set(nameOf(row), [row]);
  return [...groups]
    .map(([name, group]) => ({ name, ...summarise(group) }))
    .sort((a, b) => b.tokensSaved - a.tokensSaved);
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** What is among the responses, and is neither a saving nor a loss. */
function describeApart({ previewsCompleted, previewsFitted, inputsReduced }: Summary, would: string): string {
  return [
    previewsCompleted > 0 && `${counted(previewsCompleted, 'output')} ${would}arrived complete instead of as a preview`,
    previewsFitted > 0 && `${counted(previewsFitted, 'output')} ${would}arrived fitted to the agent's cap`,
    inputsReduced > 0 && `${counted(inputsReduced, 'text')} came from the model itself`,
  ]
    .filter(Boolean)
    .join(', and ');
}

export function describeSummary(summary: Summary, dryRun = false): string {
  const { responses, tokensSaved, tokensBefore, tokensFetched, originalsFetched, estimated, upperBound } = summary;
  const share = tokensBefore > 0 && tokensSaved >= 0 ? ` (${percentOf(tokensSaved, tokensBefore)}%)` : '';
  const net = tokensSaved >= 0 && tokensFetched > 0 ? 'less' : 'with';
  const less = originalsFetched > 0 ? `, ${net} ${counted(originalsFetched, 'original')} fetched back` : '';
  const about = estimated && tokensSaved !== 0 ? 'an estimated ' : '';
  const amount = `${about}${counted(Math.abs(tokensSaved), 'token')}${share}`;
  const would = dryRun ? 'would have ' : '';
  const apart = describeApart(summary, would);
  const gain = apart && tokensSaved === 0 ? 'no tokens' : amount;
  const saved = tokensSaved < 0 ? `nothing, at a loss of ${amount},` : gain;
  const bound = upperBound && tokensSaved >= 0 ? ' (an upper bound: on the wire, a pipe or a cap may follow)' : '';
  const total = `${would}saved ${saved} on ${counted(responses, dryRun ? 'response' : 'pruned response')}${less}${bound}`;
  return apart ? `${total}; of those, ${apart}` : total;
}
