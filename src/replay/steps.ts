// A saved conversation, in terms that all agents share.
import { LRUCache } from 'lru-cache';
import type { Place } from '../agents/agent.ts';
import type { Hook } from '../agents/hook.ts';

export interface ToolCall {
  /** As the agent names it. */
  tool: string;
  input: unknown;
  /** For an MCP tool: its server, and the name that it has there. */
  mcp?: { server: string; name: string } | undefined;
  /** For the agent's shell: the line that it ran. */
  command?: string | undefined;
}

/** What a result is run past. Neither stores or counts anything. */
export interface WaysIn {
  hook: Hook;
  /** What `mcp wrap` would make of a result's texts, for the MCP client of this name. */
  wrap(client: string, call: ToolCall, texts: string[], markerAside: boolean): Promise<string[] | undefined>;
}

export interface Result {
  kind: 'result';
  call: ToolCall;
  /** A resumed or forked conversation repeats a result under the same name. */
  name: string | undefined;
  /** What the model read. */
  text: string;
  failed: boolean;
  /** It was past the agent's cap, so the model read only a part of it. */
  pastCap: boolean;
  /** Why we could not have changed it in this agent, if that is so. */
  unreachable?: 'no-hook' | 'scripted' | 'not-saved' | undefined;
  /** What the model would have read with Prunewire, if that is anything else. */
  rerun(waysIn: WaysIn): Promise<string | undefined>;
}

/** `told` is what the model read apart from results, such as the user's words. `wrote` is its text, or a tool's input. */
export type Step = Result | { kind: 'told'; text: string } | { kind: 'wrote'; text: string };

/** One line of a transcript. Nothing in it can be trusted to have the type that it should. */
// biome-ignore lint/suspicious/noExplicitAny: a line of the wrong shape throws, and is counted as damaged
export type Entry = Record<string, any>;

/** How one agent saves its conversations. */
export interface Format {
  title: string;
  folders(place: Place): string[];
  /** Reads the lines of one file in turn. It gives undefined for a line that is not of this format. */
  readerOf(file: string): (entry: Entry) => Step[] | undefined;
}

/** A message's content is a string, or a list of blocks. */
export const blocksOf = (content: unknown): Entry[] =>
  Array.isArray(content) ? content : typeof content === 'string' ? [{ type: 'text', text: content }] : [];

/** Pictures are left out. */
export const textIn = (content: unknown): string =>
  blocksOf(content)
    .flatMap(({ text }) => (typeof text === 'string' ? text : []))
    .join('\n');

/** The keys and values of a tool's input, each on a line, as the model meant them: without JSON's escapes. */
export function wordsOf(input: unknown): string {
  const words: string[] = [];
  JSON.stringify(input, (key, value) => {
    words.push(key, typeof value === 'object' ? '' : String(value));
    return value;
  });
  return words.filter((word) => word.length > 3).join('\n');
}

/** These agents call an MCP tool mcp__SERVER__NAME. */
export function callOf(tool: string, input: unknown, command: unknown): ToolCall {
  const [prefix, server = '', ...name] = tool.split('__');
  const mcp = prefix === 'mcp' && name.length > 0 ? { server, name: name.join('__') } : undefined;
  return { tool, input, mcp, command: typeof command === 'string' ? command : undefined };
}

/** The calls that wait for their results, by id. */
export class OpenCalls {
  /** More than an agent makes at once, so that only a call which is never answered is forgotten. */
  readonly #calls = new LRUCache<string, ToolCall>({ max: 200 });

  open(id: string, call: ToolCall): Step {
    this.#calls.set(id, call);
    return { kind: 'wrote', text: wordsOf(call.input) };
  }

  /** The line of a call may be damaged, and its result whole. */
  close(id: string): ToolCall {
    const call = this.#calls.get(id) ?? { tool: '(unknown)', input: {} };
    this.#calls.delete(id);
    return call;
  }
}
