// Fits results to the MCP client that asks. rules.d/mcp-clients.yaml says what each one can take.
import { matchesGlob } from '../prune/paths.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { PackDefinition } from '../rules/schema.ts';
import { smallerBudget } from '../text/budget.ts';
import type { Answer, CallContext } from './answer.ts';
import type { PruningServices } from './services.ts';

export type McpClient = PackDefinition['mcpClients'][number];

/** The entry for the name in a client's `clientInfo`. A later layer's entries come first. */
export function findMcpClient({ files }: RuleSet, clientName: string | undefined): McpClient | undefined {
  if (typeof clientName !== 'string') return undefined;
  const matches = (pattern: string): boolean => matchesGlob(pattern.toLowerCase().split('*'), clientName.toLowerCase());
  return files
    .toReversed()
    .flatMap(({ definition }) => definition.mcpClients)
    .find(({ name }) => name.some(matches));
}

/** The same services, with the default budget brought within the client's cap. */
export const withinCap = <Services extends PruningServices>(services: Services, client?: McpClient): Services =>
  client && services.budgetIsDefault
    ? { ...services, budget: smallerBudget(services.budget, client.maxResult) }
    : services;

/** The first block of a result, with a line after it if the client would fail on it as it is. */
export function firstBlockFor(client: McpClient | undefined, text: string): string {
  if (!client?.onlyJsonObjects || /^\s*\{/.test(text)) return text;
  try {
    // The client decides by this very test, which also accepts a lone number.
    JSON.parse(text);
    return `${text}\n(end of JSON)`;
  } catch {
    return text;
  }
}

/** Runs one of our own tools for the client that called it. */
export async function answerClient<Services extends PruningServices>(
  services: Services,
  { clientName, program }: CallContext,
  work: (services: Services) => Answer | Promise<Answer>,
): Promise<Answer> {
  const client = findMcpClient(services.pruner.rules, clientName);
  const level = program && services.levelIsDefault ? 'lean' : services.level;
  const answer = await work({ ...withinCap(services, client), level });
  return { ...answer, text: firstBlockFor(client, answer.text) };
}
