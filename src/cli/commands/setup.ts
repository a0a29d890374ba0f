import { join } from 'node:path';
import type { Entry } from '../../agents/agent.ts';
import { AGENTS } from '../../agents/agents.ts';
import { CLIENTS } from '../../agents/clients/clients.ts';
import { CLIENT_NAMES } from '../../agents/clients/names.ts';
import { type Change, install, stateOf, uninstall } from '../../agents/install.ts';
import { AGENT_NAMES, type AgentName } from '../../agents/names.ts';
import { UsageError } from '../../http/errors.ts';
import { entriesOf, placeOf } from '../agents.ts';
import { changing, unwrapServers, wrapServers } from '../client-servers.ts';
import { listCoverage } from '../coverage.ts';
import type { Invocation } from '../define.ts';
import { print, printable, warn } from '../terminal.ts';

function show(file: string, { removed, added }: Change): void {
  const signed = (sign: string, lines: string[]): string[] =>
    lines.map((line) => `  ${sign} ${printable(line.trimEnd().replaceAll('\t', '  '))}`);
  print(`${file}:`, ...signed('-', removed), ...signed('+', added));
}

function isDone(entry: Entry, wanted: 'absent' | 'current'): boolean {
  const state = stateOf(entry);
  if (state === 'foreign') throw new Error('its prunewire entry is not one that setup wrote. Remove that first');
  return state === wanted;
}

type SetupInvocation = Invocation<{ remove?: boolean; wrap?: boolean; project?: boolean }>;

function setUpAgent(name: AgentName, { settings, home, env, flags }: SetupInvocation): void {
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
  if (flags.remove) {
    print(`${title} does not have ${what}.`);
    return;
  }
  print(`${title} has ${what}, from its next start. To undo this: prunewire setup ${name} --remove`);
  for (const { why } of hooking?.obstacles({ ...placeOf(env), harmlessHooks: settings.harmlessHook }) ?? []) warn(why);
}

export async function setup(invocation: SetupInvocation): Promise<undefined> {
  const { flags, args } = invocation;
  const agent = AGENT_NAMES.find((name) => name === args[0]);
  const client = CLIENT_NAMES.find((name) => name === args[0]);
  if (flags.project && !flags.wrap) throw new UsageError('--project goes with --wrap.');
  if (flags.wrap && !client) {
    const because = agent ? `${AGENTS[agent].title} needs no --wrap: its hook covers MCP servers too. ` : '';
    throw new UsageError(`${because}Use --wrap with one of ${CLIENT_NAMES.join(', ')}.`);
  }
  if (!agent && !client) {
    if (flags.remove) throw new UsageError('Name the agent or client, as in: prunewire setup claude --remove');
    return void (await listCoverage(invocation));
  }
  const changesAgent = agent && !flags.wrap;
  if (client && flags.remove) {
    if (unwrapServers(client, invocation)) print(`${CLIENTS[client].title} starts its servers itself again.`);
    else if (!changesAgent) print(`Nothing to change: setup has wrapped no server of ${CLIENTS[client].title}.`);
  } else if (client && !changesAgent) {
    if (!flags.wrap)
      throw new UsageError(`${CLIENTS[client].title} has no hook. Use: prunewire setup ${client} --wrap`);
    await wrapServers(client, invocation);
  }
  if (changesAgent) setUpAgent(agent, invocation);
}
