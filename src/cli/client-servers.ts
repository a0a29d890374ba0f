// `setup CLIENT --wrap`, and its undoing. It prints names and keys, but no argument, value or path of a URL: any may be secret.
import { existsSync, realpathSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CLIENTS, type Client, type Server } from '../agents/clients/clients.ts';
import { FIRST_TURN_LINE } from '../agents/clients/codex-start.ts';
import { type ClientName, SETUP_FLAG } from '../agents/clients/names.ts';
import { WRAPPED_ALREADY } from '../agents/clients/obstacles.ts';
import { isOurs, type Standing, type Wrapping, wrappingIn } from '../agents/clients/wrapping.ts';
import { install, textOf, uninstall } from '../agents/install.ts';
import { ruleFoldersOf } from '../app/home.ts';
import { UsageError } from '../http/errors.ts';
import { loadRules } from '../rules/load.ts';
import { launchOf, placeOf } from './agents.ts';
import type { Invocation } from './define.ts';
import { print, printable, table } from './terminal.ts';

type Scope = 'user' | 'project';

export function changing<Value>({ file }: { file: string }, step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    throw new UsageError(`Cannot change ${file}: ${(error as Error).message}.`);
  }
}

export const serversOf = (wrapping: Wrapping): Standing[] => wrapping.serversIn(textOf(wrapping));

function filesOf({ files, projectFile }: Client, { env }: Invocation, scope: Scope): string[] {
  if (scope === 'user') return files(placeOf(env), process.platform);
  return projectFile ? [join(process.cwd(), projectFile)] : [];
}

/** The hosts that admit only a client's own sign-in. */
export async function ownSignInHosts({ home, settings }: Invocation): Promise<string[]> {
  const { files } = await loadRules(ruleFoldersOf(home, settings.rules));
  return files.flatMap(({ definition }) => definition.mcpClients).flatMap(({ ownSignIn = [] }) => ownSignIn);
}

/** One for each file that exists. Two paths may lead to one file. */
export function wrappingsOf(
  name: ClientName,
  invocation: Invocation,
  scopes: Scope[],
  hosts: string[] = [],
): Wrapping[] {
  const client = CLIENTS[name];
  const launch = launchOf(invocation.env, ['mcp', 'wrap']);
  const files = scopes.flatMap((scope) => filesOf(client, invocation, scope)).filter(existsSync);
  const real = files.map((file) => realpathSync(file));
  return files
    .filter((_, at) => real.indexOf(real[at] as string) === at)
    .map((file) => wrappingIn(file, client, launch, (url) => hosts.includes(URL.parse(url)?.hostname ?? '')));
}

/** Which keys of an entry were added, changed and removed. */
function changesOf(before: Server, after: Server = {}): string {
  const keys = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  return Object.entries({
    adds: keys.filter((key) => !(key in before)),
    changes: keys.filter((key) => key in before && key in after),
    removes: keys.filter((key) => !(key in after)),
  })
    .flatMap(([verb, some]) => (some.length > 0 ? `${verb} ${some.join(', ')}` : []))
    .join('; ');
}

/** How a server will be started: by its program's name, or by its host. */
function startOf({ command, httpUrl, url = httpUrl }: Server): string {
  if (command === undefined) return `mcp wrap ${URL.parse(String(url))?.origin ?? 'URL'}/…`;
  return `mcp wrap -- ${win32.basename(String(command)).split(/\s/)[0]} …`;
}

function show(wrapping: Wrapping, before: Standing[], verbOf: (standing: Standing) => string): void {
  const after = new Map(serversOf(wrapping).map(({ name, server }) => [name, server]));
  const rows = before.map((standing) => {
    const what = standing.kind === 'skipped' ? standing.why : changesOf(standing.server, after.get(standing.name));
    const says = standing.kind === 'bare' ? `${startOf(standing.server)} (${what})` : what;
    return [verbOf(standing), standing.name, says || WRAPPED_ALREADY].map(printable);
  });
  print(...table(rows).map((row) => `  ${row}`));
}

const VERBS = { bare: 'wrapped', stale: 'updated', wrapped: 'kept', skipped: 'skipped' };

export async function wrapServers(name: ClientName, invocation: Invocation<{ project?: boolean }>): Promise<void> {
  const client = CLIENTS[name];
  const scope = invocation.flags.project ? 'project' : 'user';
  const hosts = await ownSignInHosts(invocation);
  const receipts = join(invocation.home.state, 'setup');
  // All the files are read before any is changed.
  const files = wrappingsOf(name, invocation, [scope], hosts)
    .map((wrapping) => ({ wrapping, servers: changing(wrapping, () => serversOf(wrapping)) }))
    .filter(({ servers }) => servers.length > 0);
  if (files.length === 0) {
    print(
      `Nothing to change: ${client.title} has no MCP server in ${filesOf(client, invocation, scope)[0] ?? 'a project'}`,
    );
  }
  for (const { wrapping, servers } of files) {
    const changes = servers.some((each) => 'next' in each);
    const { added = [] } = changes ? changing(wrapping, () => install(wrapping, receipts)) : {};
    print(changes ? `${wrapping.file}:` : `Nothing to change in ${wrapping.file}`);
    show(wrapping, servers, ({ kind }) => VERBS[kind]);
    if (added.some((line) => line.includes(FIRST_TURN_LINE))) print(`  + ${FIRST_TURN_LINE}`);
  }

  const fresh = files.flatMap(({ servers }) => servers).filter(({ kind }) => kind === 'bare');
  if (fresh.length > 0) {
    const start = `${client.title} starts the wrapped servers through prunewire mcp wrap, from its next start.`;
    print(`${start} To undo this: prunewire setup ${name} --remove`);
  }
  if (fresh.some(({ server }) => server.command === undefined)) {
    print('A remote server that you had signed in to will ask you to sign in once more.');
  }
  const [shared] = filesOf(client, invocation, 'project').filter(existsSync);
  if (scope === 'user' && shared && !filesOf(client, invocation, 'user').includes(shared)) {
    print(`Left alone, since others may share it: ${shared}. To wrap its servers too, add --project.`);
  }
}

/** In the user's files, and in that of the project. Says whether there was any to unwrap. */
export function unwrapServers(name: ClientName, invocation: Invocation): boolean {
  const files = wrappingsOf(name, invocation, ['user', 'project'])
    // A file that is broken, but has nothing of ours, must not stand in the way.
    .filter((wrapping) => changing(wrapping, () => textOf(wrapping).includes(SETUP_FLAG)))
    .map((wrapping) => ({ wrapping, servers: changing(wrapping, () => serversOf(wrapping).filter(isOurs)) }))
    .filter(({ servers }) => servers.length > 0);
  for (const { wrapping, servers } of files) {
    changing(wrapping, () => uninstall(wrapping, join(invocation.home.state, 'setup')));
    print(`${wrapping.file}:`);
    show(wrapping, servers, () => 'unwrapped');
  }
  return files.length > 0;
}
