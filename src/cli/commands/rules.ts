import { existsSync } from 'node:fs';
import { ruleFoldersOf } from '../../app/home.ts';
import { UsageError } from '../../http/errors.ts';
import { BUILT_IN_RULES } from '../../rules/built-in.ts';
import { parseRuleFiles, readLayer } from '../../rules/layers.ts';
import { loadRules } from '../../rules/load.ts';
import type { Pack, Rule } from '../../rules/packs.ts';
import { RuleSet } from '../../rules/rule-set.ts';
import { packJsonSchema } from '../../rules/schema.ts';
import { recordTrust, revokeTrust, trustRecordOf } from '../../rules/trust.ts';
import type { Invocation } from '../define.ts';
import { loadRulesAloud, print, table, warn } from '../terminal.ts';

function scopeOf({ definition: { match } }: Rule): string {
  const [path, ...more] = match.path ?? [];
  const where =
    path && path !== '/**'
      ? path
      : match.tool
        ? `tool ${match.tool.join(', ')}`
        : match.shape && !path
          ? 'by shape'
          : 'all';
  return `${match.method ? `${match.method.join(',')} ` : ''}${where}${more.length > 0 ? ` and ${more.length} more` : ''}`;
}

function describeHosts({ name, hosts, openHosts }: Pack): string {
  const closed = hosts.filter((host) => !openHosts.includes(host));
  const groups = [
    ...(openHosts.length > 0 ? [`${openHosts.join(', ')} (TLS opened)`] : []),
    ...(closed.length > 0 ? [`${closed.join(', ')} (TLS not opened without --open-tls ${name})`] : []),
  ];
  return groups.join('; ') || 'no hosts';
}

export async function list(invocation: Invocation<{ json?: boolean }>): Promise<undefined> {
  const { settings, flags } = invocation;
  const [name] = invocation.args;
  const rules = await loadRulesAloud(invocation, { openTls: settings.openTls });
  const packs = rules.packs.filter((pack) => (name ? pack.name === name : pack.rules.length + pack.hosts.length > 0));
  if (packs.length === 0)
    throw new UsageError(`There is no pack called ${name}. "prunewire rules list" names them all.`);
  if (flags.json) {
    const listed = packs.map(({ name, hosts, openHosts, rules }) => ({
      name,
      hosts,
      openHosts,
      rules: rules.map(({ name, level, file, definition }) => ({ name, level, file, match: definition.match })),
    }));
    print(JSON.stringify(listed, null, 2));
    return;
  }
  for (const pack of packs) {
    const rows = pack.rules.map((rule) => [
      `  ${rule.name}`,
      rule.level,
      scopeOf(rule),
      rule.file.startsWith(BUILT_IN_RULES) ? '' : rule.file,
    ]);
    print(`${pack.name}: ${describeHosts(pack)}`, ...table(rows));
  }
}

export async function check(invocation: Invocation<{ openapi?: string; json?: boolean }>): Promise<undefined> {
  const { home, flags, args } = invocation;
  if (flags.openapi !== undefined) return (await import('./check-openapi.ts')).checkOpenApi(flags.openapi, invocation);
  if (flags.json) throw new UsageError('--json goes with --openapi FILE.');
  const folders = ruleFoldersOf(home, []);
  const rules = await loadRulesAloud(invocation, { extra: args });
  // Checking is what comes before trusting, so the project's folder is checked even while it is ignored.
  const ignored = !rules.files.some(({ layer }) => layer === 'project');
  const project = ignored ? await parseRuleFiles(readLayer(folders.project.folder, 'project'), rules.files) : [];
  const own = [...rules.files, ...project].filter(({ layer }) => layer !== 'built-in');
  for (const { name, hosts, rules: ofPack } of rules.packs) {
    const unreachable =
      hosts.length === 0 ? ofPack.filter(({ definition: { match } }) => !match.shape && !match.tool) : [];
    if (name !== 'fallback' && unreachable.length > 0)
      warn(`${unreachable[0]?.name} can never match, since its pack has no hosts`);
  }
  const count = rules.packs.reduce((sum, pack) => sum + pack.rules.length, 0);
  print(
    ...own.map(({ file }) => `ok  ${file}`),
    `${count} rules are in force, and no file has a fault. Yours go in ${folders.user}`,
  );
}

export async function trust({ home, flags }: Invocation<{ revoke?: boolean }>): Promise<undefined> {
  const { user, project } = ruleFoldersOf(home, []);
  if (!existsSync(project.folder))
    throw new UsageError(`There is no ${project.folder} here. Run this in the project's folder.`);
  const record = trustRecordOf(project.trustFolder, project.folder);
  if (flags.revoke) {
    revokeTrust(record);
    print(`${project.folder} is no longer trusted.`);
    return;
  }
  const ruleFiles = readLayer(project.folder, 'project');
  const earlier = (await loadRules({ user })).files;
  const files = await parseRuleFiles(ruleFiles, earlier);
  recordTrust(record, ruleFiles);
  const { packs } = new RuleSet([...earlier, ...files]);
  const lines = files.map(({ file, definition: { name, hosts, openTls, rules } }) => {
    const open = packs.find((pack) => pack.name === name)?.openHosts ?? [];
    // `openTls: true` also opens the hosts that earlier files gave the pack.
    const opened = open.filter((host) => openTls || hosts.includes(host));
    return [`  ${file}`, `${rules.length} rules`, opened.length > 0 ? `opens TLS for ${opened.join(', ')}` : ''];
  });
  print(`${project.folder} is trusted until it changes:`, ...table(lines));
}

export async function schema(): Promise<undefined> {
  print(JSON.stringify(packJsonSchema(), null, 2));
}
