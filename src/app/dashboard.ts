import type { IncomingMessage, ServerResponse } from 'node:http';
import { bypassLine, saveLine } from '../client-setup/shell-writer.ts';
import { quote, usersShell } from '../client-setup/shells.ts';
import type { Dashboard } from '../dashboard/dashboard.ts';
import { serveDashboard } from '../dashboard/routes.ts';
import type { Pruner } from '../engine/pruner.ts';
import { Problem, UsageError } from '../http/errors.ts';
import { send, sendProblem } from '../http/reply.ts';
import { pathnameOf } from '../http/target.ts';
import { Access } from '../proxy/access.ts';
import { Listeners, urlOf } from '../proxy/listeners.ts';
import { Savings } from '../report/savings.ts';
import { watchRules } from '../rules/load.ts';
import { reachOfClients } from '../upstream/guard.ts';
import { type Context, ruleFoldersOf, totalsFolderOf } from './home.ts';
import { openHistory } from './reporter.ts';
import { storedSecret } from './secret.ts';
import { vetReleased } from './upgrade.ts';
import { type WelcomeOptions, welcomeOf } from './welcome.ts';

type Parts = Pick<Dashboard, 'history' | 'savings' | 'address' | 'rules'> &
  Omit<WelcomeOptions, 'showsJournal'> & { pruner?: Pruner };

/** Answers a request for the page or its data, for a caller that has checked the token, Host and Origin. */
export function answerDashboard(parts: Parts, path: string, response: ServerResponse): Promise<void> {
  const { history, savings, pruner, address, rules, settings, home, env } = parts;
  const shell = usersShell(env);
  const dashboard: Dashboard = {
    history,
    savings,
    proxy: pruner && { pruner, dryRun: settings.dryRun },
    rules,
    level: settings.level,
    shell: {
      quote: (word) => quote(shell, word),
      save: (file, text) => saveLine(shell, file, text),
      bypass: (host) => bypassLine(shell, host),
    },
    address,
    workTimeout: settings.workTimeout,
    hasToken: settings.token !== undefined,
    rulesFolder: home && ruleFoldersOf(home, []).user,
    welcome: welcomeOf({ ...parts, showsJournal: history.reader !== undefined }),
  };
  return serveDashboard(dashboard, path, response);
}

/** Serves the page with no proxy behind it, and returns its URL. `address` is where `serve` would be found. */
export async function startDashboard(
  { settings, home, env }: Omit<Context, 'settingsWith'>,
  address: string,
  warn: (message: string) => void,
): Promise<{ url: string; close(): void }> {
  if (reachOfClients(settings.host) === 'public' && !settings.token) {
    throw new UsageError(`Listening on ${settings.host} would show your traffic to others. Set PRUNEWIRE_TOKEN first.`);
  }
  const rules = await watchRules(ruleFoldersOf(home, settings.rules), warn);
  await vetReleased({ settings, home, rules: () => rules.current });
  const parts = {
    rules: () => rules.current,
    // It has no requests of its own to write, and no savings to count.
    history: openHistory({ ...settings, store: 'memory' }, home),
    savings: new Savings({ totalsFolder: totalsFolderOf(home), countTokens: async () => [], warn }),
    address,
    settings,
    home,
    env,
    url: undefined,
  };
  const access = new Access(settings, () => storedSecret(home));
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const path = request.url as string;
    access.refuseBrowsers(request, request.headers.host, true);
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      response.setHeader('Allow', 'GET, HEAD');
      throw new Problem('method-not-allowed', 'This route takes only GET.');
    }
    if (['/', '/_prunewire'].includes(pathnameOf(path))) {
      return send(response, 302, 'text/plain', '', { Location: '_prunewire/' });
    }
    access.admitToRoute(request, response, pathnameOf(path));
    return answerDashboard(parts, path, response);
  };

  const listeners = new Listeners(() => {});
  const listener = await listeners.listen(settings.host, settings.port, undefined, settings, ({ server }) =>
    server.on('request', (request, response) =>
      answer(request, response).catch((error) => sendProblem(response, Problem.from(error))),
    ),
  );
  const close = (): void => {
    rules.stop();
    listeners.stop();
    listeners.destroyConnections();
  };
  return { url: `${urlOf(listener)}/_prunewire/`, close };
}
