import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll } from 'vitest';
import { folderWith, serve } from './cli.js';
import { secretOf } from './client.js';
import { json, startUpstream } from './upstream.js';

export const TOKEN = 'open-sesame-0123456789';
export const MARKUP = "<img src=x onerror=document.title='run'><script>document.title='run'</script>";
export const BODY = `{"id":9007199254740993,"<b>key</b>":"${MARKUP}","noise":"<i>${'hint '.repeat(80)}</i>"}`;

const PACK = '{ version: 1, name: acme, hosts: [api.acme.test], rules: [{ id: noise, drop: ["**.noise"] }] }';

/** The path of a browser: from a variable, or else by one of its names on PATH. */
export function findBrowser(variable, names) {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`These tests need ${names[0]}. Put it on PATH, or set ${variable} to its path.`);
  return found;
}

/** Chromium and an upstream, for the tests of the enclosing file. */
export function useChromium() {
  const closers = [];
  const world = {
    /** A proxy, and a way to send a response through it. */
    async start(args = [], env = {}) {
      const proxy = await serve(['--rules', folderWith({ 'acme.yaml': PACK }), ...world.upstream.flags, ...args], {
        env,
      });
      closers.push(() => proxy.stop());
      const call = async (path, body = BODY, headers = {}) => {
        world.upstream.handle = json(body);
        return (await fetch(`${proxy.url}/${path}`, { headers: { 'Prunewire-Token': TOKEN, ...headers } })).text();
      };
      return { proxy, call };
    },
    /** A page that shows a dashboard to the user of `owner`. `faults` lists what it logged, threw or asked of other origins. */
    async visit(url, owner, context = {}) {
      const page = await world.browser.newPage(context);
      closers.push(() => page.close());
      const faults = [];
      page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('request', (request) => new URL(request.url()).host === new URL(url).host || faults.push(request.url()));
      await page.goto(`${url}/_prunewire/#token=${secretOf(owner)}`);
      const rows = page.getByRole('list', { name: 'The latest requests' }).getByRole('button');
      const pane = (name) => page.getByRole('region', { name, exact: true });
      return { page, faults, rows, original: pane('The original'), received: pane('What the reader received') };
    },
    async open({ args, env, context, front = (url) => url } = {}) {
      const started = await world.start(args, env);
      return { ...started, ...(await world.visit(front(started.proxy.url), started.proxy, context)) };
    },
  };
  beforeAll(async () => {
    world.upstream = await startUpstream();
    const args = ['--disable-gpu', '--disable-quic', '--no-proxy-server'];
    world.browser = await chromium.launch({
      executablePath: findBrowser('CHROMIUM', ['chromium', 'chromium-browser']),
      args,
    });
  });
  afterEach(async () => {
    for (const close of closers.splice(0).reverse()) await close();
  });
  afterAll(async () => {
    world.upstream.close();
    await world.browser?.close();
  });
  return world;
}
