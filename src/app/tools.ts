import type { Environment } from '../client-setup/environment.ts';
import type { Level } from '../engine/engine.ts';
import type { Pruner } from '../engine/pruner.ts';
import { DEFAULT_TOKENS, type ToolServices } from '../tools/services.ts';
import { isLoopback, type Reach } from '../upstream/guard.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { Settings } from './settings.ts';
import { USER_AGENT } from './version.ts';

export interface ToolOptions {
  settings: Settings;
  env: Environment;
  pruner: Pruner;
  /** The tools' default. It is not `settings.level`, which is the proxy's. */
  level?: Level | undefined;
  /** Given where the tools are served by a proxy: tells its own listeners' addresses. */
  isSelf?: ((address: string, port: number) => boolean) | undefined;
  /** Called before the tools make their first connection. */
  beforeConnecting?: (() => void) | undefined;
}

/** `close` ends only the upstream connections. Those are opened on first use, as undici is slow to load. */
export function openToolServices({ settings, env, pruner, level, isSelf, beforeConnecting }: ToolOptions): {
  services: ToolServices;
  close(): Promise<void>;
} {
  const opened: Promise<Upstream>[] = [];
  const upstreamOf = (own: Settings, reach: Reach): (() => Promise<Upstream>) => {
    let upstream: Promise<Upstream> | undefined;
    return () => {
      if (!upstream) {
        beforeConnecting?.();
        upstream = import('./upstream.ts').then(({ openUpstream }) => openUpstream(own, env, { reach, isSelf }));
        opened.push(upstream);
        // Opening reads the roots from files, which can fail for a moment. The next call then tries again.
        upstream.catch(() => {
          upstream = undefined;
        });
      }
      return upstream;
    };
  };
  const { fetchTimeout: timeoutMs, fetchMaxBody: maxBody, maxBuffered } = settings;
  const limits = { timeoutMs, maxBody, maxBuffered: Math.max(maxBuffered, 3 * maxBody) };
  const direct: Settings = { ...settings, connectTo: [], upstreamProxy: 'none' };
  // Those who call a shared proxy are not on this machine, and may not reach its ports.
  const remoteCallers = isSelf !== undefined && settings.host !== undefined && !isLoopback(settings.host);
  const services: ToolServices = {
    pruner,
    expandName: 'expand',
    level: level ?? 'dense',
    levelIsDefault: level === undefined,
    budget: { tokens: settings.toolBudget ?? DEFAULT_TOKENS },
    budgetIsDefault: settings.toolBudget === undefined,
    maxInput: settings.maxInput,
    localProxy: remoteCallers ? undefined : { limits, upstream: upstreamOf(direct, 'local') },
    fetch: {
      ...limits,
      upstream: upstreamOf(settings, settings.allowPrivate ? 'local' : 'public'),
      secret: (variable) => env[variable],
      userAgent: USER_AGENT,
      redirects: settings.fetchRedirects,
      perMinute: settings.fetchRate,
    },
  };
  const close = async (): Promise<void> => {
    await Promise.allSettled(opened.map(async (upstream) => (await upstream).close()));
  };
  return { services, close };
}

/** The size of a message that holds a text of `max-input`, if JSON's escapes make that text `growth` times as long. */
export const messageLimit = ({ maxInput }: Settings, growth: number): number =>
  // No string can be longer than 512 MiB.
  Math.min(growth * maxInput + 2 ** 20, 500 * 2 ** 20);
