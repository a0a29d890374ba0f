// Reads the packs' `gateways` table: which tools only pass a call on, and where their arguments name the real tool.
import type { Call } from './api-names.ts';
import type { GatewayDefinition } from './gateway-schema.ts';
import { matchesAny } from './matching.ts';
import { parseIfJson } from './parameters.ts';
import type { RuleSet } from './rule-set.ts';

export interface ToolCall extends Pick<Call, 'tool' | 'server' | 'input'> {
  envelope?: string[] | undefined;
}

/** A gateway may stand behind another, as Sentry's does behind Docker's. */
const MAX_GATEWAYS = 3;

const membersOf = (value: unknown): Record<string, unknown> => {
  const parsed = typeof value === 'string' ? parseIfJson(value) : value;
  return typeof parsed === 'object' && parsed !== null ? (parsed as Record<string, unknown>) : {};
};

const firstText = (members: Record<string, unknown>, keys: string[]): string | undefined =>
  keys.map((key) => members[key]).find((value): value is string => typeof value === 'string' && value !== '');

/** Where the answer lies, if one envelope stands inside another. */
const within = (outer: string[] | undefined, inner: string[] | undefined): string[] | undefined =>
  outer && inner ? outer.flatMap((above) => inner.map((below) => `${above}.${below}`)) : (outer ?? inner);

function callsThrough(gateway: GatewayDefinition, outer: ToolCall): ToolCall[] {
  const given = membersOf(outer.input);
  const calls = gateway.calls === undefined ? [given] : Object.values(membersOf(given[gateway.calls])).map(membersOf);
  const read = calls.map((call) => {
    const own = Object.entries(call).filter(([key]) => ![...gateway.name, ...gateway.arguments].includes(key));
    return {
      tool: firstText(call, gateway.name),
      server: firstText(call, gateway.server) ?? outer.server,
      // The gateway's own options may ask for fields too. The sets stay apart, since two may have the same key.
      input: [Object.fromEntries(own), ...gateway.arguments.map((key) => membersOf(call[key]))],
      envelope: within(outer.envelope, gateway.answer),
    };
  });
  return read.every(({ tool }) => tool !== undefined) ? read : [];
}

/** The calls that a gateway's tool passed on. For any other tool there are none. */
export function callsBehind(rules: RuleSet, call: ToolCall, depth = MAX_GATEWAYS): ToolCall[] {
  const { tool } = call;
  const gateways =
    tool === undefined || depth === 0 ? [] : rules.gateways.filter((each) => matchesAny(each.tool, tool));
  const calls = gateways.map((gateway) => callsThrough(gateway, call)).find((found) => found.length > 0) ?? [];
  return calls.flatMap((each) => {
    const further = callsBehind(rules, { ...each, input: Object.assign({}, ...(each.input as object[])) }, depth - 1);
    return further.length > 0 ? further : each;
  });
}
