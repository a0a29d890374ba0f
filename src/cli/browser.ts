import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

/**
 * Opens a link that holds a secret. Every account can read a browser's command line, so that names a private file
 * which leads on to the link. The file lasts as long as this process.
 */
export function openInBrowser(link: string): void {
  const folder = mkdtempSync(join(tmpdir(), 'prunewire-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const file = join(folder, 'dashboard.html');
  const escaped = link.replace(/[&"<]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0;url=${escaped}">\n`, { mode: 0o600 });
  const opener = spawn(OPENERS[process.platform] ?? 'xdg-open', [file], { stdio: 'ignore', detached: true });
  // Where there is no browser, the printed link is enough.
  opener.on('error', () => {}).unref();
}
