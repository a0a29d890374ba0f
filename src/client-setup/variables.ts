import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { bundleFileIn, extendBundle } from './bundle.ts';
import { npmCaFiles, projectHasNpmCa } from './configured-roots.ts';
import { type Environment, LOOPBACK_HOSTS, noProxyEntries } from './environment.ts';
import { writeWhole } from './files.ts';
import { nodeOptions } from './node-options.ts';
import { CA_VARIABLES } from './roots.ts';

/** wget has no variable for its roots. WGETRC replaces the user's own file, so that is copied in. */
function writeWgetrc(env: Environment, folder: string): string {
  const file = join(folder, 'wgetrc');
  const own = [env.WGETRC, join(homedir(), '.wgetrc')].find((each) => each && each !== file && existsSync(each));
  writeWhole(file, `${own ? readFileSync(own, 'utf8') : ''}\nca_certificate = ${bundleFileIn(folder)}\n`, 0o600);
  return file;
}

/** Where cloud SDKs get their credentials. The proxy refuses these addresses, so programs must go to them directly. */
const METADATA_HOSTS = [
  ...['169.254.169.254', '169.254.170.2', '169.254.170.23', 'metadata.google.internal', '168.63.129.16'],
  ...['100.100.100.200', '192.0.0.192', 'fd00:ec2::254', 'fd00:ec2::23', 'fd20:ce::254'],
];

/** A level travels as the user name. Several clients send that only with a password, so there always is one. */
function proxyUrl({ url, level, settings: { token } }: ProxyAccess): string {
  if (!level && !token) return url;
  return url.replace('://', `://${level ?? 'prunewire'}:${encodeURIComponent(token ?? 'x')}@`);
}

export interface ProxyAccess {
  url: string;
  /** For these programs, instead of the proxy's own level. */
  level?: string | undefined;
  settings: { token?: string | undefined; upstreamCa: string[] };
  /** The CA's certificate, in PEM. */
  ca: string;
  rules: { packs: { hosts: string[] }[] };
  /** The command that is to get the variables, if that is known. */
  command?: string[];
}

/** The variables that send a program through the proxy and make it trust us. The files they name go in `folder`. */
export function clientVariables(env: Environment, folder: string, access: ProxyAccess): Record<string, string> {
  const { settings, ca, rules, command = [] } = access;
  extendBundle(env, folder, ca, settings.upstreamCa);
  const proxy = proxyUrl(access);
  // Local servers are reached directly, unless the user has written a pack for one.
  const packed = rules.packs.flatMap(({ hosts }) => hosts.map((host) => host.replace(/^\[|\]?(:\d+)?$/g, '')));
  const direct = [
    ...new Set([...noProxyEntries(env), ...LOOPBACK_HOSTS.filter((host) => !packed.includes(host)), ...METADATA_HOSTS]),
  ].join(',');
  return {
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: direct,
    http_proxy: proxy,
    https_proxy: proxy,
    no_proxy: direct,
    ...Object.fromEntries(CA_VARIABLES.map((name) => [name, bundleFileIn(folder)])),
    ...(npmCaFiles(env).length > 0 && !projectHasNpmCa() && { npm_config_cafile: bundleFileIn(folder) }),
    WGETRC: writeWgetrc(env, folder),
    NODE_USE_ENV_PROXY: '1',
    NODE_OPTIONS: nodeOptions(env, command),
  };
}
