// The words of every marker, for JSON and for text.
import type { JsonLosses } from '../prune/losses.ts';
import { MARKER_KEY } from '../prune/marker.ts';

export interface Count {
  kept: number;
  total: number;
}

/** What a document lost. */
export interface Losses extends Partial<JsonLosses> {
  /** A file lost its white space. That alone needs a marker, or it would pass for the file itself. */
  layout?: boolean | undefined;
  /** It came in another notation, such as YAML. */
  notation?: string | undefined;
  /** All of a page but its main content. */
  surroundings?: boolean;
  /** Some lines of a log. Each gap is marked where it is. */
  lines?: boolean;
  filler?: boolean;
  /** The end of a text. It can be read from `offset` on: in the text that `handle` names, or else in the original. */
  tail?: { characters: number; offset?: number | undefined; handle?: string | undefined };
  /** Lines of a log in JSON Lines. */
  records?: Count;
  /** The last text blocks of a tool's result. */
  blocks?: Count;
  /** All of it: nothing could be made to fit the budget. */
  everything?: boolean;
  /** What the document's own markers said, if it had been pruned before it came to us. */
  earlier?: string[] | undefined;
}

/** How a reader gets an original: from a URL or path that ends in its handle, or by calling a tool. */
export type Recovery = { prefix: string } | { tool: string };

/** How every marker ends, where there is a store. */
export function describeRecovery(recovery: Recovery | undefined, handle: string | undefined): string {
  if (!recovery || !handle) return '';
  return 'tool' in recovery ? `${recovery.tool} handle: ${handle}` : `original: ${recovery.prefix}${handle}`;
}

const FIELDS = 'fields omitted';
const RECOVERY_AT_END = /; (?:\S+ handle|original): (\S+)$/;
/** A marker is text from outside, so only this much of an earlier one is repeated. */
const EARLIER_CHARACTERS = 300;

const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;

/** Lists that lost the same number of entries share a clause. */
function describeLists(lists: JsonLosses['lists']): string[] {
  const clauses = new Map<string, string[]>();
  for (const [path, { unit, kept, total }] of lists) {
    const clause = `last ${total - kept} of ${total} ${unit} omitted`;
    if (!clauses.get(clause)?.push(path)) clauses.set(clause, [path]);
  }
  return [...clauses].map(([clause, paths]) =>
    paths.join() === '.' ? clause : `${clause} from ${paths.length > 1 ? 'each of ' : ''}${paths.join(', ')}`,
  );
}

function describeTail({ characters, offset, handle }: NonNullable<Losses['tail']>): string {
  const where = offset === undefined ? 'at the end' : `from offset ${offset}${handle ? ` of ${handle}` : ''}`;
  return `${characters} characters omitted ${where}`;
}

/** An earlier marker's ending is reworded, so that a marker has only one `handle:` or `original:` for programs to find. */
function describeEarlier(marker: string): string {
  const from = RECOVERY_AT_END.exec(marker.slice(-EARLIER_CHARACTERS));
  const losses = marker.slice(0, marker.length - (from?.[0].length ?? 0)).slice(0, EARLIER_CHARACTERS);
  return `cut before (${losses})${from ? ` from ${from[1]}` : ''}`;
}

/** The marker's text, or nothing if nothing was lost. `recovery` comes from `describeRecovery`. */
export function describeLosses(losses: Losses, recovery = ''): string {
  const { fields, named, itemFields, lists, shortened, renamed, tail, records, blocks, earlier = [] } = losses;
  const clauses: string[] = [];
  // An earlier `_pruned` that held no text was not ours, and is a field like any other.
  if (fields || earlier.some((marker) => marker === '' || marker.startsWith(FIELDS))) {
    clauses.push(named?.length ? `${FIELDS}: ${named.join(', ')}` : FIELDS);
  }
  if (itemFields) clauses.push(`${counted(itemFields.length, 'field')} cut from each item to fit the budget`);
  if (lists?.size) clauses.push(...describeLists(lists));
  if (shortened) clauses.push(`${counted(shortened, 'string')} shortened`);
  if (renamed?.size) clauses.push(`renamed ${[...renamed].map(([from, to]) => `${from} to ${to}`).join(', ')}`);
  if (losses.surroundings) clauses.push('main content only');
  if (losses.lines) clauses.push('lines omitted');
  if (losses.filler) clauses.push('filler omitted');
  if (tail) clauses.push(describeTail(tail));
  if (records) clauses.push(`${records.total - records.kept} of ${records.total} lines omitted, failures kept first`);
  if (blocks) clauses.push(`last ${blocks.total - blocks.kept} of ${blocks.total} text blocks omitted`);
  if (losses.everything) clauses.push('everything omitted to fit the budget');
  if ((losses.folded || losses.notation) && clauses.length === 0) clauses.push('folded');
  if (losses.notation) clauses.push(`was ${losses.notation}`);
  if (losses.layout && clauses.length === 0) clauses.push('white space removed');
  if (earlier[0]) clauses.push(describeEarlier(earlier[0]));
  if (clauses.length > 0 && recovery) clauses.push(recovery);
  return clauses.join('; ');
}

/** The marker of one page of an original, which says how to get the next. */
export const describePage = (start: number, end: number, total: number, recovery: string): string =>
  `characters ${start} to ${end} of ${total}; repeat the call with offset: ${end}; ${recovery}`;

/** A marker as a line of text. */
export const markerLine = (marker: string): string => `${MARKER_KEY}: ${marker}`;

/** A marker as a JSON document of its own. */
export const markerObject = (marker: string): string => JSON.stringify({ [MARKER_KEY]: marker });
