/** Environment variables. Only the entry points read the process's own, and they hand them down. */
export type Environment = Readonly<Record<string, string | undefined>>;

export const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '::1'];

/** Either letter case, lower first, as curl reads them. */
export const proxyVariable = (env: Environment, name: string): string | undefined =>
  env[name] || env[name.toUpperCase()];

export const noProxyEntries = (env: Environment): string[] =>
  proxyVariable(env, 'no_proxy')
    ?.split(/[\s,]+/)
    .filter(Boolean) ?? [];

/** The variable that sends programs through a SOCKS proxy, if one does. We speak no SOCKS, and would go around it. */
export const socksVariable = (env: Environment): string | undefined =>
  ['https_proxy', 'http_proxy']
    .map((name) => (proxyVariable(env, name) ? name : 'all_proxy'))
    .find((name) => /^socks\w*:/i.test(proxyVariable(env, name) ?? ''))
    ?.toUpperCase();
