// The commands that the dashboard offers for a first request. Each must work when pasted into a new shell.
import { resolve } from 'node:path';
import type { Environment } from '../client-setup/environment.ts';
import { applyEnvLine, assignment, quote, usersShell } from '../client-setup/shells.ts';
import type { Suggestion, Welcome } from '../dashboard/dashboard.ts';
import type { Home } from './home.ts';
import type { Settings } from './settings.ts';
import { SCRIPT } from './version.ts';

/** A public API of made-up data, which needs no key. */
const SAMPLE = 'jsonplaceholder.typicode.com/users';

export interface WelcomeOptions {
  settings: Settings;
  env: Environment;
  /** Without it, no command of ours could find this proxy's CA or journal. */
  home: Home | undefined;
  /** Where the proxy listens, if there is one. */
  url: string | undefined;
  showsJournal: boolean;
}

export function welcomeOf({ settings, env, home, url, showsJournal }: WelcomeOptions): Welcome {
  const { token, host, caCert, rules, publicUrl } = settings;
  const shell = usersShell(env);
  const words = (...args: string[]): string => args.map((arg) => quote(shell, arg)).join(' ');
  const setHome = home && env.PRUNEWIRE_HOME ? [assignment(shell, 'PRUNEWIRE_HOME', home.state)] : [];
  const setToken = token ? [assignment(shell, 'PRUNEWIRE_TOKEN', token)] : [];
  const curl = (...args: string[]): string => words('curl', '-H', 'Prunewire-Level: dense', ...args);
  const suggestions: Suggestion[] = [];
  const suggest = (about: string, ...commands: string[]): void =>
    void suggestions.push({ about, command: commands.join('; ') });

  if (showsJournal)
    suggest('See sample requests here, with no network', ...setHome, words('node', SCRIPT, 'demo', '--record'));
  if (!url) {
    const run = words('node', SCRIPT, 'run', '--');
    suggest(
      "Or run a command behind a private proxy. Your agent goes in curl's place",
      ...setHome,
      `${run} ${curl(`https://${SAMPLE}`)}`,
    );
    return { suggestions };
  }
  const header = token ? ['-H', `Prunewire-Token: ${token}`] : [];
  suggest("Put this proxy's address before an API's host", curl(...header, `${publicUrl ?? url}/${SAMPLE}`));
  if (home) {
    const flags = [
      ...['--port', new URL(url).port || '80'],
      ...(host ? ['--host', host] : []),
      ...(caCert ? ['--ca-cert', resolve(caCert)] : []),
      ...rules.flatMap((folder) => ['--rules', resolve(folder)]),
    ];
    const apply = applyEnvLine(shell, flags, SCRIPT);
    suggest('Or send every program in a shell through it', ...setHome, ...setToken, apply, curl(`https://${SAMPLE}`));
  }
  return { suggestions, secret: token && quote(shell, ` ${token}`).slice(2, -1) };
}
