import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ruleFoldersOf } from '../../app/home.ts';
import { type Started, startProxyWith } from '../../app/proxy.ts';
import { newSecret, signInFragment } from '../../app/secret.ts';
import { adviceForServing } from '../../app/trust-advice.ts';
import { VERSION } from '../../app/version.ts';
import { bundleFileIn, startBundle } from '../../client-setup/bundle.ts';
import { writeOnce, writeWhole } from '../../client-setup/files.ts';
import { applyEnvLine, assignment, usersShell } from '../../client-setup/shells.ts';
import { UsageError } from '../../http/errors.ts';
import { CertificateAuthority } from '../../proxy/certificate-authority.ts';
import type { Metrics } from '../../report/metrics.ts';
import { describeSummary, summarise } from '../../report/summary.ts';
import type { Invocation } from '../define.ts';
import { tuneHeap } from '../heap.ts';
import { caFileOf } from '../serving.ts';
import { print } from '../terminal.ts';

/** The CA in a folder, made if there is none. Its file holds the key and the certificate together. */
async function caIn(folder: string): Promise<CertificateAuthority> {
  const file = join(folder, 'ca-key.pem');
  const made = !existsSync(file) && (await CertificateAuthority.ephemeral());
  const fault = made && writeOnce(file, made.secret + made.certificate);
  if (fault) {
    throw new UsageError(
      `Cannot make a CA in ${folder} (${fault}). Set PRUNEWIRE_HOME to a folder that you can write to, or give --ca-cert and --ca-key.`,
    );
  }
  const remedy = 'Delete the file, and a new CA will be made. Or set PRUNEWIRE_HOME to another folder.';
  return CertificateAuthority.fromFiles(file, file, remedy);
}

async function caOf({ settings: { caCert, caKey }, home }: Invocation): Promise<CertificateAuthority> {
  if (caCert && caKey) return CertificateAuthority.fromFiles(caCert, caKey, 'Check --ca-cert and --ca-key.');
  if (caCert || caKey) throw new UsageError('--ca-cert and --ca-key go together. Give both, or neither.');
  return caIn(home.state);
}

/** Writes the files that clients are told to trust. The proxy can serve without them. */
function publishCa(invocation: Invocation, ca: CertificateAuthority, { services }: Started): void {
  const { settings, home, env } = invocation;
  try {
    if (!settings.caCert) writeWhole(caFileOf(invocation), ca.certificate);
    startBundle(env, home.state, ca.certificate, settings.upstreamCa);
  } catch (error) {
    // A replica whose CA comes from files may have nowhere to write, and no local clients to write for.
    if (settings.caCert) return;
    services.reporter.warn(
      `Cannot write to ${home.state} (${(error as NodeJS.ErrnoException).code}), so ca.pem and ca-bundle.pem may be ` +
        'missing or out of date. Set PRUNEWIRE_HOME to a folder that you can write to.',
    );
  }
}

/** What follows the dashboard's address. The secret is shown only at a terminal, since any other output may be a log. */
function signInOf({ settings, home }: Invocation, code: string): string {
  if (settings.token) return '';
  if (!process.stdout.isTTY)
    return `#token=${code} (it signs in once; after that, paste what "prunewire token" prints)`;
  try {
    return signInFragment(home);
  } catch (error) {
    return ` (${(error as Error).message})`;
  }
}

function printWelcome(invocation: Invocation, { url, mounts }: Started, signInCode: string): void {
  const { settings, home, env } = invocation;
  const shell = usersShell(env);
  const { port } = new URL(url);
  const where = [...(port === '8787' ? [] : ['--port', port]), ...(settings.host ? ['--host', settings.host] : [])];
  const bundle = bundleFileIn(home.state);
  const mode = settings.dryRun ? 'dry run: no response is changed' : `level ${settings.level}`;
  print(
    `Prunewire ${VERSION} is listening on ${url} (${mode})`,
    '',
    'To send every program in a shell through it, paste this. They are pruned only if env is given --level too:',
    `  ${applyEnvLine(shell, where)}`,
    'Or, to prune for curl:',
    `  ${assignment(shell, 'HTTPS_PROXY', settings.token ? url.replace('://', '://prunewire:TOKEN@') : url)}`,
    `  ${assignment(shell, 'CURL_CA_BUNDLE', bundle)}`,
    `Or swap a base URL: https://HOST/PATH becomes ${settings.publicUrl ?? url}/HOST/PATH`,
    ...settings.mount.map((mount, at) => `  and ${mount.url} is at ${mounts[at]}`),
    `Dashboard: ${settings.publicUrl ?? url}/_prunewire/${signInOf(invocation, signInCode)}`,
    '',
  );
}

export async function serve(invocation: Invocation): Promise<undefined> {
  const { settings, home, env } = invocation;
  let metrics: Metrics | undefined;
  tuneHeap(() => metrics?.total ?? 0);
  const ca = await caOf(invocation);
  const signInCode = newSecret();
  const started = await startProxyWith({
    settings,
    env,
    ca,
    folders: ruleFoldersOf(home, settings.rules),
    home,
    signInCode,
    // Unless the user has chosen to keep everything in memory.
    keepsHosts: invocation.settingsWith({ store: 'disk' }).store !== 'memory',
    trustAdvice: adviceForServing(bundleFileIn(home.state)),
  });
  metrics = started.services.reporter.metrics;

  // Only now, so that a proxy which fails to start changes nothing for the clients of one that is running.
  publishCa(invocation, ca, started);

  let stopping: number | undefined;
  const stopped = new Promise<NodeJS.Signals>((resolve) => {
    for (const signal of ['SIGTERM', 'SIGINT'] as const) {
      process.on(signal, () => {
        // A second signal is impatience, unless it is npm passing on the one that the terminal also sent us.
        if (stopping !== undefined && performance.now() - stopping > 500) process.exit(1);
        stopping ??= performance.now();
        resolve(signal);
      });
    }
  });
  printWelcome(invocation, started, signInCode);
  const signal = await stopped;
  // Someone at a terminal is not kept waiting by tunnels that are merely idle.
  await started.close(signal === 'SIGINT' ? Math.min(settings.drainTimeout, 1000) : settings.drainTimeout);
  print(`Prunewire ${describeSummary(summarise(started.services.reporter.savings.rows), settings.dryRun)}`);
  // A DNS lookup or a connection attempt may still be out, and cannot be cancelled.
  setTimeout(process.exit, 500).unref();
}
