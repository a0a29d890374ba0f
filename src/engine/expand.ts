// Gives an original back: whole, through a jq filter, by lines, or a page at a time.
import { ArgumentError, Problem } from '../http/errors.ts';
import { HANDLE, handleInUrl } from '../originals/handles.ts';
import { MARKER_KEY } from '../prune/marker.ts';
import { type Budget, budgetBeside } from '../text/budget.ts';
import { JobError, type JobLimits } from '../workers/job.ts';
import { isOneJsonValue, jsonOfOriginal } from './document.ts';
import { fitsBudget, fitText, runJq } from './jobs.ts';
import { describePage, markerLine } from './marker.ts';

/** The part of an original that a reader wants, under the names of the `expand` tool's arguments. */
export interface Wanted {
  jq?: string | undefined;
  start_line?: number | undefined;
  end_line?: number | undefined;
  offset?: number | undefined;
  length?: number | undefined;
}

export interface Page {
  text: string;
  /** It is one whole JSON value. */
  json: boolean;
  /** Where the budget ended it: the offset to go on from, and a marker that says so. */
  next?: { offset: number; marker: string };
}

export const ASK_AGAIN = 'make the first call again, with level "off" if it takes a level';

/** Takes a handle, a marker's URL, or a whole marker, since models pass all three. */
export function parseReference(typed: string): { handle: string; url?: URL } {
  const last = typed.trim().split(/\s/).at(-1) ?? '';
  const handle = handleInUrl(last);
  if (handle) return { handle, url: new URL(last) };
  if (HANDLE.test(last)) return { handle: last };
  throw new ArgumentError(
    'handle',
    `this is an unknown handle: one is the 16 characters, or the URL, at the end of a ${MARKER_KEY} marker. ` +
      `Do not retry with this one. If the marker is gone, ${ASK_AGAIN}.`,
  );
}

/** The part of a document that a jq filter selects, one value a line. */
export async function query(body: Buffer, filter: string, limits: JobLimits): Promise<string> {
  try {
    return await runJq(body, filter, limits);
  } catch (error) {
    if (!(error instanceof JobError) || error.code === 'crashed') throw error;
    if (error.code === 'failed') throw new Problem('bad-filter', `The jq filter failed: ${error.message}`);
    if (error.code === 'no-worker')
      throw new Problem('busy', `The jq filter was not run: ${error.message}. Try again.`);
    if (error.code === 'cancelled') throw Problem.clientLeft();
    throw new Problem('filter-too-costly', `The jq filter was stopped: ${error.message}. Use a simpler one.`);
  }
}

/** As `query`, for a filter that is the argument `jq` of a call. */
export async function select(body: Buffer, filter: string, limits: JobLimits): Promise<string> {
  const json = jsonOfOriginal(body);
  if (!json) throw new ArgumentError('jq', 'the document is not JSON. Leave jq out.');
  return query(json, filter, limits).catch((error) => {
    throw error instanceof Problem && error.code === 'bad-filter' ? new ArgumentError('jq', error.message) : error;
  });
}

function linesOf(selected: string, { jq, start_line: first = 1, end_line: last = Infinity }: Wanted): string {
  if (last < first) throw new ArgumentError('end_line', 'it is before start_line.');
  if (first === 1 && last === Infinity) return selected;
  // jq writes a string as one quoted line. The lines that are meant are those of the string itself.
  const text: string = jq && selected.startsWith('"') && !selected.includes('\n') ? JSON.parse(selected) : selected;
  const skip = (from: number, lines: number): number => {
    let at = from;
    for (let left = lines; left > 0 && at < text.length; left--) at = text.indexOf('\n', at) + 1 || text.length;
    return at;
  };
  const start = skip(0, first - 1);
  if (first > 1 && start === text.length) throw new ArgumentError('start_line', 'the text has fewer lines than that.');
  return text.slice(start, skip(start, last - first + 1));
}

/** The room that a page leaves for the note that names the next. */
const NOTE_TOKENS = 60;

/** The next boundary that does not split a surrogate pair. */
const boundary = (text: string, at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at);

/** The part of an original that is wanted, or as much of it as fits the budget. `recovery` ends the page's marker. */
export async function pageOf(
  original: Buffer,
  wanted: Wanted,
  { budget = {}, recovery, limits }: { budget: Budget | undefined; recovery: string; limits: JobLimits },
): Promise<Page> {
  const selected = wanted.jq ? await select(original, wanted.jq, limits) : original.toString();
  const whole = linesOf(selected, wanted);
  const { offset = 0, length = whole.length } = wanted;
  if (offset > whole.length) throw new ArgumentError('offset', `the text has only ${whole.length} characters.`);
  const start = boundary(whole, offset);
  const asked = whole.slice(start, boundary(whole, offset + length));
  if (await fitsBudget(asked, budget, limits)) {
    return { text: asked, json: asked === selected && isOneJsonValue(Buffer.from(asked)) };
  }
  const text = await fitText(asked, budgetBeside(budget, NOTE_TOKENS), 'head', limits);
  const end = start + text.length;
  return {
    text,
    json: false,
    next: { offset: end, marker: markerLine(describePage(start, end, whole.length, recovery)) },
  };
}
