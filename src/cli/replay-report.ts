// Words what `replay` found.

import type { Report, UsedLater } from '../replay/report.ts';
import type { Named, Tokens } from '../replay/tally.ts';
import { counted } from '../report/summary.ts';
import { packThatKeeps } from '../rules/pack-text.ts';
import { table } from './terminal.ts';

const TOP_ROWS = 10;
const LISTED_VALUES = 50;
const MAX_CHARACTERS = 100;
/** Below this share, a saving is not worth a hook. */
const LITTLE = 0.05;
const NOT_API = ['agent-tool', 'not-api', 'raw-content'];

/** Text from a transcript must not drive the terminal. These escapes mean the same in a string of JSON or of YAML. */
export const inert = (line: string): string =>
  line.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const clipped = (text: string): string => (text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text);
const percent = (part: number, whole: number): string => `${(whole && (100 * part) / whole).toFixed(1)}%`;
const saved = ({ before, after }: Tokens): string => percent(before - after, before);

function summaryOf({ conversations, results, changed, tokens, untouched }: Report): string[] {
  const read = Object.entries(conversations).map(([agent, count]) => `${counted(count, 'conversation')} of ${agent}`);
  const { before, after } = tokens;
  const lines = [`Read ${read.join(', ')}, with ${counted(results, 'tool result')} of ${counted(before, 'token')}.`];
  if (results === 0) return lines;
  lines.push(
    `Prunewire would have changed ${counted(changed, 'result')} and saved ${counted(before - after, 'token')}, ${saved(tokens)}.`,
  );
  if (before - after >= LITTLE * before) return lines;
  const shareOf = (reasons: string[]): number =>
    untouched.reduce((sum, each) => sum + (reasons.includes(each.name) ? each.tokens.before : 0), 0) / before;
  if (shareOf(['already-pruned']) >= LITTLE)
    return [...lines, 'There is little more to gain: Prunewire was at work here already.'];
  const code = shareOf(NOT_API);
  const why =
    code > 0.5
      ? ` It cuts the results of APIs, and ${percent(code, 1)} of these tokens are files, edits and other commands.`
      : '';
  return [...lines, `There is little to gain for work like this.${why}`];
}

function savingsTable(heading: string, all: Named[]): string[] {
  if (all.length === 0) return [];
  const rows = all
    .slice(0, TOP_ROWS)
    .map(({ name, results, tokens }) => [inert(clipped(name)), results, tokens.before, tokens.after, saved(tokens)]);
  const more = all.length > TOP_ROWS ? [`and ${all.length - TOP_ROWS} more, which --json lists`] : [];
  return ['', ...table([[heading, 'Results', 'Tokens before', 'Tokens after', 'Saved'], ...rows]), ...more];
}

function untouchedTable({ untouched, tokens: all }: Report): string[] {
  const rows = untouched.map(({ why, results, tokens }) => [
    why,
    results,
    tokens.before,
    percent(tokens.before, all.before),
  ]);
  return rows.length > 0 ? ['', ...table([['Left as it is', 'Results', 'Tokens', 'Share'], ...rows])] : [];
}

function remainderTable({ kinds, tokens: all }: Report): string[] {
  const rows = kinds.map(({ name, tokens }) => [name, tokens.after, percent(tokens.after, all.after), saved(tokens)]);
  return rows.length > 0 ? ['', ...table([['What remains', 'Tokens', 'Share', 'Saved'], ...rows])] : [];
}

const describeValue = ({ value, tool, rule, field, keep, file, line }: UsedLater): string[] => [
  `  ${value === undefined ? '(not shown, as its result holds a credential)' : JSON.stringify(clipped(value))}, at ${file}:${line}`,
  `    ${rule} cuts ${field ? clipped(field) : 'it'} from ${clipped(tool)}${keep ? '' : '. No path in a rule is to blame, and expand gives it back'}`,
];

function usedLaterOf({ usedLater: { count, values }, changed }: Report, rulesFolder: string): string[] {
  if (count === 0) return changed > 0 ? ['', 'The model later wrote no value that a cut would have hidden.'] : [];
  const keeps = values.flatMap(({ keep }) => keep ?? []);
  const yamlOf = (pack: string): string[] => {
    const paths = keeps.flatMap((keep) => (keep.pack === pack ? keep.path : []));
    const advice = `To keep what the pack ${pack} cuts, save this as a new .yaml file in ${rulesFolder}:`;
    return ['', advice, '', ...packThatKeeps(pack, paths).trimEnd().split('\n')];
  };
  return [
    '',
    `The model later wrote ${counted(count, 'value')} that a cut would have hidden, and it would have had to call expand:`,
    ...values.slice(0, LISTED_VALUES).flatMap(describeValue),
    ...(count > LISTED_VALUES ? [`  and ${count - LISTED_VALUES} more: see --json`] : []),
    ...[...new Set(keeps.map(({ pack }) => pack))].flatMap(yamlOf),
  ];
}

function notesOn({ repeats, pastCap, copies, damagedLines, conversations, tokens }: Report): string[] {
  const notes = [
    repeats.results > 0 &&
      `Repeats of an earlier result in the same conversation: ${counted(repeats.tokens.after, 'token')}, ${percent(repeats.tokens.after, tokens.after)} of what remains.`,
    pastCap.results > 0 &&
      `Not counted: ${counted(pastCap.results, 'result')} past the agent's cap, of which the model read only a part. Prunewire would have fitted ${pastCap.changed} within it, in ${counted(pastCap.after, 'token')}.`,
    copies > 0 && `Counted once: ${counted(copies, 'result')} that resumed or forked conversations repeat.`,
    damagedLines > 0 && `Skipped ${counted(damagedLines, 'damaged line')}.`,
    conversations.Codex && 'In Codex, this saving needs each MCP server behind: prunewire mcp wrap -- COMMAND',
  ].filter((note) => typeof note === 'string');
  return notes.length > 0 ? ['', ...notes] : [];
}

export const describeReport = (report: Report, rulesFolder: string): string[] => [
  ...summaryOf(report),
  ...savingsTable('Tool', report.tools),
  ...savingsTable('Host', report.hosts),
  ...untouchedTable(report),
  ...savingsTable('Costliest with no rule', report.noRule),
  ...(report.noRule.length > 0 ? ['To draft a rule for an MCP tool: prunewire rules learn --tool NAME'] : []),
  ...remainderTable(report),
  ...notesOn(report),
  ...usedLaterOf(report, rulesFolder),
];
