// What `createPruner` gives an application. Its types are promises to users; docs/library.md describes them.
import { ASK_AGAIN, pageOf, parseReference } from '../engine/expand.ts';
import { refusalOf } from '../engine/guard/guard.ts';
import { describeRecovery } from '../engine/marker.ts';
import type { Pruner } from '../engine/pruner.ts';
import { parseTarget } from '../http/target.ts';
import type { Level } from '../rules/packs.ts';
import { tokenBudget } from '../text/budget.ts';
import { cutResult, joined } from './result.ts';

export interface Naming {
  /** The name of the tool by which this reader calls `expand`, if it is not the pruner's. */
  expandName?: string | undefined;
}

/** What is known of a result. Each fact is optional, and helps to pick a rule or to tell a file. */
export interface ResultFacts extends Naming {
  /** The URL that answered, and the request's method. */
  url?: string | URL | undefined;
  method?: string | undefined;
  /** The tool's name, and the arguments that it was called with. */
  tool?: string | undefined;
  input?: unknown;
  /** The shell command that printed it. */
  command?: string | undefined;
  /** The call failed, so that only `maxTokens` may cut it. */
  failed?: boolean | undefined;
  maxTokens?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface PrunedResult {
  /** For the model. Where nothing has changed, it is the output itself. */
  text: string;
  changed: boolean;
}

export interface ExpandOptions extends Naming {
  /** A filter for a JSON original. */
  jq?: string | undefined;
  /** Counted from 1. */
  startLine?: number | undefined;
  endLine?: number | undefined;
  /** In characters. */
  offset?: number | undefined;
  length?: number | undefined;
  /** A longer text ends with a line that gives the next `offset`. */
  maxTokens?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface ResultPruner {
  /** What its markers call the tool that expands. */
  readonly expandName: string;
  /** `output` is text, its bytes in UTF-8, or any value that JSON can hold. */
  prune(output: unknown, facts?: ResultFacts): Promise<PrunedResult>;
  /** The original that a marker names, or a part of it. Rejects if the handle is unknown or has expired. */
  expand(handle: string, options?: ExpandOptions): Promise<string>;
  /** If a call's arguments hold something that was cut, which saving would lose: a refusal, worded for the model. */
  checkWrite(input: unknown, naming?: Naming): Promise<string | undefined>;
  /** Lets go of the store. */
  close(): Promise<void>;
}

function textOf(output: unknown): string {
  if (typeof output === 'string') return output;
  return output instanceof Uint8Array ? Buffer.from(output).toString() : (JSON.stringify(output) ?? '');
}

interface ResultSettings {
  level: Level;
  maxBody: number;
  maxWriteCheck: number;
  expandName: string;
}

export function resultPruner(
  pruner: Pruner,
  { level, maxBody, maxWriteCheck, expandName: usualName }: ResultSettings,
): ResultPruner {
  return {
    expandName: usualName,
    async prune(output, { url, method, tool, input, command, failed, maxTokens, signal, expandName = usualName } = {}) {
      const text = textOf(output);
      const target = url === undefined ? undefined : parseTarget(String(url));
      const call = { target, method: method?.toUpperCase(), tool, input, command, failed };
      const reader = { level, budget: tokenBudget(maxTokens), expandName, markerAside: true };
      if (Buffer.byteLength(text) > maxBody) return { text, changed: false };
      const { changed, texts, drafts } = await cutResult(pruner, call, [text], reader, signal);
      const [written] = texts;
      return changed && written && (await pruner.commitAll(drafts))
        ? { text: joined(written), changed }
        : { text, changed: false };
    },
    async expand(reference, { startLine, endLine, maxTokens, signal, expandName = usualName, ...part } = {}) {
      const { handle } = parseReference(reference);
      const { body } = await pruner.original(handle, ASK_AGAIN);
      const { text, next } = await pageOf(
        body,
        { ...part, start_line: startLine, end_line: endLine },
        {
          budget: tokenBudget(maxTokens),
          recovery: describeRecovery({ tool: expandName }, handle),
          limits: pruner.limits(signal),
        },
      );
      return joined({ text, aside: next?.marker });
    },
    async checkWrite(input, { expandName = usualName } = {}) {
      const write = Buffer.from(textOf(input));
      const found = write.length > maxWriteCheck ? undefined : await pruner.findWriteBack(write);
      return found && refusalOf(found, expandName, undefined, { shell: false });
    },
    close: async () => pruner.store?.close(),
  };
}
