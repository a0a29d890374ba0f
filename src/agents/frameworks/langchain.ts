// LangChain.js and LangGraph. A model's call gives a message, whose content is cut and whose artifact is the real result.
// A call by the application, with bare arguments, is left alone.
import type { ResultPruner } from '../../results/result-pruner.ts';
import { type Block, copyWith, type ExpandInput, isObject, ToolSet } from './tool-set.ts';

interface ToolCall {
  type: 'tool_call';
  id?: string;
  args: unknown;
}

interface Config {
  toolCall?: ToolCall;
  signal?: AbortSignal;
}

interface ToolMessage {
  content: string | Block[];
  status?: string;
  artifact?: unknown;
  lc_kwargs: object;
}

/** As much of a tool as is used. */
interface ChainTool {
  name: string;
  returnDirect?: boolean;
  responseFormat?: string;
  invoke(input: unknown, config?: Config): Promise<unknown>;
  /** Only a tool that was made from a function has it. */
  func?(...args: unknown[]): unknown;
}

type Run = (input: never, config: Config | undefined) => Promise<string> | string;
type MakeTool = (fields: { name: string; description: string; schema: object }, run: Run) => ChainTool;

const isMessage = (value: unknown): value is ToolMessage =>
  isObject(value) && 'tool_call_id' in value && 'lc_kwargs' in value;

/** A new one, since callbacks have been given the old. A message is serialised from `lc_kwargs`. */
const messageWith = (message: ToolMessage, changes: Partial<ToolMessage>): ToolMessage =>
  copyWith(message, { ...changes, lc_kwargs: { ...message.lc_kwargs, ...changes } });

const asError = (answer: unknown): unknown => (isMessage(answer) ? messageWith(answer, { status: 'error' }) : answer);

/** Our tools must be of the application's own copy of LangChain, so their class is taken from one of its tools. */
function toolMakerLike(tools: ChainTool[]): MakeTool | undefined {
  const ancestry = (value: object | null): object[] =>
    value ? [value, ...ancestry(Object.getPrototypeOf(value))] : [];
  // StructuredTool is the first class to have `call`.
  const base = tools.flatMap(ancestry).findLast((each) => Object.hasOwn(each, 'call') && Object.hasOwn(each, 'invoke'));
  const Class = (base ?? tools[0])?.constructor as (new (fields?: object) => ChainTool) | undefined;
  if (!Class) return undefined;
  // What `asTool` makes of a runnable.
  if (!base) return (fields, run) => new Class({ ...fields, bound: run });
  return (fields, run) =>
    Object.assign(new Class(), fields, {
      _call: async (input: never, _: unknown, config: Config) => run(input, config),
    });
}

/** Calls a tool. A message has the result only as text, so the value is caught on its way there, where that can be done. */
async function invoked(
  tool: ChainTool,
  input: unknown,
  config?: Config,
): Promise<{ answer: unknown; value?: unknown }> {
  let value: unknown;
  const func = async (...args: unknown[]): Promise<unknown> => {
    const result = await tool.func?.(...args);
    if (!isMessage(result) && !(isObject(result) && Symbol.asyncIterator in result)) value = result;
    return result;
  };
  const answer = await (tool.func ? copyWith(tool, { func }) : tool).invoke(input, config);
  return { answer, value };
}

function wrap(set: ToolSet, tool: ChainTool, make: MakeTool): ChainTool {
  const { name } = tool;
  async function invoke(input: unknown, config?: Config): Promise<unknown> {
    const isCall = isObject(input) && input.type === 'tool_call';
    if (!isCall && !config?.toolCall) return tool.invoke(input, config);
    const call = { tool: name, input: isCall ? input.args : input };
    const refusal = await set.refusal(call.input);
    if (refusal) {
      const refusing = make({ name, description: '', schema: set.expandTool.schema.partial() }, () => refusal);
      return asError(
        await refusing.invoke({ ...(isCall ? input : config?.toolCall), type: 'tool_call', args: {} }, config),
      );
    }

    const { answer, value } = await invoked(tool, input, config);
    // The result is the agent's own answer.
    if (tool.returnDirect) return answer;
    if (!isMessage(answer)) {
      // A command for the graph stays. Of anything else the caller will make a message.
      return isObject(answer) && answer.lc_direct_tool_output ? answer : ((await set.cut(answer, call)) ?? answer);
    }
    if (answer.status === 'error') return answer;
    const whole = answer.content;
    const artifact =
      tool.responseFormat === 'content_and_artifact' ? answer.artifact : (answer.artifact ?? value ?? whole);
    const content = await (Array.isArray(whole) ? set.cutBlocks(whole, call) : set.cut(whole, call));
    return content === undefined ? answer : messageWith(answer, { content, artifact });
  }
  return copyWith(tool, { invoke });
}

/** The same tools for `createAgent`, `ToolNode` or `bindTools`, with their results made small for the model, and then `expand`. */
export function pruneLangChainTools<const Tools extends readonly object[]>(
  tools: Tools,
  pruner: ResultPruner,
): [...Tools, ...Tools[number][]] {
  const given = tools as readonly object[] as ChainTool[];
  const set = new ToolSet(
    pruner,
    given.map(({ name }) => name),
  );
  // The others are descriptions of tools that the provider runs.
  const runs = (tool: ChainTool): boolean => 'lc_runnable' in tool;
  const make = toolMakerLike(given.filter(runs));
  const all = make && [
    ...given.map((tool) => (runs(tool) ? wrap(set, tool, make) : tool)),
    // With some middleware, an error that is thrown would end the run, and a model can mend its own mistakes.
    make(set.expandTool, (input: ExpandInput, config) =>
      set.expand(input, config?.signal).catch((error) => error.message),
    ),
  ];
  return (all ?? [...given]) as [...Tools, ...Tools[number][]];
}
