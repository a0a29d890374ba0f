// Finds the API calls whose answers a command line prints. In any doubt there are none.

import { type Printer, printersOf, UNKNOWN } from '../text/shell-line.ts';
import { type ClientRequest, mayHideFields, requestOf } from './client-request.ts';
import { identifyCommand, type KnownCommand } from './commands.ts';
import type { RuleSet } from './rule-set.ts';

export interface ApiCall extends ClientRequest {
  /** The client's program and first operand. */
  client: string;
  /** What it prints, if not JSON. */
  prints: 'yaml' | 'log' | undefined;
  /** The output is not this one answer, whole: it is a part of it, or one of several. */
  picked: boolean;
  /** The filters that picked from it. */
  filters: string[];
  /** What the target does not show of what was asked for: a URL with a variable in it, and the words of a loop. */
  named: string[] | undefined;
}

/** A line's first call, and what else it prints. */
export interface CallingLine extends ApiCall {
  others: ApiCall[];
  /** A client may print a progress meter in the answer. */
  meter: boolean;
  /** At most this many lines of the user's come before the answer. */
  labelLines: number;
  /** A text of the user's may follow the answer. */
  trailer: boolean;
  /** That text holds the response's status. */
  printsStatus: boolean;
}

/** A command that prints, with what its output goes through on the way. */
interface Origin extends Printer {
  command: KnownCommand | undefined;
  stages: KnownCommand[];
}

/** More than anyone types in a line. */
const MAX_PRINTERS = 100;
const STATUS = /%\{(?:http|response)_code\}/;

/** Follows a printer back through the stages that only indent or filter what a pipe gives them. */
function originsOf(rules: RuleSet, printer: Printer, stages: KnownCommand[] = [], outer?: string[]): Origin[] {
  const { words, from } = printer;
  const loop = outer || printer.loop ? [...(outer ?? []), ...(printer.loop ?? [])] : undefined;
  const stage = from && identifyCommand(rules, words, { afterPipe: true });
  // Any further operand is a file, which it reads instead.
  if (stage && stage.operands.length <= (stage.definition.pattern ? 1 : 0)) {
    return from.flatMap((each) => originsOf(rules, each, [stage, ...stages], loop));
  }
  return [{ ...printer, loop, stages, command: identifyCommand(rules, words) }];
}

function callOf(rules: RuleSet, { command, stages, loop, hasInput }: Origin, alone: boolean): ApiCall | undefined {
  const request = command?.definition.kind === 'client' && requestOf(command, hasInput);
  if (!request) return undefined;
  const { prints } = command.definition;
  const filtering = stages.filter(({ definition }) => definition.kind === 'filter');
  const picked = !alone || loop !== undefined || command.picks || filtering.length > 0;
  // The start of YAML is YAML too, and would pass for all of it.
  if ((prints === 'yaml' && filtering.length > 0) || (!picked && mayHideFields(rules, request))) return undefined;
  const hidden = request.typed?.includes(UNKNOWN) ? [request.typed] : [];
  return {
    ...request,
    client: command.name,
    prints,
    picked,
    filters: prints ? [] : [...command.given('filter'), ...filtering.flatMap(({ operands }) => operands)],
    named: loop || hidden.length > 0 ? [...hidden, ...(loop ?? [])] : undefined,
  };
}

/** The calls, if API clients print the line's output, all in one form, and any other command only a label. */
export function apiCallOf(rules: RuleSet, line: string): CallingLine | undefined {
  const printers = printersOf(line) ?? [];
  const origins = printers.length > MAX_PRINTERS ? [] : printers.flatMap((each) => originsOf(rules, each));
  const printing = origins.filter(({ command }) => command?.definition.kind !== 'silent');
  const clients = printing.filter(({ command }) => command?.definition.kind !== 'label');
  const calls = clients.map((each) => callOf(rules, each, clients.length === 1));
  const [call, ...others] = calls;
  if (!call || !others.every((other): other is ApiCall => other !== undefined && other.prints === call.prints)) {
    return undefined;
  }
  // A label would be read as a part of the YAML.
  const hasLabels = printing.some((each) => !clients.includes(each) && each.command?.operands.join('').trim());
  if (call.prints === 'yaml' && hasLabels) return undefined;
  const trailers = clients.flatMap(({ command }) => command?.given('trailer') ?? []);
  const labels = printing.slice(0, printing.indexOf(clients[0] as Origin));
  return {
    ...call,
    others,
    meter: clients.some(({ command }) => command?.definition.meter),
    labelLines: labels.flatMap(({ words }) => words.join(' ').split(/\n|\\n/)).length,
    trailer: trailers.length > 0 || clients.at(-1) !== printing.at(-1),
    printsStatus: trailers.some((trailer) => STATUS.test(trailer)),
  };
}
