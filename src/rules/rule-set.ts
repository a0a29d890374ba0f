import { memoised } from '../http/memo.ts';
import { type Origin, parseTarget, type Target } from '../http/target.ts';
import { ApiNames, type Call } from './api-names.ts';
import { ClientTable } from './clients.ts';
import type { PackFile } from './files.ts';
import type { GatewayDefinition } from './gateway-schema.ts';
import { entriesFor } from './hosts.ts';
import { allowedAt, type Match, matchesAny, matchPath, ranked } from './matching.ts';
import { LEVELS, type Level, mergePacks, type Pack } from './packs.ts';
import type { Rule } from './rule.ts';
import type { CommandDefinition, PackDefinition } from './schema.ts';

export type { Match };

/** One table of all the files. A later file's entry replaces an earlier one of the same id, and comes first. */
function tableOf<Entry extends { id: string }>(
  files: PackFile[],
  entriesOf: (pack: PackDefinition) => Entry[],
): Entry[] {
  const all = files.toReversed().flatMap(({ definition }) => entriesOf(definition));
  return all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index);
}

/** Every pack in force, indexed so that a request's cost does not grow with their number. */
export class RuleSet {
  readonly files: PackFile[];
  readonly packs: Pack[];
  readonly clients: ClientTable;
  readonly commands: CommandDefinition[];
  readonly gateways: GatewayDefinition[];
  /** It matches nothing, and acts only through the rules that say `fallback: true`. */
  readonly fallback: Rule | undefined;
  /** Things that the user should hear of, but that do not stop us. */
  readonly notices: string[];
  readonly #byHost = new Map<string, Pack[]>();
  readonly #openHosts: Set<string>;
  readonly #hostAt = memoised((origin) => this.#findHost(parseTarget(origin)));
  readonly #shapesFor = memoised((key) => {
    const [level, ...named] = key.split(' ');
    return this.#findShapes(level as Level, named);
  });
  #apiNames: ApiNames | undefined;
  readonly #toolAt = Object.fromEntries(
    LEVELS.map((level) => [level, memoised((tool) => this.#findTool(tool, level))]),
  ) as Record<Level, (tool: string) => Match[]>;

  /** `openTls` names the packs whose TLS is opened whatever their files say, or is `all`. */
  constructor(files: PackFile[], notices: string[] = [], openTls: string[] = []) {
    this.files = files;
    this.notices = notices;
    const { packs, fallback } = mergePacks(files, notices);
    this.packs = packs;
    this.fallback = fallback;
    this.clients = new ClientTable(tableOf(files, ({ clients }) => clients));
    this.commands = tableOf(files, ({ commands }) => commands);
    this.gateways = tableOf(files, ({ gateways = [] }) => gateways);
    for (const pack of this.packs) {
      if (openTls.includes('all') || openTls.includes(pack.name)) pack.openHosts = pack.hosts;
      for (const host of pack.hosts) this.#byHost.set(host, [...(this.#byHost.get(host) ?? []), pack]);
    }
    this.#openHosts = new Set(this.packs.flatMap((pack) => pack.openHosts));
  }

  /** The packs of a host, those that name it most exactly first. */
  packsFor({ origin }: Origin): Pack[] {
    return this.#hostAt(origin).packs;
  }

  /** Whether the proxy opens a tunnel to this host. A pack may choose rules for a host and still leave its TLS alone. */
  opensTls({ origin }: Origin): boolean {
    return this.#hostAt(origin).open;
  }

  #findHost(origin: Origin): { packs: Pack[]; open: boolean } {
    const entries = entriesFor(origin);
    return {
      packs: [...new Set(entries.flatMap((entry) => this.#byHost.get(entry) ?? []))],
      open: entries.some((entry) => this.#openHosts.has(entry)),
    };
  }

  /** The rules that match a request, the best first. */
  matchUrl(target: Target, method: string, level: Level): Match[] {
    return matchPath(this.packsFor(target), target.path, method, level);
  }

  matchTool(tool: string, level: Level): Match[] {
    return this.#toolAt[level](tool);
  }

  #findTool(tool: string, level: Level): Match[] {
    const named = this.#matching('tool').filter(
      ({ rule }) => allowedAt(level, rule) && matchesAny(rule.definition.match.tool ?? [], tool),
    );
    return ranked(named.map(({ rule, by }) => ({ rule, by: rule.needsToolAndShape ? 'shape' : by })));
  }

  /** The rules that may know a call's result by its shape. Calls that name the same APIs get the same list. */
  matchShapes(call: Call, level: Level): Match[] {
    this.#apiNames ??= new ApiNames(this.packs);
    const named = [
      ...(call.target ? this.packsFor(call.target) : []),
      ...this.#apiNames.namedBy(call),
      ...(call.tool ? this.matchTool(call.tool, level).map(({ rule }) => rule) : []),
    ];
    return this.#shapesFor([level, ...new Set(named.map(({ name }) => name))].join(' '));
  }

  /** `named` has the names of the call's packs, and of its tool's rules. */
  #findShapes(level: Level, named: string[]): Match[] {
    const isTried = ({ rule }: Match): boolean =>
      allowedAt(level, rule) &&
      (rule.needsToolAndShape ? named.includes(rule.name) : !rule.needsNaming || named.includes(rule.pack.name));
    return ranked(this.#matching('shape').filter(isTried));
  }

  #matching(by: 'shape' | 'tool'): Match[] {
    const rules = this.packs.flatMap((pack) => pack.rules.filter(({ definition }) => definition.match[by]));
    return rules.map((rule) => ({ rule, by }));
  }
}
