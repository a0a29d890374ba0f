import { socksVariable } from '../../client-setup/environment.ts';
import { assignment, type Shell, usersShell } from '../../client-setup/shells.ts';
import { clientVariables } from '../../client-setup/variables.ts';
import { UsageError } from '../../http/errors.ts';
import { type Invocation, wireLevel } from '../define.ts';
import { healthAt, readCa, servingUrl } from '../serving.ts';
import { loadRulesAloud, print, warn } from '../terminal.ts';

export async function env(invocation: Invocation<{ shell?: Shell; level?: string }>): Promise<undefined> {
  const { settings, home, flags } = invocation;
  const socks = socksVariable(invocation.env);
  if (socks) throw new UsageError(`${socks} names a SOCKS proxy, which programs would then go around. Unset it first.`);
  const url = servingUrl(invocation);
  const ca = readCa(invocation);
  if (!(await healthAt(url)))
    warn(`nothing answers at ${url}. Until "prunewire serve" does, these settings cut the shell off.`);
  const rules = await loadRulesAloud(invocation);
  const variables = clientVariables(invocation.env, home.state, {
    url,
    level: wireLevel(invocation),
    settings,
    ca,
    rules,
  });
  const shell = flags.shell ?? usersShell(invocation.env);
  print(...Object.entries(variables).map(([name, value]) => assignment(shell, name, value)));
}
