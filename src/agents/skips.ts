// The outputs that the user has told the hook to leave alone.
import { matchesAny } from '../rules/matching.ts';
import { pipelinesOf } from '../text/shell-line.ts';

/** Patterns, in which `*` stands for any text. */
export interface Skips {
  servers: string[];
  tools: string[];
  commands: string[];
}

/** Each agent replaces the punctuation of a name in its own way. */
const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d*]+/g, '_');

const isAmong = (patterns: string[], names: string[]): boolean =>
  names.some((name) => matchesAny(patterns.map(plain), plain(name)));

/** A tool is named alone, or after its server. Claude Code calls a plugin's server plugin_PLUGIN_SERVER. */
export function skipsTool({ servers, tools }: Skips, name: string, server = ''): boolean {
  const serverNames = [server, server.replace(/^plugin_[^_]+_/, '')];
  return isAmong(servers, serverNames) || isAmong(tools, [name, `${server}_${name}`, `mcp_${server}_${name}`]);
}

/** Whether any command of the line has a pattern's words, so that `cd x && sudo /bin/kubectl …` counts as `kubectl`. */
export function skipsCommand({ commands }: Skips, line: string): boolean {
  if (commands.length === 0) return false;
  const patterns = commands.flatMap((words) => [`* ${words.trim()} *`, `*/${words.trim()} *`]);
  const stages = pipelinesOf(line).flatMap((pipeline) => pipeline.map(({ words }) => words.join(' ')));
  return [line, ...stages].some((text) => matchesAny(patterns, ` ${text} `));
}
