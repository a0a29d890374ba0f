// Fits results to the MCP client that asks. rules.d/mcp-clients.yaml says what each one can take.
import { matchesAny } from '../rules/matching.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { McpClient } from '../rules/schema.ts';
import { type Budget, smallerBudget } from '../text/budget.ts';
import type { PruningServices } from './services.ts';

export type { McpClient };

/** The entry for the name in a client's `clientInfo`. A later layer's entries come first. */
export function findMcpClient({ files }: RuleSet, clientName: string | undefined): McpClient | undefined {
  if (typeof clientName !== 'string') return undefined;
  const isNamed = (pattern: string): boolean => matchesAny([pattern.toLowerCase()], clientName.toLowerCase());
  return files
    .toReversed()
    .flatMap(({ definition }) => definition.mcpClients)
    .find(({ name }) => name.some(isNamed));
}

/** Whether a script made the call that has this `_meta`, and not the model itself. */
export const isScriptCall = (client: McpClient | undefined, meta: unknown): boolean =>
  Object.entries(client?.scriptMeta ?? {}).some(([key, pattern]) => {
    const value = (meta as Record<string, unknown> | undefined)?.[key];
    return typeof value === 'string' && matchesAny([pattern], value);
  });

/** How much of a cap that a user has set we use. A client counts tokens in its own way, and adds a few bytes and lines. */
const SHARE_OF_CAP = { tokens: 0.8, bytes: 0.975, lines: 0.95 };

/** A cap that the user has set replaces the table's. If it is in tokens, or raises the bytes, our default gives way too. */
function budgetFor({ budget, capsSetFor }: PruningServices, client: McpClient): Budget {
  const set = capsSetFor?.(client) ?? {};
  const cap = (unit: keyof Budget): number | undefined =>
    set[unit] ? Math.ceil(SHARE_OF_CAP[unit] * set[unit]) : client.maxResult[unit];
  const caps = { tokens: cap('tokens'), bytes: cap('bytes'), lines: cap('lines') };
  const raised = (caps.bytes ?? 0) > (client.maxResult.bytes ?? Infinity);
  return set.tokens || raised ? caps : smallerBudget(budget, caps);
}

/** The same services, with the default budget brought to the client's cap, and no saving claimed past that cap. */
export function withinCap<Services extends PruningServices>(services: Services, client?: McpClient): Services {
  if (!client) return services;
  const { tokens, bytes, lines } = services.capsSetFor?.(client) ?? {};
  const { maxResult } = client;
  const cap = { tokens: tokens ?? maxResult.tokens, bytes: bytes ?? maxResult.bytes, lines: lines ?? maxResult.lines };
  const budget = services.budgetIsDefault ? budgetFor(services, client) : services.budget;
  return { ...services, budget, pruner: services.pruner.with({ cap }) };
}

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
