import { once } from 'node:events';
import { existsSync } from 'node:fs';
import http from 'node:http';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { folderWith, serve } from '../support/cli.js';
import { json, startUpstream } from '../support/upstream.js';

const PACK = '{ version: 1, name: acme, hosts: [api.acme.test], rules: [{ id: noise, drop: [noise] }] }';
const MARKUP = "<img src=x onerror=document.title='run'><script>document.title='run'</script>";
const BODY = `{"id":9007199254740993,"<b>key</b>":"${MARKUP}","noise":"<i>${'hint '.repeat(80)}</i>"}`;
const TOKEN = 'open-sesame-0123456789';

let browser = null;
let upstream = null;
const opened = [];

function findChromium() {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error('These tests need Chromium. Put chromium on PATH, or set CHROMIUM to its path.');
  return found;
}

/** A proxy and a page that shows its dashboard. `faults` lists what the page logged, threw or asked of other origins. */
async function open({ args = [], env = {}, context = {}, front = async (url) => url } = {}) {
  const proxy = await serve(['--rules', folderWith({ 'acme.yaml': PACK }), ...upstream.flags, ...args], { env });
  const page = await browser.newPage(context);
  opened.push({ proxy, page });
  const url = await front(proxy.url);
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => new URL(request.url()).host === new URL(url).host || faults.push(request.url()));
  await page.goto(`${url}/_prunewire/`);
  const call = async (path, body = BODY) => {
    upstream.handle = json(body);
    await (await fetch(`${proxy.url}/${path}`, { headers: { 'Prunewire-Token': TOKEN } })).text();
  };
  return { proxy, page, faults, call, rows: page.locator('#requests button') };
}

beforeAll(async () => {
  upstream = await startUpstream();
  const args = ['--disable-gpu', '--disable-quic', '--no-proxy-server'];
  browser = await chromium.launch({ executablePath: findChromium(), args });
});
afterEach(async () => {
  for (const { page, proxy } of opened.splice(0)) await page.close().then(() => proxy.stop());
});
afterAll(async () => {
  upstream.close();
  await browser?.close();
});

it('tells a newcomer what to type, shows traffic as it comes, and shows markup from an upstream as text', async () => {
  const { proxy, page, faults, call, rows } = await open();
  await page.getByText(`prunewire env --port ${proxy.port}`).waitFor();

  await call('api.acme.test/orders');
  await call('other.test/feed');
  await rows.filter({ hasText: 'the host has no pack' }).waitFor();
  expect(await page.locator('#welcome').isVisible()).toBe(false);
  await page.getByRole('img', { name: /Tokens saved per hour.*Highest/ }).waitFor();
  await page.getByRole('rowheader', { name: 'other.test' }).waitFor();

  await rows.filter({ hasText: '/orders' }).click();
  const original = page.locator('#original');
  expect(await original.textContent()).toBe(BODY.replaceAll('":', '": '));
  expect(await original.locator('del').allTextContents()).toEqual([expect.stringMatching(/^"noise": "<i>hint/)]);
  expect(await original.locator('img, script, b, i').count()).toBe(0);
  expect(await page.getByRole('dialog').textContent()).toContain('cut by acme/noise');
  expect(await page.title()).toBe('Prunewire');
  expect(faults).toEqual([]);
});

it('can be used by keyboard alone, and holds the list still meanwhile', async () => {
  const { page, call, rows } = await open();
  const focused = () => page.locator(':focus').textContent();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await call('api.acme.test/first');
  await call('api.acme.test/second');
  await rows.nth(1).waitFor();
  await page.getByText('As a table').first().waitFor();

  await press('Tab', 'ArrowLeft');
  await page.getByRole('img', { name: /per 5 minutes/ }).waitFor();
  await press('Tab', 'Enter');
  await page.getByRole('columnheader', { name: 'Tokens saved' }).waitFor();
  await press('Tab', 'Tab', 'ArrowDown', 'Enter');
  await page.locator('#original del').waitFor();
  await press('Escape');
  expect(await focused()).toContain('/first');

  await call('api.acme.test/third');
  await page.getByRole('button', { name: 'Show 1 new' }).waitFor();
  expect([await rows.count(), await focused()]).toEqual([2, expect.stringContaining('/first')]);
  await press('Shift+Tab', 'Shift+Tab', 'Enter');
  expect(await focused()).toContain('/third');
});

it('keeps its place in a list that has been scrolled, and filters it', async () => {
  const { page, call, rows } = await open();
  for (let count = 0; count < 40; count++) await call(`api.acme.test/page/${count}`);
  await rows.nth(39).waitFor();
  await page.locator('#requests').evaluate((list) => list.scrollTo(0, 300));
  await call('other.test/late');
  await page.getByRole('button', { name: 'Show 1 new' }).waitFor();
  expect(await page.locator('#requests').evaluate((list) => list.scrollTop)).toBe(300);
  await page.getByRole('searchbox').fill('no-pack');
  expect(await rows.filter({ visible: true }).allTextContents()).toEqual([expect.stringContaining('/late')]);
});

it('fits a narrow screen, in the dark', async () => {
  const { page, call, rows } = await open({ context: { viewport: { width: 375, height: 700 }, colorScheme: 'dark' } });
  const overflow = (selector) => page.locator(selector).evaluate((box) => box.scrollWidth - box.clientWidth);
  await call(`${'long'.repeat(15)}.${'long'.repeat(15)}.test/`);
  await call(`api.acme.test/${'long'.repeat(100)}`);
  await page.getByRole('rowheader', { name: 'acme/noise' }).waitFor();
  await rows.nth(1).waitFor();
  expect(await overflow('html')).toBe(0);
  await rows.first().click();
  expect([await overflow('#original'), await overflow('dialog')]).toEqual([0, 0]);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(16, 20, 19)');
});

it('shows a dry run as what would have been saved, and says when an original has expired', async () => {
  const { page, call, rows } = await open({ args: ['--dry-run', '--store-size', '64KiB'] });
  for (const id of [1, 2]) await call(`api.acme.test/${id}`, { id, noise: 'hint '.repeat(8000) });
  await page.getByRole('heading', { name: 'Would have saved (dry run)' }).waitFor();
  expect(await page.locator('#saved').isVisible()).toBe(false);
  await rows.filter({ hasText: 'api.acme.test/1' }).click();
  await page.getByText('The original has expired').waitFor();
});

it('takes the token as the password that the browser asks for', async () => {
  const context = { httpCredentials: { username: 'anyone', password: TOKEN } };
  const { page, call, rows } = await open({ env: { PRUNEWIRE_TOKEN: TOKEN }, context });
  await page.getByText('Nothing has come through yet').waitFor();
  await call('api.acme.test/orders');
  await rows.filter({ hasText: '/orders' }).click();
  await page.locator('#original del').waitFor();
});

it('takes the token from the address bar too', async () => {
  const front = async (url) => url.replace('://', `://prunewire:${TOKEN}@`);
  const { page } = await open({ env: { PRUNEWIRE_TOKEN: TOKEN }, front });
  await page.getByText('Live, level safe').waitFor();
  expect(await page.content()).not.toContain(TOKEN);
});

it('works behind a path prefix', async ({ onTestFinished }) => {
  const front = async (url) => {
    const server = http.createServer((request, response) => {
      if (!request.url.startsWith('/tools/')) return response.writeHead(404).end();
      http
        .get(url + request.url.slice('/tools'.length), { headers: request.headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        )
        .on('error', () => response.destroy());
    });
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${server.address().port}/tools`;
  };
  const { page, faults, call, rows } = await open({ front });
  await call('api.acme.test/orders');
  await rows.click();
  await page.locator('#original del').waitFor();
  expect(faults).toEqual([]);
});

it('says so when the proxy stops answering', async () => {
  const { proxy, page } = await open();
  await page.getByText('Live, level safe').waitFor();
  await proxy.stop();
  await page.getByText('The proxy is not answering').waitFor();
});
