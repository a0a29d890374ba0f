import type { Replay } from '../../engine/draft.ts';
import type { PlanSpec } from '../../prune/plan.ts';

/** What a reader received in place of an original, and what is needed to say why. */
export interface Cut {
  received: Buffer;
  /** The marker, where it was delivered beside the document. */
  aside?: string | undefined;
  /** All that the reader got, where the document was only a part of it. */
  result?: string | undefined;
  /** There was such a result, but it holds a credential, and so is not on disk. */
  withheld?: boolean | undefined;
  /** The paths of the rule that acted. */
  spec: PlanSpec;
  renamed: [from: string, to: string][];
  /** The reader had a budget, which may have cut more than the rule. */
  budgeted: boolean;
  /** Whole lines were chosen, as from a log, even if each is JSON. */
  byLine: boolean;
}

export function cutOf({ choice, outcome, result }: Replay): Cut {
  const { body, aside, rule, losses } = outcome;
  const attempts = [...choice.attempts, ...(choice.budgetAttempts ?? [])];
  return {
    received: body,
    aside,
    result,
    spec: attempts.find((attempt) => attempt.rule === rule)?.spec ?? {},
    renamed: [...(losses.renamed ?? [])],
    budgeted: choice.budgetAttempts !== undefined,
    byLine: Boolean(losses.records ?? losses.blocks),
  };
}

/** A line of JSON, and then the bytes that were received. */
export const encodeCut = ({ received, ...rest }: Cut): Buffer =>
  Buffer.concat([Buffer.from(`${JSON.stringify(rest)}\n`), received]);

export function decodeCut(bytes: Buffer): Cut {
  const lineEnd = bytes.indexOf('\n');
  return { ...JSON.parse(bytes.toString('utf8', 0, lineEnd)), received: bytes.subarray(lineEnd + 1) };
}
