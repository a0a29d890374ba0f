// The Vercel AI SDK, from version 6. Only `toModelOutput` cuts, so all that the application sees is the real result.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import type { ResultPruner } from '../../results/result-pruner.ts';
import { type Block, type Call, copyWith, type ExpandInput, isObject, ToolSet } from './tool-set.ts';

interface ModelOutput {
  type: string;
  value?: unknown;
}

/** As much of a tool as is used. */
interface AiTool {
  type?: string;
  execute?(input: unknown, options: unknown): unknown;
  onInputAvailable?(event: { input: unknown }): unknown;
  toModelOutput?(result: { toolCallId: string; input: unknown; output: unknown }): ModelOutput | Promise<ModelOutput>;
}

interface ExpandTool {
  description: string;
  inputSchema: z.ZodType<ExpandInput>;
  execute(input: ExpandInput, options: { abortSignal?: AbortSignal }): Promise<string>;
}

type WithExpand<Tools> = Tools & Record<'expand' extends keyof Tools ? 'prunewire_expand' : 'expand', ExpandTool>;

/** The SDK may convert a result again for each step. Later than this the text is made anew, which renews its original. */
const CONVERTED = { max: 1000, maxSize: 16 << 20, ttl: 10 * 60_000 };

/** What the SDK does for a tool that has no conversion of its own. */
const plainOutput = (output: unknown): ModelOutput =>
  typeof output === 'string'
    ? { type: 'text', value: output }
    : { type: 'json', value: JSON.parse(JSON.stringify(output) ?? 'null') };

async function cutOutput(set: ToolSet, given: ModelOutput, call: Call): Promise<ModelOutput> {
  if (given.type === 'content' && Array.isArray(given.value)) {
    const value = await set.cutBlocks(given.value as Block[], call);
    return value ? { ...given, value } : given;
  }
  const value = given.type === 'text' || given.type === 'json' ? await set.cut(given.value, call) : undefined;
  return value === undefined ? given : { ...given, type: 'text', value };
}

function converting(
  set: ToolSet,
  name: string,
  tool: AiTool,
  converted: LRUCache<string, Promise<ModelOutput>>,
): AiTool {
  return {
    async toModelOutput(result): Promise<ModelOutput> {
      const { toolCallId, input, output } = result;
      const given = tool.toModelOutput ? await tool.toModelOutput(result) : plainOutput(output);
      // An MCP tool's own conversion drops the mark of a failure.
      if (isObject(output) && output.isError === true) return given;
      try {
        const json = JSON.stringify([name, toolCallId, input, given]);
        const key = hash('sha256', json);
        const known = converted.get(key);
        if (known) return await known;
        const cut = cutOutput(set, given, { tool: name, input });
        converted.set(key, cut, { size: json.length });
        return await cut;
      } catch {
        return given;
      }
    },
  };
}

const isStream = (value: unknown): value is AsyncIterable<unknown> => isObject(value) && Symbol.asyncIterator in value;

async function finalValueOf(result: unknown): Promise<unknown> {
  if (!isStream(result)) return result;
  let last: unknown;
  for await (const value of result) last = value;
  return last;
}

/**
 * The SDK tells a stream from a promise by what `execute` returns at once, and the guard takes time. So the guard is
 * asked beforehand, when the input is announced. It is not announced again for a call that had to wait for approval.
 */
function guarding(set: ToolSet, tool: AiTool): AiTool {
  if (!tool.execute) return {};
  const isGenerator = Object.prototype.toString.call(tool.execute) === '[object AsyncGeneratorFunction]';
  const run = tool.execute.bind(tool);
  const passed = new WeakSet<object>();
  const check = async (input: unknown): Promise<void> => {
    const refusal = await set.refusal(input);
    if (refusal) throw new Error(refusal);
  };
  async function* stream(input: unknown, options: unknown): AsyncGenerator<unknown> {
    await check(input);
    yield* run(input, options) as AsyncIterable<unknown>;
  }
  return {
    async onInputAvailable(event): Promise<void> {
      await tool.onInputAvailable?.(event);
      if (isObject(event.input) && !(await set.refusal(event.input))) passed.add(event.input);
    },
    execute(input, options): unknown {
      if (isObject(input) && passed.delete(input)) return run(input, options);
      return isGenerator ? stream(input, options) : check(input).then(() => finalValueOf(run(input, options)));
    },
  };
}

/** The same tools for `generateText`, `streamText` or an agent, with their results made small for the model, and `expand`. */
export function pruneAiSdkTools<Tools extends Record<string, object>>(
  tools: Tools,
  pruner: ResultPruner,
): WithExpand<Tools> {
  const set = new ToolSet(pruner, Object.keys(tools));
  const converted = new LRUCache<string, Promise<ModelOutput>>(CONVERTED);
  const wrapped = Object.entries<AiTool>(tools).map(([name, tool]) =>
    // A provider reads the results of the tools that it defines, by their schema.
    tool.type === 'provider'
      ? [name, tool]
      : [name, copyWith(tool, { ...converting(set, name, tool, converted), ...guarding(set, tool) })],
  );
  const { name, description, schema } = set.expandTool;
  const expand: ExpandTool = {
    description,
    inputSchema: schema,
    execute: (input, options) => set.expand(input, options?.abortSignal),
  };
  return Object.fromEntries([...wrapped, [name, expand]]);
}
