import { checkRule, type PruneRule } from '../rules/inline-rule.ts';

export type { PruneRule };

export interface ToolContext<Identity = unknown> {
  /** Aborts when the caller cancels or leaves. */
  signal: AbortSignal;
  /** What the server's `authenticate` returned. Undefined over stdio, and without that hook. */
  identity: Identity | undefined;
}

/** MCP's hints to the client, which may use them to decide whether to ask the user first. */
export interface ToolAnnotations {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

/** A zod 4 schema, by its outline only: comparing the whole types of two copies of zod exhausts the compiler. */
interface Schema<Args> {
  _zod: { output: Args };
}

export interface Tool<Args = unknown, Identity = unknown> {
  name: string;
  description?: string;
  /** Checks the arguments and gives them their types. Without it, any object is accepted. */
  schema?: Schema<Args>;
  prune?: PruneRule;
  annotations?: ToolAnnotations;
  /** Returns text, or any value that JSON can hold. What it throws reaches the caller as an error. */
  run(args: Args, context: ToolContext<Identity>): unknown;
}

/** A tool as introspection shows it. */
export interface ToolDescription {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties?: Record<string, object>; [keyword: string]: unknown };
  annotations?: ToolAnnotations;
}

/** The names that every model API accepts, less the two methods of MCP that could pass for one. */
const NAME = /^(?!(?:initialize|ping)$)[\w-]{1,64}$/;

/** Makes a tool of a function. A mistake in the definition throws here, rather than at the first call. */
export function defineTool<Args = Record<string, unknown>, Identity = unknown>(
  tool: Tool<Args, Identity>,
): Tool<Args, Identity> {
  if (typeof tool.name !== 'string' || !NAME.test(tool.name)) {
    throw new TypeError(
      `"${tool.name}" cannot name a tool. Use 1 to 64 letters, digits, _ and -, and neither initialize nor ping.`,
    );
  }
  if (typeof tool.run !== 'function') throw new TypeError(`The tool ${tool.name} needs a function as its \`run\`.`);
  if (tool.schema && !tool.schema._zod) throw new TypeError(`The schema of ${tool.name} must be a z.object of zod 4.`);
  try {
    if (tool.prune) checkRule(tool.prune);
  } catch (error) {
    throw new TypeError(`The prune rule of ${tool.name} is not valid: ${(error as Error).message}.`);
  }
  return tool;
}
