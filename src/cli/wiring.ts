import { rootCertificates } from 'node:tls';
import { parseTarget } from '../http/target.ts';
import { MemoryStore } from '../originals/memory-store.ts';
import type { Store } from '../originals/store.ts';
import { Dialler, type DialOptions } from '../upstream/dialler.ts';
import { Upstream } from '../upstream/upstream.ts';
import { parseProxyUrl, type UpstreamProxies } from '../upstream/upstream-proxy.ts';
import { readCertificates, userRoots } from './roots.ts';
import type { Settings } from './settings.ts';

export const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '::1'];

/** Either letter case, lower first, as curl reads them. */
export const proxyVariable = (name: string): string | undefined => process.env[name] || process.env[name.toUpperCase()];

export const noProxyEntries = (): string[] =>
  proxyVariable('no_proxy')
    ?.split(/[\s,]+/)
    .filter(Boolean) ?? [];

/** `isOurs` picks out a proxy in the environment that is this very one, as it is in a shell set up by `env`. */
export function upstreamProxiesOf({ upstreamProxy }: Settings, isOurs: (proxy: URL) => boolean): UpstreamProxies {
  if (upstreamProxy === 'none') return { bypass: [] };
  if (upstreamProxy) return { http: upstreamProxy, https: upstreamProxy, bypass: noProxyEntries() };
  const inherited = (name: string): URL | undefined => {
    const typed = proxyVariable(name) ?? proxyVariable('all_proxy') ?? '';
    // A SOCKS proxy is of no use to us.
    const proxy = /^(?!https?:)\w+:\/\//i.test(typed) ? 'none' : parseProxyUrl(typed);
    return proxy === 'none' || isOurs(proxy) ? undefined : proxy;
  };
  const bypass = [...noProxyEntries(), ...LOOPBACK_HOSTS, '127.0.0.0/8'];
  return { http: inherited('http_proxy'), https: inherited('https_proxy'), bypass };
}

/** Reads `--upstream-ca` at once, so that a bad file stops start-up, and the user's roots only when TLS is first used. */
function rootsOf({ upstreamCa }: Settings): () => string[] {
  const extra = upstreamCa.flatMap(readCertificates);
  return () => [...new Set([...rootCertificates, ...userRoots(), ...extra])];
}

export function pointsAt(proxy: URL, isSelf: DialOptions['isSelf']): boolean {
  const { host, port } = parseTarget(proxy.origin);
  return isSelf?.(host, port) ?? false;
}

export function openUpstream(settings: Settings, options: Pick<DialOptions, 'reach' | 'isSelf' | 'network'>): Upstream {
  const isOurs = (proxy: URL): boolean => pointsAt(proxy, options.isSelf);
  const dialler = new Dialler({
    ...options,
    allowHosts: settings.allowHost.map((host) => host.toLowerCase()),
    connectTo: settings.connectTo,
    proxies: () => upstreamProxiesOf(settings, isOurs),
    timeoutMs: settings.connectTimeout,
    roots: rootsOf(settings),
  });
  return new Upstream(dialler, settings.responseTimeout);
}

export async function openStore(settings: Settings, warn: (message: string) => void): Promise<Store> {
  const { store: url, storeSize: maxBytes, storeTtl: ttlMs, storeTimeout: timeoutMs } = settings;
  if (url === 'memory') return new MemoryStore({ maxBytes, ttlMs });
  const { ValkeyStore } = await import('../originals/valkey-store.ts');
  const onChange = (fault: string | undefined): void =>
    warn(fault ? `The store is failing, so responses pass unpruned: ${fault}` : 'The store works again');
  return ValkeyStore.open({
    url,
    ttlMs,
    timeoutMs,
    ca: url.startsWith('rediss:') ? rootsOf(settings)() : [],
    onChange,
  });
}
