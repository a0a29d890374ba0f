// What the page shows adds up, and what it says to paste works.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { useChromium } from '../support/browser.js';
import { BIN, execute, folderWith, prunewire } from '../support/cli.js';
import { listed, startDashboard, totalsOn } from '../support/dashboard.js';
import { json } from '../support/upstream.js';

const world = useChromium();
const figureIn = (text) => Number(text.replace('−', '-').replace(/[^\d-]/g, ''));

it('each table adds up to the headline, which is whole and is what stats says', async () => {
  const measure = (bytes, countedBytes) => ({ count: 1, bytes, countedBytes, tokens: Math.round(countedBytes / 3) });
  const rows = Array.from({ length: 14 }, (_, at) => ({
    ...{ time: Date.now() - at * 3_600_000, host: `h${at}.test`, rule: `acme/r${at}`, dryRun: false },
    ...{ original: measure(90_001 * at + 9, (at % 2) * 7), pruned: measure(115, 0), fetched: measure(at, 0) },
    ...(at === 3 && { completed: measure(500, 500) }),
  }));
  const env = { PRUNEWIRE_HOME: folderWith(totalsOn(0, rows)) };
  const { page } = await world.open({ env });
  await page.getByText('As a table').first().click();
  const stats = JSON.parse((await prunewire(['stats', '--json'], { env })).stdout);
  expect(await page.locator('#saved strong').textContent()).toBe(`≈${stats.tokensSaved.toLocaleString('en')}`);

  const tables = await page.locator('#saved table, [aria-label^="Saved, by"] table').all();
  expect(tables).toHaveLength(3);
  for (const table of tables) {
    const sum = async (column) =>
      (await table.locator(`td:nth-child(${column})`).allTextContents()).reduce((all, text) => all + figureIn(text), 0);
    expect([await sum(2), await sum(3)]).toEqual([stats.responses, stats.tokensSaved]);
  }
  expect(await page.locator('#tables').innerText()).toMatch(/^(?!.*100%).*1 made complete/s);
});

it('samples are called samples, and have no card of savings', async () => {
  const { proxy, page, rows } = await world.open();
  await prunewire(['demo', '--record'], { env: { PRUNEWIRE_HOME: proxy.home } });
  await page.getByText('The list has 12 pruned samples').waitFor();
  expect([await rows.filter({ hasNotText: 'a sample' }).count(), await page.locator('#saved').isVisible()]).toEqual([
    0,
    false,
  ]);
});

it('the link that serve prints into a log signs one browser in', async () => {
  const { proxy } = await world.start();
  const [, link] = /Dashboard: (\S+)/.exec(proxy.stdout);
  for (const words of ['Live, level safe', 'Sign in to see your requests']) {
    const page = await world.browser.newPage();
    await page.goto(link);
    await page.getByText(words).waitFor();
    await page.reload();
    await page.getByText(words).waitFor();
    await page.close();
  }
});

it('a client that names its own roots under run is told what works in the next run', async () => {
  const env = { PRUNEWIRE_HOME: folderWith() };
  const { upstream } = world;
  upstream.handle = json({ id: 1 });
  // It goes to the test's upstream whether or not it takes the proxy.
  const direct = `--connect-to api.github.com:443:127.0.0.1:${upstream.httpsPort}`;
  const run = (flags) =>
    `node ${BIN} run --level safe ${upstream.flags.join(' ')} -- curl -sS --cacert ${upstream.caFile} ${flags} https://api.github.com/zen`;
  const refused = await execute('sh', ['-c', run('')], { env });
  expect([refused.code, refused.stderr]).toEqual([60, expect.stringContaining('NO_PROXY')]);

  const dashboard = await startDashboard(env);
  const { page, rows } = await world.visit(dashboard.url, dashboard);
  await rows.click();
  const command = await page.locator('.remedy code').first().textContent();
  expect(refused.stderr + (await page.getByRole('dialog').innerText())).not.toMatch(/ca-bundle|Set CURL_CA_BUNDLE/);
  const again = await execute('sh', ['-c', `${command}; ${run(direct)}`], { env });
  expect([again.stdout, (await listed(dashboard)).length]).toEqual(['{"id":1}', 1]);
  await dashboard.stop();
});

it('a pack that is pasted from a remedy is saved, whatever its folder is called', async () => {
  const home = join(folderWith(), "it's $HOME");
  const { page, call, rows } = await world.open({ env: { PRUNEWIRE_HOME: home } });
  await call('api.acme.test/orders');
  await rows.filter({ hasText: 'acme/noise' }).click();
  await page.getByLabel('Find a field').fill('noise');
  const command = await page.locator('#findings code').textContent();
  expect((await execute('sh', ['-c', command])).code).toBe(0);
  await expect.poll(() => call('api.acme.test/orders')).toContain('hint hint');
});
