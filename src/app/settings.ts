import { LEVELS } from '../rules/packs.ts';
import { parseConnectTo } from '../upstream/connect-to.ts';
import { parseProxyUrl } from '../upstream/proxy-url.ts';
import * as as from './values.ts';

/** Which commands have a flag for a setting. */
export type Group =
  'rules' | 'hook' | 'pruning' | 'address' | 'listen' | 'upstream' | 'proxy' | 'originals' | 'tools' | 'log';

export interface Setting<Value = unknown> {
  group: Group;
  /** The flag's argument, as help shows it. A switch has none. */
  argument: string;
  about: string;
  /** The default, as a user would type it. */
  initial?: string;
  list?: true;
  read(typed: string[]): Value;
}

function optional<Value>(
  group: Group,
  argument: string,
  parse: as.Parser<Value>,
  about: string,
): Setting<Value | undefined> {
  return { group, argument, about, read: (typed) => typed.slice(-1).map(parse)[0] };
}

function one<Value>(
  group: Group,
  argument: string,
  parse: as.Parser<Value>,
  initial: string,
  about: string,
): Setting<Value> {
  return { group, argument, about, initial, read: (typed) => parse(typed.at(-1) ?? initial) };
}

function list<Value>(group: Group, argument: string, parse: as.Parser<Value>, about: string): Setting<Value[]> {
  return { group, argument, about, list: true, read: (typed) => typed.map(parse) };
}

/** The one schema of settings. Flags, `PRUNEWIRE_*` variables, the settings file and their docs all come from it. */
// biome-ignore format: a table reads best one row to a line
export const SETTINGS = {
  rules: list('rules', 'DIR', as.text, 'A further folder of rule packs'),
  level: one('pruning', 'LEVEL', as.oneOf(LEVELS), 'safe', 'How much to cut for general clients: off, safe, lean or dense'),
  dryRun: one('pruning', '', as.yesOrNo, 'false', 'Change no response, and report what would have been saved'),
  openTls: list('pruning', 'PACK', as.text, 'A pack whose TLS is opened although it is not by default, or all'),
  hookLevel: one('hook', 'LEVEL', as.oneOf(LEVELS), 'dense', 'How much the hook cuts: off, safe, lean or dense'),
  hookSkipServer: list('hook', 'NAME', as.text, 'An MCP server whose results the hook leaves alone'),
  hookSkipTool: list('hook', 'NAME', as.text, 'An MCP tool whose results the hook leaves alone'),
  hookSkipCommand: list('hook', 'WORDS', as.text, 'A shell command whose output the hook leaves alone'),
  harmlessHook: list('hook', 'COMMAND', as.text, 'A hook or extension of yours that changes no output, so that ours stays on beside it'),

  port: one('address', 'PORT', as.wholeNumber(0, 65_535), '8787', 'The port to listen on; 0 picks a free one'),
  host: optional('address', 'ADDR', as.text, 'The address to listen on, instead of 127.0.0.1 and ::1'),
  mount: list('listen', 'PORT=URL', as.mount, 'Serve one upstream at the root of another port'),
  publicUrl: optional('listen', 'URL', as.baseUrl, 'Our address as clients see it, for markers and links'),
  serverName: list('listen', 'HOST', as.text, 'A further name that clients may call this server by'),
  token: optional('address', 'TOKEN', as.secret, 'Turns on authentication. Prefer the variable: flags show in process lists'),
  caCert: optional('address', 'FILE', as.text, "The CA's certificate, instead of the one made at first start"),
  caKey: optional('listen', 'FILE', as.text, "That CA's private key"),
  handleKey: optional('listen', 'KEY', as.secret, "The key that handles are made with; by default derived from the CA's key"),
  drainTimeout: one('listen', 'TIME', as.duration, '10s', 'How long requests may finish after SIGTERM'),

  connectTo: list('upstream', 'HOST:PORT:ADDR:PORT', parseConnectTo, 'Dial another address for a host, as in curl'),
  upstreamCa: list('upstream', 'FILE', as.text, 'Further roots to trust for upstream certificates'),
  upstreamProxy: optional('upstream', 'URL', parseProxyUrl, 'A company proxy, or none; by default from HTTPS_PROXY and HTTP_PROXY'),
  allowHost: list('upstream', 'HOST', as.text, 'A host that may be reached although its address is private'),
  connectTimeout: one('upstream', 'TIME', as.duration, '10s', 'How long an upstream may take to accept a connection'),
  responseTimeout: one('upstream', 'TIME', as.duration, '15m', 'How long an upstream may take to start its response'),

  maxBody: one('proxy', 'SIZE', as.bodySize, '64MiB', 'The largest body that is pruned, once decoded'),
  maxBuffered: one('proxy', 'SIZE', as.size, '256MiB', 'The most that is buffered for all requests together'),
  bufferTimeout: one('proxy', 'TIME', as.duration, '10s', 'How long a body is buffered before it streams through'),
  bufferIdle: one('proxy', 'TIME', as.duration, '2s', 'The silence after which a body of unknown length streams through'),
  maxWriteCheck: one('proxy', 'SIZE', as.bodySize, '8MiB', 'The largest write that is checked for a pruned document'),
  clientTimeout: one('proxy', 'TIME', as.duration, '30s', 'How long a client may take over a handshake or its headers'),
  stallTimeout: one('proxy', 'TIME', as.duration, '5m', 'How long a client may leave an upload, or a buffered reply, standing still'),
  workTimeout: one('proxy', 'TIME', as.duration, '20s', 'How long a worker may take over one job, such as a jq filter'),
  maxConnections: one('proxy', 'N', as.wholeNumber(1), '10000', 'The most client connections on one listener'),

  store: one('originals', 'URL', as.storeUrl, 'memory', 'Where originals are kept: memory, disk, or a redis:// or rediss:// URL. For run, mcp and a hook the default is disk'),
  storeDir: optional('originals', 'DIR', as.text, 'The folder of the disk store, instead of originals/ in the state folder'),
  storeSize: one('originals', 'SIZE', as.size, '128MiB', 'The most that the memory or disk store holds'),
  storeTtl: one('originals', 'TIME', as.duration, '1h', 'How long an original is kept. On disk the default is 7d'),
  storeTimeout: one('originals', 'TIME', as.duration, '500ms', 'How long a shared store may take over each 4 MiB'),

  allowPrivate: one('tools', '', as.yesOrNo, 'false', 'Let the fetch tool reach private and loopback addresses'),
  toolBudget: optional('tools', 'N', as.wholeNumber(100), "The most tokens in a tool result, unless the call says; by default 20000, within the client's cap"),
  maxInput: one('tools', 'SIZE', as.bodySize, '16MiB', 'The largest text that a tool takes'),
  fetchTimeout: one('tools', 'TIME', as.duration, '30s', 'How long a fetch may take, redirects included'),
  fetchMaxBody: one('tools', 'SIZE', as.bodySize, '64MiB', 'The largest body that is fetched, once decoded'),
  fetchRedirects: one('tools', 'N', as.wholeNumber(0), '5', 'The most redirects that a fetch follows'),
  fetchRate: one('tools', 'N', as.wholeNumber(1), '60', 'The most fetches in a minute'),

  logLevel: one('log', 'LEVEL', as.oneOf(['silent', 'error', 'warn', 'info']), 'info', 'silent, error, warn or info'),
  logFile: optional('log', 'FILE', as.text, 'Append the log to a file, instead of writing it to stderr'),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: ReturnType<(typeof SETTINGS)[Name]['read']> };

export const SETTING_ENTRIES = Object.entries(SETTINGS) as [SettingName, Setting][];

export const flagOf = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
export const variableOf = (name: string): string => `PRUNEWIRE_${flagOf(name).replaceAll('-', '_').toUpperCase()}`;
