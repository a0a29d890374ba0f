// The main entry point. Everything exported here is a promise to users; docs/library.md describes it.

import { objectSource, settingsFrom } from './cli/resolve-settings.ts';
import type { Settings } from './cli/settings.ts';
import { runJob } from './exchange/engine.ts';
import { jobFor, ownAttempt } from './exchange/job.ts';
import type { FetchParts } from './exchange/pruning-fetch.ts';
import { parseTarget } from './http/target.ts';
import { handleMaker } from './originals/handles.ts';
import { MemoryStore } from './originals/memory-store.ts';
import { faultIn } from './prune/prune.ts';
import { checkRule, type PruneRule } from './rules/inline-rule.ts';
import { loadRules } from './rules/load.ts';
import type { RuleSet } from './rules/rule-set.ts';
import type { Tool } from './tools/tool.ts';
import { bufferOf } from './workers/pool.ts';

export type { PruneRule };

export type Level = 'off' | 'safe' | 'lean';

export interface RuleOptions {
  /** Folders or files of rule packs, on top of the built-in ones. The user's and the project's folders are not read. */
  rules?: string[];
  level?: Level;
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
export type PruneResult<Body> =
  { pruned: true; body: Body; rule: string; level: Level } | { pruned: false; body: Body; reason: string };

const settingsOf = (options: object): Settings => settingsFrom(objectSource({ ...options }, String));

const loaded = new Map<string, Promise<RuleSet>>();

function rulesOf(folders: string[]): Promise<RuleSet> {
  const key = JSON.stringify(folders);
  const rules = loaded.get(key) ?? loadRules({ extra: folders });
  loaded.set(key, rules);
  rules.catch(() => loaded.delete(key));
  return rules;
}

/** Prunes JSON or JSON Lines, at `lean` unless told otherwise. It keeps no original: the caller has it. */
export function prune(body: string, options?: PruneOptions): Promise<PruneResult<string>>;
export function prune(body: Uint8Array, options?: PruneOptions): Promise<PruneResult<Uint8Array>>;
export async function prune(
  body: string | Uint8Array,
  options: PruneOptions = {},
): Promise<PruneResult<string | Uint8Array>> {
  const { url, method, rule, maxTokens } = options;
  const { level, rules, maxBody, workTimeout } = settingsOf({ rules: options.rules, level: options.level ?? 'lean' });
  if (maxTokens !== undefined && !(maxTokens >= 1)) throw new RangeError('maxTokens must be 1 or more');
  const bytes = typeof body === 'string' ? Buffer.from(body) : bufferOf(body);
  if (bytes.length > maxBody) return { pruned: false, body, reason: 'too-large' };

  if (rule) checkRule(rule);
  const own = rule && ownAttempt('inline', structuredClone(rule));
  const target = url && !own ? parseTarget(String(url)) : undefined;
  const job = jobFor(await rulesOf(rules), {
    level,
    target,
    method: method?.toUpperCase(),
    own,
    maxTokens,
    guess: !own,
  });
  const result = await runJob(bytes, job, {}, { timeoutMs: workTimeout });
  if (result.kind === 'skipped') {
    return { pruned: false, body, reason: (result.reason === 'no-rule' && faultIn(bytes)) || result.reason };
  }
  const pruned = typeof body === 'string' ? result.body.toString() : result.body;
  return { pruned: true, body: pruned, rule: result.attempt.rule, level: result.attempt.level };
}

/** What prunes and keeps originals inside the caller's process. */
function inProcess(settings: Settings): FetchParts & { settings: Settings } {
  const store = new MemoryStore({ maxBytes: settings.storeSize, ttlMs: settings.storeTtl });
  return {
    settings,
    store,
    handleOf: handleMaker(),
    workTimeout: settings.workTimeout,
    rules: () => rulesOf(settings.rules),
  };
}

/** Wraps `fetch`, so that an SDK's responses are pruned in process. It also answers for the URLs in its own markers. */
export function wrapFetch(inner: typeof fetch = globalThis.fetch, options: RuleOptions = {}): typeof fetch {
  const parts = inProcess(settingsOf({ rules: options.rules, level: options.level }));
  const wrapped = import('./exchange/pruning-fetch.ts').then(({ pruningFetch }) => pruningFetch(inner, parts));
  return async (input, init) => (await wrapped)(input, init);
}

/** The settings of `serve` under the same names, written as they are on its command line. */
export interface ProxyOptions extends RuleOptions {
  /** By default, a free one. */
  port?: number;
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
  /** Lets requests under way finish, and stops. */
  close(): Promise<void>;
}

export async function startProxy(options: ProxyOptions = {}): Promise<RunningProxy> {
  const settings = settingsOf({ ...options, port: options.port ?? 0 });
  const [{ startProxyWith }, { Authority }] = await Promise.all([
    import('./cli/start.ts'),
    import('./proxy/authority.ts'),
  ]);
  const authority = await Authority.ephemeral();
  const { url, close } = await startProxyWith({ settings, authority, folders: { extra: settings.rules }, quiet: true });
  return { url, ca: authority.certificate, close: () => close() };
}

export interface BuiltInToolOptions
  extends Pick<ProxyOptions, 'rules' | 'connectTo' | 'upstreamCa' | 'upstreamProxy' | 'allowHost'> {
  allowPrivate?: boolean;
}

/** The sidecar's tools, to serve beside your own with `createToolServer` from `prunewire/tools`. */
export async function builtInTools(options: BuiltInToolOptions = {}): Promise<Tool[]> {
  const parts = inProcess(settingsOf(options));
  await parts.rules();
  return (await import('./cli/tool-wiring.ts')).builtInTools(parts).tools;
}
