import { Finder } from './finder.ts';
import { matchesGlob } from './paths.ts';
import { isArray, isObject, scalarOf } from './walk.ts';

/** Paths that a document must all have, each with the values it may have there. `*` alone also admits a container. */
export type Signature = Record<string, string[]>;

let latest: { key: string; finder: Finder } | undefined;

/** Returns those of the signatures that the document has, from one pass over it. */
export function recognise(bytes: Buffer, signatures: Signature[]): Set<Signature> {
  const unmet = signatures.map((signature) => new Set(Object.keys(signature)));
  const paths = [...new Set(unmet.flatMap((set) => [...set]))];
  const key = JSON.stringify(paths);
  if (latest?.key !== key) latest = { key, finder: new Finder(paths) };
  const waiting = paths.map((path) =>
    signatures.flatMap((signature, index) => (unmet[index]?.has(path) ? [{ signature, index }] : [])),
  );

  latest.finder.find(bytes, (at, span) => {
    const path = paths[at] as string;
    if (waiting[at]?.length === 0) return;
    const value = isObject(bytes, span) || isArray(bytes, span) ? undefined : scalarOf(bytes, span);
    const admits = (pattern: string): boolean =>
      pattern === '*' || (value !== undefined && matchesGlob(pattern.split('*'), value));
    waiting[at] = (waiting[at] ?? []).filter(
      ({ signature, index }) => !(signature[path]?.some(admits) && unmet[index]?.delete(path)),
    );
  });
  return new Set(signatures.filter((_, index) => unmet[index]?.size === 0));
}
