import type { Level } from '../engine/engine.ts';
import type { Pruner } from '../engine/pruner.ts';
import type { Savings } from '../report/savings.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { History } from './record/history.ts';

/** One way to get a first request, as a line to paste into a shell. */
export interface Suggestion {
  about: string;
  command: string;
}

export interface Welcome {
  suggestions: Suggestion[];
  /** The token as the commands spell it, if they hold it, so that the page can keep it off the screen. */
  secret?: string | undefined;
}

/** Writes commands for the user's shell. */
export interface ShellWriter {
  quote(word: string): string;
  /** Saves a text as a file, and makes its folder if need be. */
  save(file: string, text: string): string;
  /** Adds a host to those that clients reach directly. */
  bypass(host: string): string;
}

/** What the page's routes run on. */
export interface Dashboard {
  history: History;
  savings: Savings;
  /** Absent where the page is served by itself. */
  proxy?: { pruner: Pruner; dryRun: boolean } | undefined;
  /** The rules in force now. */
  rules(): RuleSet;
  /** The level of the proxy at `address`. */
  level: Level;
  shell: ShellWriter;
  workTimeout: number;
  /** Where clients reach this proxy or, failing one, where `serve` would listen. */
  address: string;
  hasToken: boolean;
  /** The folder of the user's own packs. */
  rulesFolder: string | undefined;
  welcome: Welcome;
}
