import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { linger } from '../../src/agents/opencode/linger.ts';

afterEach(() => vi.useRealTimers());

it("a shell stays until the agent's event loop has turned, and then exits with its own code", async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const { variables } = linger({});
  const env = { PATH: process.env.PATH, SHLVL: '2', ...variables };
  const exit = once(spawn('bash', ['-c', 'set -eu; exit 3'], { env, stdio: 'ignore' }), 'exit');
  const ended = join(variables.ZDOTDIR, 'ended');
  while (!existsSync(ended)) await new Promise((resolve) => setTimeout(resolve, 5));
  vi.advanceTimersToNextTimer();
  expect(existsSync(ended)).toBe(true);
  vi.runAllTimers();
  expect([existsSync(variables.ZDOTDIR), (await exit)[0]]).toEqual([false, 3]);
});
