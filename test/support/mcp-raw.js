// A client that writes and reads lines itself, for what the official one would hide or refuse.
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { folderWith, ROOT, spawnPrunewire } from './cli.js';
import { lines } from './mcp-client.js';

/** Starts `prunewire mcp …` until the test ends. `heard` has each line so far, and `next` waits for a message. */
export function rawClient(args, env, options) {
  const child = spawnPrunewire(['mcp', ...args], { ...options, env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const reader = createInterface({ input: child.stdout });
  let ids = 100;
  const client = {
    child,
    heard: [],
    stderr: '',
    exited: once(child, 'exit').then(([code]) => code),
    send: (...messages) => child.stdin.write(lines(...messages)),
    async next(matches) {
      for (let at = 0; ; at++) {
        if (at === client.heard.length) await once(reader, 'line');
        const message = JSON.parse(client.heard[at]);
        if (matches(message)) return message;
      }
    },
    ask(method, params) {
      const id = ++ids;
      client.send({ id, method, params });
      return client.next((message) => message.id === id && !message.method);
    },
    call: async (name, given = {}, more = {}) =>
      (await client.ask('tools/call', { name, arguments: given, ...more })).result,
    async greet(name = 'test') {
      const clientInfo = { name, version: '1.0.0' };
      const answer = await client.ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
      client.send({ method: 'notifications/initialized' });
      return answer;
    },
  };
  reader.on('line', (line) => client.heard.push(line));
  child.stdin.on('error', () => {});
  child.stderr.on('data', (chunk) => {
    client.stderr += chunk;
  });
  return client;
}

/** `mcp wrap` in front of mcp-scripted.js. */
export function wrapScript(script, flags = [], env = {}, options = {}) {
  const file = join(folderWith({ 'script.json': JSON.stringify({ initialize: {}, ...script }) }), 'script.json');
  return rawClient(
    ['wrap', ...flags, '--', process.execPath, join(ROOT, 'test/support/mcp-scripted.js'), file],
    env,
    options,
  );
}

export const textResult = (text, more = {}) => ({ content: [{ type: 'text', text }], ...more });

/** A page of `tools/list`, from an object of each tool's name and further members. */
export const listing = (tools, more = {}) => ({
  tools: Object.entries(tools).map(([name, tool]) => ({ name, inputSchema: { type: 'object' }, ...tool })),
  ...more,
});
