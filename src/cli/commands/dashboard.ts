import { startDashboard } from '../../app/dashboard.ts';
import { ruleFoldersOf } from '../../app/home.ts';
import { signInFragment } from '../../app/secret.ts';
import { SETTINGS } from '../../app/settings.ts';
import { vetReleased } from '../../app/upgrade.ts';
import { loadRules } from '../../rules/load.ts';
import type { RuleSet } from '../../rules/rule-set.ts';
import { openInBrowser } from '../browser.ts';
import type { Invocation } from '../define.ts';
import { servingUrl } from '../serving.ts';
import { print, warn } from '../terminal.ts';

export async function dashboard(invocation: Invocation<{ port?: string; open: boolean }>): Promise<undefined> {
  const { flags, home, env } = invocation;
  // The port in the settings is the proxy's, which may be running too.
  const settings = { ...invocation.settings, port: flags.port ? invocation.settings.port : 0 };
  const proxyPort = flags.port ? Number(SETTINGS.port.initial) : invocation.settings.port;
  const address = settings.publicUrl ?? servingUrl({ ...invocation, settings: { ...settings, port: proxyPort } });
  // With a token, the browser asks for that as the password.
  const fragment = settings.token ? '' : signInFragment(home);
  let rules: Promise<RuleSet> | undefined;
  await vetReleased({ settings, home, rules: () => (rules ??= loadRules(ruleFoldersOf(home, settings.rules))) });
  const { url, close } = await startDashboard({ settings, home, env }, address, warn);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, close);
  print(`The dashboard is at ${url}${fragment}`, 'Press Ctrl-C to close it.');
  if (flags.open && process.stdout.isTTY) openInBrowser(url + fragment);
}
