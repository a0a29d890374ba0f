// What a user can do about a response that passed whole, or a request that failed.
import { cutsHard, type Level } from '../../rules/packs.ts';
import type { Dashboard } from '../dashboard.ts';
import type { Row } from '../record/row.ts';
import { fixedRemedy } from './fixed.ts';
import { leavesWhole, ruleOf, stepsToRule } from './rule-needed.ts';
import { type Case, nothingWould, type Remedy, type Step } from './steps.ts';
import { TRIED, wireRemedy } from './wire.ts';

/** Each of these may hide the next, so the policy is asked what would really help. */
export const BY_POLICY = ['level-off', 'client', 'no-pack', 'no-rule', 'method', 'tls-not-opened', ...TRIED];

/** A marker takes about half as much. */
const LEAST_BYTES = 200;

const TO_DENSE: Partial<Record<Row['way'], Step>> = {
  hook: { text: 'Leave the header Prunewire-Level out of the command.' },
  wrap: { text: 'Start prunewire mcp wrap with this:', code: '--level dense' },
  tools: { text: 'Call the tool with this argument:', code: '"level": "dense"' },
};

/** For the hook, `mcp wrap` and the tools, whose reader is a model. */
function resultRemedy(given: Case, toDense: Step): Remedy {
  const { row } = given;
  if (!cutsHard((row.level ?? 'dense') as Level)) return [toDense];
  if (row.json === false) return nothingWould('it is not JSON that a rule could cut');
  if (!row.host && !row.mcpTool)
    return [{ text: 'It has no URL and no tool, so only a rule with match.shape could cut it.' }];
  if (row.host && !['GET', 'POST'].includes(row.method)) return nothingWould('it is the answer to a write');
  const rule = ruleOf(given);
  return rule && leavesWhole(rule) ? nothingWould(`${rule.name} leaves it whole on purpose`) : stepsToRule(given);
}

export function remedyFor(row: Row, dashboard: Dashboard): Remedy | undefined {
  const { reason, outcome, sample, from = Infinity, decoded = from, way } = row;
  if (!reason || outcome === 'original') return undefined;
  if (sample) return [{ text: 'Nothing needs doing: prunewire demo asked for it whole, to compare.' }];
  const given = { row, dashboard };
  if (!BY_POLICY.includes(reason)) return fixedRemedy(given, reason);
  const toDense = TO_DENSE[way];
  if ((toDense || reason === 'no-saving') && decoded < LEAST_BYTES) {
    return nothingWould('it is too small to pay for a marker');
  }
  return toDense ? resultRemedy(given, toDense) : wireRemedy(given);
}
