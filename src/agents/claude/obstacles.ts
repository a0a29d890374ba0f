// Claude Code's hooks do not chain: each sees the raw output, and the last to answer wins. So ours could undo a hook that
// redacts secrets, and it stays away from every tool that another PostToolUse hook matches.

import { matchesAny } from '../../rules/matching.ts';
import type { Place } from '../agent.ts';
import type { Obstacle } from '../hook.ts';
import { listOf, recordOf } from '../user-files.ts';
import { switchesIn, valuesOf } from './flags.ts';
import { extensionsOf, type Source, settingsOf, unreadableFlagsOf } from './sources.ts';

/** A matcher is a list of names or else a regular expression. One that we cannot read is taken to match. */
function matches(matcher: string, tool: string): boolean {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|, ]+/).includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return true;
  }
}

const STAYS_ON = 'If it changes no output, name it in the setting harmless-hook';

function rivalsIn({ where, value }: Source, harmless: string[]): Obstacle[] {
  // A hook that runs in the background, or that asks a model for a verdict, cannot replace anything.
  const canReplace = ({ type, async, command, url, tool }: Record<string, unknown>): boolean =>
    !async && type !== 'prompt' && type !== 'agent' && !matchesAny(harmless, String(command ?? url ?? tool));
  return listOf(recordOf(value.hooks).PostToolUse)
    .map(recordOf)
    .filter(({ hooks }) => listOf(hooks).map(recordOf).some(canReplace))
    .map(({ matcher }) => String(matcher || '*'))
    .map((matcher) => ({
      why: `the hook stays off for the tools that "${matcher}" matches, because a PostToolUse hook in ${where} could replace the same output, and ours could undo it. ${STAYS_ON}, by its command.`,
      affects: (tool) => matches(matcher, tool),
    }));
}

/** What may bring a hook that cannot be seen. A program that uses the Agent SDK registers its hooks over stdin. */
function unseenIn(place: Place): string[] {
  const underSdk =
    /^sdk-(ts|py)/.test(place.env.CLAUDE_CODE_ENTRYPOINT ?? '') && valuesOf(place.args, 'input-format').length > 0;
  return [...unreadableFlagsOf(place), ...(underSdk ? ['agent-sdk'] : [])];
}

export function obstacles(place: Place): Obstacle[] {
  const { args, harmlessHooks = [] } = place;
  const settings = settingsOf(place);
  const switchedOff = ['disableAllHooks', 'allowManagedHooksOnly'].flatMap((key) => {
    const last = settings.findLast(({ value }) => key in value);
    return last?.value[key] ? `${key} in ${last.where}` : [];
  });
  const reasons = [
    ...[...switchesIn(args).map((name) => `--${name}`), ...switchedOff].map(
      (cause) => `the hook is off, because of ${cause}.`,
    ),
    ...unseenIn(place)
      .filter((name) => !matchesAny(harmlessHooks, name))
      .map(
        (name) =>
          `the hook stays off, because ${name} may bring a hook that ours cannot see, and could undo. ${STAYS_ON}, as ${name}.`,
      ),
  ];
  return [
    ...reasons.map((why) => ({ why, affects: () => true })),
    ...[...settings, ...extensionsOf(place, settings)].flatMap((source) => rivalsIn(source, harmlessHooks)),
  ];
}
