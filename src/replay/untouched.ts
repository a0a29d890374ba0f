// Why a result stays as it is.
import { explainReason, type Reason } from '../engine/reasons.ts';

/** Replay's own reasons, and those of the engine that it words for a tool's result. */
const EXPLANATIONS = {
  'agent-tool': "the agent's own tools, such as those that read, search and edit files",
  'not-api': 'commands that are not API clients, such as builds, tests and grep',
  'not-data': 'text in which we find no data',
  'no-saving': 'data in which no rule finds enough to cut, and too little repeats to fold',
  'raw-content': 'files, which must arrive byte for byte',
  'left-alone': 'what your settings tell the hook to leave alone',
  failed: 'calls that failed',
  'already-pruned': 'results that Prunewire had cut already',
  'no-hook': 'commands in Codex, whose output cannot be replaced',
  scripted: 'what a script printed, whose own calls we cannot see',
  'not-saved': 'outputs whose whole text is no longer saved',
} as const;

export type Untouched = Reason | keyof typeof EXPLANATIONS;

/** To a user, these are all one. */
const NO_SAVING: Untouched[] = ['no-pack', 'no-rule', 'other-shape', 'nothing-to-cut', 'no-marker-place'];

export const grouped = (reason: Untouched): Untouched => (NO_SAVING.includes(reason) ? 'no-saving' : reason);

export const explainUntouched = (reason: string): string =>
  EXPLANATIONS[reason as keyof typeof EXPLANATIONS] ?? explainReason(reason as Reason);
