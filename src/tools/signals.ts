import { type Attempt, ownAttempt } from '../exchange/job.ts';
import { escapeKey, PathError, parsePath } from '../prune/paths.ts';
import { ArgumentError } from './answer.ts';

/** The caller's own say over a document. */
export interface Signals {
  signals?: string[] | undefined;
  aliases?: Record<string, string> | undefined;
}

/** A name is a key at any depth. One with a dot may also be a path, or a key such as `@odata.nextLink`. */
function pathsOf(argument: keyof Signals, name: string): string[] {
  const asKey = `**.${escapeKey(name)}`;
  if (!name.includes('.')) return [asKey];
  try {
    if (parsePath(name).some(({ kind }) => kind === 'shape')) throw new PathError('only packs have shapes');
  } catch (error) {
    throw new ArgumentError(argument, `"${name}" is not a valid path: ${(error as Error).message}.`);
  }
  return [asKey, name];
}

/** Puts the caller's signals before the rules' attempts, and the aliases into all of them. */
export function withSignals(attempts: Attempt[], { signals = [], aliases = {} }: Signals): Attempt[] {
  const renames = Object.entries(aliases).flatMap(([from, to]) => pathsOf('aliases', from).map((path) => [path, to]));
  const rename: Record<string, string> = Object.fromEntries(renames);
  // What is worth renaming is worth keeping, and a signal may well give the new name.
  const aliased = Object.keys(rename);
  const kept = signals.flatMap((name) => pathsOf('signals', name));
  if (attempts[0]?.raw) return attempts;

  // A model that has not seen the document cannot know of its wrapper, so paths that miss are tried at any depth.
  const anywhere = kept.map((path) => (/^\w/.test(path) ? `**.${path}` : path));
  const lists = anywhere.join() === kept.join() ? [kept] : [kept, anywhere];
  const own = lists
    .filter(({ length }) => length > 0)
    .map((paths) => ownAttempt('signals', { keep: [...paths, ...aliased], ignoreCase: true }));
  if (aliased.length === 0) return [...own, ...attempts];
  return [...own, ...attempts, ownAttempt('aliases', {})].map(({ spec, ...attempt }) => ({
    ...attempt,
    spec: {
      ...spec,
      rename: { ...spec.rename, ...rename },
      spare: [...(spec.spare ?? []), ...aliased],
      ignoreCase: true,
    },
  }));
}
