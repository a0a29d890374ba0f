import type { Reader } from '../engine/engine.ts';
import { ArgumentError } from '../http/errors.ts';
import { escapeKey, PathError, parsePath } from '../prune/paths.ts';

/** The arguments by which a call names the keys to keep, and those to rename. */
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

/** Signals and aliases as the reader's own rules and renames. */
export function parseSignals({ signals = [], aliases = {} }: Signals): Pick<Reader, 'rules' | 'rename'> {
  const renames = Object.entries(aliases).flatMap(([from, to]) => pathsOf('aliases', from).map((path) => [path, to]));
  const rename: Record<string, string> = Object.fromEntries(renames);
  const kept = signals.flatMap((name) => pathsOf('signals', name));
  // A model that has not seen the document cannot know of its wrapper, so paths that miss are tried at any depth.
  const anywhere = kept.map((path) => (/^\w/.test(path) ? `**.${path}` : path));
  const lists = anywhere.join() === kept.join() ? [kept] : [kept, anywhere];
  // The aliased keys are kept too, since a signal may well give the new name.
  const rules = lists
    .filter(({ length }) => length > 0)
    .map((paths) => ({ name: 'signals', spec: { keep: [...paths, ...Object.keys(rename)], ignoreCase: true } }));
  return { rules, rename: renames.length > 0 ? rename : undefined };
}
