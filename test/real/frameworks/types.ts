// This file is only compiled.
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { Agent, tool as agentTool, webSearchTool } from '@openai/agents';
import { tool as aiTool, generateText } from 'ai';
import { tool as chainTool, createAgent } from 'langchain';
import { createPruner } from 'prunewire';
import { pruneAiSdkTools, pruneLangChainTools, pruneOpenAIAgentsTools } from 'prunewire/frameworks';
import { z } from 'zod';

const pruner = await createPruner();
const schema = z.object({ id: z.number() });
const execute = async ({ id }: { id: number }) => ({ id, total: 5 });

const tools = pruneAiSdkTools({ order: aiTool({ inputSchema: schema, execute }) }, pruner);
const { staticToolResults } = await generateText({ model: 'any', tools, prompt: '', activeTools: ['order', 'expand'] });
for (const result of staticToolResults) {
  if (result.toolName === 'expand') result.output.trim();
  else result.output.total.toFixed();
  // @ts-expect-error the output keeps its type
  if (result.toolName === 'order') result.output.missing;
}
export const renamed = pruneAiSdkTools({ expand: aiTool({ inputSchema: schema, execute }) }, pruner).prunewire_expand;

const order = agentTool({ name: 'order', description: '', parameters: schema, execute });
const forAgent = pruneOpenAIAgentsTools([order, webSearchTool()], pruner);
export const first: typeof order = forAgent[0];
export const agent = new Agent({ name: 'a', tools: forAgent });
export const again = new Agent({ name: 'b', tools: pruneOpenAIAgentsTools(agent.tools, pruner) });

const forChain = pruneLangChainTools([chainTool(execute, { name: 'order', schema })], pruner);
export const chain = createAgent({ model: 'any', tools: forChain });
export const node = new ToolNode(forChain);
(await forChain[0].invoke({ id: 1 })).total.toFixed();
// @ts-expect-error the input keeps its type
await forChain[0].invoke({ id: 'one' });
