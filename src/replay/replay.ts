// Goes through saved conversations, and adds up what Prunewire would have done.
import { hash } from 'node:crypto';
import { countTokens } from '../text/tokens.ts';
import { labelsOf } from './labels.ts';
import { explainLoss } from './losses.ts';
import { Recall } from './recall.ts';
import { rehearse, type Stage } from './rehearsal.ts';
import { Ledger, type Report } from './report.ts';
import type { Result } from './steps.ts';
import { linesOf, type Transcript, type Watcher } from './transcripts.ts';

/** Remembers the latest texts that it was given, by a hash: at least this many, and at most twice as many. */
const REMEMBERED = 250_000;

class Seen {
  #latest = new Set<number>();
  #earlier = new Set<number>();

  /** Whether it was given this text before. */
  again(text: string): boolean {
    const key = Number.parseInt(hash('sha256', text).slice(0, 13), 16);
    if (this.#latest.has(key) || this.#earlier.has(key)) return true;
    if (this.#latest.add(key).size >= REMEMBERED) [this.#earlier, this.#latest] = [this.#latest, new Set()];
    return false;
  }
}

interface Run {
  stage: Stage;
  ledger: Ledger;
  /** Results and losses that have been counted, in any conversation. */
  counted: Seen;
}

/** One file. A subagent has its own, as it has its own context. */
class Conversation {
  readonly #run: Run;
  readonly #recall = new Recall<Pick<Result, 'name'> & { tool: string }>();
  readonly #results = new Seen();

  constructor(run: Run) {
    this.#run = run;
  }

  told(text: string): void {
    this.#recall.show(text);
  }

  async wrote(text: string, where: { file: string; line: number }): Promise<void> {
    const { stage, ledger, counted } = this.#run;
    for (const { value, draft, origin } of this.#recall.write(text)) {
      if (origin.name && counted.again(`lost ${origin.name} ${value}`)) continue;
      await ledger.addUsedLater(async () => ({
        ...(await explainLoss(stage.parts.rules(), value, draft)),
        tool: origin.tool,
        ...where,
      }));
    }
  }

  async got(result: Result): Promise<void> {
    const { stage, ledger, counted } = this.#run;
    const { name, text, pastCap } = result;
    const rehearsed = await rehearse(result, stage);
    const labels = labelsOf(stage.parts.rules(), result, rehearsed);
    const changed = !rehearsed.untouched;
    // Past the cap it is the agent that hides most of a result, so nothing in it is put down to a cut.
    const isCut = changed && !pastCap;
    this.#recall.show(isCut ? rehearsed.text : text);
    for (const draft of isCut ? rehearsed.drafts : []) this.#recall.cut(draft, { name, tool: labels.tool });

    const repeats = this.#results.again(text);
    if (name && counted.again(`${name} ${text}`)) ledger.copies++;
    else if (pastCap) ledger.addPastCap(changed ? countTokens(rehearsed.text) : undefined);
    else {
      const before = countTokens(text);
      const tokens = { before, after: changed ? countTokens(rehearsed.text) : before };
      ledger.add(result, rehearsed, labels, { results: 1, changed: Number(changed), tokens }, repeats);
    }
  }
}

async function replayFile(file: string, run: Run, watcher: Watcher): Promise<void> {
  const { ledger } = run;
  const conversation = new Conversation(run);
  let agent: string | undefined;
  for await (const line of linesOf(file, watcher)) {
    if (line === 'damaged') {
      ledger.damagedLines++;
      continue;
    }
    agent ??= line.agent;
    for (const step of line.steps) {
      if (step.kind === 'result') await conversation.got(step);
      else if (step.kind === 'told') conversation.told(step.text);
      else await conversation.wrote(step.text, { file, line: line.number });
    }
  }
  if (agent) ledger.conversations[agent] = (ledger.conversations[agent] ?? 0) + 1;
}

export async function replay(transcripts: Transcript[], stage: Stage, watcher: Watcher): Promise<Report> {
  const run = { stage, ledger: new Ledger(), counted: new Seen() };
  for (const { file } of transcripts) await replayFile(file, run, watcher);
  return run.ledger.report();
}
