// Codex waits one second for its servers, and then starts its first turn without the tools of those that are late.
// `required = true` would make it wait for ours, but also refuse to start whenever ours cannot. So it gets more time.
import type { Entry } from '../agent.ts';
import { lineEndOf } from '../settings-files/settings-text.ts';
import { tomlText } from '../settings-files/toml-text.ts';
import { listOf, recordOf } from '../user-files.ts';
import { SETUP_FLAG } from './names.ts';

const KEY = 'mcp_optional_startup_grace_ms';
export const FIRST_TURN_LINE = `${KEY} = 5000 # From prunewire setup, so that the first turn has its tools.`;

const startsUs = (server: unknown): boolean =>
  listOf(recordOf(server).args).some((arg, at, args) => {
    const [mode, next] = args.slice(at + 1).map(String);
    if (!String(arg).endsWith('prunewire.js') || mode !== 'mcp') return false;
    return next !== 'wrap' || args.slice(at).some((each) => String(each).startsWith(SETUP_FLAG));
  });

/** Our line is there for as long as `setup` has a server in the file. A value of the user's own stands. */
export function withFirstTurn(text: string): string {
  const settings = recordOf(tomlText(text).value);
  if (!Object.values(recordOf(settings.mcp_servers)).some(startsUs)) {
    return text.replace(new RegExp(`^${FIRST_TURN_LINE}\r?\n`, 'm'), '');
  }
  // It must come before every heading, but an editor looks for `#:schema` on the first line.
  return KEY in settings
    ? text
    : text.replace(/^(#:.*\r?\n)*/, (directives) => directives + FIRST_TURN_LINE + lineEndOf(text));
}

/** The sidecar's entry, with that line. */
export const fromFirstTurn = (entry: Entry): Entry => ({
  file: entry.file,
  stateIn(text) {
    const state = entry.stateIn(text);
    return state === 'current' && withFirstTurn(text) !== text ? 'stale' : state;
  },
  add: (text) => withFirstTurn(entry.add(text)),
  remove: (text) => withFirstTurn(entry.remove(text)),
});
