import { z } from 'zod';
import { ownTool } from './own-tool.ts';
import type { PruningServices } from './services.ts';
import type { Tool } from './tool.ts';

export const maxTokens = z.int().min(1).optional();

export const EXPAND_DESCRIPTION =
  'Get back the original of a result marked _pruned, or a part of it. Long text comes in pages. ' +
  'A result with _folded is read without it: _rows are objects keyed by _columns, a key that an object lacks is in ' +
  '_folded under its jq path, _same is the path of an equal value, and _json is JSON in a string. The original has none of these.';

export const expandSchema = z.object({
  handle: z.string().max(20_000).describe("From a _pruned marker; or that marker's URL"),
  jq: z.string().optional().describe('Filter for a JSON original, such as .items[20:40]'),
  start_line: z.int().min(1).optional(),
  end_line: z.int().min(1).optional(),
  offset: z.int().min(0).optional().describe('Characters to skip; a page names the next offset'),
  length: z.int().min(1).optional().describe('Most characters to return'),
  max_tokens: maxTokens,
});

/** Keyed by `run`, which stays the same when a user copies a tool to change its description. */
const servicesByRun = new WeakMap<Tool['run'], PruningServices>();

/** If this tool is an `expand`: its services, which hold the originals that it gives back. */
export const servicesOf = (tool: Tool): PruningServices | undefined => servicesByRun.get(tool.run);

export function expandTool(services: PruningServices): Tool {
  const tool = ownTool(services, services.expandName, EXPAND_DESCRIPTION, expandSchema, async (call, args) =>
    (await import('./expand.ts')).expand(call, args),
  );
  servicesByRun.set(tool.run, services);
  return tool;
}

/** `expand`, or another name where some other tool has that one. */
export function freeExpandName(taken: (name: string) => boolean): string {
  let name = 'expand';
  for (let count = 1; taken(name); count++) name = count === 1 ? 'prunewire_expand' : `prunewire_expand_${count}`;
  return name;
}
