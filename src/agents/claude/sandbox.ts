import type { Place } from '../agent.ts';
import { recordOf } from '../user-files.ts';
import { settingsOf } from './sources.ts';

/**
 * The sandbox refuses a name that resolves to this machine, but leaves that check to the proxy if Claude Code has one.
 * Any source counts, even one that a later one overrides, since a flag may leave the later one out.
 */
export const sandboxed = (place: Place): boolean =>
  settingsOf(place).some(({ value }) => Boolean(recordOf(value.sandbox).enabled));
