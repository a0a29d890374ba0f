// Asks the policy what would have become of a request, had its client or our settings been different.

import type { Level } from '../../engine/engine.ts';
import type { Choice } from '../../engine/policy/choose.ts';
import { matchRequest } from '../../engine/policy/request.ts';
import type { Reason } from '../../engine/reasons.ts';
import type { PackFile } from '../../rules/files.ts';
import { RuleSet } from '../../rules/rule-set.ts';
import { type Case, targetOf } from './steps.ts';

/** What a user can change about a request on the wire. */
export interface Changes {
  baseUrl?: boolean;
  /** By `--level`, and by `Prunewire-Level`. */
  flag?: Level | undefined;
  header?: Level | undefined;
  openTls?: boolean;
  /** An entry in the client table says that only a model reads what the client fetches. */
  general?: boolean;
}

export class Trials {
  readonly #case: Case;
  readonly #closed: RuleSet;
  readonly #open: RuleSet;

  /** Under the packs in these files. */
  constructor(given: Case, files: PackFile[]) {
    this.#case = given;
    this.#closed = new RuleSet(files);
    this.#open = new RuleSet(files, [], ['all']);
  }

  fate({ baseUrl, flag, header, openTls, general }: Changes): Choice | Reason {
    const { row, dashboard } = this.#case;
    const rules = openTls || row.reason !== 'tls-not-opened' ? this.#open : this.#closed;
    const was = (row.level ?? (row.reason === 'level-off' ? 'off' : 'safe')) as Level;
    const level = flag ?? (baseUrl || row.levelAsked ? dashboard.level : was);
    const tunnel = row.method === 'CONNECT';
    // No header is seen in a tunnel that stays shut.
    if (tunnel && !baseUrl && level === 'off') return 'level-off';
    const target = targetOf(row);
    if (tunnel && !baseUrl && !rules.opensTls(target)) return 'tls-not-opened';
    const asked = header ?? (row.levelAsked ? was : undefined);
    return matchRequest(rules, {
      target,
      method: tunnel ? 'GET' : row.method,
      headers: asked ? ['Prunewire-Level', asked] : [],
      level,
      optedIn: baseUrl === true || row.way === 'base-url' || row.way === 'mount',
      client: general ? { id: 'general', kind: 'general' } : rules.clients.named(row.client),
    }).choice;
  }
}
