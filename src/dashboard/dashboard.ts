import type { Level } from '../engine/engine.ts';
import type { Pruner } from '../engine/pruner.ts';
import type { Savings } from '../report/savings.ts';
import type { History } from './record/history.ts';

/** One way to get a first request, as a line to paste into a shell. */
export interface Suggestion {
  about: string;
  command: string;
}

export interface Welcome {
  suggestions: Suggestion[];
  /** The token, if the commands hold it, so that the page can keep it off the screen. */
  secret?: string | undefined;
}

/** What the page's routes run on. */
export interface Dashboard {
  history: History;
  savings: Savings;
  /** Absent where the page is served by itself. */
  proxy?: { pruner: Pruner; level: Level; dryRun: boolean } | undefined;
  workTimeout: number;
  /** Where clients reach this proxy or, failing one, where `serve` would listen. */
  address: string;
  hasToken: boolean;
  /** The folder of the user's own packs. */
  rulesFolder: string | undefined;
  welcome: Welcome;
}
