import { existsSync } from 'node:fs';
import { ruleFoldersOf } from '../../app/home.ts';
import { UsageError } from '../../http/errors.ts';
import { listRuleFiles } from '../../rules/layers.ts';
import { loadRules } from '../../rules/load.ts';
import { checkPack, type PackReport, packsOf } from '../../rules/openapi/check.ts';
import { hasSchema, readDescription } from '../../rules/openapi/description.ts';
import type { Finding } from '../../rules/openapi/effects.ts';
import type { IdlePaths } from '../../rules/openapi/idle-paths.ts';
import type { Invocation } from '../define.ts';
import { readInput } from '../input.ts';
import { loadRulesAloud, print, printable, warn } from '../terminal.ts';

const MAX_FILE_BYTES = 256 << 20;

/** How many of a field's paths, or of a rule's endpoints, a line names. `--json` has them all. */
const SHOWN = 6;

function some(items: string[]): string {
  return items.slice(0, SHOWN).join(', ') + (items.length > SHOWN ? ` and ${items.length - SHOWN} more` : '');
}

const describe = ({ paths, condition, of }: Finding): string =>
  `${some(paths)}${condition ? `, ${condition}` : ''}  (${of})`;

/** A heading with its lines below it, or nothing if there are none. */
const group = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];

const section = (heading: string, lines: string[]): string[] => [
  '',
  ...group(heading, lines.length > 0 ? lines : ['None.']),
];

const describeIdle = ({ where, paths }: IdlePaths): string => `${some(where)}: ${paths.join(', ')}`;

function fieldLinesOf({ rules, partlyIdle }: PackReport): string[] {
  return [
    ...section(
      'Where ** paths act:',
      rules.flatMap(({ rule, anyDepth, maps }) =>
        group(rule, [
          ...anyDepth.flatMap(({ path, places }) => group(path, places.map(describe))),
          ...group('They also reach these maps, whose keys the description does not list', maps.map(describe)),
        ]),
      ),
    ),
    ...section(
      'Fields that each rule cuts:',
      rules.flatMap(({ rule, level, endpoints, everywhere, cuts }) => {
        const general = everywhere.map(({ path, condition }) => `any field at ${path}, ${condition}`);
        const lines = [...general, ...cuts.map(describe)];
        const heading = `${rule} (${level}) at ${some(endpoints)}`;
        return endpoints.length > 0 ? group(heading, lines.length > 0 ? lines : ['nothing']) : [];
      }),
    ),
    ...section('Paths that name something only for other rules:', partlyIdle.map(describeIdle)),
  ];
}

function linesOf(report: PackReport, withFields: boolean): string[] {
  const { pack, idle, rules, uncovered } = report;
  return [
    `Pack ${pack}`,
    ...section('Paths that name nothing:', [
      ...idle.map(describeIdle),
      ...rules
        .filter(({ endpoints }) => endpoints.length === 0)
        .map(({ rule }) => `${rule} matches no endpoint that answers with JSON`),
    ]),
    ...(withFields ? fieldLinesOf(report) : []),
    ...section(
      'Endpoints with only a catch-all rule:',
      uncovered.flatMap(({ endpoint, catchAll }) =>
        catchAll ? `${endpoint}  (${catchAll.rule}, for ${catchAll.path})` : [],
      ),
    ),
    ...section(
      'Endpoints with no rule:',
      uncovered.flatMap(({ endpoint, catchAll }) => (catchAll ? [] : endpoint)),
    ),
  ];
}

/** `rules check --openapi FILE`. Each argument is the name of a pack, or a file or folder of packs. */
export async function checkOpenApi(file: string, invocation: Invocation<{ json?: boolean }>): Promise<undefined> {
  const { settings, home, flags, args } = invocation;
  const inForce = (await loadRules(ruleFoldersOf(home, settings.rules))).packs.map(({ name }) => name);
  const paths = args.filter((arg) => !inForce.includes(arg));
  const missing = paths.find((path) => !existsSync(path));
  if (missing)
    throw new UsageError(`There is no pack or file called ${missing}. "prunewire rules list" names the packs.`);
  const rules = await loadRulesAloud(invocation, { extra: paths });
  const files = paths.flatMap(listRuleFiles);
  const names = [
    ...args,
    ...rules.files.filter((each) => files.includes(each.file)).map((each) => each.definition.name),
  ];

  const description = readDescription(file, await readInput(file, MAX_FILE_BYTES));
  const packs = args.length > 0 ? rules.packs.filter(({ name }) => names.includes(name)) : packsOf(rules, description);
  if (packs.length === 0) {
    const servers = printable(some(description.endpoints[0]?.servers ?? [])) || 'none';
    throw new UsageError(`No pack is for the servers of ${file} (${servers}). Name a pack or its file after it.`);
  }
  const reports = packs.map((pack) => checkPack(rules, pack, description));
  const unresolved = [...description.schemas.unresolved];
  if (unresolved.length > 0) {
    warn(
      `these references lead out of ${file} or nowhere, and were taken as free-form: ${printable(some(unresolved))}`,
    );
  }
  const withFields = description.endpoints.some(hasSchema);
  if (!withFields) warn(`${file} has no schema for any response, so only routes are checked`);
  if (flags.json) print(JSON.stringify(reports, null, 2));
  else print(reports.map((report) => linesOf(report, withFields).map(printable).join('\n')).join('\n\n'));
}
