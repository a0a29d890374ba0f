import { z } from 'zod';
import { ArgumentError, Problem } from '../http/errors.ts';
import { JobError } from '../workers/job.ts';
import { type Answer, Answered, type CallContext, ToolFailure } from './answer.ts';
import { defineTool, type Tool, type ToolDescription } from './tool.ts';

const MAX_ISSUES = 5;
const MAX_PATH_CHARS = 100;

export function describeTool({ name, description = '', schema, annotations }: Tool): ToolDescription {
  const { $schema: _, ...inputSchema } = z.toJSONSchema((schema as z.ZodType | undefined) ?? z.looseObject({}), {
    io: 'input',
    unrepresentable: 'any',
    // A model pays for every keyword, and these say nothing.
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (JSON.stringify(jsonSchema.propertyNames) === '{"type":"string"}') delete jsonSchema.propertyNames;
    },
  });
  if (inputSchema.type !== 'object') {
    throw new TypeError(`The schema of ${name} must describe an object, as z.object({ … }) does.`);
  }
  return { name, description, inputSchema, ...(annotations && { annotations }) } as ToolDescription;
}

/** A plain value as an answer. */
export function answerOf(value: unknown): Answer {
  if (value instanceof Answered) return value.answer;
  return typeof value === 'string' ? { text: value } : { text: JSON.stringify(value) ?? 'null', json: true };
}

function faultOf(tool: string, error: unknown): Answer {
  if (error instanceof ArgumentError) {
    return { fault: 'bad-arguments', text: `Invalid arguments for ${tool}. ${error.message}` };
  }
  if (error instanceof JobError && error.code === 'crashed') {
    return { fault: 'threw', text: `${tool} failed, which is a bug in Prunewire: ${error.message.split('\n')[0]}` };
  }
  if (error instanceof JobError && error.code !== 'failed') {
    return {
      fault: 'failed',
      text: `${tool} was stopped: ${error.message}. Try ${error.code === 'no-worker' ? 'again' : 'a smaller input'}.`,
    };
  }
  const text = error instanceof Error ? error.message : String(error);
  return { fault: error instanceof ToolFailure || error instanceof Problem ? 'failed' : 'threw', text };
}

/** Checks the arguments and runs the tool. Every failure is an answer, so it never rejects. */
export async function callTool(tool: Tool, args: unknown, context: CallContext): Promise<Answer> {
  try {
    const checked = await (tool.schema as z.ZodType | undefined)?.safeParseAsync(args);
    if (checked?.success !== false) return answerOf(await tool.run(checked ? checked.data : args, context));
    const issues = checked.error.issues
      .slice(0, MAX_ISSUES)
      .map(({ path, message }) => `${path.join('.').slice(0, MAX_PATH_CHARS) || 'arguments'}: ${message}`);
    return { fault: 'bad-arguments', text: `Invalid arguments for ${tool.name}. ${issues.join('; ')}` };
  } catch (error) {
    return faultOf(tool.name, error);
  }
}

export interface Introspection {
  name: string;
  version: string;
  tools: ToolDescription[];
}

/** Hears of each call once it has been answered. It is not told the arguments. */
export type CallListener = (tool: string, answer: Answer, ms: number) => void;

/** A named set of tools, which is all that a protocol needs to serve them. */
export class Toolbox {
  readonly introspection: Introspection;
  readonly #tools = new Map<string, Tool>();
  readonly #onCall: CallListener | undefined;

  constructor(name: string, version: string, tools: Tool[], onCall?: CallListener) {
    this.#onCall = onCall;
    for (const tool of tools) {
      if (this.#tools.has(tool.name)) throw new TypeError(`Two tools are called ${tool.name}. Rename one.`);
      this.#tools.set(tool.name, defineTool(tool));
    }
    this.introspection = { name, version, tools: tools.map(describeTool) };
  }

  find(name: string): Tool | undefined {
    return this.#tools.get(name);
  }

  async call(tool: Tool, args: unknown, context: CallContext): Promise<Answer> {
    const started = performance.now();
    const answer = await callTool(tool, args, context);
    this.#onCall?.(tool.name, answer, Math.round(performance.now() - started));
    return answer;
  }

  /** The names of a tool's arguments, in the order of its schema. */
  parametersOf(name: string): string[] {
    return Object.keys(this.introspection.tools.find((tool) => tool.name === name)?.inputSchema.properties ?? {});
  }

  explainUnknown(name: string): string {
    return `There is no tool called ${name.slice(0, 100)}. The tools are: ${[...this.#tools.keys()].join(', ')}.`;
  }
}
