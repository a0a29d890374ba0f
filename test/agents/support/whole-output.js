// opencode stops reading when the shell exits, so our plugin makes the shell `sleep` for a moment. On a busy machine
// that moment can be too short. In these tests the sleep lasts until opencode has saved the whole of a large output.
import { join } from 'node:path';
import { folderWith } from '../../support/cli.js';
import { TEXTS } from './api.js';

/** The environment for one conversation, which fetches each of the API's large documents once at most. */
export function untilSaved(api) {
  const script = `
    sleep() {
      local bytes saved="$HOME/.local/share/opencode/tool-output"
      case $BASH_EXECUTION_STRING in
        *'${api.pulls}') bytes=${Buffer.byteLength(TEXTS.pulls)} ;;
        *'${api.orders}') bytes=${Buffer.byteLength(TEXTS.orders)} ;;
        *) command sleep "$@"; return ;;
      esac
      until find "$saved" -newer "$BASH_SOURCE" -size "$bytes"c | grep -q .; do command sleep "$@"; done
    }`;
  return { BASH_ENV: join(folderWith({ 'start-up': script }), 'start-up') };
}
