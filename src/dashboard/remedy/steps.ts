// The steps that remedies are made of. Each command works when it is pasted.
import { hash } from 'node:crypto';
import { join } from 'node:path';
import { parseTarget, type Target } from '../../http/target.ts';
import { packThatKeeps } from '../../rules/pack-text.ts';
import type { Dashboard } from '../dashboard.ts';
import type { Row } from '../record/row.ts';

export interface Step {
  text: string;
  /** What to type, or to give the client. */
  code?: string | undefined;
  /** It starts another way to the same end. The steps of one way are all needed. */
  or?: boolean;
}

export type Remedy = Step[];

/** A request, and the dashboard that is asked about it. */
export interface Case {
  row: Row;
  dashboard: Dashboard;
}

export const nothingWould = (why: string): Remedy => [{ text: `Nothing would change this: ${why}.` }];

/** Joins the ways to one end. */
export const anyOf = (ways: Remedy[]): Remedy =>
  ways
    .filter(({ length }) => length > 0)
    .flatMap((steps, way) => steps.map((step, at) => (way > 0 && at === 0 ? { ...step, or: true } : step)));

/** A part of the path that was hidden, since it looks like a key, is written as `id`. A tunnel's path is written PATH. */
export const pathOf = ({ path = '/PATH' }: Row, id = '1'): string => path.replace(/[^/]*…[^/]*/g, id);

export const urlOf = (row: Row): string => `${row.scheme ?? 'https'}://${row.host}${pathOf(row)}`;

export const targetOf = (row: Row): Target => parseTarget(urlOf(row));

export function baseUrlStep({ row, dashboard: { address, proxy, hasToken } }: Case, purpose = ''): Step {
  const needs = `${proxy ? '' : ' while prunewire serve runs'}${hasToken ? ', with the token in the header Prunewire-Token' : ''}`;
  return {
    text: `Give the client this base URL${needs}${purpose}:`,
    code: `${address}/${row.scheme === 'http' ? 'http://' : ''}${row.host}`,
  };
}

/** Saves a pack among the user's. The file is named after what it holds, so that it overwrites no other. */
export function saveStep({ rulesFolder, shell }: Dashboard, purpose: string, stem: string, pack: string): Step {
  if (!rulesFolder)
    return { text: `${purpose}, save this as a .yaml file in a folder that --rules names:`, code: pack };
  const name = `${stem.replace(/[^\w-]+/g, '-').slice(0, 40)}-${hash('sha256', pack).slice(0, 6)}.yaml`;
  return { text: `${purpose}, save this pack:`, code: shell.save(join(rulesFolder, name), pack) };
}

/** Undefined for a rule that is no pack's. */
export function keepStep(dashboard: Dashboard, rule: string, path: string): Step | undefined {
  const [pack = '', id] = rule.split('/');
  return id ? saveStep(dashboard, 'To keep it whole', `keep-${path}`, packThatKeeps(pack, [path])) : undefined;
}
