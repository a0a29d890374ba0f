// Runs a result past the real hook, over a pruner that stores and counts nothing, and tells what became of it.
import { Hook, type HookOptions } from '../agents/hook.ts';
import { DEADLINE_MS } from '../agents/names.ts';
import type { Chosen } from '../engine/budget.ts';
import type { Choice } from '../engine/choose.ts';
import type { Draft } from '../engine/draft.ts';
import type { Budget, Reader, Source } from '../engine/engine.ts';
import { Pruner, type PrunerParts } from '../engine/pruner.ts';
import { explainReason, REASONS, type Reason } from '../engine/reasons.ts';
import { MARKER_KEY } from '../prune/marker.ts';
import type { Result } from './steps.ts';

const OWN_REASONS = {
  'agent-tool': "the agent's own tools, which read, search and edit files",
  'not-api': 'commands that are not API clients, such as builds, tests and grep',
  'not-data': 'text that holds no data which we can read',
  'no-hook': "commands in Codex, whose output we cannot replace. Only its MCP servers can go behind 'mcp wrap'",
  scripted: "calls that a script made, whose results went to that script's code",
  'not-saved': 'the agent saved the whole output to a file, which is gone',
  'already-pruned': 'Prunewire has cut it already',
} as const;

/** Why a result stays as it is. */
export type Untouched = Reason | keyof typeof OWN_REASONS;

export const explainUntouched = (why: Untouched): string =>
  why in REASONS && !(why in OWN_REASONS) ? explainReason(why as Reason) : OWN_REASONS[why as keyof typeof OWN_REASONS];

/** What Prunewire would have done with a result. */
export interface Rehearsed {
  /** What the model would have read. */
  text: string;
  /** Absent if the text has changed. */
  untouched?: Untouched | undefined;
  /** What the policy chose for each of its documents. */
  choices: Choice[];
  /** The documents that were cut or folded. */
  cuts: Draft[];
}

/** Notes its work on one result, and commits none of it. */
class DryPruner extends Pruner {
  readonly choices: Choice[] = [];
  readonly drafts: Draft[] = [];
  readonly committed: Draft[] = [];

  override choose(source: Source, reader: Reader): Choice {
    const choice = super.choose(source, reader);
    this.choices.push(choice);
    return choice;
  }

  override async cutAll(all: Chosen[], budget: Budget, signal?: AbortSignal): Promise<Draft[]> {
    const drafts = await super.cutAll(all, budget, signal);
    this.drafts.push(...drafts);
    return drafts;
  }

  override async commitAll(drafts: Draft[]): Promise<boolean> {
    this.committed.push(...drafts);
    return true;
  }
}

/** A marker in JSON, or on a line of its own. */
const MARKED = new RegExp(`"${MARKER_KEY}\\\\*": ?\\\\*"|^${MARKER_KEY}: `, 'm');

/** Why the hook would not even be asked. */
function passedOver({ call, failed, text, unreachable }: Result): Untouched | undefined {
  if (unreachable) return unreachable;
  if (call.by === 'agent') return 'agent-tool';
  if (failed) return 'failed';
  return MARKED.test(text) ? 'already-pruned' : undefined;
}

function reasonOf({ drafts, choices }: DryPruner): Untouched {
  const [largest] = drafts.toSorted((one, other) => other.bytes.length - one.bytes.length);
  if (largest) return largest.outcome.kind === 'skipped' ? largest.outcome.reason : 'no-saving';
  return choices.find(({ reason }) => reason)?.reason ?? 'not-data';
}

export interface RehearsalOptions extends Pick<HookOptions, 'level' | 'budget' | 'ownTools' | 'maxBody'> {
  parts: Pick<PrunerParts, 'rules' | 'originals'>;
}

export async function rehearse(result: Result, { parts, ...options }: RehearsalOptions): Promise<Rehearsed> {
  const pruner = new DryPruner({ ...parts, workTimeout: 2 * DEADLINE_MS });
  const left = (untouched: Untouched): Rehearsed => ({
    text: result.text,
    untouched,
    choices: pruner.choices,
    cuts: [],
  });
  const early = passedOver(result);
  if (early) return left(early);
  const hook = new Hook({
    ...options,
    pruner,
    obstacles: () => [],
    warnings: new Set(),
    maxWriteCheck: 0,
    dryRun: false,
  });
  const { by, input } = result.call;
  if (by === 'shell' && !hook.mayCut((input as { command: string }).command)) return left('not-api');
  try {
    const text = await result.rerun({ hook, pruner });
    if (text === undefined) return left(reasonOf(pruner));
    return { text, choices: pruner.choices, cuts: pruner.committed.filter(({ outcome }) => outcome.kind === 'pruned') };
  } catch (error) {
    // As in the agent, an output that the hook fails on passes as it is.
    const { code, name } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return left('not-saved');
    return left(code === 'cancelled' || name === 'TimeoutError' ? 'too-costly' : 'internal-error');
  }
}
