import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { OWN_PROCESS } from '../support/cli.js';
import { rawClient } from '../support/mcp-raw.js';

it.each([
  ['SIGTERM', 'wait', (client) => client.child.stdin.end(() => client.child.kill('SIGTERM'))],
  ['SIGKILL', 'wait', (client) => client.child.kill('SIGKILL')],
  ["the command's own exit", 'read _', (client) => client.child.stdin.end()],
])('ends a server that a shell started, and that ignores SIGTERM, after %s', async (_, rest, leave) => {
  // The server lives as long as its connection to us, so the end of that shows its own.
  const listener = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void listener.close());
  await once(listener, 'listening');
  const script = `process.on("SIGTERM", () => {}); net.connect(${listener.address().port}, "127.0.0.1")`;
  const client = rawClient(
    ['wrap', '--', 'sh', '-c', `"$0" -e "$1" & ${rest}`, process.execPath, script],
    {},
    OWN_PROCESS,
  );
  const [socket] = await once(listener, 'connection');
  onTestFinished(() => void socket.destroy());
  leave(client);
  await Promise.all([client.exited, once(socket.resume(), 'end')]);
  expect(socket.readableEnded).toBe(true);
});
