import { X509Certificate } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ruleFoldersOf } from '../../app/home.ts';
import { type Environment, proxyVariable } from '../../client-setup/environment.ts';
import { PROBES, type Probe, runProbe } from '../../client-setup/probes.ts';
import { applyEnvLine, assignment, usersShell } from '../../client-setup/shells.ts';
import { clientVariables } from '../../client-setup/variables.ts';
import { loadRules } from '../../rules/load.ts';
import type { RuleSet } from '../../rules/rule-set.ts';
import { checkAgents, type Finding } from '../agent-findings.ts';
import type { Invocation } from '../define.ts';
import { caFileOf, healthAt, readCa, servingUrl } from '../serving.ts';
import { print } from '../terminal.ts';

/**
 * The proxy that this shell is pointed at, as it is under `run`, or else the one that the settings describe. A user who
 * has `covered` an agent needs none, unless the shell or a flag asks for it.
 */
async function findProxy(
  invocation: Invocation<{ port?: string }>,
  covered: boolean,
): Promise<{ finding: Finding; url?: string }> {
  const serving = servingUrl(invocation);
  const inherited = /(?:^|[/@])((?:127\.0\.0\.1|localhost):\d+)\/?$/.exec(
    proxyVariable(invocation.env, 'https_proxy') ?? '',
  )?.[1];
  for (const url of inherited && !invocation.flags.port ? [`http://${inherited}`, serving] : [serving]) {
    const health = await healthAt(url);
    if (!health) continue;
    const says = `version ${health.version} answers at ${url}${health.ready ? '' : ', but cannot store originals'}`;
    return { url, finding: { name: 'proxy', state: health.ready ? 'ok' : 'FAIL', says } };
  }
  if (covered && !inherited && !invocation.flags.port) {
    return { finding: { name: 'proxy', state: 'skip', says: `none at ${serving}, and a covered agent needs none` } };
  }
  return { finding: { name: 'proxy', state: 'FAIL', says: `nothing answers at ${serving}`, fix: ['prunewire serve'] } };
}

async function checkRules({ settings, home }: Invocation): Promise<{ finding: Finding; rules: RuleSet }> {
  try {
    const rules = await loadRules(ruleFoldersOf(home, settings.rules));
    const says = [`${rules.packs.filter((pack) => pack.rules.length > 0).length} packs load`, ...rules.notices].join(
      '. ',
    );
    return { rules, finding: { name: 'rules', state: 'ok', says } };
  } catch (error) {
    return { rules: await loadRules(), finding: { name: 'rules', state: 'FAIL', says: (error as Error).message } };
  }
}

function checkCa(invocation: Invocation): Finding {
  const file = caFileOf(invocation);
  if (!existsSync(file)) return { name: 'CA', state: 'skip', says: `none at ${file}; serve makes one at first start` };
  const { validTo } = new X509Certificate(readCa(invocation));
  const key = invocation.settings.caKey ?? join(invocation.home.state, 'ca-key.pem');
  if (Date.parse(validTo) < Date.now())
    return { name: 'CA', state: 'FAIL', says: `it expired on ${validTo}; delete ${key} and start serve again` };
  if (process.platform !== 'win32' && (statSync(key, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) {
    return { name: 'CA', state: 'FAIL', says: `other users can read ${key}; give it mode 600` };
  }
  return { name: 'CA', state: 'ok', says: `${file} is valid until ${validTo}` };
}

async function checkClient(probe: Probe, url: string, fixFor: (names: string[]) => string[]): Promise<Finding> {
  const { name } = probe;
  const result = await runProbe(process.env, probe, url);
  if (result === 'absent') return { name, state: 'skip', says: 'not installed' };
  if (result === 'works') return { name, state: 'ok', says: 'uses the proxy and trusts it' };
  if (result === 'distrusts')
    return { name, state: 'FAIL', says: 'uses the proxy, but does not trust its CA', fix: fixFor(probe.trust) };
  return { name, state: 'FAIL', says: 'does not use the proxy', fix: fixFor([...probe.route, ...probe.trust]) };
}

/** A shell that uses this proxy keeps the level that it has. Any other gets that of `env`. */
function levelOfShell(env: Environment, url: string): string | undefined {
  const inherited = proxyVariable(env, 'https_proxy') ?? '';
  return inherited.includes(`:${new URL(url).port}`) ? /\/\/(\w+):.*@/.exec(inherited)?.[1] : 'off';
}

export async function doctor(invocation: Invocation<{ port?: string }>): Promise<number> {
  const { settings, home, env } = invocation;
  const agents = checkAgents(env, settings.harmlessHook);
  const covered = agents.some(({ state }) => state === 'ok');
  const [{ finding: proxy, url }, { finding: loaded, rules }] = await Promise.all([
    findProxy(invocation, covered),
    checkRules(invocation),
  ]);
  const shell = usersShell(env);
  const fixFor = (names: string[]): string[] => {
    // Reports get pasted into tickets, so the token is not printed.
    if (settings.token || !url || !existsSync(caFileOf(invocation))) return [applyEnvLine(shell, [])];
    const wanted = clientVariables(env, home.state, {
      url,
      level: levelOfShell(env, url),
      settings,
      ca: readCa(invocation),
      rules,
    });
    const missing = names.filter((name) => env[name] !== wanted[name]);
    // The lower-case variable wins where it is set, and need not be mentioned where it is not.
    const needed = missing.filter((name) => name !== 'https_proxy' || env[name]);
    return [
      (needed.length > 0 ? needed : ['NO_PROXY', 'no_proxy'])
        .map((name) => assignment(shell, name, wanted[name] ?? ''))
        .join('; '),
    ];
  };
  const clients = PROBES.map((probe): Finding | Promise<Finding> =>
    url ? checkClient(probe, url, fixFor) : { name: probe.name, state: 'skip', says: 'not tried, for want of a proxy' },
  );
  const findings = [proxy, loaded, checkCa(invocation), ...(await Promise.all(clients)), ...agents];
  for (const { name, state, says, fix = [] } of findings) {
    print(`${state.padEnd(4)}  ${name}: ${says}`, ...fix.map((line) => `      ${line}`));
  }
  return findings.some(({ state }) => state === 'FAIL') ? 1 : 0;
}
