// What `replay` finds, and how results add up to it. `--json` prints it as it is.
import type { Labels } from './labels.ts';
import type { Loss } from './losses.ts';
import type { Rehearsed } from './rehearsal.ts';
import type { Result } from './steps.ts';
import { addTo, type Named, noTotal, Tally, type Total } from './tally.ts';
import { explainUntouched } from './untouched.ts';

/** A value that a cut would have hidden, and the line at which the model wrote it. */
export type UsedLater = Loss & { tool: string; file: string; line: number };

/** No figure includes a result that was past its agent's cap, but `pastCap`. */
export interface Report extends Total {
  /** How many files of each agent were read. */
  conversations: Record<string, number>;
  damagedLines: number;
  /** Results that a resumed or forked conversation repeats. Each is counted where it is first met. */
  copies: number;
  mcp: Total;
  /** Results that equal an earlier one in their conversation. */
  repeats: Total;
  /** The model read only a part of these, so a cut spares it nothing. `after` is what it would have read of the changed. */
  pastCap: { results: number; changed: number; after: number };
  tools: Named[];
  hosts: Named[];
  rules: Named[];
  /** API results that no rule knows, by tool. */
  noRule: Named[];
  kinds: Named[];
  untouched: (Named & { why: string })[];
  usedLater: { count: number; values: UsedLater[] };
}

/** Further ones are only counted. */
const MAX_LISTED = 1000;

export class Ledger {
  readonly conversations: Report['conversations'] = {};
  damagedLines = 0;
  copies = 0;
  readonly #totals = { all: noTotal(), mcp: noTotal(), repeats: noTotal() };
  readonly #pastCap = { results: 0, changed: 0, after: 0 };
  readonly #usedLater: Report['usedLater'] = { count: 0, values: [] };
  readonly #by = {
    tools: new Tally(),
    hosts: new Tally(),
    rules: new Tally(),
    noRule: new Tally(),
    kinds: new Tally(),
    untouched: new Tally(),
  };

  addPastCap(tokensAfter: number | undefined): void {
    this.#pastCap.results++;
    this.#pastCap.changed += tokensAfter === undefined ? 0 : 1;
    this.#pastCap.after += tokensAfter ?? 0;
  }

  add({ call }: Result, { untouched, drafts }: Rehearsed, labels: Labels, amount: Total, repeats: boolean): void {
    const by = this.#by;
    addTo(this.#totals.all, amount);
    if (call.mcp) addTo(this.#totals.mcp, amount);
    if (repeats) addTo(this.#totals.repeats, amount);
    by.tools.add(labels.tool, amount);
    by.kinds.add(labels.kind, amount);
    if (labels.host) by.hosts.add(labels.host, amount);
    if (labels.lacksRule) by.noRule.add(labels.tool, amount);
    if (untouched) by.untouched.add(untouched, amount);
    else by.rules.add(drafts.find(({ outcome }) => outcome.kind === 'pruned')?.outcome.rule ?? '', amount);
  }

  async addUsedLater(explain: () => Promise<UsedLater>): Promise<void> {
    if (++this.#usedLater.count <= MAX_LISTED) this.#usedLater.values.push(await explain());
  }

  report(): Report {
    const { conversations, damagedLines, copies } = this;
    const { all, mcp, repeats } = this.#totals;
    const { tools, hosts, rules, noRule, kinds, untouched } = this.#by;
    return {
      ...{ tokens: all.tokens, results: all.results, changed: all.changed, conversations, damagedLines, copies },
      ...{ mcp, repeats, pastCap: this.#pastCap, tools: tools.list(), hosts: hosts.list(), rules: rules.list() },
      noRule: noRule.list('after'),
      kinds: kinds.list('after'),
      untouched: untouched.list().map((each) => ({ ...each, why: explainUntouched(each.name) })),
      usedLater: this.#usedLater,
    };
  }
}
