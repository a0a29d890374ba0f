// Finds an API's answer in what a shell command printed, among the headers, meter and labels around it.
import { jsonDocument, jsonIn } from '../engine/document.ts';
import type { ResponseHead, Source } from '../engine/engine.ts';
import type { Span } from '../prune/scanner.ts';
import { visitRoots } from '../prune/validate.ts';
import type { ApiCall, CallingLine } from '../rules/api-call.ts';
import { type FormsOf, type Part, textParts } from './parts.ts';

/** One response's status line and headers, as `curl -i` prints them. */
const HEAD = /HTTP\/[\d.]+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n/y;
/** Copilot trims the spaces that start an output. */
const METER_HEADING = /^ *% Total +% Received[^\n]*\n +Dload[^\n]*\n/;
/** A line that opens JSON, a head or the meter. */
const ANSWER_START = /^(?:[{[]|HTTP\/| +% Total)/m;

/**
 * Agents merge stderr into the output, so the rows of curl's meter land anywhere in it, even inside a number. Each starts
 * with CR, and all are as wide as the last, which alone ends in a line feed.
 */
function withoutMeter(output: string): string {
  const last = [...output.matchAll(/\r([ \d.:kMGTPEdhm-]{60,100})\n/g)].at(-1);
  if (!last) return output;
  const rows = new RegExp(`\\r[ \\d.:kMGTPEdhm-]{${last[1]?.length}}`, 'g');
  const before = output.slice(0, last.index).replace(METER_HEADING, '').replace(rows, '');
  return before + output.slice(last.index + last[0].length);
}

/** Where the client's own output starts, after no more than `labelLines` lines that the user had printed. */
function labelEnd(output: string, labelLines: number): number {
  const starts = output.search(ANSWER_START);
  return starts > 0 && output.slice(0, starts).split('\n').length <= labelLines + 1 ? starts : 0;
}

/** The heads that start at `from`: where they end, and the last. A redirect, or a proxy's answer to CONNECT, has its own. */
function headsIn(text: string, from: number): { end: number; response?: ResponseHead } {
  let found: ReturnType<typeof headsIn> = { end: from };
  HEAD.lastIndex = from;
  for (let head = HEAD.exec(text); head; head = HEAD.exec(text)) {
    const headers = [...(head[2] as string).matchAll(/^([^:\n]+): *(.*)/gm)].flatMap((header) => header.slice(1));
    found = { end: HEAD.lastIndex, response: { status: Number(head[1]), headers } };
  }
  return found;
}

/** A status that the client was told to print after the answer, and that is no plain success. */
const UNSUCCESSFUL = /(?<![\d.])(?:206|[345]\d\d)(?![\d.])/;

/** The shell tool's own name and arguments say nothing of the answer. */
function sourceOf({ client, target, method, headers, body, picked, prints, filters, named }: ApiCall): Source {
  const requestBody = body === undefined ? undefined : Buffer.from(body);
  return { client, target, method, requestHeaders: headers, requestBody, picked, prints, filters, input: named };
}

/** Answers with no line end run into one another. Each is then a document of its own, which can be folded. */
function answersIn(json: string, given: string, source: Source): Part[] {
  const whole = jsonDocument(json, given);
  const roots: Span[] = [];
  if (source.picked && json === given && /[\]}][[{]/.test(json)) visitRoots(whole.bytes, (root) => roots.push(root));
  const joints = roots.filter(({ start }, at) => start === roots[at - 1]?.end);
  if (joints.length === 0) return [{ document: whole, source }];
  return [0, ...joints.map(({ start }) => start)].map((start, at) => ({
    document: jsonDocument(whole.bytes.toString('utf8', start, joints[at]?.start)),
    source,
  }));
}

/** The parts of what API clients printed. `known` is what else is known of the call. */
export function printedParts(output: string, line: CallingLine, known: Source, formsOf: FormsOf): Part[] {
  const { others, meter, labelLines, trailer, printsStatus, prints } = line;
  const asked = { ...sourceOf(line), mixedWith: others.map(sourceOf), failed: known.failed };
  if (prints) return textParts(output, asked, formsOf);

  const labels = labelLines > 0 ? labelEnd(output, labelLines) : 0;
  const answer = output.slice(labels);
  const text = meter && METER_HEADING.test(answer) ? output.slice(0, labels) + withoutMeter(answer) : output;
  const { end: start, response } = headsIn(text, labels);
  const end = trailer ? Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1 : text.length;
  const json = jsonIn(text.slice(start, end));
  const rest = json ? text.slice(end) : text.slice(-100).replace(/.*>/s, '');
  const source = { ...asked, response, failed: known.failed || (printsStatus && UNSUCCESSFUL.test(rest)) };
  const parts = json
    ? [...answersIn(json, text.slice(start, end), source), rest]
    : textParts(text.slice(start), source, formsOf);
  if (parts.every((part) => typeof part === 'string')) return [output];
  return [text.slice(0, start), ...parts].filter((part) => part !== '');
}
