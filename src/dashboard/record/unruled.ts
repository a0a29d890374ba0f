// The traffic that a pack might help with: JSON that no pack's rule cut, and tunnels, which may hold anything.
import { isGraphqlPath, parseTarget } from '../../http/target.ts';
import type { Entry } from '../../report/entry.ts';
import type { Sighting } from '../../report/reporter.ts';
import type { RuleSet } from '../../rules/rule-set.ts';

export interface HostTraffic {
  /** Or the name of an MCP tool. */
  host: string;
  /** Of requests, or of tunnels, each of which may carry many. */
  count: number;
  /** What the readers got. */
  bytes: number;
}

export const KINDS = ['json', 'tools', 'tunnels'] as const;
export type Kind = (typeof KINDS)[number];

/** The traffic of one client with one host or tool. */
export interface Tally extends HostTraffic {
  kind: Kind;
  client?: string | undefined;
  scheme?: string | undefined;
}

const MAX_TALLIES = 1000;

const heaviestFirst = <Each extends HostTraffic>(all: Iterable<Each>): Each[] =>
  [...all].sort((a, b) => b.bytes - a.bytes);

/** What a request adds, if a pack could have acted on it. */
export function tallyOf(entry: Entry, { json, mcpTool, decoded }: Sighting, scheme?: string): Tally | undefined {
  const { hasPack, outcome, method, host, path = '', tool = '', client, rule, from = 0, to = from, sample } = entry;
  // A pack's rule has the pack in its name.
  if (hasPack || sample || rule?.includes('/')) return undefined;
  const tally = { host, client, scheme, count: 1, bytes: outcome === 'pruned' ? to : (decoded ?? from) };
  if (outcome === 'tunnelled') return { ...tally, kind: 'tunnels' };
  if (!json) return undefined;
  if (mcpTool) return { ...tally, kind: 'tools', host: tool };
  return ['GET', 'POST'].includes(method) && !isGraphqlPath(path) ? { ...tally, kind: 'json' } : undefined;
}

function lacksRules({ kind, host, client, scheme = 'https' }: Tally, rules: RuleSet): boolean {
  if (kind === 'tools') return rules.matchTool(host, 'lean').every(({ by }) => by === 'shape');
  const { kind: clientKind, tunnel } = rules.clients.named(client);
  if (clientKind === 'package-manager' || tunnel || !URL.canParse(`${scheme}://${host}/`)) return false;
  return rules.packsFor(parseTarget(`${scheme}://${host}/`)).length === 0;
}

export class UnruledHosts {
  readonly #tallies = new Map<string, Tally>();

  get tallies(): Tally[] {
    return [...this.#tallies.values()];
  }

  add(tally: Tally | undefined): void {
    if (!tally) return;
    const tallies = this.#tallies;
    const keyOf = ({ kind, client, scheme, host }: Tally): string => `${kind} ${client} ${scheme} ${host}`;
    const { count = 0, bytes = 0 } = tallies.get(keyOf(tally)) ?? {};
    tallies.set(keyOf(tally), { ...tally, count: count + tally.count, bytes: bytes + tally.bytes });
    if (tallies.size <= MAX_TALLIES) return;
    for (const light of heaviestFirst(tallies.values()).slice(MAX_TALLIES / 2)) tallies.delete(keyOf(light));
  }

  /** Those of one kind that still have no rules, heaviest first. */
  ranked(kind: Kind, rules: RuleSet): HostTraffic[] {
    const hosts = new Map<string, HostTraffic>();
    for (const { host, count, bytes } of this.tallies.filter((each) => each.kind === kind && lacksRules(each, rules))) {
      const known = hosts.get(host) ?? { count: 0, bytes: 0 };
      hosts.set(host, { host, count: known.count + count, bytes: known.bytes + bytes });
    }
    return heaviestFirst(hosts.values());
  }
}
