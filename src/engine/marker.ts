// The words of every marker, for JSON and for text.
import type { JsonLosses } from '../prune/losses.ts';
import { MARKER_KEY } from '../prune/marker.ts';
import { tokensOfRecovery, tokensOfWords } from './marker-tokens.ts';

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

/** The most tokens in a marker. */
const MOST_TOKENS = { dense: 60, other: 45 };

/** How much a marker tells of what a budget or an edit did: how many of the paths, and whether how to go on. */
interface Detail {
  paths: number;
  next: boolean;
}
/** It says as much as its tokens allow. */
const DETAILS: Detail[] = [
  ...[8, 3, 1, 0].map((paths) => ({ paths, next: true })),
  ...[1, 0].map((paths) => ({ paths, next: false })),
];

/** Some of `count` names. A list that is not complete says so. */
const listed = (names: string[], count: number): string =>
  `${names.join(', ')}${count > names.length ? ` and ${count - names.length} more` : ''}`;

const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;

/** Lists that lost the same number of entries share a clause. */
function describeLists(lists: JsonLosses['lists'], { paths: most }: Detail): string[] {
  const clauses = new Map<string, string[]>();
  for (const [path, { unit, kept, total }] of lists) {
    const clause = `last ${total - kept} of ${total} ${unit} omitted`;
    if (!clauses.get(clause)?.push(path)) clauses.set(clause, [path]);
  }
  const told = [...clauses].slice(0, Math.max(1, most));
  const others = lists.size - told.reduce((sum, [, paths]) => sum + paths.length, 0);
  const worded = told.map(([clause, paths]) =>
    paths.join() === '.' || most === 0
      ? clause
      : `${clause} from ${paths.length > 1 ? 'each of ' : ''}${listed(paths.slice(0, most), paths.length)}`,
  );
  return others > 0 ? [...worded, `${counted(others, 'more list')} cut`] : worded;
}

function describeLeftOut(leftOut: NonNullable<JsonLosses['leftOut']>, { paths }: Detail): string[] {
  const names = [...leftOut]
    .filter(([path]) => path !== '')
    .sort(([, a], [, b]) => b.bytes - a.bytes)
    .slice(0, paths)
    .map(([path, { after }]) => (after > 0 ? `${path} (after the first ${after})` : path));
  return names.length > 0 ? [`no room for ${listed(names, leftOut.size)}`] : [];
}

function describeRenames(renamed: JsonLosses['renamed'], { paths }: Detail): string {
  const names = [...renamed].slice(0, paths).map(([from, to]) => `${from} to ${to}`);
  return `renamed ${paths > 0 ? listed(names, renamed.size) : counted(renamed.size, 'key')}`;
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

function clausesOf(losses: Losses, detail: Detail): string[] {
  const { fields, leftOut, lists, shortened, renamed, tail, records, blocks, next, earlier = [] } = losses;
  const clauses: string[] = [];
  // An earlier `_pruned` that held no text was not ours, and is a field like any other.
  if (fields || earlier.some((marker) => marker === '' || marker.startsWith(FIELDS))) clauses.push(FIELDS);
  if (leftOut) clauses.push(...describeLeftOut(leftOut, detail));
  if (lists?.size) clauses.push(...describeLists(lists, detail));
  if (shortened) clauses.push(`${counted(shortened, 'string')} shortened`);
  if (renamed?.size) clauses.push(describeRenames(renamed, detail));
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
  if (next && detail.next) clauses.push(`rest: jq ${next}`);
  return clauses;
}

/** The first clause with the costliest paths that a rule cut, as many as `room` tokens hold. */
function withCutPaths({ names, count, tokens }: NonNullable<Losses['cutPaths']>, room: number): string {
  for (let length = names.length; length > 0; length--) {
    const list = `: ${listed(names.slice(0, length), count)}`;
    if (tokensOfWords(list) <= (length === 1 ? room : Math.min(room, tokens))) return FIELDS + list;
  }
  return FIELDS;
}

/** The marker's text, or nothing if nothing was lost. `recovery` comes from `describeRecovery`. */
export function describeLosses(all: Losses, recovery = ''): string {
  const { cutPaths, earlier: [earlier] = [] } = all;
  // There is nothing to filter without an original, or in one that was cut before.
  const losses = all.next && (!recovery || all.earlier) ? { ...all, next: undefined } : all;
  let clauses: string[] = [];
  let room = 0;
  for (const detail of DETAILS) {
    clauses = clausesOf(losses, detail);
    // The commonest marker has no shorter form, so it need not be weighed.
    if (!cutPaths && clauses.length === 1 && clauses[0] === FIELDS) break;
    const most = (cutPaths ? MOST_TOKENS.dense : MOST_TOKENS.other) - tokensOfRecovery(recovery);
    room = most - tokensOfWords(clauses.join('; '));
    if (room >= 0) break;
  }
  if (cutPaths && clauses[0] === FIELDS) clauses[0] = withCutPaths(cutPaths, room);
  if (earlier) clauses.push(describeEarlier(earlier));
  if (clauses.length > 0 && recovery) clauses.push(recovery);
  return clauses.join('; ');
}

/** The marker of one page of an original, which says how to get the next. */
export const describePage = (start: number, end: number, total: number, recovery: string): string =>
  `characters ${start} to ${end} of ${total}; repeat the call with offset: ${end}; ${recovery}`;

/** A marker as a line of text. */
export const markerLine = (marker: string): string => `${MARKER_KEY}: ${marker}`;

/** A marker as a JSON document of its own. */
export const markerObject = (marker: string, others: object = {}): string =>
  JSON.stringify({ ...others, [MARKER_KEY]: marker });
