import { accessSync, constants, mkdirSync } from 'node:fs';
import type { Environment } from '../client-setup/environment.ts';
import { upstreamRoots } from '../client-setup/roots.ts';
import { type Originals, Pruner, type PrunerParts } from '../engine/pruner.ts';
import { UsageError } from '../http/errors.ts';
import { DiskStore } from '../originals/disk-store.ts';
import { GuardedStore } from '../originals/guarded-store.ts';
import { handleMaker } from '../originals/handles.ts';
import { MemoryStore } from '../originals/memory-store.ts';
import type { Context } from './home.ts';
import type { Settings } from './settings.ts';
import { type Upgrade, vetReleased } from './upgrade.ts';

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

interface StoreOptions extends Pick<Upgrade, 'settings' | 'home'>, Pick<PrunerParts, 'rules' | 'listener'> {
  env: Environment;
  warn(message: string): void;
  /** It keys the handles, unless the settings or the store have a key. */
  secret?: string | Buffer;
  /** The process may be one replica of several, and a handle be brought to any of them. */
  replica?: boolean;
}

async function openStore(options: StoreOptions): Promise<Originals & Pick<Upgrade, 'rescue'>> {
  const { settings, env, warn, secret, replica } = options;
  const { store: url, storeDir: folder, storeSize: maxBytes, storeTtl: ttlMs, storeTimeout: timeoutMs } = settings;
  const memory = (): MemoryStore => new MemoryStore({ maxBytes, ttlMs });
  const onChange = (fault: string | undefined): void =>
    warn(fault ? `The store is failing, so responses pass unpruned: ${fault}` : 'The store works again');
  if (url === 'disk') {
    // The library has no state folder.
    if (!folder) throw new UsageError('The disk store needs a folder here. Set storeDir.');
    const disk = new DiskStore({ folder, maxBytes, ttlMs, onChange });
    const handleOf = handleMaker(settings.handleKey ?? (await disk.handleKey()));
    const secrets = memory();
    return { store: new GuardedStore(disk, secrets), handleOf, rescue: (...original) => secrets.put(...original) };
  }
  const handleOf = handleMaker(settings.handleKey ?? secret);
  if (url === 'memory') return { store: memory(), handleOf };
  const { ValkeyStore } = await import('../originals/valkey-store.ts');
  const ca = url.startsWith('rediss:') ? upstreamRoots(env, settings.upstreamCa)() : [];
  const shared = await ValkeyStore.open({ url, ttlMs, timeoutMs, ca, onChange });
  return { store: new GuardedStore(shared, replica ? undefined : memory()), handleOf };
}

/** A pruner over the store that the settings name. */
export async function openStoringPruner(options: StoreOptions): Promise<Pruner> {
  const { settings, rules, listener } = options;
  const { rescue, ...originals } = await openStore(options);
  await vetReleased({ ...options, rescue });
  return new Pruner({ rules, originals, listener, workTimeout: settings.workTimeout });
}
