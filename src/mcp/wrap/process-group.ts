// A server is often started by `npx` or a shell, which passes no signal on. So all that a command starts is ended together.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

/** The option that gives a child a group of its own. Windows has none, and follows the tree of parents. */
export const OWN_GROUP = { detached: process.platform !== 'win32' };

/** A client that has sent SIGTERM soon sends SIGKILL. */
const KILL_AFTER_MS = 1500;
const POLL_MS = 25;

export class ProcessGroup {
  readonly #leader: number | undefined;
  readonly #watchdog: ChildProcess | undefined;
  #ended: Promise<void> | undefined;

  /** `child` was started with `OWN_GROUP`. */
  constructor({ pid }: ChildProcess) {
    this.#leader = pid;
    if (pid === undefined || !OWN_GROUP.detached) return;
    // We cannot pass SIGKILL on. This shell reads a pipe that closes however we end, and then kills the group.
    const script = 'read _; kill -s KILL -- "-$0"';
    this.#watchdog = spawn('/bin/sh', ['-c', script, String(pid)], {
      ...OWN_GROUP,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#watchdog.on('error', () => {});
  }

  /** Returns whether anyone was left to get it. The signal 0 only asks that. */
  signal(signal: NodeJS.Signals | 0): boolean {
    if (this.#leader === undefined) return false;
    if (!OWN_GROUP.detached) {
      if (signal) spawnSync('taskkill', ['/pid', String(this.#leader), '/t', '/f']);
      return false;
    }
    try {
      return process.kill(-this.#leader, signal);
    } catch {
      return false;
    }
  }

  /** Sends SIGTERM, once, and SIGKILL to whatever outlasts it. */
  end(): Promise<void> {
    this.#ended ??= (async () => {
      const deadline = performance.now() + KILL_AFTER_MS;
      let left = this.signal('SIGTERM');
      for (; left && performance.now() < deadline; left = this.signal(0)) await sleep(POLL_MS);
      if (left) this.signal('SIGKILL');
      this.#watchdog?.kill('SIGKILL');
    })();
    return this.#ended;
  }

  /** Ends what the leader has left behind. On Windows its id may be another process's by now. */
  async endRest(): Promise<void> {
    if (OWN_GROUP.detached) await this.end();
  }
}
