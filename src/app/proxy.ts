import { createWriteStream, openSync } from 'node:fs';
import type { Environment } from '../client-setup/environment.ts';
import { BufferPool } from '../exchange/buffers.ts';
import { Estimate } from '../exchange/estimate.ts';
import type { ExchangeServices } from '../exchange/exchange.ts';
import { PrunedHosts } from '../exchange/pruned-hosts.ts';
import { UsageError } from '../http/errors.ts';
import type { CertificateAuthority } from '../proxy/certificate-authority.ts';
import { type Listener, Listeners, urlOf } from '../proxy/listeners.ts';
import { ProxyServer } from '../proxy/proxy.ts';
import { type Log, openLog } from '../report/log.ts';
import { Reporter } from '../report/reporter.ts';
import { Savings } from '../report/savings.ts';
import { type RuleFolders, watchRules } from '../rules/load.ts';
import type { DialOptions, Network } from '../upstream/dialler.ts';
import { type Reach, reachOfClients } from '../upstream/guard.ts';
import { type Home, totalsFolderOf } from './home.ts';
import { loadBeforeShortage } from './lazy-modules.ts';
import type { McpRoute } from './mcp-route.ts';
import { countTokens, countTokensSparingly, type HistoryRole, openHistory } from './reporter.ts';
import { storedSecret } from './secret.ts';
import type { Settings } from './settings.ts';
import { openStoringPruner } from './store.ts';
import { adviceForServing, type TrustAdvice } from './trust-advice.ts';
import { openUpstream, pointsAt } from './upstream.ts';
import { VERSION } from './version.ts';

export interface StartOptions extends Pick<HistoryRole, 'keepsHosts' | 'samples'> {
  settings: Settings;
  folders: RuleFolders;
  env: Environment;
  ca: CertificateAuthority;
  /** The user's folders, which hold the totals, and through which the dashboards of several processes see each other. */
  home?: Home | undefined;
  /** Opens the dashboard's data and /mcp, instead of the secret in `home`. */
  secret?: string;
  /** Signs one browser in to the dashboard. */
  signInCode?: string;
  /** Count what `safe` would save of the responses that pass at `off`. */
  estimate?: boolean;
  sandboxed?: DialOptions['sandboxed'];
  /** Log only to `log-file`, if there is one, and never to stderr. */
  quiet?: boolean;
  onWarning?(message: string): void;
  trustAdvice?: TrustAdvice;
  /** For tests of the address guard, which listen and dial on loopback alone. */
  network?: Network;
  reach?: Reach;
}

export interface Started {
  url: string;
  mounts: string[];
  services: ExchangeServices;
  close(drainMs?: number): Promise<void>;
}

function logOf({ logLevel, logFile }: Settings, quiet: boolean): Log {
  const stream = logFile ? createWriteStream('', { fd: openSync(logFile, 'a', 0o600) }) : process.stderr;
  const readable = !logFile && process.stderr.isTTY;
  return openLog({
    level: quiet && !logFile ? 'silent' : logLevel,
    stream,
    readable,
    colour: readable && process.stderr.hasColors(),
  });
}

/** Wires up a proxy and starts it. */
export async function startProxyWith(options: StartOptions): Promise<Started> {
  const { settings, env, home, ca, network } = options;
  const { reach = reachOfClients(settings.host) } = options;
  if (reach === 'public' && !settings.token) {
    throw new UsageError(`Listening on ${settings.host} would let others use the proxy. Set PRUNEWIRE_TOKEN first.`);
  }
  const closers: (() => unknown)[] = [];
  const closeAll = async (): Promise<void> => {
    for (const close of closers.splice(0).reverse()) await close();
  };
  try {
    const log = logOf(settings, options.quiet ?? false);
    const shared = reach === 'public' || settings.publicUrl !== undefined;
    const history = openHistory(settings, home, { shared, keepsHosts: options.keepsHosts, samples: options.samples });
    const reporter = new Reporter({
      history,
      logger: log.logger,
      totalsFolder: home && !options.samples ? totalsFolderOf(home) : undefined,
      onWarning: options.onWarning,
      countTokens: countTokensSparingly,
    });
    const warn = (message: string): void => reporter.warn(message);
    closers.push(log.flush, () => reporter.close());

    const folders = { ...options.folders, openTls: settings.openTls };
    const rules = await watchRules(folders, warn, () => reporter.inform('The rules were reloaded'));
    closers.push(rules.stop);

    const listeners = new Listeners(loadBeforeShortage());
    const isSelf = (host: string, port: number): boolean => listeners.find({ host, port }) !== undefined;
    const upstream = openUpstream(settings, env, { reach, isSelf, network, sandboxed: options.sandboxed });
    const pruner = await openStoringPruner({
      settings,
      env,
      home,
      rules: () => rules.current,
      warn,
      secret: ca.secret,
      replica: true,
      listener: reporter.listenerFor('proxy', settings.dryRun),
    });
    closers.push(
      () => pruner.store?.close(),
      () => upstream.close(),
    );

    const estimate = options.estimate ? new Estimate(pruner, new Savings({ countTokens, warn }), settings) : undefined;
    closers.push(() => estimate?.close());
    const buffers = new BufferPool(settings.maxBuffered);
    const services: ExchangeServices = {
      pruner,
      upstream,
      buffers,
      prunedHosts: new PrunedHosts(),
      reporter,
      settings,
      estimate,
    };

    const toolOptions = { settings, env, pruner: pruner.with({ listener: reporter.listenerFor('tools') }), isSelf };
    let tools: Promise<McpRoute> | undefined;
    closers.push(async () => (await tools)?.close());
    const proxy = new ProxyServer({
      async mcp(request, response) {
        tools ??= import('./mcp-route.ts').then(({ openMcpRoute }) =>
          openMcpRoute(toolOptions, (entry, listed) => (listed ? reporter.log(entry) : reporter.record(entry))),
        );
        await (await tools).handle(request, response);
      },
      async dashboard(path, response) {
        const { answerDashboard } = await import('./dashboard.ts');
        const url = urlOf(listeners.all[0] as Listener, response.req.socket);
        const parts = { history, savings: reporter.savings, pruner, rules: () => rules.current, url };
        await answerDashboard({ ...parts, settings, env, home, address: settings.publicUrl ?? url }, path, response);
      },
      services,
      listeners,
      settings,
      secret: () => options.secret ?? (home && storedSecret(home)),
      signInCode: options.signInCode,
      ca,
      version: VERSION,
      trustAdvice: options.trustAdvice ?? adviceForServing(),
    });
    closers.push(() => listeners.stop());
    const close = async (drainMs = settings.drainTimeout): Promise<void> => {
      await proxy.close(drainMs);
      await closeAll();
    };
    const urls = await proxy.listen();
    const { upstreamProxy } = settings;
    if (upstreamProxy instanceof URL && pointsAt(upstreamProxy, isSelf)) {
      throw new UsageError(
        `--upstream-proxy ${upstreamProxy.host} is this very proxy. Name the company's proxy, or none.`,
      );
    }
    return { ...urls, services, close };
  } catch (error) {
    await closeAll();
    throw error;
  }
}
