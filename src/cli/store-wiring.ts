import { MemoryStore } from '../originals/memory-store.ts';
import type { Store } from '../originals/store.ts';
import { upstreamRoots } from './roots.ts';
import type { Settings } from './settings.ts';

export async function openStore(settings: Settings, warn: (message: string) => void): Promise<Store> {
  const { store: url, storeSize: maxBytes, storeTtl: ttlMs, storeTimeout: timeoutMs } = settings;
  if (url === 'memory') return new MemoryStore({ maxBytes, ttlMs });
  const { ValkeyStore } = await import('../originals/valkey-store.ts');
  const onChange = (fault: string | undefined): void =>
    warn(fault ? `The store is failing, so responses pass unpruned: ${fault}` : 'The store works again');
  const ca = url.startsWith('rediss:') ? upstreamRoots(settings.upstreamCa)() : [];
  return ValkeyStore.open({ url, ttlMs, timeoutMs, ca, onChange });
}
