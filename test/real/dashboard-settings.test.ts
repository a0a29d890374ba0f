// The dashboard as it is deployed: on a shared store, behind a front, with a mount, at midnight, and in Firefox.
import { once } from 'node:events';
import http from 'node:http';
import { join } from 'node:path';
import { Octokit } from '@octokit/core';
import puppeteer from 'puppeteer-core';
import { ProxyAgent, fetch as undiciFetch } from 'undici';
import { expect, it, onTestFinished } from 'vitest';
import { BODY, findBrowser, useChromium } from '../support/browser.js';
import { folderWith, prunewire } from '../support/cli.js';
import { secretOf } from '../support/client.js';
import { startStore } from '../support/fleet-store.js';
import { json } from '../support/upstream.js';

const world = useChromium();

it('reads originals from Valkey, and says when it is down', async () => {
  const store = await startStore();
  onTestFinished(store.kill);
  const { page, call, rows, received } = await world.open({ args: ['--store', store.url] });
  const sent = await call('api.acme.test/orders');
  await rows.click();
  expect(await received.textContent()).toBe(sent);
  await store.kill();
  await page.reload();
  await page.getByText('The store of originals is not answering').waitFor();
});

it('works behind --public-url, and gives that address in markers and remedies', async () => {
  const front = http.createServer((request, response) => {
    if (!request.url.startsWith('/tools/')) return response.writeHead(404).end();
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    http
      .get(proxy.url + request.url.slice('/tools'.length), { headers: request.headers }, relay)
      .on('error', () => response.destroy());
  });
  onTestFinished(() => void front.close());
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const publicUrl = `http://127.0.0.1:${front.address().port}/tools`;
  const { proxy, call } = await world.start(['--public-url', publicUrl]);
  const { page, faults, rows, received } = await world.visit(publicUrl, proxy);
  await page.getByText(`${publicUrl}/jsonplaceholder`).waitFor();

  const sent = await call('api.acme.test/orders');
  await rows.click();
  expect([await received.textContent(), sent.includes(`${publicUrl}/_prunewire/o/`)]).toEqual([sent, true]);
  await page.goBack();
  await call('other.test/feed');
  await rows.filter({ hasText: '/feed' }).click();
  await page.getByText(`${publicUrl}/other.test`).waitFor();
  expect(faults).toEqual([]);
});

it("works on a mount's port, and shows an SDK's traffic with its rewritten links", async () => {
  const { proxy } = await world.start(['--mount', '0=https://api.github.com']);
  const [, baseUrl] = /api\.github\.com\S* is at (\S+)/.exec(proxy.stdout);
  const url = 'https://api.github.com/repos/acme/site/issues/7';
  const issue = {
    url,
    number: 7,
    user: { login: 'octo-dev', followers_url: `https://api.github.com/${'f'.repeat(400)}` },
  };
  world.upstream.handle = json(issue);
  const { page, faults, rows, original, received } = await world.visit(baseUrl, proxy);

  const { data } = await new Octokit({ baseUrl }).request('GET /repos/acme/site/issues/7');
  await rows.click();
  expect(JSON.parse(await received.textContent())).toEqual(data);
  expect(await original.locator('mark').getAttribute('title')).toBe(
    `Received as "${baseUrl}/repos/acme/site/issues/7"`,
  );
  await page.goBack();

  // By the proxy variables the same SDK is taken for a program, which gets its responses whole.
  const dispatcher = new ProxyAgent({ uri: proxy.url, proxyTunnel: false });
  onTestFinished(() => dispatcher.destroy());
  const fetch = (to, init) => undiciFetch(to, { ...init, dispatcher });
  await new Octokit({ baseUrl: 'http://api.github.com', request: { fetch } }).request('GET /repos/acme/site/issues/7');
  await rows.filter({ hasText: 'a program' }).click();
  await page.getByText('What to do').waitFor();
  expect(await page.getByRole('dialog').innerText()).toMatch(
    /octokit-core\.js\/\d.*userAgent: "octokit-core\.js\/\*"/s,
  );
  expect(faults).toEqual([]);
});

it('carries on across midnight', async () => {
  // The proxy's clock stands a minute before midnight, and a signal puts it forward by two.
  const midnight = new Date().setUTCHours(0, 0, 0, 0);
  const clock = `
    const now = Date.now;
    let shift = ${midnight - 60_000} - now();
    Date.now = () => now() + shift;
    process.on('SIGUSR2', () => console.log('Shifted', (shift += 120_000)));`;
  const env = { NODE_OPTIONS: `--require ${join(folderWith({ 'clock.cjs': clock }), 'clock.cjs')}` };
  const { proxy, page, call, rows, original } = await world.open({ env, context: { timezoneId: 'UTC' } });
  await call('api.acme.test/before');
  proxy.child.kill('SIGUSR2');
  await expect.poll(() => proxy.stdout).toContain('Shifted');
  await call('api.acme.test/after');

  await page.getByText('As a table').first().click();
  const periods = () => page.locator('#saved').getByRole('rowheader').allTextContents();
  await expect.poll(periods).toEqual(['23:00', '00:00']);
  await page.getByText('30 days', { exact: true }).click();
  const dayOf = (time) => new Date(time).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
  await expect.poll(periods).toEqual([dayOf(midnight - 1), dayOf(midnight)]);
  await rows.filter({ hasText: `${dayOf(midnight - 1)} 23:59` }).click();
  await original.waitFor();
  await proxy.stop();
  expect((await prunewire(['stats'], { env: { PRUNEWIRE_HOME: proxy.home } })).stdout).toContain(
    'on 2 pruned responses',
  );
});

it('works in Firefox', { timeout: 180_000 }, async () => {
  const { proxy, call } = await world.start();
  const executablePath = findBrowser('FIREFOX', ['firefox-esr', 'firefox']);
  // What Firefox asks of its maker's servers goes to the test's upstream instead. Loopback is never proxied.
  const settings = {
    type: 1,
    http: '127.0.0.1',
    ssl: '127.0.0.1',
    http_port: world.upstream.httpPort,
    ssl_port: world.upstream.httpPort,
  };
  const extraPrefsFirefox = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [`network.proxy.${name}`, value]),
  );
  const firefox = await puppeteer.launch({ browser: 'firefox', executablePath, extraPrefsFirefox, timeout: 120_000 });
  onTestFinished(() => firefox.close());
  const page = await firefox.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  const textOf = async (selector) => (await page.waitForSelector(selector)).evaluate((element) => element.textContent);
  await page.setViewport({ width: 360, height: 700 });
  await page.goto(`${proxy.url}/_prunewire/#token=${secretOf(proxy)}`);
  const sent = await call('api.acme.test/orders');
  await page.waitForSelector('#saved svg[role=img]');
  await page.locator('#requests button').click();
  expect([await textOf('#original'), await textOf('#received')]).toEqual([BODY.replaceAll('":', '": '), sent]);
  await page.type('#find', 'noise');
  expect(await textOf('#findings code')).toContain('alwaysKeep');
  expect(await page.$eval('dialog', (box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await page.evaluate(() => history.back());
  await page.waitForSelector('dialog', { hidden: true });
  expect([await page.title(), faults]).toEqual(['Prunewire', []]);
});
