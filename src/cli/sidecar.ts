// What `mcp` and `mcp wrap` run on.
import { appendFileSync } from 'node:fs';
import { handleMaker } from '../originals/handles.ts';
import { watchRules } from '../rules/load.ts';
import { ruleFoldersOf } from './home.ts';
import type { Context } from './resolve-settings.ts';
import { readCertificates } from './roots.ts';
import type { Settings } from './settings.ts';
import { openStore } from './store-wiring.ts';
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

export async function openSidecar({ settings, home }: Context): Promise<ToolParts & { warn: Warn }> {
  const report = warnerOf(settings);
  // Upstreams are opened on first use, and a bad file should stop start-up.
  settings.upstreamCa.forEach(readCertificates);
  const rules = await watchRules(ruleFoldersOf(home, settings.rules), report);
  const store = await openStore(settings, report);
  return { settings, rules: () => rules.current, store, handleOf: handleMaker(settings.handleKey), warn: report };
}
