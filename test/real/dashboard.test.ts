import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { BODY, TOKEN, useChromium } from '../support/browser.js';
import { execute, folderWith } from '../support/cli.js';
import { api, startDashboard, totalsOn } from '../support/dashboard.js';
import { json } from '../support/upstream.js';

const world = useChromium();
const { open } = world;
const signedIn = { httpCredentials: { username: 'anyone', password: TOKEN } };

describe('the welcome', () => {
  /** Pastes each command into a shell that knows nothing of the proxy, and expects more rows after each. */
  async function pasteAll({ page, rows }, count, env) {
    world.upstream.handle = json([1, 2, 3, 4, 5].map((id) => ({ id, company: { motto: 'Made well. '.repeat(40) } })));
    const commands = page.getByRole('region', { name: 'Nothing has come through yet' }).getByRole('code');
    await commands.nth(count - 1).waitFor();
    for (const command of await commands.allTextContents()) {
      const before = await rows.filter({ hasText: 'pruned' }).count();
      const { code, stdout } = await execute('sh', ['-c', command], { cwd: folderWith(), env });
      expect([command, code, stdout]).toEqual([command, 0, expect.stringContaining('_pruned')]);
      await expect.poll(() => rows.filter({ hasText: 'pruned' }).count()).toBeGreaterThan(before);
    }
    await expect.poll(() => page.getByText('Nothing has come through yet').isVisible()).toBe(false);
  }

  it("has commands that work as they are, with this proxy's port, home and token", async () => {
    const opened = await open({ env: { PRUNEWIRE_TOKEN: TOKEN }, context: signedIn });
    await pasteAll(opened, 3);
    expect(await opened.page.content()).not.toContain(TOKEN);
  });

  it('masks a token that the shell needs quoted', async () => {
    const password = "s3cret'tok3n-value";
    const context = { httpCredentials: { username: 'anyone', password } };
    const { page } = await open({ env: { PRUNEWIRE_TOKEN: password }, context });
    await page.locator('.secret').nth(1).waitFor();
    const unmasked = await page.locator('#welcome').evaluate((welcome) => {
      for (const secret of welcome.querySelectorAll('.secret')) secret.remove();
      return welcome.textContent;
    });
    expect(unmasked).not.toMatch(/s3cret|tok3n/);
  });

  it('has them with no proxy too', async () => {
    const dashboard = await startDashboard({});
    const { connectTo, caFile } = world.upstream;
    const env = { PRUNEWIRE_CONNECT_TO: connectTo.join(), PRUNEWIRE_UPSTREAM_CA: caFile };
    await pasteAll(await world.visit(dashboard.url, dashboard), 2, env);
    await dashboard.stop();
  });

  it('is not shown above earlier totals, and the page says which of them it leaves out', async () => {
    const { page } = await open({ env: { PRUNEWIRE_HOME: folderWith({ ...totalsOn(0), ...totalsOn(40) }) } });
    await page.getByText('Older totals, of 1 response, are outside this range').waitFor();
    await page.getByText('None since the start').waitFor();
    expect(await page.getByText('Nothing has come through yet').isVisible()).toBe(false);
    await page.getByText('All time', { exact: true }).click();
    await page.getByText('1,400 tokens', { exact: true }).waitFor();
  });
});

describe('a request that was cut', () => {
  it('shows what was received beside the original, with markup from an upstream as text', async () => {
    const { page, faults, call, rows, original, received } = await open();
    const sent = await call('api.acme.test/orders');
    await rows.click();
    expect(await original.textContent()).toBe(BODY.replaceAll('":', '": '));
    expect(await original.locator('del').allTextContents()).toEqual([expect.stringMatching(/^"noise": "<i>hint/)]);
    await page.getByLabel('Find a field').fill('<');
    await page.getByText('2 hits').waitFor();
    expect(await page.getByRole('dialog').locator('img, script, b, i').count()).toBe(0);
    await page.getByLabel('Hide cut parts').check();
    expect([await original.isVisible(), await received.innerText()]).toEqual([false, sent]);
    expect([await page.title(), faults]).toEqual(['Prunewire', []]);
  });

  it('lets either be copied and downloaded, which is no fetch', async () => {
    const { proxy, page, call, rows } = await open({ context: { permissions: ['clipboard-read', 'clipboard-write'] } });
    const documents = { 'the original': BODY, 'what the reader received': await call('api.acme.test/orders') };
    await rows.click();
    for (const [what, text] of Object.entries(documents)) {
      await page.getByRole('button', { name: `Copy ${what}` }).click();
      await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(text);
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('link', { name: `Download ${what}` }).click(),
      ]);
      expect(readFileSync(await download.path(), 'utf8')).toBe(text);
    }
    expect((await api(proxy, 'savings/hour')).saved.total.originalsFetched).toBe(0);
  });

  it('finds a field at the end of 10 MB, and offers a pack that keeps it', async () => {
    const { page, call, rows, original } = await open();
    const body = Array.from({ length: 1000 }, (_, id) => ({
      'a "b"': { id, noise: `${'hint '.repeat(2000)}#${id}.` },
    }));
    expect(await call('api.acme.test/large', body)).not.toContain('#999.');
    await rows.click();
    await page.getByText('Part 1 of 5').waitFor();
    const opacity = (name) => page.getByRole('button', { name }).evaluate((each) => getComputedStyle(each).opacity);
    expect(Number(await opacity('Previous'))).toBeLessThan(Number(await opacity('Next')));
    await page.getByLabel('Find a field').fill('#999.');
    const hits = page.getByRole('list', { name: 'Hits' });
    await hits.getByRole('button', { name: '.[999]."a \\"b\\"".noise' }).click();
    await page.getByText('Part 5 of 5').waitFor();
    expect(await original.locator('.found del').textContent()).toContain('#999.');
    expect(await hits.innerText()).toContain('cut by acme/noise');

    await execute('sh', ['-c', await hits.getByRole('code').textContent()]);
    const small = [{ ...body[999], noise: 'n'.repeat(500) }];
    await expect.poll(() => call('api.acme.test/large', small)).toMatch(/#999\..*_pruned/);
  });

  it('lays out only the lines that are in view, and can still show any of them', async () => {
    const { page, call, rows, original } = await open();
    const body = Array.from({ length: 3000 }, (_, id) => ({ id, noise: `hint #${id}.` }));
    await call('api.acme.test/many', body);
    await rows.click();
    const line = original.locator('.line', { hasText: '#2000.' });
    expect(await line.evaluate((each) => each.checkVisibility({ contentVisibilityAuto: true }))).toBe(false);
    await page.getByLabel('Find a field').fill('#2000.');
    await page.getByRole('button', { name: '.[2000].noise' }).click();
    const isOnScreen = (each) => {
      const { x, y, width, height } = each.getBoundingClientRect();
      return each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    await expect.poll(() => line.evaluate(isOnScreen)).toBe(true);
  });

  it('keeps key, colon and value in order, whatever the direction of their text', async () => {
    const { call, rows, original, received } = await open();
    await call('api.acme.test/names', { שם: 'דוד', flip: 'a\u202eXY', he: 'גן [עץ]', Z: 1, noise: BODY });
    await rows.click();
    const lefts = (box, characters) =>
      box.evaluate((element, wanted) => {
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        const found = {};
        while (walker.nextNode()) {
          for (const character of wanted.filter((each) => walker.currentNode.data.includes(each))) {
            const range = document.createRange();
            range.setStart(walker.currentNode, walker.currentNode.data.indexOf(character));
            range.setEnd(walker.currentNode, range.startOffset + 1);
            found[character] ??= range.getBoundingClientRect().left;
          }
        }
        return wanted.map((character) => found[character]);
      }, characters);
    for (const box of [original, received]) {
      for (const characters of [
        ['ש', ':', 'ד'],
        ['X', 'Y'],
        [']', 'ע', '[', 'ג'],
      ]) {
        const places = await lefts(box, characters);
        expect(places).toEqual([...new Set(places)].sort((a, b) => a - b));
      }
    }
  });

  it('never has the focus under its header', async () => {
    const { page, call, rows, original } = await open({ context: { viewport: { width: 1280, height: 720 } } });
    await call(
      'api.acme.test/orders',
      Array.from({ length: 9 }, (_, id) => ({ [`k${id}`]: { noise: BODY } })),
    );
    await rows.click();
    const find = page.getByLabel('Find a field');
    await find.fill('noise');
    await page.getByText('9 hits').waitFor();
    await original.waitFor();
    await page.locator('#findings button').first().focus();
    await page.getByRole('dialog').evaluate((dialog) => dialog.scrollTo(0, 100));
    await page.keyboard.press('Shift+Tab');
    const header = await page.locator('dialog > header').boundingBox();
    expect(await find.evaluate((input) => input === document.activeElement)).toBe(true);
    expect((await find.boundingBox()).y).toBeGreaterThanOrEqual(header.y + header.height);
  });

  it('is shown in a dry run as what would have been, and says when its original has expired', async () => {
    const { page, call, rows } = await open({ args: ['--dry-run', '--store-size', '64KiB'] });
    for (const id of [1, 2]) await call(`api.acme.test/${id}`, { id, noise: 'hint '.repeat(8000) });
    await page.getByRole('heading', { name: 'Would have saved (dry run)' }).waitFor();
    expect(await page.locator('#saved').isVisible()).toBe(false);
    await rows.filter({ hasText: 'api.acme.test/1' }).click();
    await page.getByText('The original has expired').waitFor();
  });
});

describe('the list', () => {
  it('can be used by keyboard alone, and grows without taking the focus away', async () => {
    const { page, call, rows, original } = await open();
    const focused = () => page.locator(':focus').textContent();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    for (const number of [1, 2]) await call(`api.acme.test/things?page=${number}`);
    await rows.nth(1).waitFor();
    await page.getByText('As a table').first().waitFor();

    await press('Tab', 'ArrowLeft');
    await page.getByRole('img', { name: /per 5 minutes/ }).waitFor();
    await press('Tab', 'Enter');
    await page.getByRole('columnheader', { name: 'Tokens saved' }).waitFor();
    await press('Tab', 'Tab', 'ArrowDown', 'Enter');
    await original.waitFor();
    await press('Escape');
    for (const number of [3, 4, 5]) await call(`api.acme.test/things?page=${number}`);
    await rows.nth(4).waitFor();
    expect(await focused()).toContain('?page=1');
  });

  it('grows under a pointer that rests on it, keeps its scrolled place, and can be filtered', async () => {
    const { page, call, rows } = await open();
    for (let count = 0; count < 40; count++) await call(`api.acme.test/page/${count}/`);
    const row = rows.filter({ hasText: '/page/9/' });
    await rows.nth(39).waitFor();
    await row.hover();
    const { y } = await row.boundingBox();
    await call('other.test/late');
    await rows.nth(40).waitFor();
    expect(Math.abs((await row.boundingBox()).y - y)).toBeLessThan(2);
    await page.getByRole('searchbox').fill('no-pack');
    await expect.poll(() => rows.allTextContents()).toEqual([expect.stringContaining('/late')]);
  });

  it('comes back on Back, and a reload keeps the range and the open request', async () => {
    const { page, call, rows, original } = await open();
    await call('api.acme.test/orders');
    await rows.click();
    await page.getByRole('button', { name: 'Close' }).click();
    await page.getByText('30 days', { exact: true }).click();
    await rows.click();
    await page.reload();
    await original.waitFor();
    await page.goBack();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await page.reload();
    expect([await page.getByLabel('30 days').isChecked(), await page.getByRole('dialog').count()]).toEqual([true, 0]);
  });

  it('fits a narrow screen, in the dark, with the ends of its paths', async () => {
    const { page, call, rows } = await open({
      context: { viewport: { width: 360, height: 700 }, colorScheme: 'dark' },
    });
    const overflow = (selector) =>
      page
        .locator(selector)
        .first()
        .evaluate((box) => box.scrollWidth - box.clientWidth);
    await call(`${'long'.repeat(15)}.${'long'.repeat(15)}.test/`);
    await call(`api.acme.test/${'long'.repeat(100)}/end`);
    await page.getByRole('rowheader', { name: 'acme/noise' }).waitFor();
    await rows.filter({ hasText: '/end' }).waitFor();
    expect([await overflow('html'), await overflow('.target')]).toEqual([0, 0]);
    await rows.first().click();
    await page.getByLabel('Find a field').fill('noise');
    await page.getByText('alwaysKeep').waitFor();
    for (const selector of ['#original', '#received', '#findings', 'dialog']) expect(await overflow(selector)).toBe(0);
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(16, 20, 19)');
  });
});

it('calls a loss a loss', async () => {
  const { page, call } = await open();
  const [original] = /http:\S+\/o\/[\w-]+/.exec(await call('api.acme.test/orders'));
  await page.getByText('An upper bound').waitFor();
  for (let count = 0; count < 8; count++) await (await fetch(original)).text();
  await page.getByRole('heading', { name: 'Net loss' }).waitFor();
  await page.getByRole('row', { name: /acme\/noise.*a loss/ }).waitFor();
  expect(await page.locator('#saved strong').evaluate((figure) => getComputedStyle(figure).color)).toBe(
    'rgb(168, 55, 45)',
  );
});

it('tells a proxy that has stopped from one whose token has changed', async () => {
  const front = (url) => url.replace('://', `://prunewire:${TOKEN}@`);
  const { proxy, page } = await open({ env: { PRUNEWIRE_TOKEN: TOKEN }, front });
  await page.getByText('Live, level safe').waitFor();
  await proxy.stop();
  await page.getByText('The proxy is not answering').waitFor();
  await world.start(['--port', String(proxy.port)], { PRUNEWIRE_TOKEN: `another-${TOKEN}` });
  await page.getByRole('button', { name: 'Sign in again' }).waitFor();
});
