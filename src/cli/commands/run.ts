import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import { HOOKED_AGENTS } from '../../agents/names.ts';
import { preferringDisk } from '../../app/store.ts';
import { UsageError } from '../../http/errors.ts';
import { describeSummary, summarise } from '../../report/summary.ts';
import type { Invocation } from '../define.ts';
import { tuneHeap } from '../heap.ts';
import { startPrivateProxy, whyNoProxy } from '../private-proxy.ts';
import { warn } from '../terminal.ts';

interface RunFlags {
  agent?: string;
  hook: boolean;
  level?: string;
  maxTokens?: number;
  store?: string;
}

const FROM_KEYS: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT'];
const PASSED_ON: NodeJS.Signals[] = [...FROM_KEYS, 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'];
const MAX_WARNINGS = 5;

/** Runs the command on our terminal until it ends, and says how it did. */
function runCommand([command = '', ...args]: string[], env: NodeJS.ProcessEnv): Promise<number | NodeJS.Signals> {
  const child = spawn(command, args, { stdio: 'inherit', env });
  // A terminal signals its whole foreground group, and the command would take a second Ctrl-C for impatience.
  const onTerminal = [0, 1, 2].some(isatty);
  for (const signal of PASSED_ON)
    process.on(signal, () => (onTerminal && FROM_KEYS.includes(signal)) || child.kill(signal));
  return new Promise((resolve) => {
    child.on('exit', (code, signal) => resolve(signal ?? code ?? 1));
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      warn(code === 'ENOENT' ? `${command}: command not found` : `cannot run ${command}: ${message}`);
      resolve(code === 'ENOENT' ? 127 : 126);
    });
  });
}

export async function run(invocation: Invocation<RunFlags>): Promise<number> {
  const { env, flags, args } = invocation;
  const program = basename(args[0] ?? '').replace(/\.(exe|cmd)$/i, '');
  const agent = HOOKED_AGENTS.find((name) => name === (flags.agent ?? program));
  if (flags.maxTokens && !(agent && flags.hook)) {
    throw new UsageError('--max-tokens is for the hook, which this run lacks. Name the agent with --agent.');
  }
  tuneHeap();
  const folder = mkdtempSync(join(tmpdir(), 'prunewire-'));
  const warnings = new Set<string>();
  let ending: number | NodeJS.Signals;
  try {
    const hooked = agent && (await import('../hooked-run.ts')).hookedRun(invocation, agent, folder);
    for (const warning of hooked?.warnings ?? []) warn(warning);
    // Originals outlast the run.
    const settings = preferringDisk(invocation);
    const obstacle = whyNoProxy(invocation, hooked);
    // The screen is the command's until it ends.
    const onWarning = (message: string): unknown => warnings.size < MAX_WARNINGS && warnings.add(message);
    if (obstacle && flags.level && settings.level !== 'off') warn(`--level has no effect, since ${obstacle}`);
    const proxy = obstacle ? undefined : await startPrivateProxy(invocation, { settings, folder, hooked, onWarning });
    // A sidecar that the command starts must keep off the disk too.
    const inherited = flags.store === 'memory' && { PRUNEWIRE_STORE: flags.store };
    ending = await runCommand(hooked?.command ?? args, { ...env, ...inherited, ...proxy?.variables, ...hooked?.env });
    const { rows = [], atSafe } = (await proxy?.close()) ?? {};
    warnings.forEach(warn);
    const summary = summarise([...rows, ...(hooked?.rows() ?? [])]);
    const sentences = [
      (!atSafe || agent || summary.responses > 0) && describeSummary(summary, settings.dryRun),
      atSafe && `--level safe ${describeSummary(summarise(atSafe), true)}`,
      obstacle && `The wire was left alone, even for --level, since ${obstacle}`,
      settings.store === 'disk' && 'To see each request: prunewire dashboard',
    ];
    warn(sentences.filter(Boolean).join('. '));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  setTimeout(process.exit, 500).unref();
  if (typeof ending === 'number') return ending;
  // A shell stops a loop or a script only if the command died of the interrupt, rather than exiting after it.
  if (ending === 'SIGINT' || ending === 'SIGTERM' || ending === 'SIGHUP')
    process.removeAllListeners(ending).kill(process.pid, ending);
  return 128 + constants.signals[ending];
}
