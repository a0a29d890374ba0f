import type { ToolDescription } from '../tools/tool.ts';
import type { Introspection } from '../tools/toolbox.ts';

type Schema = ToolDescription['inputSchema'];

/** The `tools` of a Chat Completions request. */
export function toOpenAITools({ tools }: Pick<Introspection, 'tools'>): {
  type: 'function';
  function: { name: string; description: string; parameters: Schema };
}[] {
  return tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }));
}

/** The `tools` of a Messages request. */
export function toAnthropicTools({
  tools,
}: Pick<Introspection, 'tools'>): { name: string; description: string; input_schema: Schema }[] {
  return tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
}
