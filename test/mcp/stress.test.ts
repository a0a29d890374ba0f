import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Backlog } from '../../src/mcp/backlog.ts';
import { pictureRules } from '../support/acme.js';
import { BIN, execute, folderWith, launch, OWN_PROCESS, prunewire, ROOT } from '../support/cli.js';
import { callOf, connectTo, textsOf } from '../support/mcp-client.js';
import { rawClient, textResult, wrapScript } from '../support/mcp-raw.js';
import { orders } from '../support/mcp-samples.js';
import { json, startUpstream } from '../support/upstream.js';

const COMMANDS = {
  mcp: (flags, env) => rawClient(flags, env, OWN_PROCESS),
  'mcp wrap': (flags, env) => wrapScript({ 'tools/call compress': textResult(orders(50)) }, flags, env, OWN_PROCESS),
};

describe.each(Object.entries(COMMANDS))('%s', (_, start) => {
  it('drops a warning when stderr is closed, and answers the next call', async () => {
    const rules = folderWith();
    const client = start(['--rules', rules, ...pictureRules()]);
    await client.greet();
    client.child.stderr.destroy();
    // A second process shows when a warning is due. Both check the rules as often, so by its second the first has had one.
    const witness = start(['--rules', rules]);
    await witness.greet();
    for (const line of [1, 2]) {
      writeFileSync(join(rules, 'bad.yaml'), `${'\n'.repeat(line - 1)}version: 2`);
      await vi.waitFor(() => expect(witness.stderr).toContain(`bad.yaml:${line}:`), 20_000);
    }
    expect(textsOf(await client.call('compress', { input: orders(50) }))).toContain('_pruned');
  });

  it.each([
    ['stdin ends', ({ child }) => child.stdin.end()],
    ['it gets SIGTERM', ({ child }) => child.kill('SIGTERM')],
    ['stdout is closed', (client) => client.child.stdout.destroy() && client.send({ id: 1, method: 'ping' })],
  ])('has saved its savings when %s', async (_, end) => {
    const env = { PRUNEWIRE_HOME: folderWith() };
    const client = start(pictureRules(), env);
    await client.greet();
    for (let calls = 0; calls < 3; calls++) await client.call('compress', { input: orders(50) });
    end(client);
    await client.exited;
    expect((await prunewire(['stats'], { env })).stdout).toMatch(/\b3 pruned/);
  });
});

it('any other command drops a warning too, when stderr is closed', async () => {
  const options = { input: orders(), cwd: folderWith({ '.prunewire/rules.d/a.yaml': 'version: 1\nname: untrusted' }) };
  expect((await prunewire(['prune'], options)).stderr).toContain('trust');
  const running = launch(process.execPath, [BIN, 'prune', ...pictureRules()], options);
  running.child.stderr.destroy();
  expect(await running.done).toMatchObject({ code: 0, stdout: expect.stringContaining('_pruned') });
});

it.skipIf(process.platform === 'win32')(
  'every tool works once fetches have used up the descriptors and ended',
  async () => {
    const held = [];
    const upstream = await startUpstream((_, response) => held.push(response));
    onTestFinished(() => upstream.close());
    const args = [process.execPath, BIN, 'mcp', '--fetch-rate', '1000', ...pictureRules(), ...upstream.flags];
    const session = await connectTo(['-c', 'ulimit -n 140 && exec "$@"', 'sh', ...args], { command: 'sh' });
    onTestFinished(() => session.close());
    const fetch = () => session.call('fetch_optimized_data', { url: 'http://api.acme.test/orders' });
    const others = () =>
      Promise.all([
        session.call('compress', { input: orders() }),
        session.call('classify_url', { url: 'https://a.test/' }),
      ]);

    const fetches = Array.from({ length: 128 }, fetch);
    expect((await Promise.race(fetches)).text).toContain('EMFILE');
    await others();
    upstream.handle = json(orders(), { Connection: 'close' });
    for (const response of held) upstream.handle(undefined, response);
    await Promise.all(fetches);
    for (const { isError, text } of [await fetch(), ...(await others())]) expect(isError, text).toBeUndefined();
    expect((await others())[0].text).toContain('_pruned');
  },
);

it('wrap kills a server that ignores SIGTERM', async () => {
  const script = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log("{}")';
  const client = rawClient(['wrap', '--', process.execPath, '-e', script], {}, OWN_PROCESS);
  await client.next(() => true);
  client.child.kill('SIGTERM');
  expect(await client.exited).toBe(137);
});

it('answers a flood of calls, and after a flood of cancellations answers none that was still waiting', async () => {
  const client = rawClient([], {}, OWN_PROCESS);
  await client.greet();
  const ids = (from) => Array.from({ length: 1000 }, (_, n) => `${from}${n}`);
  const calls = (from) => ids(from).map((id) => callOf(id, 'estimate_tokens', { text: 'hello' }));
  client.send(
    ...calls('a'),
    ...ids('a').map((requestId) => ({ method: 'notifications/cancelled', params: { requestId } })),
    ...calls('b'),
  );
  await vi.waitFor(() => expect(client.heard.filter((line) => line.includes('"id":"b'))).toHaveLength(1000), 30_000);
  expect(client.heard.filter((line) => line.includes('"id":"a999"') || line.includes('isError'))).toEqual([]);
});

it('starts a call only when an earlier reply has been read, and stops reading when too many wait', async () => {
  const backlog = new Backlog(new PassThrough());
  const started = [];
  for (let id = 0; id < 10_000; id++) {
    backlog.add(id, 100);
    backlog.schedule(id, () => started.push(id));
  }
  const room = vi.fn();
  const waiting = backlog.room().then(room);
  await new Promise(setImmediate);
  expect([started.length, room.mock.calls.length]).toEqual([128, 0]);
  backlog.remove(128);
  backlog.remove(0);
  await waiting;
  expect(started.slice(127)).toEqual([127, 129]);
});

it('a tool hears that its HTTP caller has left, even after a garbage collection', async () => {
  const { code, stdout } = await execute(process.execPath, ['--expose-gc', join(ROOT, 'test/support/mcp-leaving.js')]);
  expect([code, stdout]).toEqual([0, 'aborted\n']);
});
