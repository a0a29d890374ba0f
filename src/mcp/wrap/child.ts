import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { writeTo } from '../lines.ts';
import { OWN_GROUP, ProcessGroup } from './process-group.ts';
import type { WrappedServer, Wrapper } from './wrap.ts';

/** A process that the server started may hold its stdout open. After the server's exit, this much silence is the end. */
const SILENCE_MS = 500;

/** Starts a stdio MCP server, which inherits our environment and stderr. */
export function startChild([command = '', ...args]: string[], wrapper: Wrapper): WrappedServer {
  const child = spawn(command, args, { ...OWN_GROUP, stdio: ['pipe', 'pipe', 'inherit'] });
  const group = new ProcessGroup(child);
  const exited = once(child, 'exit').then(
    ([code, signal]): number => code ?? 128 + constants.signals[signal as NodeJS.Signals],
    ({ code, message }: NodeJS.ErrnoException): number => {
      process.stderr.write(
        `prunewire: Cannot run ${command}: ${code === 'ENOENT' ? 'there is no such command. Check PATH' : message}.\n`,
      );
      return code === 'ENOENT' ? 127 : 126;
    },
  );
  const [stdin, stdout] = [child.stdin as Writable, child.stdout as Readable];
  // A server that has died is reported by its exit.
  stdin.on('error', () => {});

  let lines = 0;
  const reading = wrapper
    .read(stdout, (line) => {
      lines++;
      return wrapper.deliver(line);
    })
    .then(() => true);

  async function finish(): Promise<number> {
    const code = await exited;
    wrapper.catalogue.abandon();
    for (let seen = -1; seen < lines; await wrapper.flushed()) {
      seen = lines;
      if (await Promise.race([reading, sleep(SILENCE_MS, false, { ref: false })])) break;
    }
    stdout.destroy();
    await group.endRest();
    return code;
  }

  return {
    send: (line) => writeTo(stdin, line),
    end() {
      wrapper.catalogue.abandon();
      stdin.end();
    },
    signal: (signal) => void (signal === 'SIGTERM' ? group.end() : group.signal(signal)),
    finished: finish(),
  };
}
