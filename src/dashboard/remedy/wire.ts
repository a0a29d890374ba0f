// Remedies for a response that the proxy left whole for want of a level, a rule or a client that it trusts with a cut.
import type { Choice } from '../../engine/policy/choose.ts';
import type { Reason } from '../../engine/reasons.ts';
import { parsePackFile } from '../../rules/pack-file.ts';
import { packOf, yamlText } from '../../rules/pack-text.ts';
import { cutsHard } from '../../rules/packs.ts';
import { fixedRemedy } from './fixed.ts';
import { leavesWhole, namesPaths, packFor, ruleOf, stepsToRule } from './rule-needed.ts';
import { anyOf, baseUrlStep, type Case, nothingWould, type Remedy, type Step, saveStep, targetOf } from './steps.ts';
import { type Changes, Trials } from './trials.ts';

const LEVELS = [undefined, 'safe', 'lean'] as const;
const UTMOST: Changes = { baseUrl: true, header: 'lean' };
const FOR_WANT_OF_A_RULE = ['no-pack', 'no-rule', 'nothing-to-cut', 'method'];
/** A rule was tried on the document, and stepped back. */
export const TRIED = ['nothing-to-cut', 'no-saving', 'other-shape'];

/** The rule that a fate leads to, if its URL names one that cuts. */
function cuttingRule(fate: Choice | Reason): string | undefined {
  const [first] = typeof fate === 'string' ? [] : fate.attempts;
  return first && !first.shape && namesPaths(first.spec) ? first.rule : undefined;
}

/** The ways in which a user might go about it, each with its changes from fewest to most. */
function approaches({ row }: Case): Changes[][] {
  const tunnel = row.method === 'CONNECT';
  const flags = [false, true].flatMap((openTls) => LEVELS.map((flag) => ({ openTls, flag })));
  const headers = LEVELS.slice(1).map((header) => ({ header }));
  // The client in a tunnel may have another name than the one that it gives in asking for it.
  const forProgram = tunnel ? { header: 'lean' as const } : { general: true };
  const bySettings = [...flags, ...flags.map((each) => ({ ...each, ...forProgram }))];
  const byBaseUrl = [...LEVELS.map((flag) => ({ flag })), ...headers].map((each) => ({ ...each, baseUrl: true }));
  if (row.way === 'base-url' || row.way === 'mount') return [flags, headers];
  if (tunnel) return [bySettings, byBaseUrl];
  return row.reason === 'client' ? [byBaseUrl, headers, bySettings] : [bySettings, headers];
}

function clientStep({ row: { userAgent = '' }, dashboard }: Case): Step {
  const product = /^[^/\s]+\//.exec(userAgent)?.[0];
  const id = `my-${(product ?? userAgent).replace(/[^\w.-]/g, '').slice(0, 40)}`;
  const pattern = product ? `${product}*` : userAgent.replaceAll('…', '*');
  const entry = `  - { id: ${yamlText(id)}, kind: general, userAgent: ${yamlText(pattern)} }`;
  const purpose = 'If only a model reads what this client fetches';
  return saveStep(dashboard, purpose, id, packOf('my-clients', 'clients:', entry));
}

function stepsFor(given: Case, { baseUrl, flag, header, openTls, general }: Changes): Remedy {
  const { row, dashboard } = given;
  const pack = dashboard.rules().packsFor(targetOf(row))[0]?.name;
  const flags = [openTls && `--open-tls ${pack}`, flag && `--level ${flag}`].filter(Boolean).join(' ');
  const served = baseUrl || row.way === 'base-url' || row.way === 'mount';
  const command = served ? 'prunewire serve' : 'prunewire run or serve';
  const forEnv = flag && !served ? '. If the shell was set up by prunewire env, --level goes to env' : '';
  const unseen = row.method === 'CONNECT' && !baseUrl && !header;
  return [
    baseUrl && baseUrlStep(given),
    general && clientStep(given),
    flags !== '' && { text: `Start ${command} with this${forEnv}:`, code: flags },
    header && { text: 'Have the client send this header:', code: `Prunewire-Level: ${header}` },
    unseen && { text: 'That is enough for curl and the like. An SDK is taken for a program, and needs the base URL.' },
  ].filter((step) => typeof step === 'object');
}

/** For each approach, the least that makes `works` true of the request's fate. None at all, if it is true already. */
function waysTo(given: Case, trials: Trials, works: (fate: Choice | Reason) => boolean): Remedy[] {
  if (works(trials.fate({}))) return [];
  const least = approaches(given).flatMap((all) => all.find((changes) => works(trials.fate(changes))) ?? []);
  return least.map((changes) => stepsFor(given, changes));
}

const anyWayOf = (ways: Remedy[]): Remedy =>
  ways.length > 0 ? anyOf(ways) : [{ text: 'The rules have changed since. Send the request again.' }];

/** Trials under the packs as they would be with a `lean` rule for the request. */
function withRule(given: Case): Trials {
  const { files } = given.dashboard.rules();
  const bytes = Buffer.from(packFor(given, 'drop: [noise]'));
  const draft = parsePackFile({ file: 'the draft', layer: 'user', bytes }, files);
  return new Trials(given, draft ? [...files, draft] : files);
}

const foldSteps = (given: Case): Remedy => [
  baseUrlStep(given, '. With no pack nothing is cut, but what a list repeats can be folded'),
  { text: 'Have the client send this header:', code: 'Prunewire-Level: dense' },
];

export function wireRemedy(given: Case): Remedy {
  const { row, dashboard } = given;
  const rules = dashboard.rules();
  const client = rules.clients.named(row.client);
  if (client.kind === 'package-manager') return fixedRemedy(given, 'package-manager');
  if (client.tunnel) return nothingWould(`the client table says never to open the TLS of ${client.id}`);
  if (row.exemption) return fixedRemedy(given, row.exemption);
  if (row.method === 'HEAD') return nothingWould('the answer to HEAD has no body');
  const hasPack = rules.packsFor(targetOf(row)).length > 0;
  if (row.hasPack && !hasPack) {
    return [{ text: "This page lacks the host's pack. Start it in the same folder, and with the same --rules." }];
  }

  const atLean = (fate: Choice | Reason): boolean =>
    typeof fate !== 'string' && cuttingRule(fate) !== undefined && cutsHard(fate.reader.level);
  // Any path may go through a tunnel, so it needs the level at which all of the pack's rules act.
  if (row.method === 'CONNECT' && hasPack) return anyWayOf(waysTo(given, withRule(given), atLean));

  const trials = new Trials(given, rules.files);
  const utmost = trials.fate(UTMOST);
  if (typeof utmost === 'string' && !FOR_WANT_OF_A_RULE.includes(utmost)) return fixedRemedy(given, utmost);
  const tried = TRIED.includes(row.reason ?? '') ? cuttingRule(trials.fate({})) : undefined;
  const cuts = (fate: Choice | Reason): boolean => ![undefined, tried].includes(cuttingRule(fate));
  if (cuts(utmost)) return anyWayOf(waysTo(given, trials, cuts));

  if (!['GET', 'POST', 'CONNECT'].includes(row.method)) return nothingWould('the answer to a write is never cut');
  const rule = ruleOf(given);
  if (rule && leavesWhole(rule)) return nothingWould(`${rule.name} leaves it whole on purpose`);
  const toRule = [...stepsToRule(given), ...(waysTo(given, withRule(given), atLean)[0] ?? [])];
  return anyOf([toRule, hasPack || row.method === 'POST' ? [] : foldSteps(given)]);
}
