import { hash } from 'node:crypto';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { describe, expect, it } from 'vitest';
import { jsonServer, tomlServer } from '../../src/agents/entries.ts';
import { install, uninstall } from '../../src/agents/install.ts';
import { launchOf } from '../../src/cli/agents.ts';
import { replaceUserFile } from '../../src/client-setup/files.ts';
import { BIN, execute, folderWith } from '../support/cli.js';

describe("a user's file", () => {
  it('is as it was when the disk is full', async () => {
    const text = '# A comment of mine\n'.repeat(1000);
    const home = folderWith({ 'config.toml': text });
    const args = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, BIN, 'setup', 'codex'];
    const { code } = await execute('sh', args, { env: { CODEX_HOME: home } });
    expect([code, readdirSync(home), readFileSync(join(home, 'config.toml'), 'utf8')]).toEqual([
      2,
      ['config.toml'],
      text,
    ]);
  });

  it.each([1, 2])('leaves none of its keys in the receipt, and comes back from one of version %i', (version) => {
    const text = '{"apiKey":"hush"}';
    const home = folderWith({ 'settings.json': text });
    const entry = jsonServer(join(home, 'settings.json'), launchOf({}, ['mcp']));
    const receipt = join(home, 'setup', `${hash('sha256', entry.file)}.json`);
    install(entry, dirname(receipt));
    const { pieces, sha256 } = JSON.parse(readFileSync(receipt, 'utf8'));
    expect(pieces.join('')).not.toContain('hush');
    const added = readFileSync(entry.file, 'utf8').split(version === 1 ? /(?<=\n)/ : '');
    writeFileSync(receipt, JSON.stringify({ version, sha256, at: 0, removed: [text], added }));
    uninstall(entry, dirname(receipt));
    expect(readFileSync(entry.file, 'utf8')).toBe(text);
  });

  it.each(['real', 'absent'])('is replaced behind a link to %s, and keeps its mode', (target) => {
    const home = folderWith({ real: 'old' });
    chmodSync(join(home, 'real'), 0o660);
    symlinkSync(target, join(home, 'link'));
    replaceUserFile(join(home, 'link'), 'new');
    expect([lstatSync(join(home, 'link')).isSymbolicLink(), readFileSync(join(home, target), 'utf8')]).toEqual([
      true,
      'new',
    ]);
    expect(statSync(join(home, 'real')).mode & 0o777).toBe(0o660);
  });
});

describe('the entry that setup writes', () => {
  const launch = launchOf({ PRUNEWIRE_STORE: 'memory', XDG_CONFIG_HOME: '/config' }, ['mcp']);
  const TABLE = `[mcp_servers.prunewire] # Mine\ncommand = "node"\nargs = ${JSON.stringify(launch.args)}\n`;

  it.each([
    ['', {}],
    [TABLE, {}],
    [`${TABLE}env = {}\n`, {}],
    [`${TABLE}env = { KEY = "k", PRUNEWIRE_STORE = "disk" }\n`, { KEY: 'k' }],
    [`${TABLE}env.KEY = "k"\n`, { KEY: 'k' }],
    [`${TABLE}\n[mcp_servers.prunewire.env]\nKEY = "k"`.replaceAll('\n', '\r\n'), { KEY: 'k' }],
  ])('says where originals go, in the TOML %j', (text, own) => {
    const { env } = getStaticTOMLValue(parseTOML(tomlServer('', launch).add(text))).mcp_servers.prunewire;
    expect(env).toEqual({ ...own, PRUNEWIRE_STORE: 'memory', XDG_CONFIG_HOME: '/config' });
  });

  it('says so in JSON that had the entry already', () => {
    const [entry, text] = [
      jsonServer('', launch),
      JSON.stringify({ mcpServers: { prunewire: { ...launch, env: undefined } } }),
    ];
    expect([entry.stateIn(text), JSON.parse(entry.add(text)).mcpServers.prunewire]).toEqual(['stale', launch]);
  });

  it("does not hold a store's password", () => {
    expect(launchOf({ PRUNEWIRE_STORE: 'redis://:hunter@cache' }, []).env).toBeUndefined();
  });
});
