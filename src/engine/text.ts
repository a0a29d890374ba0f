// Applies a choice to a text that is not JSON: first by its format, and then to its budget.
import { SENTINEL } from '../prune/marker.ts';
import { countJsonValues } from '../prune/validate.ts';
import { stripAnsi } from '../text/ansi.ts';
import { type Budget, budgetLess } from '../text/budget.ts';
import { showsLog, type TextFormat } from '../text/format.ts';
import { isHistory } from '../text/logs/commands.ts';
import type { JobLimits } from '../workers/job.ts';
import type { TextDocument } from './document.ts';
import type { Outcome, PrunedOutcome } from './engine.ts';
import { fitsBudget, fitText, foldLog, htmlToMarkdown, reduceTerminal, tightenProse } from './jobs.ts';
import { describeLosses, type Losses, markerLine, markerObject } from './marker.ts';
import type { Choice } from './policy/choose.ts';

interface Reduced {
  text: string;
  /** Absent where the text needs no marker: it lost only escape sequences, or filler that the reader asked to lose. */
  losses?: Losses | undefined;
}

export interface TextOptions {
  /** Ends the marker. */
  recovery: string;
  limits: JobLimits;
  /** Has a text stored beside the original, and gives its handle if there is a store. */
  keep(text: string): Promise<string | undefined>;
}

/** The longest marker, with the sentinel and a handle that costs a token a character. */
const MARKER_TOKENS = 64;
const LOG_MARKER_TOKENS = 30;
const SECOND_HANDLE_TOKENS = 24;

const BODY_LINE = /^(?!# )./m;

/** Reduces a text as its format and the level allow. Another tool's text may be a file that is about to be edited. */
export async function reduceByFormat(
  { format, text, unsure, served }: TextDocument,
  { source, file, reason, reader: { level, budget, tighten, unasked } }: Choice,
  limits: JobLimits,
): Promise<Reduced> {
  if (level === 'off' || (unasked && !served)) return { text };
  if (format === 'terminal' && unasked) {
    const folded = await foldLog(text, limits);
    return { text: folded, losses: folded === text ? undefined : { folded: true } };
  }
  if (format === 'terminal') {
    // A file that only looks like a log is whole if it fits. What a command printed is judged by its command line.
    const mayBeFile = unsure || (file && source.command === undefined);
    if (mayBeFile && (!budget || (await fitsBudget(text, budget, limits)))) return { text };
    const { command = '', exitCode } = source;
    const plain = stripAnsi(text);
    const reduced = level === 'safe' ? plain : await reduceTerminal({ command, output: text, exitCode }, limits);
    return { text: reduced, losses: reduced === plain ? undefined : { lines: true } };
  }
  if (file || reason === 'range' || reason === 'no-transform' || reason === 'signed') return { text };
  if (format === 'html') {
    const markdown = await htmlToMarkdown(text, source.target && source.target.origin + source.target.path, limits);
    // A page that a script writes has only its title to show, and any data of its own is in the script.
    if (unasked && !BODY_LINE.test(markdown)) return { text };
    return { text: tighten ? await tightenProse(markdown, limits) : markdown, losses: { surroundings: true } };
  }
  if (!tighten && (format === 'plain' || level === 'safe')) return { text };
  const tightened = await tightenProse(text, limits);
  return { text: tightened, losses: tighten || tightened === text ? undefined : { filler: true } };
}

/** A log keeps its failures first, and any other text its beginning. */
async function fitDraft(
  { text, losses }: Reduced,
  original: string,
  format: TextFormat,
  budget: Budget,
  { limits, keep }: TextOptions,
): Promise<Reduced> {
  if (format === 'terminal') {
    // What is rare in a log shows only beside its routine, so the choice is made again from all its lines.
    const whole = losses ? stripAnsi(original) : text;
    const fitted = await fitText(whole, budgetLess(budget, LOG_MARKER_TOKENS), 'failures', limits);
    return { text: fitted, losses: { lines: true } };
  }
  if (format === 'html' && losses?.surroundings && showsLog(text)) {
    const fitted = await fitText(text, budgetLess(budget, MARKER_TOKENS), 'failures', limits);
    return { text: fitted, losses: { ...losses, lines: true } };
  }
  // The rest of a page's Markdown costs far less to read than its HTML, so that is stored too.
  const handle = text === original ? undefined : await keep(text);
  const room = budgetLess(budget, MARKER_TOKENS + (handle ? SECOND_HANDLE_TOKENS : 0));
  const head = await fitText(text, room, 'head', limits);
  const offset = handle || text === original ? head.length : undefined;
  return {
    text: head + SENTINEL,
    losses: { ...losses, tail: { characters: text.length - head.length, offset, handle } },
  };
}

/**
 * A log in JSON Lines is fitted as any log is, since dropping its last lines would lose a late error. Undefined unless
 * it is one value a line, and over its budget.
 */
export async function fitJsonLog(
  bytes: Buffer,
  budget: Budget,
  recovery: string,
  limits: JobLimits,
): Promise<Omit<PrunedOutcome, 'level'> | undefined> {
  const total = countJsonValues(bytes);
  const lines = total > 1 ? `${bytes}`.split('\n').filter((line) => line.trim()) : [];
  if (total < 2 || total !== lines.length || (await fitsBudget(`${bytes}`, budget, limits))) return undefined;
  const text = await fitText(lines.join('\n'), budgetLess(budget, MARKER_TOKENS), 'failures', limits);
  // Neither the mark of a gap nor a clipped line is JSON that the command printed.
  const printed = new Set(lines.map((line) => line.trim()));
  const kept = text.split('\n').filter((line) => printed.has(line.trim()));
  if (kept.length === 0) return undefined;
  const losses = { records: { kept: kept.length, total } };
  const body = Buffer.from([...kept, markerObject(describeLosses(losses, recovery))].join('\n'));
  return { kind: 'pruned', body, losses, rule: 'terminal' };
}

/** Marks what `reduceByFormat` made of a document, and fits it to the budget. The marker is its last line. */
export async function finishText(
  { format, text }: TextDocument,
  reduced: Reduced,
  { source: { command }, reader: { level, budget, tighten } }: Choice,
  options: TextOptions,
): Promise<Outcome> {
  const marked = ({ text: kept, losses }: Reduced): string =>
    losses ? `${kept}${kept.endsWith('\n') ? '' : '\n'}${markerLine(describeLosses(losses, options.recovery))}` : kept;
  let draft = Buffer.byteLength(marked(reduced)) < Buffer.byteLength(text) ? reduced : { text };
  const fitted = budget !== undefined && !(await fitsBudget(marked(draft), budget, options.limits));
  if (fitted) {
    // Commits are no log: each is whole, and the newest come first.
    const kind = format === 'terminal' && command && isHistory(command) ? 'plain' : format;
    // A page that must be cut is cut as Markdown, even where that alone saved nothing.
    draft = await fitDraft(format === 'html' ? reduced : draft, text, kind, budget, options);
  }
  if (draft.text === text) return { kind: 'skipped', reason: level === 'off' ? 'level-off' : 'nothing-to-cut' };

  const outcome = { kind: 'pruned', body: Buffer.from(marked(draft)), rule: format, level, fitted } as const;
  if (draft.losses || !tighten) return { ...outcome, losses: draft.losses ?? {} };
  // Filler that the reader asked to lose is mentioned beside the text, if the saving pays for that.
  const aside = markerLine(describeLosses({ filler: true }, options.recovery));
  const paid = draft.text.length + aside.length < text.length;
  return { ...outcome, losses: { filler: true }, aside: paid ? aside : undefined };
}
