// What `mcp`, `mcp wrap` and an agent's hook run on.
import { appendFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { capsSetFor } from '../agents/client-caps.ts';
import { readCertificates } from '../client-setup/roots.ts';
import type { Pass, Replay } from '../engine/draft.ts';
import type { Budget } from '../engine/engine.ts';
import type { WayIn } from '../report/listener.ts';
import { type Logger, Reporter } from '../report/reporter.ts';
import { watchRules } from '../rules/load.ts';
import type { ToolServices } from '../tools/services.ts';
import { type Context, ruleFoldersOf, totalsFolderOf } from './home.ts';
import { loadBeforeShortage } from './lazy-modules.ts';
import { countTokens, openHistory } from './reporter.ts';
import type { Settings } from './settings.ts';
import { openStoringPruner } from './store.ts';
import { openToolServices } from './tools.ts';

type Warn = (message: string) => void;

export interface Sidecar {
  services: ToolServices;
  reporter: Reporter<Replay, Pass>;
  warn: Warn;
  close(): Promise<void>;
}

/** The most connections that a client's calls hold at once. */
const MAX_CONNECTIONS = 256;

/** Connections can use up the file descriptors, and what is loaded on first use must not meet that shortage. */
export const beforeConnecting = (): void => loadBeforeShortage()(MAX_CONNECTIONS);

/** pino's numbers for the levels. */
const WARN = 40;
const ERROR = 50;

/** The sidecar logs only warnings and errors. In a file they are JSON lines, as the proxy's are. */
function loggerOf({ logLevel, logFile }: Settings, toStderr: Warn): Logger {
  const append = (text: string): void => appendFileSync(logFile as string, text, { mode: 0o600 });
  // A file that cannot be opened stops start-up.
  if (logFile && logLevel !== 'silent') append('');
  const least = { silent: Number.POSITIVE_INFINITY, error: ERROR, warn: WARN, info: WARN }[logLevel];
  const at =
    (level: number): Logger['warn'] =>
    (msg) => {
      if (level < least) return;
      if (!logFile) return toStderr(String(msg));
      try {
        append(`${JSON.stringify({ level, time: Date.now(), msg })}\n`);
      } catch {
        toStderr(String(msg));
      }
    };
  return { info: () => {}, warn: at(WARN), error: at(ERROR) };
}

/** `tag` goes into the names of its totals files. */
export async function openSidecar(
  { settings, home, env }: Context,
  way: WayIn,
  toStderr: Warn,
  tag?: string,
): Promise<Sidecar> {
  const reporter = new Reporter<Replay, Pass>({
    countTokens,
    logger: loggerOf(settings, toStderr),
    totalsFolder: totalsFolderOf(home),
    tag,
    history: openHistory(settings, home),
  });
  const warn: Warn = (message) => reporter.warn(message);
  // Upstreams are opened on first use, and a bad file should stop start-up.
  settings.upstreamCa.forEach(readCertificates);
  const rules = await watchRules(ruleFoldersOf(home, settings.rules), warn);
  const listener = reporter.listenerFor(way);
  const pruner = await openStoringPruner({ settings, env, home, rules: () => rules.current, warn, listener });
  const tools = openToolServices({ settings, env, pruner, beforeConnecting });
  // A client reads its settings as it starts, so they are read once.
  const caps = new Map<string, Budget>();
  tools.services.capsSetFor = (client) => {
    if (!caps.has(client.id)) caps.set(client.id, capsSetFor(client, { env, home: homedir() }));
    return caps.get(client.id) as Budget;
  };
  const close = async (): Promise<void> => {
    await tools.close();
    pruner.store?.close();
    await reporter.close();
  };
  return { services: tools.services, reporter, warn, close };
}
