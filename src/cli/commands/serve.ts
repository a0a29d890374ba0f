import { UsageError } from '../../http/errors.ts';
import { Authority } from '../../proxy/authority.ts';
import { describeSummary, summarise } from '../../report/summary.ts';
import { bundleFileIn, writeBundle } from '../client-environment.ts';
import type { Invocation } from '../define.ts';
import { tuneHeap } from '../heap.ts';
import { ruleFoldersOf, totalsFolderOf } from '../home.ts';
import { applyEnvLine, assignment, usersShell } from '../shells.ts';
import { type Started, startProxyWith } from '../start.ts';
import { print } from '../terminal.ts';
import { VERSION } from '../version.ts';

async function authorityOf({ settings: { caCert, caKey }, home }: Invocation): Promise<Authority> {
  if (caCert && caKey) return Authority.fromFiles(caCert, caKey, 'Check --ca-cert and --ca-key.');
  if (caCert || caKey) throw new UsageError('--ca-cert and --ca-key go together. Give both, or neither.');
  return Authority.inFolder(home.state);
}

function printWelcome({ settings, home }: Invocation, { url, mounts }: Started): void {
  const shell = usersShell();
  const { port } = new URL(url);
  const where = [...(port === '8787' ? [] : ['--port', port]), ...(settings.host ? ['--host', settings.host] : [])];
  const bundle = bundleFileIn(home.state);
  const mode = settings.dryRun ? 'dry run: no response is changed' : `level ${settings.level}`;
  print(
    `Prunewire ${VERSION} is listening on ${url} (${mode})`,
    '',
    'To send every program in a shell through it, paste:',
    `  ${applyEnvLine(shell, where)}`,
    'Or, for curl alone:',
    `  ${assignment(shell, 'HTTPS_PROXY', settings.token ? url.replace('://', '://prunewire:TOKEN@') : url)}`,
    `  ${assignment(shell, 'CURL_CA_BUNDLE', bundle)}`,
    `Or swap a base URL: https://HOST/PATH becomes ${settings.publicUrl ?? url}/HOST/PATH`,
    ...settings.mount.map((mount, at) => `  and ${mount.url} is at ${mounts[at]}`),
    `Dashboard: ${settings.publicUrl ?? url}/_prunewire/`,
    '',
  );
}

export async function serve(invocation: Invocation): Promise<undefined> {
  const { settings, home } = invocation;
  tuneHeap();
  const authority = await authorityOf(invocation);
  try {
    writeBundle(home.state, authority.certificate, settings.upstreamCa);
  } catch (error) {
    // A replica whose CA comes from files may have nowhere to write, and no local clients to write for.
    if (!settings.caCert) throw error;
  }
  const started = await startProxyWith({
    settings,
    authority,
    folders: ruleFoldersOf(home, settings.rules),
    totalsFolder: totalsFolderOf(home),
    bundleFile: bundleFileIn(home.state),
  });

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
  printWelcome(invocation, started);
  const signal = await stopped;
  // Someone at a terminal is not kept waiting by tunnels that are merely idle.
  await started.close(signal === 'SIGINT' ? Math.min(settings.drainTimeout, 1000) : settings.drainTimeout);
  print(`Prunewire ${describeSummary(summarise(started.services.reporter.savings.rows), settings.dryRun)}`);
  // A DNS lookup or a connection attempt may still be out, and cannot be cancelled.
  setTimeout(process.exit, 500).unref();
}
