import type { Keeper as Storing } from '../exchange/keep.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { JobLimits } from '../workers/pool.ts';
import type { ToolContext } from './tool.ts';

/** What it takes to cut something and to give it back. */
export interface Keeper extends Storing {
  /** The name under which the reader finds `expand`. */
  expandName: string;
  /** The most tokens in a result, unless the call says. */
  budget: number;
  /** The way to a proxy on this machine, for the originals that it holds. */
  localProxy?: { upstream(): Promise<Upstream>; limits: ReadingLimits };
}

export interface ReadingLimits {
  timeoutMs: number;
  maxBody: number;
  /** For all bodies that are being read at once. */
  maxBuffered: number;
}

export interface PruningKit extends Keeper {
  rules(): RuleSet | Promise<RuleSet>;
}

/** Everything that the built-in tools are given. What is slow to load is behind a function. */
export interface Kit extends PruningKit {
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

export const limitsOf = ({ workTimeout }: Keeper, { signal }: ToolContext): JobLimits => ({
  timeoutMs: workTimeout,
  signal,
});

/** How every marker ends. */
export const recoveryOf = ({ expandName }: Keeper, handle: string): string => `${expandName} handle: ${handle}`;
