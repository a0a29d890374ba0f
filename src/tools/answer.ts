import type { ToolContext } from './tool.ts';

/** What was done to a payload. Sizes are in bytes. */
export interface Figures {
  status?: 'pruned' | 'skipped';
  reason?: string;
  rule?: string;
  from?: number;
  to?: number;
  handle?: string;
  nextOffset?: number;
  httpStatus?: number;
}

/** A tool's result, before a protocol gives it a form. */
export interface Answer {
  /** The payload. JSON stays text from end to end, so that every number stays as it was written. */
  text: string;
  /** The payload is one JSON value. */
  json?: boolean;
  /** Says what was cut, where the payload has no place for that. */
  aside?: string | undefined;
  /** What else the reader needs, such as the link to the next page. */
  notes?: string[];
  figures?: Figures;
  /** The call failed, and the payload says why. */
  fault?: 'bad-arguments' | 'failed' | 'threw';
}

export interface CallContext extends ToolContext {
  /** The protocol has a place for a marker beside the payload, in which the reader is sure to see it. */
  markerAside: boolean;
  /** A program called, by plain JSON-RPC, and reads the result by its paths. */
  program?: boolean;
  /** The name in an MCP client's `clientInfo`. */
  clientName?: string | undefined;
}

/** Tells our own tools' answers from the plain values that users' tools return. */
export class Answered {
  readonly answer: Answer;

  constructor(answer: Answer) {
    this.answer = answer;
  }
}

/** A call could not be carried out. The message says what happened and what to do. */
export class ToolFailure extends Error {}

export interface TextBlock {
  type: 'text';
  text: string;
}

export const textBlock = (text: string): TextBlock => ({ type: 'text', text });

/** An answer as the result of MCP's `tools/call`: the payload alone, and then whatever must be said about it. */
export function toCallResult({ text, aside, notes = [], figures, fault }: Answer): {
  content: TextBlock[];
  isError?: true;
  _meta?: { prunewire: Figures };
} {
  const remarks = [...notes, ...(aside ? [aside] : [])];
  return {
    content: [textBlock(text), ...(remarks.length > 0 ? [textBlock(remarks.join('\n'))] : [])],
    ...(fault && { isError: true }),
    ...(figures && { _meta: { prunewire: figures } }),
  };
}
