// What Prunewire knows of one agent runtime.
import type { Budget } from '../engine/engine.ts';
import type { Hook, Moment, Obstacle } from './hook.ts';

/** Where an agent runs, and how it was started. */
export interface Place {
  env: Readonly<Record<string, string | undefined>>;
  /** The user's home folder. */
  home: string;
  cwd: string;
  args: string[];
  /** The user's hooks that change no output, by their commands or files, which may hold `*`. */
  harmlessHooks?: string[] | undefined;
  now?: Moment | undefined;
}

/** How an agent starts one of our processes. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Our part of one file: all of it, or an entry among the user's own. */
export interface Entry {
  file: string;
  /** Where a file has a second entry of ours, that one has a name, and so a receipt of its own. */
  name?: string;
  /** `stale` is ours but for another installation, and `foreign` is something of the user's in our place. */
  stateIn(text: string): 'absent' | 'current' | 'stale' | 'foreign';
  /** Gives the file's text with our part in it. An absent file is an empty text. A stale part keeps the user's additions. */
  add(text: string): string;
  remove(text: string): string;
}

/** Answers one of an agent's events. It never rejects. */
export type Answer = (event: Record<string, unknown>) => Promise<object | undefined>;

export interface Attachment {
  /** Texts, by their paths. */
  files: Record<string, string>;
  /** The agent's further variables, and all its arguments. */
  env?: Record<string, string>;
  args: string[];
}

/** An agent whose hooks can replace a tool's output. */
export interface Hooking {
  /** What the agent lets through of an MCP result, unless its settings say otherwise. */
  resultCap: Budget;
  /** What gives the agent the hook for one run, whose files go in `folder`. */
  attach(launch: Launch, folder: string, place: Place): Attachment;
  /** Those of the agent's arguments that `obstacles` reads. */
  argsThatMatter?(args: string[]): string[];
  obstacles(place: Place): Obstacle[];
  /** Whether its settings turn on a sandbox that is weaker when the agent has a proxy. */
  sandboxed?(place: Place): boolean;
  /** Answers one of the agent's events, in the agent's own terms. */
  answer(hook: Hook, event: object): Promise<object | undefined>;
  /** The key of an answer under which the user is shown our warnings. By default `notice`. */
  noticeKey?: string;
  /** For an agent whose events do not come over MCP: starts taking them, and gives the function that stops. */
  listen?(answer: Answer, underRun: boolean): Promise<() => void>;
}

export interface Agent {
  title: string;
  /** Without it, the agent is given the sidecar. */
  hooking?: Hooking;
  /** What `setup` writes. */
  entries(launch: Launch, place: Place): Entry[];
}
