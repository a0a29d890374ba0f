// Copilot starts a shell for each event. That shell hands the event to the hook's process, which the same Copilot has
// started as an MCP server. So one process holds the conversation's originals, and knows what was shown. And where
// that process is not there, there is no `expand`, and nothing is cut.
import { once } from 'node:events';
import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Answer } from '../agent.ts';

/** Not below `TMPDIR` or the home: a socket's path has about 100 bytes, and a home may be shared between machines. */
const socketOf = (copilot: number | string, underRun: boolean): string =>
  `/tmp/prunewire-copilot-${copilot}${underRun ? '-run' : ''}/hook`;

/** Where curl is looked for first, so that a project's own `curl` gets no event. */
export const SYSTEM_PATH = '/usr/bin';

/**
 * The line that Copilot runs. It uses curl, since two starts of Node would be felt on every call. It sends nothing to a
 * folder that another account has made. It always succeeds, since Copilot refuses a call whose hook has failed.
 */
export function lineFor(event: string, underRun: boolean): string {
  const socket = socketOf('$PPID', underRun);
  const folder = dirname(socket);
  const curl = `curl -q -sf --noproxy '*' --unix-socket ${socket} --data-binary @- http://localhost/${event}`;
  return `[ ! -L ${folder} ] && [ -O ${folder} ] && PATH=${SYSTEM_PATH}:$PATH ${curl} || cat >/dev/null; exit 0`;
}

/** Answers the events of the Copilot that started this process, and gives the function that stops doing so. */
export async function listen(answer: Answer, underRun: boolean): Promise<() => void> {
  const socket = socketOf(process.ppid, underRun);
  const folder = dirname(socket);
  // It may be left from a process that was killed, or be that of the server which this one replaces.
  if (lstatSync(folder, { throwIfNoEntry: false })?.uid === process.getuid?.()) rmSync(folder, { recursive: true });
  mkdirSync(folder, { mode: 0o700 });
  const server = createServer(async (request, response) => {
    const event = await json(request).catch(() => undefined);
    const { notice, ...reply }: { notice?: string } =
      (event && (await answer({ ...event, event: request.url?.slice(1) }))) || {};
    const lines = [...(notice ? [{ type: 'progress', message: notice }] : []), reply];
    response.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  });
  await once(server.listen(socket).unref(), 'listening');
  const identify = (): bigint | undefined => lstatSync(socket, { bigint: true, throwIfNoEntry: false })?.ctimeNs;
  const ours = identify();
  return () => {
    if (identify() === ours) rmSync(folder, { recursive: true, force: true });
  };
}
