import { MARKER_KEY, SENTINEL } from '../prune/marker.ts';
import type { Level } from '../rules/packs.ts';
import { stripAnsi } from '../workers/ansi.ts';
import { fitText, htmlToMarkdown, JobError, type JobLimits, reduceTerminal, tightenProse } from '../workers/jobs.ts';
import type { Answer, CallContext } from './answer.ts';
import { keepText, settle, uncut } from './cut.ts';
import type { TextKind } from './detect.ts';
import { type Keeper, limitsOf, recoveryOf } from './kit.ts';

export interface TextOrder {
  kind: TextKind;
  level: Level;
  maxTokens: number;
  /** Where a page came from. */
  url?: string | undefined;
  command?: string | undefined;
  exitCode?: number | undefined;
  /** The caller asked for filler to go, so that alone is no loss to report in the text. */
  tighten?: boolean | undefined;
}

interface Draft {
  text: string;
  /** What the marker must say. */
  losses: string[];
}

async function reduceByKind(text: string, order: TextOrder, limits: JobLimits): Promise<Draft> {
  const { kind, level, command = '', exitCode, tighten } = order;
  if (level === 'off') return { text, losses: [] };
  if (kind === 'terminal') {
    const plain = stripAnsi(text);
    const reduced = level === 'lean' ? await reduceTerminal({ command, output: text, exitCode }, limits) : plain;
    return { text: reduced, losses: reduced === plain ? [] : ['lines omitted'] };
  }
  if (kind === 'html') {
    const markdown = await htmlToMarkdown(text, order.url, limits);
    return { text: tighten ? await tightenProse(markdown, limits) : markdown, losses: ['main content only'] };
  }
  if (!tighten && (kind === 'plain' || level === 'safe')) return { text, losses: [] };
  const tightened = await tightenProse(text, limits);
  return { text: tightened, losses: tighten || tightened === text ? [] : ['filler omitted'] };
}

/** The longest marker, with the sentinel and a handle that costs a token a character. */
const MARKER_TOKENS = 64;
const LOG_MARKER_TOKENS = 30;
const SECOND_HANDLE_TOKENS = 24;

async function fitDraft(
  keeper: Keeper,
  { text, losses }: Draft,
  isOriginal: boolean,
  { kind, maxTokens }: TextOrder,
  limits: JobLimits,
): Promise<Draft> {
  const room = maxTokens - (kind === 'terminal' ? LOG_MARKER_TOKENS : MARKER_TOKENS);
  if (kind === 'terminal') {
    return { text: (await fitText(text, Math.max(1, room), 'failures', limits)).text, losses: ['lines omitted'] };
  }
  // The rest of a page's Markdown costs far less to read than its HTML, so that is stored too.
  const reduced = isOriginal ? undefined : await keepText(keeper, text);
  const { text: head } = await fitText(text, Math.max(1, reduced ? room - SECOND_HANDLE_TOKENS : room), 'head', limits);
  const where = reduced
    ? `from offset ${head.length} of ${reduced}`
    : isOriginal
      ? `from offset ${head.length}`
      : 'at the end';
  return { text: head + SENTINEL, losses: [...losses, `${text.length - head.length} characters omitted ${where}`] };
}

/** Reduces a text that is not JSON by its kind, and then to its budget. The marker is its last line. */
export async function cutText(keeper: Keeper, text: string, order: TextOrder, context: CallContext): Promise<Answer> {
  const { kind, maxTokens } = order;
  const limits = limitsOf(keeper, context);
  let draft = await reduceByKind(text, order, limits).catch((error) => {
    if (!(error instanceof JobError) || error.code === 'cancelled') throw error;
    return undefined;
  });
  const reason = draft ? 'nothing-to-cut' : 'too-costly';
  draft ??= { text, losses: [] };

  const body = Buffer.from(text);
  const handle = await keeper.handleOf(body);
  const recovery = recoveryOf(keeper, handle);
  const write = ({ text: kept, losses }: Draft): string =>
    losses.length > 0
      ? `${kept}${kept.endsWith('\n') ? '' : '\n'}${MARKER_KEY}: ${losses.join('; ')}; ${recovery}`
      : kept;
  if (Buffer.byteLength(write(draft)) >= body.length) draft = { text, losses: [] };

  if (Buffer.byteLength(write(draft)) > maxTokens && (await fitText(write(draft), maxTokens, 'head', limits)).cut) {
    draft = await fitDraft(keeper, draft, draft.text === text, order, limits);
  }
  if (draft.text === text) return uncut({ text }, reason);

  const note = `${MARKER_KEY}: filler omitted; ${recovery}`;
  const affordable = order.tighten && draft.losses.length === 0 && draft.text.length + note.length < text.length;
  const smaller = { text: write(draft), aside: affordable ? note : undefined };
  const original = { body, type: kind === 'html' ? 'text/html; charset=utf-8' : 'text/plain; charset=utf-8' };
  return settle(keeper, { whole: { text }, smaller, rule: kind, handle, original });
}
