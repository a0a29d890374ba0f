import { parsePath } from '../prune/paths.ts';

/** A rule that a program gives, in the words of a pack's. Paths are dotted, and look through arrays. */
export interface PruneRule {
  keep?: string[];
  drop?: string[];
  /** Path to the value at which it is cut. At any other value it stays, even under `keep`. */
  dropDefault?: Record<string, unknown>;
  /** Path to new key. */
  rename?: Record<string, string>;
  /** Path of a list to the most items to keep. `.` is a list at the root. */
  limit?: Record<string, number>;
  /** Path of a string to the most characters to keep. */
  truncate?: Record<string, number>;
}

/** Throws what is wrong with it. */
export function checkRule(rule: PruneRule): void {
  const { keep, drop = [], dropDefault = {}, rename = {}, limit = {}, truncate = {}, ...unknown } = rule;
  const [stray] = Object.keys(unknown);
  if (stray) throw new Error(`there is no action "${stray}"; use keep, drop, dropDefault, rename, limit or truncate`);
  if (!Array.isArray(keep ?? []) || !Array.isArray(drop)) throw new Error('keep and drop are lists of paths');
  if (keep?.length === 0) throw new Error('an empty keep list would cut everything; list some paths');
  const isJson = (value: unknown): boolean => JSON.stringify(value) !== undefined;
  if (typeof dropDefault !== 'object' || Array.isArray(dropDefault) || !Object.values(dropDefault).every(isJson)) {
    throw new Error('dropDefault maps each path to a JSON value');
  }
  const paths = [...(keep ?? []), ...drop, ...[dropDefault, rename, limit, truncate].flatMap(Object.keys)];
  if (paths.flatMap(parsePath).some(({ kind }) => kind === 'shape')) throw new Error('only packs have shapes');
  if (![limit, truncate].flatMap(Object.values).every((count) => Number.isInteger(count) && count > 0)) {
    throw new Error('limit and truncate take whole numbers from 1 up');
  }
}
