// The headings that a result is counted under.
import { isJsonText } from '../engine/document.ts';
import { shownCommand } from '../report/redact.ts';
import { apiCallOf } from '../rules/api-call.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { formatOf } from '../text/format.ts';
import type { Rehearsed } from './rehearsal.ts';
import type { Result } from './steps.ts';

export interface Labels {
  tool: string;
  /** The API's host or the MCP server. Other results have none. */
  host: string | undefined;
  /** It is an API's answer, and no pack has a rule for it. */
  lacksRule: boolean;
  kind: string;
}

const SAMPLE_CHARACTERS = 4000;
const YAML_LINE = /^\s*(?:- )?[\w./-]+:(?: |$)|^\s*- /;
const TEXT_KINDS = { html: 'HTML', terminal: 'logs', prose: 'prose and Markdown', plain: 'tables and other text' };

/** A rough test, for the report alone. Nothing is cut by it. */
function kindOfText(text: string): string {
  if (isJsonText(text)) return /^\s*"/.test(text) ? 'JSON in a string or in prose' : 'JSON';
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  if (/^[[({\s]{1,8}'/.test(sample)) return 'Python literals';
  const lines = sample.split('\n').filter((line) => line.trim());
  const isYaml = lines.length > 5 && lines.filter((line) => YAML_LINE.test(line)).length > 0.6 * lines.length;
  if (isYaml && /^\s*(?:- )?[a-z]\w*:/.test(lines[0] as string)) return 'YAML';
  return /\{\s*"[^"\n]{1,80}": ?\S/.test(sample) ? 'JSON in a string or in prose' : TEXT_KINDS[formatOf(text)];
}

function kindOf({ call, failed, text }: Result, { untouched }: Rehearsed): string {
  if (failed) return 'failed calls';
  if (untouched === 'raw-content' || /^read$/i.test(call.tool)) return 'files';
  if (untouched === 'agent-tool') return "the agent's other tools";
  return untouched === 'not-api' || untouched === 'no-hook' ? 'output of other commands' : kindOfText(text);
}

/** Folding and budgets are named as rules too, but only a pack's has the pack's name before its own. */
const isPackRule = (name = ''): boolean => name.includes('/');

function lacksRule(rules: RuleSet, { call: { mcp } }: Result, { untouched, choices, drafts }: Rehearsed): boolean {
  if (untouched && untouched !== 'no-saving' && untouched !== 'not-data') return false;
  return !(
    drafts.some(({ outcome }) => isPackRule(outcome.rule)) ||
    choices.some(({ attempts }) => attempts.some(({ rule, shape }) => !shape && isPackRule(rule))) ||
    (mcp && rules.matchTool(mcp.name, 'dense').some(({ by }) => by !== 'shape'))
  );
}

export function labelsOf(rules: RuleSet, result: Result, rehearsed: Rehearsed): Labels {
  const { tool, mcp, command } = result.call;
  const api = command === undefined || rehearsed.untouched === 'not-api' ? undefined : apiCallOf(rules, command);
  const client = api && shownCommand(api.client).replace(/ …$/, '');
  return {
    tool: client ? `${tool}: ${client}` : tool,
    host: mcp ? `${mcp.server} (MCP)` : (api?.target?.authority ?? client?.replace(/ .*|$/, ' (command)')),
    lacksRule: lacksRule(rules, result, rehearsed),
    kind: kindOf(result, rehearsed),
  };
}
