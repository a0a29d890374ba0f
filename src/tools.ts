// `prunewire/tools`. Everything exported here is a promise, and none of it may load the proxy.
export { createToolClient, ToolCallError, type ToolClient, type ToolClientOptions } from './mcp/client.ts';
export { toAnthropicTools, toOpenAITools } from './mcp/converters.ts';
export { createToolServer, type ToolServer, type ToolServerOptions } from './mcp/tool-server.ts';
export { defineTool, type PruneRule, type Tool, type ToolContext, type ToolDescription } from './tools/tool.ts';
export type { Introspection } from './tools/toolbox.ts';
