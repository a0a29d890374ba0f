import { accessSync, constants, mkdirSync } from 'node:fs';
import type { Environment } from '../client-setup/environment.ts';
import { upstreamRoots } from '../client-setup/roots.ts';
import type { Originals } from '../engine/pruner.ts';
import { UsageError } from '../http/errors.ts';
import { DiskStore } from '../originals/disk-store.ts';
import { handleMaker } from '../originals/handles.ts';
import { MemoryStore } from '../originals/memory-store.ts';
import type { Context } from './home.ts';
import type { Settings } from './settings.ts';

/** The settings, with originals on disk unless the user has chosen a store, or its folder cannot be written. */
export function preferringDisk(
  { settingsWith }: Context,
  defaults: Parameters<Context['settingsWith']>[0] = {},
): Settings {
  const settings = settingsWith({ store: 'disk', ...defaults });
  if (settings.store !== 'disk') return settings;
  try {
    mkdirSync(settings.storeDir as string, { recursive: true, mode: 0o700 });
    accessSync(settings.storeDir as string, constants.W_OK);
    return settings;
  } catch {
    return settingsWith(defaults);
  }
}

/** The store that the settings name. `secret` keys the handles, unless the settings or the store have a key. */
export async function openOriginals(
  settings: Settings,
  env: Environment,
  warn: (message: string) => void,
  secret?: string | Buffer,
): Promise<Originals> {
  const { store: url, storeDir: folder, storeSize: maxBytes, storeTtl: ttlMs, storeTimeout: timeoutMs } = settings;
  const onChange = (fault: string | undefined): void =>
    warn(fault ? `The store is failing, so responses pass unpruned: ${fault}` : 'The store works again');
  if (url === 'disk') {
    // The library has no state folder.
    if (!folder) throw new UsageError('The disk store needs a folder here. Set storeDir.');
    const store = new DiskStore({ folder, maxBytes, ttlMs, onChange });
    return { store, handleOf: handleMaker(settings.handleKey ?? (await store.handleKey())) };
  }
  const handleOf = handleMaker(settings.handleKey ?? secret);
  if (url === 'memory') return { store: new MemoryStore({ maxBytes, ttlMs }), handleOf };
  const { ValkeyStore } = await import('../originals/valkey-store.ts');
  const ca = url.startsWith('rediss:') ? upstreamRoots(env, settings.upstreamCa)() : [];
  return { store: await ValkeyStore.open({ url, ttlMs, timeoutMs, ca, onChange }), handleOf };
}
