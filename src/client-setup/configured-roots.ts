// Our variables override the roots that programs have in their own settings, so those roots must join our bundle.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import type { Environment } from './environment.ts';
import { textsAt } from './files.ts';

const inHome = (...names: string[]): string => join(homedir(), ...names);
export const expandHome = (path: string): string => path.replace(/^~(?=[\\/])/, () => homedir());

/** The folder in which to look for a project's settings. If ours has been deleted, it is the root, which is in no project. */
export function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return sep;
  }
}

/** The paths that a key has in some files of lines such as `key = value`, as INI, TOML and YAML write them. */
function valuesOf(key: string, files: (string | undefined)[]): string[] {
  const line = new RegExp(String.raw`^\uFEFF?[ \t]*${key}[ \t]*[=:][ \t]*(?:"(.+?)"|'(.+?)'|(.*\S))`, 'gim');
  return files
    .flatMap((file) => (file ? textsAt(expandHome(file)) : []))
    .flatMap((text) => [...text.matchAll(line)])
    .map(([, double, single, bare = '']) => expandHome(double ?? single ?? bare));
}

/** The files of roots in npm's settings, less a project's. While there is one, npm ignores NODE_EXTRA_CA_CERTS. */
export function npmCaFiles(env: Environment): string[] {
  const setting = (name: string): string | undefined =>
    env[`npm_config_${name}`] ?? env[`NPM_CONFIG_${name.toUpperCase()}`];
  const prefix = setting('prefix') ?? dirname(dirname(process.execPath));
  const files = [setting('userconfig') ?? inHome('.npmrc'), setting('globalconfig') ?? join(prefix, 'etc', 'npmrc')];
  return [setting('cafile') ?? [], valuesOf('cafile', files)].flat();
}

/** A project that names its own roots to npm must keep them. */
export const projectHasNpmCa = (): boolean =>
  workingFolder() !== homedir() && valuesOf('cafile', ['.npmrc']).length > 0;

/** Asks git, since only it knows all of its files: the repository's, included ones, and sections for one URL. */
export function gitCaFiles(env: Environment): string[] {
  const folder = workingFolder();
  // Windows would run a git.exe that lies in the working folder, which may be a stranger's repository.
  const options = { env, cwd: dirname(process.execPath), encoding: 'utf8', timeout: 2000 } as const;
  const git = (...args: string[]): string => spawnSync('git', ['-C', folder, ...args], options).stdout ?? '';
  const settings = git('config', '--null', '--path', '--get-regexp', String.raw`^http\.(.*\.)?sslcainfo$`);
  if (!settings) return [];
  const top = resolve(folder, git('rev-parse', '--show-cdup').trim());
  return settings.split('\0').flatMap((entry) => (entry ? resolve(top, entry.slice(entry.indexOf('\n') + 1)) : []));
}

/** The roots in the settings of npm, pip, AWS, gcloud, cargo, conda and wget. */
export function configuredCaFiles(env: Environment): string[] {
  const config = env.APPDATA ?? env.XDG_CONFIG_HOME ?? inHome('.config');
  const pipFile = process.platform === 'win32' ? 'pip.ini' : 'pip.conf';
  const pipFolders = [join(config, 'pip'), inHome('.pip'), inHome('Library/Application Support/pip'), '/etc'];
  const pip = [...pipFolders, env.VIRTUAL_ENV].map((folder) => folder && join(folder, pipFile));
  const aws = [env.AWS_CONFIG_FILE ?? '~/.aws/config', env.AWS_SHARED_CREDENTIALS_FILE ?? '~/.aws/credentials'];
  const gcloud = join(env.CLOUDSDK_CONFIG ?? join(config, 'gcloud'), 'configurations');
  return [
    ...npmCaFiles(env),
    ...valuesOf('cert', [...pip, env.PIP_CONFIG_FILE]),
    ...valuesOf('ca_bundle', aws),
    ...valuesOf('custom_ca_certs_file', [gcloud]),
    ...valuesOf(String.raw`(?:http\.)?cainfo`, [join(env.CARGO_HOME ?? inHome('.cargo'), 'config.toml')]),
    ...valuesOf('ssl_verify', [env.CONDARC, '~/.condarc']),
    ...valuesOf('ca[_-]?(?:certificate|directory)', [env.WGETRC, '~/.wgetrc', '/etc/wgetrc']),
  ];
}
