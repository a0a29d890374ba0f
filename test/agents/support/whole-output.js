// opencode stops reading when the shell exits, so our plugin makes the shell `sleep` for a moment. On a busy machine
// that moment can be too short. In these tests the sleep lasts until opencode has saved the whole of a large output.
import { join } from 'node:path';
import { folderWith } from '../../support/cli.js';

/** The environment for one conversation, in which the command that ends in `url` prints `text`. */
export function untilSaved(url, text) {
  const script = `
    sleep() {
      [[ $BASH_EXECUTION_STRING == *'${url}' ]] || { command sleep "$@"; return; }
      local saved="$HOME/.local/share/opencode/tool-output"
      until find "$saved" -newer "$BASH_SOURCE" -size ${Buffer.byteLength(text)}c | grep -q .; do command sleep "$@"; done
    }`;
  return { BASH_ENV: join(folderWith({ 'start-up': script }), 'start-up') };
}
