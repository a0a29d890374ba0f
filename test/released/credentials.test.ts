// The state that the first release left behind, credentials included.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { JournalReader } from '../../src/dashboard/record/journal-reader.ts';
import { folderWith, prunewire } from '../support/cli.js';
import { sidecar } from '../support/mcp-client.js';

const KEY = '9f86d081884c7d659a2feaa0c55ad015';
const CUTS = {
  ordinaryOriginal: { path: `/v6/${KEY}/teams`, body: '{"name":"plain"}' },
  secretByItsBytes: { path: '/login', body: '{"access_token":"hush"}' },
  secretByItsRoute: { path: '/v1/secret/db', body: '{"a":"hush"}' },
};

function releasedHome() {
  const home = folderWith();
  const store = (folder, name, body) => {
    mkdirSync(join(home, folder, 'v1'), { recursive: true });
    writeFileSync(join(home, folder, 'v1', name), body);
    writeFileSync(
      join(home, folder, 'v1', `${name}.meta`),
      JSON.stringify({ type: 'application/json', sha256: hash('sha256', body) }),
    );
  };
  const lines = Object.entries(CUTS).map(([handle, { path, body }], at) => {
    store('originals', handle, body);
    store('requests/received', handle, `{"spec":{}}\n${JSON.stringify(Object.values(JSON.parse(body)))}`);
    const request = { way: 'hook', method: 'GET', host: 'api.acme.test', path, status: 0, outcome: 'pruned', ms: 0 };
    const stored = { folder: join(home, 'originals'), handle, cut: handle };
    const time = Date.now();
    return `${JSON.stringify({ ...request, id: `0123456789ab-000000${at}`, time, expires: time + 604_800_000, stored })}\n`;
  });
  store('requests/received', 'whoseRowHasGone_', '{"spec":{}}\n["hush"]');
  mkdirSync(join(home, 'requests/list/v1'), { recursive: true });
  writeFileSync(join(home, 'requests/list/v1/0123456789ab-1.jsonl'), lines.join(''));
  return home;
}

it.each([[['--store', 'memory']], [['--store-ttl', '1s', '--store-size', '64KiB']]])(
  'its credentials go at the first start with %j, and the rest still opens',
  async (flags) => {
    const env = { PRUNEWIRE_HOME: releasedHome() };
    await (await sidecar(flags, { env })).close();
    const files = readdirSync(env.PRUNEWIRE_HOME, { recursive: true }).map((name) => join(env.PRUNEWIRE_HOME, name));
    const all = files.map((file) => statSync(file).isFile() && readFileSync(file, 'utf8')).join();
    expect([all.includes('hush'), all.includes(KEY)]).toEqual([false, false]);

    const tools = await sidecar([], { env });
    expect((await tools.call('expand', { handle: 'ordinaryOriginal' })).text).toBe(CUTS.ordinaryOriginal.body);
    await tools.close();
    const reader = new JournalReader(join(env.PRUNEWIRE_HOME, 'requests'));
    const rows = reader.rows.filter(({ way }) => way === 'hook');
    expect(rows.map(({ path }) => path)).toEqual(['/v6/…/teams', '/login', '/v1/secret/db']);
    expect(String((await reader.cut(rows[0].stored)).received)).toBe('["plain"]');
  },
);

it.each([[['stats']], [['expand', 'ordinaryOriginal']]])('they also go if the first command is %j', async (args) => {
  const env = { PRUNEWIRE_HOME: releasedHome() };
  await prunewire(args, { env });
  const left = readdirSync(join(env.PRUNEWIRE_HOME, 'originals/v1')).filter((name) => name in CUTS);
  expect(left).toEqual(['ordinaryOriginal']);
});
