import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import type { Environment } from '../client-setup/environment.ts';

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

/** `BROWSER` is a program, or a list of commands of which we take the first. No shell reads it, or the URL. */
function browserCommand(browser: string | undefined): string[] {
  // Explorer takes a URL with a query for a path.
  if (!browser && process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  if (!browser) return [OPENERS[process.platform] ?? 'xdg-open'];
  if (existsSync(browser)) return [browser];
  // A colon parts two commands only after a program's name or `%s`. Elsewhere it is in an argument, or a drive's.
  const first = /^([^\s:"']{2,}|.*?%s):/.exec(browser)?.[1] ?? browser;
  const words = first.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  return words.map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

/** Opens an http or https URL, which takes the place of `%s` in `BROWSER`, or else comes last. */
export function openUrl(url: string, env: Environment, failed: () => void): void {
  const [program = '', ...given] = browserCommand(env.BROWSER?.trim());
  const args = given.some((word) => word.includes('%s'))
    ? given.map((word) => word.split('%s').join(url))
    : [...given, url];
  const browser = spawn(program, args, { env, stdio: 'ignore', detached: true });
  browser.on('error', failed).on('exit', (code) => code && failed());
  browser.unref();
}
