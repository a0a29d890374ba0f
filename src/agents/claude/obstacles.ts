// Claude Code's hooks do not chain: each sees the raw output, and the last to answer wins. So ours could undo a hook that
// redacts secrets, and it stays away from every tool that another PostToolUse hook matches.

import type { Place } from '../agent.ts';
import type { Obstacle } from '../hook.ts';
import { rivalsIn, unseenRivals } from '../rivals.ts';
import { recordOf } from '../user-files.ts';
import { valuesOf } from './flags.ts';
import { extensionsOf, settingsOf, unreadableFlagsOf } from './sources.ts';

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
  const causes = [...['--bare', '--safe-mode'].filter((flag) => args.includes(flag)), ...switchedOff];
  return [
    ...causes.map((cause) => ({ why: `the hook is off, because of ${cause}.`, affects: () => true })),
    ...unseenRivals(unseenIn(place), harmlessHooks),
    ...[...settings, ...extensionsOf(place, settings)].flatMap(({ where, value }) =>
      rivalsIn(where, recordOf(value.hooks).PostToolUse, harmlessHooks),
    ),
  ];
}

/**
 * The sandbox refuses a name that resolves to this machine, but leaves that check to the proxy if Claude Code has one.
 * Any source counts, even one that a later one overrides, since a flag may leave the later one out.
 */
export const sandboxed = (place: Place): boolean =>
  settingsOf(place).some(({ value }) => Boolean(recordOf(value.sandbox).enabled));
