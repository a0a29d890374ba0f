// A hook of the user's may redact secrets. Ours could undo that, so it stays away from the outputs that such a hook gets.
import { matchesAny } from '../rules/matching.ts';
import type { Obstacle } from './hook.ts';
import { listOf, recordOf, textAt } from './user-files.ts';

const STAYS_ON = 'If it changes no output, name it in the setting harmless-hook';

/** A matcher is a list of names or else a regular expression. One that we cannot read is taken to match. */
function matches(matcher: string, tool: string): boolean {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|, ]+/).includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return true;
  }
}

/** `groups` are in Claude Code's form: each has a `matcher` and its `hooks`. */
export function rivalsIn(where: string, groups: unknown, harmless: string[]): Obstacle[] {
  // A hook that runs in the background, or that asks a model for a verdict, cannot replace anything.
  const canReplace = ({ type, async, bash, command, exec, url, tool }: Record<string, unknown>): boolean =>
    !async &&
    type !== 'prompt' &&
    type !== 'agent' &&
    !matchesAny(harmless, String(bash ?? command ?? exec ?? url ?? tool));
  return listOf(groups)
    .map(recordOf)
    .filter(({ hooks }) => listOf(hooks).map(recordOf).some(canReplace))
    .map(({ matcher }) => String(matcher || '*'))
    .map((matcher) => ({
      why: `the hook stays off for the tools that "${matcher}" matches, because a PostToolUse hook in ${where} could replace the same output, and ours could undo it. ${STAYS_ON}, by its command.`,
      affects: (tool) => matches(matcher, tool),
    }));
}

/** For what may bring a hook that cannot be seen, each by its name. */
export const unseenRivals = (names: string[], harmless: string[]): Obstacle[] =>
  names
    .filter((name) => !matchesAny(harmless, name))
    .map((name) => ({
      why: `the hook stays off, because ${name} may bring a hook that ours cannot see, and could undo. ${STAYS_ON}, as ${name}.`,
      affects: () => true,
    }));

/** For the files whose text has a `sign` of a hook. With `onlySaved`, that hook is known to run before ours. */
export const rivalFiles = (files: string[], sign: RegExp, harmless: string[], onlySaved = false): Obstacle[] =>
  files
    .filter((file) => !matchesAny(harmless, file) && sign.test(textAt(file)))
    .map((file) => ({
      why: `the hook stays off${onlySaved ? " for outputs past the agent's cap" : ''}, because ${file} could replace the same output, and ours could undo it. ${STAYS_ON}, by its path.`,
      affects: (_, pastCap) => !onlySaved || pastCap === true,
    }));
