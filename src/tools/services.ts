import type { Budget, Level } from '../engine/engine.ts';
import type { Pruner } from '../engine/pruner.ts';
import type { McpClient } from '../rules/schema.ts';
import { tokenBudget } from '../text/budget.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { CallContext } from './answer.ts';

/** The budget of a result, unless a setting or the call gives one. */
export const DEFAULT_TOKENS = 20_000;

export interface ReadingLimits {
  timeoutMs: number;
  maxBody: number;
  /** For all bodies that are being read at once. */
  maxBuffered: number;
}

/** What it takes to cut a tool's result and to give the original back. */
export interface PruningServices {
  pruner: Pruner;
  /** The name under which the reader finds `expand`. */
  expandName: string;
  /** The level and the budget of a result, unless the call says. */
  level: Level;
  budget: Budget;
  /** No one has chosen the level, so a program gets `lean`, whose paths are the original's. */
  levelIsDefault?: boolean | undefined;
  /** No one has chosen the budget, so it gives way to the cap of a client that names itself. */
  budgetIsDefault?: boolean | undefined;
  /** The caps that a client's user has set. Only where the client started us, so that we can read its settings. */
  capsSetFor?: ((client: McpClient) => Budget) | undefined;
  /** The way to a proxy on this machine, for the originals that it holds. */
  localProxy?: { upstream(): Promise<Upstream>; limits: ReadingLimits };
}

/** Everything that the built-in tools are given. What is slow to load is behind a function. */
export interface ToolServices extends PruningServices {
  maxInput: number;
  fetch: ReadingLimits & {
    upstream(): Promise<Upstream>;
    /** The value of the variable that a pack names for its key. */
    secret(variable: string): string | undefined;
    userAgent: string;
    redirects: number;
    perMinute: number;
  };
}

/** One call of a tool: who makes it, and the services with that caller's level and budget. */
export type Call<Services = PruningServices> = Services & CallContext;

export const budgetOf = (services: PruningServices, args: { max_tokens?: number | undefined }): Budget =>
  tokenBudget(args.max_tokens) ?? services.budget;
