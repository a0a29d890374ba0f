import { parseTarget } from '../http/target.ts';
import { Dialler, type DialOptions } from '../upstream/dialler.ts';
import { Upstream } from '../upstream/upstream.ts';
import { parseProxyUrl, type UpstreamProxies } from '../upstream/upstream-proxy.ts';
import { upstreamRoots } from './roots.ts';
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
    roots: upstreamRoots(settings.upstreamCa),
  });
  return new Upstream(dialler, settings.responseTimeout);
}
