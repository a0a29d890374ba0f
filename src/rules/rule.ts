import { ROOT_PATH } from '../prune/paths.ts';
import type { PlanSpec } from '../prune/plan.ts';
import type { Shape } from '../prune/shape.ts';
import type { Route } from './route.ts';
import type { CredentialDefinition, RuleDefinition } from './schema.ts';

/** The lists of paths whose fields go, always or for some values. */
export const DROPS = ['drop', 'dropEmpty', 'dropNull', 'dropLinks', 'dropAlways'] as const;

export const ACTIONS = ['keep', ...DROPS, 'dropDefault', 'narrow', 'rename', 'limit', 'truncate'] as const;

export const cutsAnything = (spec: PlanSpec): boolean => ACTIONS.some((action) => spec[action]);

/** The paths under one key of a rule, whether that holds a list of them or a map from them. */
export function pathsUnder(spec: PlanSpec, key: (typeof ACTIONS)[number] | 'except' | 'expect'): string[] {
  const paths = spec[key] ?? [];
  return Array.isArray(paths) ? paths : Object.keys(paths);
}

/** The same, but never cutting these paths. */
export const alwaysKeeping = (spec: PlanSpec, paths: string[]): PlanSpec =>
  paths.length === 0
    ? spec
    : { ...spec, spare: [...(spec.spare ?? []), ...paths], except: [...(spec.except ?? []), ...paths] };

/** What a rule cuts. */
export interface Cutting {
  spec: PlanSpec;
  /** Changes whenever `spec` does, or the shape that the rule recognises. */
  revision: string;
}

/** The files of one name, merged. */
export interface Pack {
  name: string;
  hosts: string[];
  /** Those of `hosts` whose TLS the proxy opens. */
  openHosts: string[];
  basePaths: string[][];
  /** Other ways to begin a path, each with the beginning that the rules use for it. */
  pathAliases: [alias: Route, usual: Route][];
  /** What names this API besides its hosts and its name. */
  namedBy: { words: string[]; paths: string[] };
  links: string[];
  alwaysKeep: string[];
  fieldParams: string[];
  ignoreNoTransform: boolean;
  sortParams: string[];
  /** Globs for sort keys, each with its fields. A later file's come first. */
  sortFields: [string, string[]][];
  /** Bound to the hosts of the file that declared it. Hosts that other files add to the pack do not get it. */
  credential?: CredentialDefinition & { hosts: string[] };
  rules: Rule[];
}

/** Where a rule was written. The rules of one file share it. */
export interface RuleContext {
  pack: Pack;
  file: string;
  /** Later layers have higher numbers, and win ties. */
  order: number;
  builtIn: boolean;
  shapes: Record<string, string[]>;
  /** Changes whenever a file of the pack does. */
  revision: string;
}

/** The rules that a rule may build on. */
export interface OtherRules {
  fallback(): Rule | undefined;
  /** The rule of this name as it stood when `later` was read. */
  before(later: Rule, name: string): Rule | undefined;
}

/** A spec whose shapes have a prefix, so that they cannot be taken for another pack's shapes of the same names. */
function withShapePrefix(spec: PlanSpec, prefix: string): PlanSpec {
  const renamed = (paths: string[]): string[] =>
    paths.map((path) => path.replace(/(?<!\\)<(?=[\w-]+>$)/, `<${prefix}`));
  const inMap = (lists: Record<string, string[]> = {}, keyPrefix = ''): Record<string, string[]> =>
    Object.fromEntries(Object.entries(lists).map(([key, paths]) => [keyPrefix + key, renamed(paths)]));
  const prefixed = { ...spec, shapes: inMap(spec.shapes, prefix), ...(spec.narrow && { narrow: inMap(spec.narrow) }) };
  for (const list of ['keep', ...DROPS, 'except', 'spare', 'expect'] as const)
    if (spec[list]) prefixed[list] = renamed(spec[list]);
  return prefixed;
}

/** Cuts what either of two rules cuts. The exceptions of each hold for both. */
function join({ spec: own, revision }: Cutting, { spec: base, revision: baseRevision }: Cutting): Cutting {
  const { expect, ...actions } = base;
  // A keep list is the rule's own way of telling its documents, so the other rule's `expect` gives way to it.
  const spec: PlanSpec = { ...(own.keep ? actions : base), ...own };
  for (const list of [...DROPS, 'except', 'spare'] as const) {
    if (base[list] && own[list]) spec[list] = [...base[list], ...own[list]];
  }
  for (const map of ['shapes', 'dropDefault', 'narrow', 'rename', 'limit', 'truncate'] as const) {
    if (base[map] && own[map]) Object.assign(spec, { [map]: { ...base[map], ...own[map] } });
  }
  if (base.keep && own.keep) spec.narrow = { ...spec.narrow, [ROOT_PATH]: base.keep };
  return { spec, revision: `${revision}+${baseRevision}` };
}

/** A process that serves one call uses few of the rules, so what a rule cuts is worked out on first use. */
export class Rule implements Cutting {
  /** `pack/id` */
  readonly name: string;
  readonly pack: Pack;
  readonly file: string;
  readonly order: number;
  readonly builtIn: boolean;
  readonly level: 'safe' | 'lean';
  readonly definition: RuleDefinition;
  readonly #context: RuleContext;
  readonly #others: OtherRules;
  #usual: Cutting | undefined;
  #asBase: Cutting | undefined;

  constructor(definition: RuleDefinition, context: RuleContext, others: OtherRules) {
    this.name = `${context.pack.name}/${definition.id}`;
    this.pack = context.pack;
    this.file = context.file;
    this.order = context.order;
    this.builtIn = context.builtIn;
    this.level = definition.level;
    this.definition = definition;
    this.#context = context;
    this.#others = others;
  }

  get spec(): PlanSpec {
    return this.#cutting().spec;
  }

  /** Without the paths of the rules that it builds on. */
  get ownSpec(): PlanSpec {
    const { id, level, match, fallback, raw, secret, disabled, extends: base, ...actions } = this.definition;
    return { ...actions, shapes: this.#context.shapes };
  }

  get revision(): string {
    return this.#cutting().revision;
  }

  /** It matches whatever the path. */
  get hostWide(): boolean {
    const { path, tool } = this.definition.match;
    return path ? path.every((text) => text === '/**') : !tool;
  }

  /** A user's shape is tried on any document. A built-in one must be a declared type, or else its API must be named. */
  get needsNaming(): boolean {
    return this.builtIn && !this.definition.match.declared;
  }

  /** Many servers have a tool of the same name, so a built-in rule that has both a tool and a shape needs both. */
  get needsToolAndShape(): boolean {
    const { tool, shape } = this.definition.match;
    return this.builtIn && tool !== undefined && shape !== undefined;
  }

  get shape(): Shape {
    const { shape: signatures = [], declared = false } = this.definition.match;
    return { signatures, everyItem: this.builtIn || declared };
  }

  #cutting(): Cutting {
    if (this.#usual) return this.#usual;
    const { id, fallback, extends: baseName } = this.definition;
    const own = {
      spec: alwaysKeeping(this.ownSpec, this.pack.alwaysKeep),
      revision: `${this.#context.revision}/${id}`,
    };
    const extended = baseName ? this.#with(own, this.#others.before(this, baseName)) : own;
    // Set first, since a replaced fallback may itself extend this rule.
    this.#usual = extended;
    if (fallback) this.#usual = this.#with(extended, this.#others.fallback());
    return this.#usual;
  }

  #with(own: Cutting, base: Rule | undefined): Cutting {
    if (!base || base === this) return own;
    const prefix = `${base.name.replace(/\W/g, '-')}--`;
    base.#asBase ??= { spec: withShapePrefix(base.spec, prefix), revision: base.revision };
    return join(own, base.#asBase);
  }
}
