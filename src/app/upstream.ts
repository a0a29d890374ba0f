import { type Environment, LOOPBACK_HOSTS, noProxyEntries, proxyVariable } from '../client-setup/environment.ts';
import { upstreamRoots } from '../client-setup/roots.ts';
import { parseTarget } from '../http/target.ts';
import { Dialler, type DialOptions } from '../upstream/dialler.ts';
import { parseProxyUrl } from '../upstream/proxy-url.ts';
import { Upstream } from '../upstream/upstream.ts';
import type { UpstreamProxies } from '../upstream/upstream-proxy.ts';
import type { Settings } from './settings.ts';

/** `isOurs` picks out a proxy in the environment that is this very one, as it is in a shell set up by `env`. */
function upstreamProxiesOf(
  { upstreamProxy }: Settings,
  env: Environment,
  isOurs: (proxy: URL) => boolean,
): UpstreamProxies {
  if (upstreamProxy === 'none') return { bypass: [] };
  if (upstreamProxy) return { http: upstreamProxy, https: upstreamProxy, bypass: noProxyEntries(env) };
  const inherited = (name: string): URL | undefined => {
    const typed = proxyVariable(env, name) ?? proxyVariable(env, 'all_proxy') ?? '';
    // A SOCKS proxy is of no use to us.
    const proxy = /^(?!https?:)\w+:\/\//i.test(typed) ? 'none' : parseProxyUrl(typed);
    return proxy === 'none' || isOurs(proxy) ? undefined : proxy;
  };
  const bypass = [...noProxyEntries(env), ...LOOPBACK_HOSTS, '127.0.0.0/8'];
  return { http: inherited('http_proxy'), https: inherited('https_proxy'), bypass };
}

export function pointsAt(proxy: URL, isSelf: DialOptions['isSelf']): boolean {
  const { host, port } = parseTarget(proxy.origin);
  return isSelf?.(host, port) ?? false;
}

export function openUpstream(
  settings: Settings,
  env: Environment,
  options: Pick<DialOptions, 'reach' | 'isSelf' | 'sandboxed' | 'network'>,
): Upstream {
  const isOurs = (proxy: URL): boolean => pointsAt(proxy, options.isSelf);
  const dialler = new Dialler({
    ...options,
    allowHosts: settings.allowHost.map((host) => host.toLowerCase()),
    connectTo: settings.connectTo,
    proxies: () => upstreamProxiesOf(settings, env, isOurs),
    timeoutMs: settings.connectTimeout,
    roots: upstreamRoots(env, settings.upstreamCa),
  });
  return new Upstream(dialler, settings.responseTimeout);
}
