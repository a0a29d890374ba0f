// The proxy that `run` starts for one command.
import { ruleFoldersOf } from '../app/home.ts';
import { startProxyWith } from '../app/proxy.ts';
import type { Settings } from '../app/settings.ts';
import { adviceForRun } from '../app/trust-advice.ts';
import { socksVariable } from '../client-setup/environment.ts';
import { clientVariables } from '../client-setup/variables.ts';
import { CertificateAuthority } from '../proxy/certificate-authority.ts';
import type { Row } from '../report/totals.ts';
import { type Invocation, wireLevel } from './define.ts';
import type { HookedRun } from './hooked-run.ts';

/** What the proxy saved or, if it was given no level, what `safe` would have. */
export interface WireTotals {
  rows: Row[];
  atSafe?: Row[] | undefined;
}

export interface PrivateProxy {
  variables: Record<string, string>;
  close(): Promise<WireTotals>;
}

interface Options {
  settings: Settings;
  /** It lasts as long as the run. */
  folder: string;
  hooked: HookedRun | undefined;
  onWarning(message: string): void;
}

/** What protection of the user's a proxy would undo, if any. */
export function whyNoProxy({ env, settings }: Invocation, hooked: HookedRun | undefined): string | undefined {
  if (hooked?.sandboxed()) return "a proxy would weaken the agent's sandbox";
  const socks = !settings.upstreamProxy && socksVariable(env);
  return socks ? `ours would go around the SOCKS proxy in ${socks}` : undefined;
}

export async function startPrivateProxy(
  invocation: Invocation<{ level?: string }>,
  { settings, folder, hooked, onWarning }: Options,
): Promise<PrivateProxy> {
  const { home, env, flags, args } = invocation;
  // A dry run changes no response, and needs a level to report on.
  const level = settings.dryRun ? settings.level : wireLevel(invocation);
  const ca = await CertificateAuthority.ephemeral();
  const { url, services, close } = await startProxyWith({
    // What is set up for `serve` must not make a private proxy public, or take its ports.
    settings: { ...settings, level, host: '127.0.0.1', port: 0, mount: [], publicUrl: undefined },
    env,
    ca,
    folders: ruleFoldersOf(home, settings.rules),
    home,
    trustAdvice: adviceForRun,
    quiet: true,
    onWarning,
    estimate: level === 'off' && !flags.level,
    // The user may turn the sandbox on while the agent runs.
    sandboxed: hooked?.sandboxed,
  });
  const access = { url, settings, ca: ca.certificate, rules: services.pruner.rules, command: args };
  return {
    variables: clientVariables(env, folder, access),
    async close(): Promise<WireTotals> {
      await close(100);
      return { rows: services.reporter.savings.rows, atSafe: services.estimate?.rows };
    },
  };
}
