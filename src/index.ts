// The main entry point. Everything exported here is a promise to users; docs/library.md describes it.

import { openPruner, rulesOf, settingsOf } from './app/in-process.ts';
import { Pruner as Core } from './engine/pruner.ts';
import { parseTarget } from './http/target.ts';
import type { ResultPruner } from './results/result-pruner.ts';
import { checkRule, type PruneRule } from './rules/inline-rule.ts';
import { tokenBudget } from './text/budget.ts';
import type { Tool } from './tools/tool.ts';
import { bufferOf } from './workers/job.ts';

export { unfold } from './prune/fold/unfold.ts';
export type { ExpandOptions, PrunedResult, ResultFacts } from './results/result-pruner.ts';
export type { PruneRule, ResultPruner as Pruner };

export type Level = 'off' | 'safe' | 'lean' | 'dense';

export interface RuleOptions {
  /** Folders or files of rule packs, on top of the built-in ones. The user's and the project's folders are not read. */
  rules?: string[];
  level?: Level;
}

export interface PrunerOptions extends RuleOptions {
  /** Where originals are kept: `memory`, which is the default, `disk` with a `storeDir`, or a redis:// URL. */
  store?: string;
  storeDir?: string;
  storeSize?: string;
  storeTtl?: string;
  /** The name of the tool by which your model calls `expand`, for markers. By default `expand`. */
  expandName?: string;
}

/** Makes an application's own tool results small for its model, at `dense` unless told otherwise, and expands them. */
export async function createPruner({ expandName = 'expand', ...options }: PrunerOptions = {}): Promise<ResultPruner> {
  const settings = settingsOf({ ...options, level: options.level ?? 'dense' });
  const [pruner, { resultPruner }] = await Promise.all([
    openPruner(settings, process.env),
    import('./results/result-pruner.ts'),
  ]);
  return resultPruner(pruner, { ...settings, expandName });
}

export interface PruneOptions extends RuleOptions {
  /** Where the body came from, which picks the rule. Without it, the body's shape does. */
  url?: string | URL;
  method?: string;
  /** Used instead of any pack's. */
  rule?: PruneRule;
  maxTokens?: number;
}

/** `body` is always usable: where nothing was pruned, it is the input. */
export type PruneResult<Body> = (
  | { pruned: true; body: Body; rule: string; level: Level }
  | { pruned: false; body: Body; reason: string }
) & {
  /** Present if `body` could not be made to fit `maxTokens`. */
  overBudget?: true;
};

/** Prunes JSON or JSON Lines, at `lean` unless told otherwise. It stores no original: the caller has it. */
export function prune(body: string, options?: PruneOptions): Promise<PruneResult<string>>;
export function prune(body: Uint8Array, options?: PruneOptions): Promise<PruneResult<Uint8Array>>;
export async function prune(
  body: string | Uint8Array,
  options: PruneOptions = {},
): Promise<PruneResult<string | Uint8Array>> {
  const { url, method, rule, maxTokens } = options;
  const { level, rules, maxBody, workTimeout } = settingsOf({ rules: options.rules, level: options.level ?? 'lean' });
  const budget = tokenBudget(maxTokens);
  const bytes = typeof body === 'string' ? Buffer.from(body) : bufferOf(body);
  if (bytes.length > maxBody)
    return { pruned: false, body, reason: 'too-large', ...(budget && level !== 'off' && { overBudget: true }) };

  if (rule) checkRule(rule);
  const source = rule
    ? { picked: true }
    : { target: url ? parseTarget(String(url)) : undefined, method: method?.toUpperCase() };
  const own = rule && [{ name: 'inline', spec: structuredClone(rule) }];
  const reader = { kind: 'caller', level, budget, rules: own } as const;
  const packs = await rulesOf(rules);
  const outcome = await new Core({ rules: () => packs, workTimeout }).prune({ format: 'json', bytes }, source, reader);
  const overBudget = outcome.overBudget && ({ overBudget: true } as const);
  if (outcome.kind === 'skipped') return { pruned: false, body, reason: outcome.reason, ...overBudget };
  const pruned = typeof body === 'string' ? outcome.body.toString() : outcome.body;
  return { pruned: true, body: pruned, rule: outcome.rule, level: outcome.level, ...overBudget };
}

/** Wraps `fetch`, so that an SDK's responses are pruned in process. It also answers for the URLs in its own markers. */
export function wrapFetch(inner: typeof fetch = globalThis.fetch, options: RuleOptions = {}): typeof fetch {
  const settings = settingsOf({ rules: options.rules, level: options.level });
  const wrap = async (): Promise<typeof fetch> => {
    const { pruningFetch } = await import('./exchange/pruning-fetch.ts');
    return pruningFetch(inner, await openPruner(settings, {}), settings);
  };
  let wrapped: Promise<typeof fetch> | undefined;
  return async (input, init) => {
    // Rules that could not be read are tried again by the next request.
    wrapped ??= wrap().catch((error) => {
      wrapped = undefined;
      throw error;
    });
    return (await wrapped)(input, init);
  };
}

/** The settings of `serve` under the same names, written as they are on its command line. */
export interface ProxyOptions extends RuleOptions {
  /** By default, a free one. */
  port?: number;
  /** Packs whose TLS is opened although it is not by default, or `all`. */
  openTls?: string[];
  host?: string;
  token?: string;
  store?: string;
  publicUrl?: string;
  connectTo?: string[];
  upstreamCa?: string[];
  upstreamProxy?: string;
  allowHost?: string[];
  /** Without it, nothing is logged. */
  logFile?: string;
}

export interface RunningProxy {
  url: string;
  /** The certificate, in PEM, of a CA that lives as long as this proxy. */
  ca: string;
  /** Opens `/mcp` and the dashboard's data: the option `token`, or else a secret that lives as long as this proxy. */
  token: string;
  /** Lets requests under way finish, and stops. */
  close(): Promise<void>;
}

export async function startProxy(options: ProxyOptions = {}): Promise<RunningProxy> {
  const settings = settingsOf({ ...options, port: options.port ?? 0 });
  const [{ startProxyWith }, { newSecret }, { CertificateAuthority }] = await Promise.all([
    import('./app/proxy.ts'),
    import('./app/secret.ts'),
    import('./proxy/certificate-authority.ts'),
  ]);
  const ca = await CertificateAuthority.ephemeral();
  const token = settings.token ?? newSecret();
  const { url, close } = await startProxyWith({
    settings,
    env: process.env,
    ca,
    secret: token,
    folders: { extra: settings.rules },
    quiet: true,
  });
  return { url, ca: ca.certificate, token, close: () => close() };
}

export interface BuiltInToolOptions
  extends Pick<ProxyOptions, 'rules' | 'level' | 'connectTo' | 'upstreamCa' | 'upstreamProxy' | 'allowHost'> {
  allowPrivate?: boolean;
}

/** The sidecar's tools, to serve beside your own with `createToolServer` from `prunewire/tools`. */
export async function builtInTools(options: BuiltInToolOptions = {}): Promise<Tool[]> {
  const settings = settingsOf(options);
  const [pruner, { openToolServices }, { defineBuiltInTools }] = await Promise.all([
    openPruner(settings, process.env),
    import('./app/tools.ts'),
    import('./tools/built-in.ts'),
  ]);
  const level = options.level && settings.level;
  return defineBuiltInTools(openToolServices({ settings, pruner, env: process.env, level }).services);
}
