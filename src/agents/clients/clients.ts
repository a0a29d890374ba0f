// The MCP clients whose servers `setup --wrap` puts behind `mcp wrap`: where each lists them, and in what words.
import { basename, join } from 'node:path';
import type { Place } from '../agent.ts';
import { jsonText } from '../settings-files/json-text.ts';
import type { Format } from '../settings-files/settings-text.ts';
import { tomlText } from '../settings-files/toml-text.ts';
import { pathsIn } from '../user-files.ts';
import { withFirstTurn } from './codex-start.ts';
import type { ClientName } from './names.ts';

export type Server = Record<string, unknown>;

export interface Client {
  title: string;
  /** Its command, if it has one. */
  program?: string;
  format: Format;
  /** The user's own files. The first is the usual one. */
  files(place: Place, platform: NodeJS.Platform): string[];
  projectFile?: string;
  /** The keys of the table of servers, of a server's headers, and of its lists of the tools to show and to hide. */
  keys: { servers: string; headers: string; allowed?: string; denied?: string };
  /** How its settings refer to a variable. Without this, an entry lists those that it needs, as in Codex. */
  variable?(name: string): string;
  /** Why a server must stay as it is, for a reason that only this client has. */
  obstacle(server: Server): string | undefined;
  /** A last edit of the file, once its servers have changed. */
  finish?(text: string): string;
}

const hasAny = (server: Server, ...keys: string[]): boolean => keys.some((key) => server[key] !== undefined);

const OWN_SIGN_IN = "the client's own sign-in settings would be lost";

function appData({ env, home }: Place, platform: NodeJS.Platform): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  return platform === 'darwin'
    ? join(home, 'Library', 'Application Support')
    : env.XDG_CONFIG_HOME || join(home, '.config');
}

export const codexFile = ({ env, home }: Place): string => join(env.CODEX_HOME || join(home, '.codex'), 'config.toml');
export const geminiFile = ({ env, home }: Place): string =>
  join(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json');

export const CLIENTS: Record<ClientName, Client> = {
  codex: {
    title: 'Codex',
    program: 'codex',
    format: tomlText,
    files: (place) => [codexFile(place)],
    projectFile: join('.codex', 'config.toml'),
    keys: { servers: 'mcp_servers', headers: 'http_headers', allowed: 'enabled_tools', denied: 'disabled_tools' },
    obstacle(server) {
      if (hasAny(server, 'auth', 'oauth', 'oauth_resource', 'scopes', 'bearer_token')) return OWN_SIGN_IN;
      if (hasAny(server, 'http_headers_helper')) return 'a program of yours supplies its headers';
      const where = server.environment_id ?? server.experimental_environment ?? 'local';
      return where === 'local' ? undefined : 'it runs in another environment';
    },
    finish: withFirstTurn,
  },
  gemini: {
    title: 'Gemini CLI',
    program: 'gemini',
    format: jsonText,
    files: (place) => [geminiFile(place)],
    projectFile: join('.gemini', 'settings.json'),
    keys: { servers: 'mcpServers', headers: 'headers', allowed: 'includeTools', denied: 'excludeTools' },
    variable: (name) => `\${${name}}`,
    obstacle(server) {
      if (hasAny(server, 'oauth', 'authProviderType', 'targetAudience', 'targetServiceAccount')) return OWN_SIGN_IN;
      if (hasAny(server, 'url') && !hasAny(server, 'type', 'httpUrl', 'command')) {
        return 'a url with no type may be SSE. If it is Streamable HTTP, add "type": "http"';
      }
      return undefined;
    },
  },
  cursor: {
    title: 'Cursor',
    program: 'cursor',
    format: jsonText,
    files: ({ home }) => [join(home, '.cursor', 'mcp.json')],
    projectFile: join('.cursor', 'mcp.json'),
    keys: { servers: 'mcpServers', headers: 'headers' },
    variable: (name) => `\${env:${name}}`,
    obstacle(server) {
      if (hasAny(server, 'auth', 'oauth')) return OWN_SIGN_IN;
      // Cursor splits such a command into words. A path with a space in it has a separator on both sides of the space.
      const isLine = /^[^\s\\/]+\s|\s-|\s[^\\/]*$|\s[\\/@.~]/.test(String(server.command ?? ''));
      return isLine ? 'its command holds arguments. Move them to "args"' : undefined;
    },
  },
  vscode: {
    title: 'VS Code',
    program: 'code',
    format: jsonText,
    files(place, platform) {
      const { VSCODE_PORTABLE, VSCODE_APPDATA } = place.env;
      const folders = VSCODE_PORTABLE
        ? [join(VSCODE_PORTABLE, 'user-data')]
        : ['Code', 'Code - Insiders'].map((name) => join(VSCODE_APPDATA || appData(place, platform), name));
      return [...folders, join(place.home, '.vscode-server', 'data')]
        .flatMap((folder) => [join(folder, 'User'), ...pathsIn(join(folder, 'User', 'profiles'))])
        .map((profile) => join(profile, 'mcp.json'));
    },
    projectFile: join('.vscode', 'mcp.json'),
    keys: { servers: 'servers', headers: 'headers' },
    variable: (name) => `\${env:${name}}`,
    obstacle(server) {
      if (hasAny(server, 'auth', 'oauth')) return OWN_SIGN_IN;
      if (server.sandboxEnabled) return 'its sandbox would keep Prunewire from storing originals';
      return (server.dev as Server | undefined)?.debug ? 'its debugger would attach to Prunewire' : undefined;
    },
  },
  'claude-desktop': {
    title: 'Claude Desktop',
    format: jsonText,
    files(place, platform) {
      // As an MSIX package, it has its own copy of the roaming folder.
      const local = place.env.LOCALAPPDATA || join(place.home, 'AppData', 'Local');
      const packages = (platform === 'win32' ? pathsIn(join(local, 'Packages')) : [])
        .filter((folder) => basename(folder).startsWith('Claude_'))
        .map((folder) => join(folder, 'LocalCache', 'Roaming'));
      return [appData(place, platform), ...packages].map((at) => join(at, 'Claude', 'claude_desktop_config.json'));
    },
    keys: { servers: 'mcpServers', headers: 'headers' },
    variable: (name) => `\${${name}}`,
    obstacle: (server) => (hasAny(server, 'url') ? 'Claude Desktop starts no remote server from this file' : undefined),
  },
};
