import { startDashboard } from '../../app/dashboard.ts';
import { signInFragment } from '../../app/secret.ts';
import { openInBrowser } from '../browser.ts';
import { readContext } from '../context.ts';
import type { Invocation } from '../define.ts';
import { servingUrl } from '../serving.ts';
import { print, warn } from '../terminal.ts';

export async function dashboard(invocation: Invocation<{ port?: string; open: boolean }>): Promise<undefined> {
  const { flags, home, env } = invocation;
  // The flag's port is the page's. The one in the settings is the proxy's, which may be running too.
  const settings = { ...invocation.settings, port: flags.port ? invocation.settings.port : 0 };
  const address = settings.publicUrl ?? servingUrl(await readContext({ ...flags, port: undefined }));
  // With a token, the browser asks for that as the password.
  const fragment = settings.token ? '' : signInFragment(home);
  const { url, close } = await startDashboard({ settings, home, env }, address, warn);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, close);
  print(`The dashboard is at ${url}${fragment}`, 'Press Ctrl-C to close it.');
  if (flags.open && process.stdout.isTTY) openInBrowser(url + fragment);
}
