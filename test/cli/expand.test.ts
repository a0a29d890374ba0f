import { expect, it } from 'vitest';
import { acmeRules, ORDERS, TEXT, useAcme } from '../support/acme.js';
import { folderWith, prunewire } from '../support/cli.js';
import { request } from '../support/client.js';
import { handleIn, sidecar } from '../support/mcp-client.js';

const world = useAcme();
const env = { PRUNEWIRE_HOME: folderWith() };

it("prints another process's original byte for byte, or a part of it", async () => {
  const tools = await sidecar(acmeRules(), { env });
  const input = `${TEXT}\r\n`;
  const handle = handleIn((await tools.call('compress', { input, url: `https://${ORDERS}` })).text);
  await tools.close();
  expect(await prunewire(['expand', handle], { env })).toMatchObject({ code: 0, stdout: input });
  expect(await prunewire(['expand', handle, '--jq', '.items[].id'], { env })).toMatchObject({
    code: 0,
    stdout: '1\n2\n',
  });
  expect(await prunewire(['expand', handle, '--jq', '.['], { env })).toMatchObject({ code: 1, stdout: '' });
});

it("asks a running proxy, by the marker's URL or at the port of the settings", async () => {
  const url = /original: ([^"]+)/.exec((await request(world.proxy, ORDERS)).text)[1];
  expect(await prunewire(['expand', url], { env })).toMatchObject({ code: 0, stdout: TEXT });
  const atPort = { env: { ...env, PRUNEWIRE_PORT: String(world.proxy.port) } };
  expect(await prunewire(['expand', url.slice(-16)], atPort)).toMatchObject({ code: 0, stdout: TEXT });
});

it.each(['A'.repeat(16), `-${'A'.repeat(15)}`, '../ca-key.pem'])(
  'prints nothing for the unknown handle %s',
  async (handle) => {
    const atPort = { env: { ...env, PRUNEWIRE_PORT: String(world.proxy.port) } };
    const { code, stdout, stderr } = await prunewire(['expand', handle], atPort);
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringMatching(/no such original|unknown handle/)]);
  },
);
