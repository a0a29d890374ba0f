// The table of commands: what kind of command some words are, and what their options give.
import { parseArgs } from 'node:util';
import { UNKNOWN } from '../text/shell-line.ts';
import { matchesAny } from './matching.ts';
import type { RuleSet } from './rule-set.ts';
import type { CommandDefinition } from './schema.ts';

export type Role = keyof CommandDefinition['options'];

/** A command that the table knows. */
export interface KnownCommand {
  definition: CommandDefinition;
  /** The program and its first operand, as in `kubectl get`. */
  name: string;
  /** The arguments after the subcommands that are not options. */
  operands: string[];
  /** It has been told to print only a part of an answer. */
  picks: boolean;
  /** The values of the options that have this role, in order. */
  given(role: Role): string[];
}

interface Argument {
  /** Its place among the words after the program. */
  index: number;
  option?: string;
  value?: string | undefined;
}

/** More words or wrappers than any request needs. */
const MAX_WORDS = 2000;
const MAX_WRAPPERS = 8;

/** A pattern that starts with `!` makes an exception to the others. */
const matchesList = (patterns: string[], text: string): boolean =>
  matchesAny(patterns, text) && !patterns.some((each) => each.startsWith('!') && matchesAny([each.slice(1)], text));
const programOf = (word = ''): string => word.slice(word.lastIndexOf('/') + 1).replace(/\.exe$/i, '');
const runsProgram = (run: string, word: string | undefined): boolean => run.split(' ')[0] === programOf(word);

const isHidden = ({ value = '' }: Argument): boolean => value.includes(UNKNOWN);

function argumentsOf(args: string[], { options: { get: _, ...valued } }: CommandDefinition): Argument[] {
  const names = Object.values(valued).flat();
  const options = Object.fromEntries(names.map((name) => [name.replace(/^--?/, ''), { type: 'string' } as const]));
  return parseArgs({ args, options, strict: false, tokens: true }).tokens.flatMap((token): Argument[] => {
    if (token.kind !== 'option') return token.kind === 'positional' ? [token] : [];
    // Many programs take -o=json for -o json.
    const value = token.inlineValue && token.rawName.length === 2 ? token.value.replace(/^=/, '') : token.value;
    return [{ index: token.index, option: token.rawName, value }];
  });
}

/** The operands after the subcommands, if these words are a run of this entry. */
function match(
  definition: CommandDefinition,
  words: string[],
  whateverItPrints: boolean,
): { all: Argument[]; rest: Argument[]; picks: boolean } | undefined {
  const runs = definition.run.filter((run) => runsProgram(run, words[0])).map((run) => run.split(/ +/).slice(1));
  if (runs.length === 0) return undefined;
  const all = argumentsOf(words.slice(1), definition);
  const operands = all.filter(({ option }) => !option);
  const subcommands = runs.find((run) => run.every((each, at) => matchesAny([each], operands[at]?.value ?? '')));
  const written = all.map(({ option, value }) => [option, value].filter((part) => part !== undefined).join('='));
  const has = (patterns: string[]): boolean => written.some((text) => matchesList(patterns, text));
  const { when, unless } = definition;
  return subcommands && (whateverItPrints || ((!when || has(when)) && !has(unless)))
    ? { all, rest: operands.slice(subcommands.length), picks: has(definition.picks) }
    : undefined;
}

/**
 * What the table says of a command, behind any wrappers such as `sudo`. `whateverItPrints` sets `when` and `unless` aside.
 * `afterPipe` asks what it does to an answer that a pipe gives it.
 */
export function identifyCommand(
  rules: RuleSet,
  words: string[],
  { whateverItPrints = false, afterPipe = false, wrappers = 0 } = {},
): KnownCommand | undefined {
  if (words.length > MAX_WORDS || wrappers > MAX_WRAPPERS) return undefined;
  for (const definition of rules.commands) {
    if (afterPipe !== (definition.kind === 'layout' || definition.kind === 'filter')) continue;
    const found = match(definition, words, whateverItPrints);
    if (!found) continue;
    if (definition.kind === 'wrapper') {
      const inner = found.rest.find(({ value = '' }) => !/^\w+=/.test(value));
      const known =
        inner && identifyCommand(rules, words.slice(1 + inner.index), { whateverItPrints, wrappers: wrappers + 1 });
      return known && { ...known, picks: known.picks || found.picks };
    }
    // `echo "$X"` may print anything.
    if (definition.kind === 'label' && found.rest.some(isHidden)) return undefined;
    const given = (role: Role): string[] =>
      found.all.flatMap(({ option = '', value = '' }) => (definition.options[role]?.includes(option) ? value : []));
    const name = [programOf(words[0]), found.all.find(({ option }) => !option)?.value].join(' ');
    const picks = found.picks || given('filter').length > 0;
    return { definition, name, operands: found.rest.map(({ value = '' }) => value), picks, given };
  }
  return undefined;
}

/** Whether a word names the program of an API client, whatever that is asked to do. */
export const isClientProgram = (rules: RuleSet, word: string): boolean =>
  rules.files.some(({ definition: { commands } }) =>
    commands.some(({ kind, run }) => kind === 'client' && run.some((each) => runsProgram(each, word))),
  );
