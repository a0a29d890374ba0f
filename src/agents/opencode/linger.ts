// opencode stops reading when the shell exits, and so often loses the end of a large output. A start-up file makes bash
// or zsh stay after an API call, until opencode has had time to read. The command, its output and its exit code are as they were.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The wait is counted in turns of opencode's own event loop, so it grows when the machine is busy. */
const TURNS = 10;
const TURN_MS = 5;
/** A command that is killed never says that it has ended. */
const MAX_TURNS = 120_000;

/**
 * It puts the user's own variables back, and runs the start-up file that they lead to. On exit the shell makes a file,
 * and waits about two seconds at most for it to go.
 */
const START_UP = `
_prunewire_ended=$ZDOTDIR/ended _prunewire_waits=200
unset BASH_ENV ZDOTDIR
[ -z "$PRUNEWIRE_BASH_ENV" ] || export BASH_ENV="$PRUNEWIRE_BASH_ENV"
[ -z "$PRUNEWIRE_ZDOTDIR" ] || export ZDOTDIR="$PRUNEWIRE_ZDOTDIR"
unset PRUNEWIRE_BASH_ENV PRUNEWIRE_ZDOTDIR
if [ -n "$ZSH_VERSION" ]; then
  [ ! -r "\${ZDOTDIR:-$HOME}/.zshenv" ] || . "\${ZDOTDIR:-$HOME}/.zshenv"
else
  [ ! -r "$BASH_ENV" ] || . "$BASH_ENV"
fi
trap '{ printf "" >"$_prunewire_ended" &&
  while [ -e "$_prunewire_ended" ] && [ $((_prunewire_waits -= 1)) -gt 0 ] && sleep 0.01; do :; done; } 2>/dev/null || :' EXIT
`;

export interface Lingering {
  /** For the shell's environment. */
  variables: Record<string, string>;
  /** Deletes the start-up file, and lets the shell go. */
  end(): void;
}

/** `env` is what the shell would otherwise get. */
export function linger(env: Record<string, string | undefined>): Lingering {
  const folder = mkdtempSync(join(tmpdir(), 'prunewire-'));
  const file = join(folder, '.zshenv');
  writeFileSync(file, START_UP);
  const own = { PRUNEWIRE_BASH_ENV: env.BASH_ENV ?? '', PRUNEWIRE_ZDOTDIR: env.ZDOTDIR ?? '' };
  let [turns, turnsSinceEnd] = [0, 0];
  const end = (): void => {
    clearInterval(timer);
    rmSync(folder, { recursive: true, force: true });
  };
  const timer = setInterval(() => {
    if (existsSync(join(folder, 'ended'))) turnsSinceEnd++;
    if (turnsSinceEnd >= TURNS || ++turns >= MAX_TURNS) end();
  }, TURN_MS).unref();
  return { variables: { ...own, BASH_ENV: file, ZDOTDIR: folder }, end };
}
