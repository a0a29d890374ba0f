import { stripAnsi } from '../ansi.ts';
import { isData } from '../data.ts';
import { isSurelyLog } from '../format.ts';
import { isDownload, isLister, isPlanning, isViewer } from './commands.ts';
import { Lines } from './excerpt.ts';
import { chooseLines } from './juice.ts';
import { findActions } from './plans.ts';
import { hasColumns, isTable, wantedLines } from './ranking.ts';
import { headFinder } from './records.ts';

export interface Execution {
  command: string;
  output: string;
  exitCode?: number | undefined;
}

const SHORT = { lines: 30, chars: 1500 };
/** A cut that saves less than this share is not worth a trip to the original. */
const MIN_SAVING = 0.25;
/** How many lines are kept from the beginning. A table that is no longer than a listing's share stays whole. */
const HEAD = { log: 3, table: 20, listing: 200 };

/** The tokenjuice rules for commands in whose output every line is a result. */
const LISTING_RULE =
  /^(?:cloud|database|filesystem|git|network|observability|search|system|text)\/|\/(?:help|npm-ls|docker-(?:ps|images)|kubectl-(?:get|describe)|lsof|netstat|ss)$/;
/** Those rules also take in commands that pass on another program's log. */
const RELAYS_LOG = /\b(?:ssh|logs?)\b/;

/** A selection of the output's own lines, without escape sequences, with each gap marked. Never longer than it. */
export async function reduceTerminal({ command, output, exitCode }: Execution): Promise<string> {
  const text = stripAnsi(output);
  if (isJson(text) || isViewer(command) || isLister(command) || (isDownload(command) && !isSurelyLog(text)))
    return text;
  const lines = new Lines(text);
  const { all, messages } = lines;
  const length = lengthOf(messages);
  // A table's first columns may pass for prefixes, so many lines are never short.
  const short = all.length <= SHORT.lines || (length <= SHORT.chars && all.length <= HEAD.listing);
  if (short || isData(all) || isData(messages)) return text;

  const { rule, chosen } = await chooseLines(command, messages, exitCode);
  const lists = LISTING_RULE.test(rule) && !RELAYS_LOG.test(command);
  const table = isTable(lines) || (lists && hasColumns(all));
  const listing = table || lists;
  if (listing && all.length <= HEAD.listing) return text;

  const keep = new Uint8Array(all.length);
  keep.fill(1, 0, table ? HEAD.table : listing ? HEAD.listing : HEAD.log);
  for (const index of chosen) keep[index] = 1;
  for (const index of wantedLines(lines, Boolean(exitCode) || listing)) keep[index] = 1;
  if (isPlanning(command)) for (const index of findActions(all)) keep[index] = 1;

  const headsOf = headFinder(lines);
  for (const index of [...keep.keys()].filter((at) => keep[at])) for (const head of headsOf(index)) keep[head] = 1;

  const kept = [...keep.keys()].filter((index) => keep[index] && !lines.repeats(index));
  const keptLength = lengthOf(kept.map((index) => messages[index] ?? ''));
  const reduced = keptLength <= length * (1 - MIN_SAVING) ? lines.excerpt(kept) : text;
  return reduced.length < text.length ? reduced : text;
}

const lengthOf = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);

/** One value or a series. A loose test will do, since what passes it is left as it is. */
function isJson(text: string): boolean {
  const trimmed = text.trim();
  if (!/[\]}]/.test(trimmed.slice(-1))) return false;
  if (/^(?:\{\s*["}]|\[\s*["[\]{])/.test(trimmed)) return true;
  try {
    JSON.parse(trimmed);
    return true;
  } catch {
    return false;
  }
}
