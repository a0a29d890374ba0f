// The sign-ins of `mcp wrap URL`: a private file for each server.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { textsAt, writeWhole } from '../client-setup/files.ts';
import { isRecord, peek } from '../mcp/messages.ts';
import { serverAt } from '../mcp/remote/requests.ts';
import type { Grant, GrantStore } from '../mcp/sign-in/grant.ts';
import type { Home } from './home.ts';

const VERSION = 1;
/** About a minute in all, which outlasts the slowest refresh, and the lock of a process that was killed. */
const RETRIES = { retries: 600, factor: 1, minTimeout: 100 };

const folderOf = (home: Home): string => join(home.state, 'sign-ins');

function storeIn(file: string): GrantStore {
  const read = (): Grant | undefined => {
    const saved = peek(textsAt(file)[0] ?? '');
    return isRecord(saved) && saved.version === VERSION ? (saved.grant as Grant) : undefined;
  };
  return {
    read,
    async update(change) {
      const { lock } = (await import('proper-lockfile')).default;
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      // A lock is lost if the machine sleeps. The new tokens are still the ones to save.
      const release = await lock(file, { realpath: false, retries: RETRIES, onCompromised: () => {} });
      try {
        const grant = await change(read());
        if (grant) writeWhole(file, `${JSON.stringify({ version: VERSION, grant })}\n`, 0o600);
        else rmSync(file, { force: true });
      } finally {
        await release().catch(() => {});
      }
    },
  };
}

const fileOf = (home: Home, server: URL): string =>
  join(folderOf(home), `${createHash('sha256').update(serverAt(server)).digest('hex')}.json`);

export const grantsFor = (home: Home, server: URL): GrantStore => storeIn(fileOf(home, server));

/** Forgets the sign-in to one server, or to all. Returns how many there were. */
export async function forgetGrants(home: Home, server: URL | undefined): Promise<number> {
  const folder = folderOf(home);
  const files = (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name))
    .filter((file) => (server ? file === fileOf(home, server) : file.endsWith('.json')));
  for (const file of files) await storeIn(file).update(async () => undefined);
  return files.length;
}
