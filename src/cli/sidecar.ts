// What `mcp` and `mcp wrap` run on. A client waits for the list of tools, so nothing is loaded before it is needed.
import { appendFileSync, existsSync } from 'node:fs';
import { UsageError } from '../http/errors.ts';
import { handleMaker } from '../originals/handles.ts';
import { MemoryStore } from '../originals/memory-store.ts';
import type { Store } from '../originals/store.ts';
import { readLayer } from '../rules/layers.ts';
import { type LiveRules, parseSources, type RuleFolders, watchRules } from '../rules/load.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { ToolFailure } from '../tools/answer.ts';
import { ruleFoldersOf } from './home.ts';
import type { Context } from './resolve-settings.ts';
import type { Settings } from './settings.ts';
import { warn } from './terminal.ts';
import type { ToolParts } from './tool-wiring.ts';

type Warn = (message: string) => void;

/** The sidecar logs nothing but warnings. In a file they are JSON lines, as the proxy's are. */
function warnerOf({ logLevel, logFile }: Settings): Warn {
  if (logLevel === 'silent' || logLevel === 'error') return () => {};
  if (!logFile) return warn;
  const append = (text: string): void => appendFileSync(logFile, text, { mode: 0o600 });
  // A file that cannot be opened stops start-up.
  append('');
  return (msg) => {
    try {
      append(`${JSON.stringify({ level: 40, time: Date.now(), msg })}\n`);
    } catch {
      warn(msg);
    }
  };
}

/** Whether the user's own files are sound by themselves. One that uses a built-in shape is not, and may be right. */
async function standAlone({ user, extra }: Required<RuleFolders>): Promise<boolean> {
  if (!extra.every((folder) => existsSync(folder))) return false;
  const sources = [user, ...extra].flatMap((folder) => readLayer(folder, 'user'));
  return sources.length === 0 || parseSources(sources).then(Boolean, () => false);
}

/** The built-in packs take longest to parse, and wait for the first call. A mistake of the user's stops start-up. */
async function lazyRules(folders: Required<RuleFolders>, report: Warn): Promise<() => Promise<RuleSet>> {
  let live: Promise<LiveRules> | undefined;
  const load = async (): Promise<LiveRules> => {
    const loaded = await watchRules(folders, (result) => {
      if (result instanceof Error)
        report(`The rules were not reloaded, and the last good set stays: ${result.message}`);
      else result.notices.forEach(report);
    });
    loaded.current.notices.forEach(report);
    return loaded;
  };
  if (!(await standAlone(folders))) live = Promise.resolve(await load());
  return async () => {
    live ??= load().catch((error) => {
      live = undefined;
      if (!(error instanceof UsageError)) throw error;
      report(error.message);
      throw new ToolFailure(`A rule file must be mended first: ${error.message}`);
    });
    return (await live).current;
  };
}

async function storeOf(settings: Settings, report: Warn): Promise<Store> {
  // `openStore` comes with undici.
  if (settings.store === 'memory') return new MemoryStore({ maxBytes: settings.storeSize, ttlMs: settings.storeTtl });
  return (await import('./wiring.ts')).openStore(settings, report);
}

export async function openSidecar({ settings, home }: Context): Promise<ToolParts & { warn: Warn }> {
  const report = warnerOf(settings);
  if (settings.upstreamCa.length > 0) settings.upstreamCa.forEach((await import('./roots.ts')).readCertificates);
  const rules = await lazyRules(ruleFoldersOf(home, settings.rules), report);
  const store = await storeOf(settings, report);
  return { settings, rules, store, handleOf: handleMaker(settings.handleKey), warn: report };
}
