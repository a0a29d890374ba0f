// `setup` with no name: the agents and clients that are here, and what would cover each. It changes nothing.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { CLIENTS } from '../agents/clients/clients.ts';
import { CLIENT_NAMES, type ClientName } from '../agents/clients/names.ts';
import { OUR_OWN, WRAPPED_ALREADY } from '../agents/clients/obstacles.ts';
import { checkAgents, type Finding, findingOf, isOnPath } from './agent-findings.ts';
import { placeOf } from './agents.ts';
import { ownSignInHosts, serversOf, wrappingsOf } from './client-servers.ts';
import type { Invocation } from './define.ts';
import { print, printable, table } from './terminal.ts';

/** `agent` is what was found of our own entry in it, if it takes one. */
function checkClient(name: ClientName, invocation: Invocation, hosts: string[], agent: Finding | undefined): Finding {
  const kinds = wrappingsOf(name, invocation, ['user'], hosts)
    .flatMap(serversOf)
    .filter((each) => !('why' in each && each.why === OUR_OWN))
    .map((each) => ('why' in each && each.why === WRAPPED_ALREADY ? 'wrapped' : each.kind));
  if (kinds.length === 0) {
    const { files, program } = CLIENTS[name];
    const hasFolder = files(placeOf(invocation.env), process.platform).some((file) => existsSync(dirname(file)));
    const isHere = hasFolder || (program && isOnPath(program, invocation.env));
    return agent ?? { name, state: isHere ? 'note' : 'skip', says: 'not covered: it has no MCP servers to wrap' };
  }

  const count = (kind: string): number => kinds.filter((each) => each === kind).length;
  const isCovered = count('wrapped') === kinds.length;
  const hasSidecar = agent && !agent.says.startsWith('not covered');
  const isPartly = count('wrapped') > 0 || agent?.state === 'ok';
  const says = [
    `${isCovered ? 'covered' : isPartly ? 'covered in part' : 'not covered'}: `,
    `${count('wrapped')} of ${kinds.length} MCP servers wrapped`,
    count('stale') > 0 ? `, ${count('stale')} by another installation` : '',
    count('skipped') > 0 ? `, ${count('skipped')} cannot be` : '',
    hasSidecar ? `; ${agent.state === 'ok' ? "it has Prunewire's tools" : agent.says}` : '',
  ].join('');
  const fix = [
    ...(count('bare') + count('stale') > 0 ? [`prunewire setup ${name} --wrap`] : []),
    ...((hasSidecar && agent.fix) || []),
  ];
  return { name, state: isCovered ? 'ok' : 'note', says, fix };
}

export async function listCoverage(invocation: Invocation): Promise<void> {
  const hosts = await ownSignInHosts(invocation);
  const findings = new Map(
    checkAgents(invocation.env, invocation.settings.harmlessHook).map((each) => [each.name, each]),
  );
  for (const name of CLIENT_NAMES) {
    const finding = findingOf(name, () => checkClient(name, invocation, hosts, findings.get(name)));
    findings.set(name, finding);
  }
  const rows = [...findings.values()]
    .filter(({ state }) => state !== 'skip')
    .map(({ name, says, fix = [] }) => [name, printable(says) + (fix.length > 0 ? `. Run: ${fix.join(' && ')}` : '')]);
  const missing = [...findings.values()].filter(({ state }) => state === 'skip').map(({ name }) => name);
  print(...table(rows), ...(missing.length > 0 ? [`Not found: ${missing.join(', ')}`] : []));
}
