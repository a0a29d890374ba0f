export interface Tokens {
  before: number;
  after: number;
}

export interface Total {
  results: number;
  /** Those that Prunewire would have cut or folded. */
  changed: number;
  tokens: Tokens;
}

export type Named = Total & { name: string };

/** Past this many names, the rest are counted together. */
const MAX_NAMES = 5000;

export const noTotal = (): Total => ({ results: 0, changed: 0, tokens: { before: 0, after: 0 } });

export function addTo(total: Total, { results, changed, tokens }: Total): void {
  total.results += results;
  total.changed += changed;
  total.tokens.before += tokens.before;
  total.tokens.after += tokens.after;
}

/** Totals by name. */
export class Tally {
  readonly #totals = new Map<string, Named>();

  add(given: string, amount: Total): void {
    const name = this.#totals.has(given) || this.#totals.size < MAX_NAMES ? given : '(others)';
    const total = this.#totals.get(name) ?? { name, ...noTotal() };
    this.#totals.set(name, total);
    addTo(total, amount);
  }

  /** The costliest first. */
  list(by: keyof Tokens = 'before'): Named[] {
    return [...this.#totals.values()].sort((one, other) => other.tokens[by] - one.tokens[by]);
  }
}
