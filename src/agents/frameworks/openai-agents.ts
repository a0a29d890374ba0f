// OpenAI's Agents SDK. The work is done in guardrails, and `invoke` stays as it is: the SDK finds a tool's parser by that
// function, and the application's own guardrails, which run first, must see the real result.
import { z } from 'zod';
import type { ResultPruner } from '../../results/result-pruner.ts';
import { type Block, type Call, copyWith, isObject, ToolSet } from './tool-set.ts';

interface ToolCall {
  callId: string;
  arguments: string;
  caller?: { type: string };
}

interface GuardrailData {
  context: object;
  agent: { toolUseBehavior?: unknown };
  toolCall: ToolCall;
  output?: unknown;
}

type CustomData = Record<string, unknown> | null | undefined;

/** As much of a function tool as is used. */
interface FunctionTool {
  type: string;
  name: string;
  outputSchema?: unknown;
  inputGuardrails?: object[];
  outputGuardrails?: object[];
  customDataExtractor?(data: {
    runContext: object;
    toolCall: ToolCall;
    output: unknown;
  }): CustomData | Promise<CustomData>;
}

/** How the SDK words a tool's error for the model. */
const FAILURE = 'An error occurred while running the tool. ';

/** A guardrail that gives the model a message in place of the result, if there is one. */
const guardrail = (type: string, messageFor: (data: GuardrailData) => Promise<string | undefined>): object => ({
  type,
  name: 'prunewire',
  async run(data: GuardrailData): Promise<object> {
    const message = await messageFor(data).catch(() => undefined);
    return { behavior: message === undefined ? { type: 'allow' } : { type: 'rejectContent', message } };
  },
});

/** The SDK sends these as they are, and any other object as JSON. */
const isBlock = (value: unknown): value is Block =>
  isObject(value) &&
  (value.type === 'text'
    ? typeof value.text === 'string'
    : (value.type === 'image' || value.type === 'file') &&
      Object.keys(value).some((key) => /^(image|file|data)/.test(key)));

/** Undefined if the value holds bytes, of which the SDK shows only the first few. */
function jsonOf(value: unknown): string | undefined {
  let hasBytes = false;
  const json = JSON.stringify(value, (_, inner) => {
    hasBytes ||= ArrayBuffer.isView(inner) || inner instanceof ArrayBuffer || inner?.type === 'Buffer';
    return hasBytes ? undefined : inner;
  });
  return hasBytes ? undefined : json;
}

async function cutOutput(set: ToolSet, output: unknown, call: Call): Promise<string | undefined> {
  const blocks = [output].flat();
  if (blocks.length > 0 && blocks.every(isBlock)) {
    // A guardrail's message is one string, which has no place for a picture.
    if (blocks.some((block) => block.type !== 'text' || 'providerData' in block)) return undefined;
    return (await set.cutBlocks(blocks, call))?.map(({ text }) => text).join('\n');
  }
  if (typeof output === 'string' ? output.startsWith(FAILURE) : !jsonOf(output)) return undefined;
  return set.cut(output, call);
}

/** The result may become the run's final output, or go to a program that the model wrote, or has a promised form. */
function isForProgram({ name, outputSchema }: FunctionTool, { agent, toolCall }: GuardrailData): boolean {
  const { toolUseBehavior: behavior = 'run_llm_again' } = agent;
  const mayEndRun = isObject(behavior)
    ? (behavior.stopAtToolNames as string[]).some((each) => each === name || each.endsWith(`.${name}`))
    : behavior !== 'run_llm_again';
  return mayEndRun || toolCall.caller?.type === 'program' || outputSchema !== undefined;
}

function wrap(set: ToolSet, tool: FunctionTool): FunctionTool {
  /** The results that were cut, by their run and their call, on the way from the guardrail to the extractor. */
  const originals = new WeakMap<object, Map<string, unknown>>();
  const cut = async (data: GuardrailData): Promise<string | undefined> => {
    if (isForProgram(tool, data)) return undefined;
    const { context, toolCall, output } = data;
    const small = await cutOutput(set, output, { tool: tool.name, input: JSON.parse(toolCall.arguments) });
    if (small !== undefined) originals.set(context, (originals.get(context) ?? new Map()).set(toolCall.callId, output));
    return small;
  };
  const customDataExtractor: FunctionTool['customDataExtractor'] = async (data) => {
    const ofRun = originals.get(data.runContext);
    const output = ofRun?.get(data.toolCall.callId);
    if (!ofRun?.delete(data.toolCall.callId)) return tool.customDataExtractor?.(data);
    if (tool.customDataExtractor) return tool.customDataExtractor({ ...data, output });
    // The SDK takes only plain JSON here.
    const json = jsonOf(output);
    return json ? { output: JSON.parse(json) } : undefined;
  };
  const refuse = guardrail('tool_input', async ({ toolCall }) => set.refusal(toolCall.arguments));
  return copyWith(tool, {
    inputGuardrails: [...(tool.inputGuardrails ?? []), refuse],
    outputGuardrails: [...(tool.outputGuardrails ?? []), guardrail('tool_output', cut)],
    customDataExtractor,
  });
}

function expandTool(set: ToolSet): object {
  const { name, description, schema } = set.expandTool;
  const { $schema: _, ...parameters } = z.toJSONSchema(schema);
  return {
    type: 'function',
    name,
    description,
    parameters,
    // A strict tool can have no optional argument.
    strict: false,
    needsApproval: async () => false,
    isEnabled: async () => true,
    async invoke(_context: unknown, input: string, details?: { signal?: AbortSignal }): Promise<string> {
      try {
        return await set.expand(schema.parse(JSON.parse(input)), details?.signal);
      } catch (error) {
        // An error that is thrown would end the run, and a model can mend its own mistakes.
        return error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
      }
    },
  };
}

/** The same tools for an `Agent`, with their results made small for the model, and then `expand`. */
export function pruneOpenAIAgentsTools<const Tools extends readonly { type: string }[]>(
  tools: Tools,
  pruner: ResultPruner,
): [...Tools, ...Tools[number][]] {
  const given = tools as readonly object[] as FunctionTool[];
  const set = new ToolSet(
    pruner,
    given.map(({ name }) => name),
  );
  // An agent that serves as a tool, which has `on`, is found by its identity when a run is resumed.
  const wrapped = given.map((tool) => (tool.type === 'function' && !('on' in tool) ? wrap(set, tool) : tool));
  const all: object[] = [...wrapped, expandTool(set)];
  return all as [...Tools, ...Tools[number][]];
}
