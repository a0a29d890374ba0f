import { join } from 'node:path';
import type { Entry } from '../../agents/agent.ts';
import { AGENTS } from '../../agents/agents.ts';
import { type Change, install, stateOf, uninstall } from '../../agents/install.ts';
import type { AgentName } from '../../agents/names.ts';
import { UsageError } from '../../http/errors.ts';
import { entriesOf, placeOf } from '../agents.ts';
import type { Invocation } from '../define.ts';
import { print, printable, warn } from '../terminal.ts';

function show(file: string, { removed, added }: Change): void {
  const signed = (sign: string, lines: string[]): string[] =>
    lines.map((line) => `  ${sign} ${printable(line.trimEnd().replaceAll('\t', '  '))}`);
  print(`${file}:`, ...signed('-', removed), ...signed('+', added));
}

function changing<Value>({ file }: Entry, step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    throw new UsageError(`Cannot change ${file}: ${(error as Error).message}.`);
  }
}

function isDone(entry: Entry, wanted: 'absent' | 'current'): boolean {
  const state = stateOf(entry);
  if (state === 'foreign') throw new Error('its prunewire entry is not one that setup wrote. Remove that first');
  return state === wanted;
}

export async function setup({
  settings,
  home,
  env,
  flags,
  args,
}: Invocation<{ remove?: boolean }>): Promise<undefined> {
  const name = args[0] as AgentName;
  const { title, hooking } = AGENTS[name];
  const entries = entriesOf(name, env);
  const receipts = join(home.state, 'setup');
  const what = hooking ? "Prunewire's hook" : "Prunewire's tools";
  // All the files are read before any is changed. The first may have made the folder, so it goes last.
  const steps = (flags.remove ? entries.toReversed() : entries).map((entry) => ({
    entry,
    done: changing(entry, () => isDone(entry, flags.remove ? 'absent' : 'current')),
  }));
  for (const { entry, done } of steps) {
    if (done) print(`Nothing to change in ${entry.file}`);
    else
      show(
        entry.file,
        changing(entry, () => (flags.remove ? uninstall : install)(entry, receipts)),
      );
  }
  if (flags.remove) return void print(`${title} does not have ${what}.`);
  print(`${title} has ${what}, from its next start. To undo this: prunewire setup ${name} --remove`);
  for (const { why } of hooking?.obstacles({ ...placeOf(env), harmlessHooks: settings.harmlessHook }) ?? []) warn(why);
}
