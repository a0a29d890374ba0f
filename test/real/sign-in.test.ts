// How the owner's browser comes by the secret, and where the secret must not appear on the way.
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { useChromium } from '../support/browser.js';
import { BIN, folderWith, launch, printed } from '../support/cli.js';
import { secretOf } from '../support/client.js';
import { PYTHON } from '../support/programs.js';

const world = useChromium();

const ON_A_TERMINAL = `import os, pty, signal, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
signal.signal(signal.SIGTERM, lambda *_: (os.kill(pid, signal.SIGTERM), os.waitpid(pid, 0), sys.exit()))
while True: os.write(1, os.read(terminal, 4096))`;

const onTerminal = (args, env) => launch(PYTHON, ['-c', ON_A_TERMINAL, process.execPath, BIN, ...args], { env });

it('the link that serve prints on a terminal signs in, is then neither shown nor sent, and outlasts a reload', async () => {
  const home = folderWith();
  const running = onTerminal(['serve', '--port', '0'], { PRUNEWIRE_HOME: home });
  const [, link] = await printed(running, /Dashboard: (\S+)\s/);
  const page = await world.browser.newPage();
  await page.goto(link);
  await page.getByText('Live, level safe').waitFor();
  expect([link.includes(secretOf({ home })), page.url().includes(secretOf({ home }))]).toEqual([true, false]);
  const { authorization } = (await page.waitForRequest(/api\/requests/)).headers();
  expect([authorization.startsWith('Bearer '), authorization.includes(secretOf({ home }))]).toEqual([true, false]);
  await page.reload();
  await page.getByText('Live, level safe').waitFor();
  expect(await page.context().cookies()).toEqual([]);
  await page.close();
});

it('the browser that dashboard opens is signed in, with no secret on its command line', async () => {
  const home = folderWith();
  const bin = folderWith({ 'xdg-open': '#!/bin/sh\necho "$@" > "$0.part" && mv "$0.part" "$0.args"\n' });
  chmodSync(join(bin, 'xdg-open'), 0o755);
  const running = onTerminal(['dashboard'], { PRUNEWIRE_HOME: home, PATH: bin + delimiter + process.env.PATH });
  await printed(running, /Ctrl-C/);
  await expect.poll(() => existsSync(join(bin, 'xdg-open.args'))).toBe(true);
  const file = readFileSync(join(bin, 'xdg-open.args'), 'utf8').trim();
  expect(file).not.toContain(secretOf({ home }));
  expect([file, dirname(file)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);

  const page = await world.browser.newPage();
  await page.goto(pathToFileURL(file).href, { waitUntil: 'commit' });
  await page.getByText('Live: what run, hooks and sidecars record').waitFor();
  await page.close();
  running.child.kill('SIGTERM');
  await running.done;
  expect(existsSync(file)).toBe(false);
});

it.each([
  [
    'pasted',
    (page, _, secret) =>
      page
        .getByLabel('Paste what')
        .fill(` ${secret} `)
        .then(() => page.keyboard.press('Enter')),
  ],
  [
    'in a link that is opened over it',
    (page, url, secret) => page.goto(`${url}#token=${secret}`, { waitUntil: 'commit' }),
  ],
])('the bare page shows no request until the secret is %s', async (_, signIn) => {
  const { proxy, call } = await world.start();
  await call('api.acme.test/orders');
  const page = await world.browser.newPage();
  await page.goto(`${proxy.url}/_prunewire/`);
  await page.getByRole('button', { name: 'Sign in' }).waitFor();
  expect(await page.content()).not.toContain('/orders');
  await signIn(page, `${proxy.url}/_prunewire/`, secretOf(proxy));
  await page.getByText('/orders').first().waitFor();
  await page.close();
});
