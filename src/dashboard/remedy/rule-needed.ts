// What to do where no rule cuts a document at any level.
import type { PlanSpec } from '../../prune/plan.ts';
import { packNameFor } from '../../rules/learn/draft.ts';
import { packOf, yamlText } from '../../rules/pack-text.ts';
import { cutsAnything, type Rule } from '../../rules/rule.ts';
import { type Case, pathOf, type Remedy, saveStep, targetOf, urlOf } from './steps.ts';

const DRAFT_ACTS =
  'The draft acts at level lean. It cuts known noise, and any other field from which you take the # in its file.';

/** A draft starts with a `drop` that may be empty. */
export const namesPaths = (spec: PlanSpec): boolean =>
  cutsAnything({ ...spec, drop: spec.drop?.length ? spec.drop : undefined });

/** The rule that its URL or its tool names at `lean`. */
export function ruleOf({ row, dashboard }: Case): Rule | undefined {
  const rules = dashboard.rules();
  const matches = row.host
    ? rules.matchUrl(targetOf(row), row.method === 'CONNECT' ? 'GET' : row.method, 'lean')
    : rules.matchTool(row.tool ?? '', 'lean');
  return matches.find(({ by }) => by !== 'shape')?.rule;
}

export const leavesWhole = ({ definition, spec, builtIn }: Rule): boolean =>
  Boolean(definition.raw) || (builtIn && !cutsAnything(spec));

/** A pack whose one rule, at `lean`, has these `actions` for the request or the tool. */
export function packFor({ row, dashboard }: Case, actions: string): string {
  const rule = (id: string, match: string): string[] => [
    'rules:',
    `  - { id: ${yamlText(id.replace(/[^\w.-]+/g, '-').slice(0, 60))}, level: lean, match: { ${match} }, ${actions} }`,
  ];
  if (!row.host) return packOf('my-tools', ...rule(`tool-${row.tool}`, `tool: ${yamlText(row.tool ?? '')}`));
  const target = targetOf(row);
  const method = row.method === 'POST' ? 'POST' : 'GET';
  const path = pathOf(row, ':id');
  const rules = rule(method.toLowerCase() + path, `method: ${method}, path: ${yamlText(path)}`);
  const [pack] = dashboard.rules().packsFor(target);
  if (pack) return packOf(pack.name, ...rules);
  return packOf(`my-${packNameFor(target.host).replace(/[^\w.-]/g, '-')}`, `hosts: [${yamlText(row.host)}]`, ...rules);
}

/** The steps to a rule that cuts. `rules learn` drafts none for an endpoint that has one of the user's, nor for a POST. */
export function stepsToRule(given: Case): Remedy {
  const { row, dashboard } = given;
  const { quote } = dashboard.shell;
  const rule = ruleOf(given);
  if (rule?.level === 'lean' && !rule.hostWide && !rule.builtIn) {
    const method = row.method === 'POST' ? '--method POST ' : '';
    const text = `Your rule ${rule.name} cuts too little of it. In ${rule.file}, name more fields under drop, or take the # from them. It acts at level lean.`;
    const explain = {
      text: 'To see what it then cuts from a response that you have saved as sample.json:',
      code: `prunewire rules explain ${method}${quote(urlOf(row))} sample.json`,
    };
    return row.host ? [{ text }, explain] : [{ text }];
  }
  if (row.host && row.method !== 'POST') {
    const where = row.path ? '' : ', with its own path in place of PATH';
    return [
      {
        text: `Save a response as sample.json, and draft a rule from it${where}. ${DRAFT_ACTS}`,
        code: `prunewire rules learn --url ${quote(urlOf(row))} sample.json --save`,
      },
    ];
  }
  const purpose = `${row.host ? 'If this request only reads, as a search does: to' : 'To'} cut known noise at level lean, and any field that you add under drop`;
  const pack = saveStep(dashboard, purpose, row.host || (row.tool ?? ''), packFor(given, 'fallback: true, drop: []'));
  if (row.host) return [pack];
  const code = `prunewire rules learn --tool ${quote(row.tool ?? '')} --save`;
  return [
    pack,
    { text: `Draft a rule from this tool's results in your saved conversations. ${DRAFT_ACTS}`, code, or: true },
  ];
}
