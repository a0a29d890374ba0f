// What the adapters of all frameworks share: one application's tools, as the pruner sees them. Here a failure of ours
// never fails a call. The frameworks are known only by the shapes of their objects, so none is a dependency.
import type { z } from 'zod';
import type { ResultPruner } from '../../results/result-pruner.ts';
import { EXPAND_DESCRIPTION, expandSchema, freeExpandName } from '../../tools/expand-tool.ts';
import { DEFAULT_TOKENS } from '../../tools/services.ts';

export interface Call {
  tool: string;
  input: unknown;
}

export type ExpandInput = z.infer<typeof expandSchema>;

/** A part of a result, such as a text or a picture. */
export interface Block {
  type?: unknown;
  text?: unknown;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** A copy that keeps the class, getters and symbols, on which frameworks rely. */
export const copyWith = <T extends object>(original: T, changes: object): T =>
  Object.create(Object.getPrototypeOf(original), {
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.getOwnPropertyDescriptors(changes),
  });

export class ToolSet {
  readonly #pruner: ResultPruner;
  readonly expandTool: { name: string; description: string; schema: typeof expandSchema };

  constructor(pruner: ResultPruner, names: unknown[]) {
    // Every later failure is passed over, so this mistake would otherwise go unnoticed.
    if (typeof pruner?.checkWrite !== 'function') {
      throw new TypeError('The second argument must be a pruner, as from `await createPruner()`.');
    }
    this.#pruner = pruner;
    const isTaken = (name: string): boolean => names.includes(name);
    const name = isTaken(pruner.expandName) ? freeExpandName(isTaken) : pruner.expandName;
    this.expandTool = { name, description: EXPAND_DESCRIPTION, schema: expandSchema };
  }

  /** Why a call with this input must not be made, if there is a reason. */
  refusal(input: unknown): Promise<string | undefined> {
    return this.#pruner.checkWrite(input, { expandName: this.expandTool.name }).catch(() => undefined);
  }

  /** The small form of a text or a JSON value. Undefined if it stays as it is. */
  async cut(output: unknown, call: Call): Promise<string | undefined> {
    // An MCP tool tells of a failure in its result.
    if (isObject(output) && output.isError === true) return undefined;
    const facts = { ...call, expandName: this.expandTool.name };
    const result = await this.#pruner.prune(output, facts).catch(() => undefined);
    return result?.changed ? result.text : undefined;
  }

  /** The same for the texts among some blocks. */
  async cutBlocks(blocks: Block[], call: Call): Promise<Block[] | undefined> {
    const texts = await Promise.all(
      blocks.map((block) =>
        block?.type === 'text' && typeof block.text === 'string' ? this.cut(block.text, call) : undefined,
      ),
    );
    if (texts.every((text) => text === undefined)) return undefined;
    return blocks.map((block, at) => (texts[at] === undefined ? block : { ...block, text: texts[at] }));
  }

  /** It rejects with words for the model. */
  expand(input: ExpandInput, signal: AbortSignal | undefined): Promise<string> {
    const { handle, start_line: startLine, end_line: endLine, max_tokens: maxTokens = DEFAULT_TOKENS, ...part } = input;
    const expandName = this.expandTool.name;
    return this.#pruner.expand(handle, { ...part, startLine, endLine, maxTokens, signal, expandName });
  }
}
