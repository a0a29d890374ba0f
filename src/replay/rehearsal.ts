// Runs a result past the real hook, over a pruner that stores and counts nothing, and tells what became of it.
import { Hook, type HookOptions } from '../agents/hook.ts';
import { DEADLINE_MS } from '../agents/names.ts';
import { type Skips, skipsCommand, skipsTool } from '../agents/skips.ts';
import type { Chosen } from '../engine/budget.ts';
import type { Draft } from '../engine/draft.ts';
import type { Budget, Reader, Source } from '../engine/engine.ts';
import type { Choice } from '../engine/policy/choose.ts';
import { Pruner, type PrunerParts } from '../engine/pruner.ts';
import { MARKER_KEY } from '../prune/marker.ts';
import { cutResult } from '../results/result.ts';
import { findMcpClient, withinCap } from '../tools/mcp-client.ts';
import type { PruningServices } from '../tools/services.ts';
import type { Result, WaysIn } from './steps.ts';
import { grouped, type Untouched } from './untouched.ts';

/** What Prunewire would have done with a result. */
export interface Rehearsed {
  /** What the model would have read. */
  text: string;
  /** Absent if the text has changed. */
  untouched?: Untouched | undefined;
  /** What the policy chose for each of its documents. */
  choices: Choice[];
  /** Its documents, each with its outcome. */
  drafts: Draft[];
}

/** The settings of the two ways in. */
export interface Stage {
  parts: Pick<PrunerParts, 'rules' | 'originals'>;
  hook: Pick<HookOptions, 'level' | 'skips' | 'budget' | 'ownTools' | 'maxBody'>;
  wrap: PruningServices;
}

/** Notes its work on one result, and commits none of it. */
class DryPruner extends Pruner {
  readonly choices: Choice[] = [];
  drafts: Draft[] = [];

  override choose(source: Source, reader: Reader): Choice {
    const choice = super.choose(source, reader);
    this.choices.push(choice);
    return choice;
  }

  override async cutAll(all: Chosen[], budget: Budget, signal?: AbortSignal): Promise<Draft[]> {
    this.drafts = await super.cutAll(all, budget, signal);
    return this.drafts;
  }

  override async commitAll(drafts: Draft[]): Promise<boolean> {
    this.drafts = drafts;
    return true;
  }
}

function waysInOver(pruner: Pruner, stage: Stage): WaysIn {
  return {
    hook: new Hook({
      ...stage.hook,
      pruner,
      obstacles: () => [],
      warnings: new Set(),
      maxWriteCheck: 0,
      dryRun: false,
    }),
    async wrap(client, { mcp, input }, given, markerAside) {
      if (!mcp || stage.hook.ownTools.includes(mcp.name)) return undefined;
      const { level, budget, expandName } = withinCap(stage.wrap, findMcpClient(pruner.rules, client));
      const reader = { level, budget, expandName, markerAside };
      const call = { tool: mcp.name, server: mcp.server, input };
      const { changed, texts, drafts } = await cutResult(pruner, call, given, reader);
      if (!changed || !(await pruner.commitAll(drafts))) return undefined;
      return texts.flatMap((written) => [written?.text, written?.aside].filter((text) => text !== undefined));
    },
  };
}

/** A marker in JSON, or on a line of its own. */
const MARKED = new RegExp(String.raw`"${MARKER_KEY}\\*": ?\\*"|^${MARKER_KEY}: `, 'm');

/** Why a result would not even be read. */
function passedOver(
  { call: { mcp, command }, failed, text, unreachable }: Result,
  hook: Hook,
  skips: Skips,
): Untouched | undefined {
  if (unreachable) return unreachable;
  if (!mcp && command === undefined) return 'agent-tool';
  if (command !== undefined && skipsCommand(skips, command)) return 'left-alone';
  if (command !== undefined && !hook.mayCut(command)) return 'not-api';
  if (failed) return 'failed';
  return MARKED.test(text) ? 'already-pruned' : undefined;
}

function reasonOf({ drafts, choices }: DryPruner): Untouched {
  const [largest] = drafts.toSorted((one, other) => other.bytes.length - one.bytes.length);
  if (largest) return largest.outcome.kind === 'skipped' ? largest.outcome.reason : 'no-saving';
  return choices.find(({ reason }) => reason)?.reason ?? 'not-data';
}

function reasonFor({ code, name }: NodeJS.ErrnoException): Untouched {
  if (code === 'cancelled' || name === 'TimeoutError') return 'too-costly';
  return code === 'ENOENT' || code === 'EACCES' ? 'not-saved' : 'internal-error';
}

export async function rehearse(result: Result, stage: Stage): Promise<Rehearsed> {
  const pruner = new DryPruner({ ...stage.parts, workTimeout: 2 * DEADLINE_MS });
  const waysIn = waysInOver(pruner, stage);
  let untouched: Untouched | undefined;
  let text: string | undefined;
  try {
    untouched = passedOver(result, waysIn.hook, stage.hook.skips);
    text = untouched ? undefined : await result.rerun(waysIn);
  } catch (error) {
    // As in the agent, an output that the hook fails on passes as it is.
    untouched = reasonFor(error as NodeJS.ErrnoException);
  }
  const { choices, drafts } = pruner;
  if (text !== undefined) return { text, choices, drafts };
  const { mcp } = result.call;
  // Where there is no hook, the result has been past `mcp wrap` and the policy has been asked.
  if (mcp && choices.length === 0 && skipsTool(stage.hook.skips, mcp.name, mcp.server)) untouched ??= 'left-alone';
  return { text: result.text, untouched: grouped(untouched ?? reasonOf(pruner)), choices, drafts };
}
