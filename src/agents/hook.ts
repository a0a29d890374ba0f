// What the hook does before and after a tool call, in terms that all agents share.
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import type { Budget, Level } from '../engine/engine.ts';
import { refusalOf, type WriteBack } from '../engine/guard/guard.ts';
import type { Pruner } from '../engine/pruner.ts';
import { writeBackIn } from '../results/command-guard.ts';
import { passOfDrafts } from '../results/pass.ts';
import { type CutResult, cutResult, joined, mayCut, type Call as ResultCall } from '../results/result.ts';
import { smallerBudget } from '../text/budget.ts';
import { DEADLINE_MS } from './names.ts';
import { type Skips, skipsCommand, skipsTool } from './skips.ts';

/** Something in the user's set-up that keeps the hook from some tools' output. */
export interface Obstacle {
  /** A sentence for the user. */
  why: string;
  affects(tool: string, pastCap?: boolean): boolean;
}

/** Where a conversation is at one of its events. */
export interface Moment {
  cwd: string;
  /** The file that records it. */
  transcript: string;
}

export interface HookOptions {
  pruner: Pruner;
  level: Level;
  /** The user's own, which the agent's cap may lower. */
  budget: Budget;
  skips: Skips;
  obstacles(now: Moment | undefined): Obstacle[];
  /** The names of the sidecar's tools, whose results have been cut as the model asked. */
  ownTools: string[];
  /** For the user. Each is shown once. */
  warnings: Set<string>;
  maxBody: number;
  maxWriteCheck: number;
  dryRun: boolean;
}

/** One tool's output, as the agent is about to hand it to the model. */
export interface Output {
  /** The tool's name, as the agent's hooks match it. */
  tool: string;
  /** What the agent lets through. */
  cap: Budget;
  /** Past that cap: all that the model would get. */
  preview?: string | undefined;
  now?: Moment | undefined;
  /** False if this model lacks `expand`, which every marker promises. */
  canExpand?: boolean;
}

/** A call of an MCP tool. */
export interface Call {
  /** As its own server names it. */
  name: string;
  /** As the user named it in the agent's settings. */
  server?: string | undefined;
  args: unknown;
}

/** What a model is about to do. */
export type Action = Call | { command: string; cwd: string };

/** A block of an MCP result. */
export interface Block {
  type: string;
  text?: string;
}

const EXPAND = 'expand';
const NO_EXPAND = `an output was left as it was, because the list of tools of the model that reads it lacks ${EXPAND}.`;

export class Hook {
  readonly #options: HookOptions;
  #shown = 0;

  constructor(options: HookOptions) {
    this.#options = options;
  }

  /** The warnings that the agent has yet to show. */
  takeNotices(): string | undefined {
    const fresh = [...this.#options.warnings].slice(this.#shown);
    this.#shown += fresh.length;
    return fresh.map((warning) => `Prunewire: ${warning}`).join('\n') || undefined;
  }

  /** The file in which an agent saved a whole output, unless it is too large or is not text. */
  async readSaved(file: string): Promise<string | undefined> {
    if ((await stat(file)).size > this.#options.maxBody) return undefined;
    const bytes = await readFile(file);
    return isUtf8(bytes) ? bytes.toString() : undefined;
  }

  /** Why a command must not run, or a call be made, if there is a reason. */
  async refusal(action: Action): Promise<string | undefined> {
    const found = this.#options.dryRun ? undefined : await this.#writeBackIn(action);
    return found && refusalOf(found, EXPAND);
  }

  /** Whether a command's output may be cut, and so is needed whole. */
  mayCut(command: string): boolean {
    return mayCut(this.#options.pruner, { command }) && !skipsCommand(this.#options.skips, command);
  }

  /** What the model should get in place of a command's output, if anything. `read` gives the whole output. */
  async cutPrinted(
    command: string,
    read: () => Promise<string | undefined>,
    output: Output,
  ): Promise<string | undefined> {
    const text = this.mayCut(command) ? await read() : undefined;
    const [written] = (text && (await this.#cut({ command }, [text], output))) || [];
    return written && joined(written);
  }

  /** The same for the result of a call. */
  async cutResult({ name, server, args }: Call, blocks: Block[], output: Output): Promise<Block[] | undefined> {
    const texts = blocks.flatMap(({ type, text }) => (type === 'text' ? (text ?? '') : []));
    const call = { tool: name, server, input: args };
    const written =
      this.#isOurs(name) || skipsTool(this.#options.skips, name, server)
        ? undefined
        : await this.#cut(call, texts, output);
    if (!written) return undefined;
    return blocks.flatMap((block) => {
      if (block.type !== 'text') return block;
      const { text, aside } = written.shift() ?? {};
      return [text, aside].flatMap((each) => (each === undefined ? [] : { ...block, text: each }));
    });
  }

  async #cut(call: ResultCall, texts: string[], output: Output): Promise<CutResult['texts'] | undefined> {
    const { pruner, level, budget, dryRun } = this.#options;
    const signal = AbortSignal.timeout(DEADLINE_MS);
    const reader = {
      level,
      budget: smallerBudget(budget, output.cap),
      expandName: EXPAND,
      markerAside: true,
      savesOverflow: true,
    };
    const cut = await cutResult(pruner, call, texts, reader, signal);
    if (!cut.changed || this.#isObstructed(output)) {
      pruner.notePass(cut.changed ? passOfDrafts(cut.drafts, 'obstructed') : cut.pass);
      return undefined;
    }
    // The agent has stopped waiting, and its model gets the output as it was.
    signal.throwIfAborted();
    const stored = await pruner.commitAll(cut.drafts, { previewed: output.preview !== undefined });
    if (!stored) pruner.notePass(passOfDrafts(cut.drafts, 'not-stored'));
    return stored && !dryRun ? cut.texts : undefined;
  }

  async #writeBackIn(action: Action): Promise<WriteBack | undefined> {
    const { pruner, maxWriteCheck } = this.#options;
    if ('command' in action) return writeBackIn(pruner, action.command, action.cwd, maxWriteCheck);
    const json = Buffer.from(JSON.stringify(action.args ?? {}));
    return this.#isOurs(action.name) || json.length > maxWriteCheck ? undefined : pruner.findWriteBack(json);
  }

  #isOurs(name: string): boolean {
    // `mcp wrap` renames its `expand` where the server has one.
    return this.#options.ownTools.includes(name.replace(/^prunewire_(expand)(_\d+)?$/, '$1'));
  }

  /** Asked for each output, since the user may add a hook during the conversation. */
  #isObstructed({ tool, now, preview, canExpand = true }: Output): boolean {
    const obstacles = this.#options.obstacles(now).filter(({ affects }) => affects(tool, preview !== undefined));
    const found = canExpand ? obstacles.map(({ why }) => why) : [NO_EXPAND];
    for (const why of found) this.#options.warnings.add(why);
    return found.length > 0;
  }
}
