import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { RuleFolders } from '../rules/load.ts';

/** Where things are kept. `PRUNEWIRE_HOME` puts both folders in one place. */
export interface Home {
  config: string;
  state: string;
}

export function findHome(): Home {
  const { config, data } = envPaths('prunewire', { suffix: '' });
  const home = process.env.PRUNEWIRE_HOME;
  return home ? { config: resolve(home), state: resolve(home) } : { config, state: data };
}

export const totalsFolderOf = (home: Home): string => join(home.state, 'totals');

export function ruleFoldersOf(home: Home, extra: string[]): Required<RuleFolders> {
  const project = { folder: join('.prunewire', 'rules.d'), trustFolder: join(home.state, 'trusted') };
  return { user: join(home.config, 'rules.d'), project, extra };
}
