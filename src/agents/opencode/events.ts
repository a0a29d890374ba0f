// Answers the events that our plugin, cli/opencode-plugin.ts, passes on from opencode.
import type { Budget } from '../../engine/engine.ts';
import type { Block, Call, Hook } from '../hook.ts';
import { type Before, type Reply, replyBefore } from '../relay.ts';
import { isAsOpencodeLeftIt } from './shown.ts';

export interface Limits {
  max_bytes?: number;
  max_lines?: number;
}

interface ShellMetadata {
  exit?: number | null;
  /** Past the cap, the file that holds the whole output. */
  outputPath?: string;
  /** The last 30,000 characters of the output. */
  output?: string;
}

export type Event =
  | Before
  | { kind: 'printed'; command: string; output: string; metadata: ShellMetadata; limits: Limits }
  | { kind: 'result'; call: Call; content: Block[]; limits: Limits };

export const SHELL_TOOL = 'bash';

const withDefaults = ({ max_bytes = 51_200, max_lines = 2000 }: Limits): Required<Limits> => ({ max_bytes, max_lines });

/** A few bytes and lines are left for the blank lines that opencode puts between blocks. */
export const capOf = (limits: Limits): Required<Omit<Budget, 'tokens'>> => ({
  bytes: withDefaults(limits).max_bytes - 100,
  lines: withDefaults(limits).max_lines - 4,
});

/**
 * The saved file may lack an end that opencode has read but not yet written. `tail` has that end, and is joined
 * on if there is exactly one place where the two overlap.
 */
function withTail(saved: string, tail: string): string {
  const opening = tail.slice(0, 200);
  const places: number[] = [];
  for (let at = saved.indexOf(opening, saved.length - tail.length); at >= 0; at = saved.indexOf(opening, at + 1)) {
    if (tail.startsWith(saved.slice(at))) places.push(at);
  }
  return places.length === 1 ? saved.slice(0, places[0]) + tail : saved;
}

export async function answer(hook: Hook, event: Event): Promise<Reply> {
  if (event.kind === 'before') return replyBefore(hook, event);
  const cap = capOf(event.limits);
  if (event.kind === 'result') {
    const text = event.content.map((block) => block.text ?? '').join('\n\n');
    const shown = Buffer.from(text.split('\n', cap.lines).join('\n')).toString('utf8', 0, cap.bytes);
    const preview = shown.length < text.length ? shown.slice(0, shown.lastIndexOf('\n') + 1) : undefined;
    return { content: await hook.cutResult(event.call, event.content, { tool: event.call.name, cap, preview }) };
  }
  const { exit, outputPath, output: tail = '' } = event.metadata;
  if (exit !== 0) return {};
  const read = async (): Promise<string | undefined> => {
    if (!outputPath) return event.output;
    const saved = await hook.readSaved(outputPath);
    const whole = saved && withTail(saved, tail.replace(/^\.\.\.\n\n/, ''));
    const { max_bytes, max_lines } = withDefaults(event.limits);
    return whole && isAsOpencodeLeftIt(event.output, whole, outputPath, max_bytes, max_lines) ? whole : undefined;
  };
  const preview = outputPath && event.output;
  return { output: await hook.cutPrinted(event.command, read, { tool: SHELL_TOOL, cap, preview }) };
}
