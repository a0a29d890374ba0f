/** How much of a list is left. */
export interface Shortfall {
  unit: 'items' | 'keys' | 'lines';
  kept: number;
  total: number;
}

/** Everything that was done to a JSON document. The engine words it as the marker. */
export interface JsonLosses {
  fields: boolean;
  /** By path. Counts are summed where a path names several lists. */
  lists: Map<string, Shortfall>;
  /** How many strings were shortened. */
  shortened: number;
  /** Old key to new key. */
  renamed: Map<string, string>;
  /** The paths whose values a budget left out, each `after` so many that it kept. One that cannot be named is empty. */
  leftOut?: Map<string, { after: number; bytes: number }>;
  /** A jq filter for what a budget took out: it goes on from where the document stops. */
  next?: string | undefined;
  /** At `dense`: the costliest of the `count` paths that a rule cut, and how many tokens the marker may spend on them. */
  cutPaths?: { names: string[]; count: number; tokens: number };
  /** What the document repeats is said once. Nothing is lost by that, but the marker tells of it. */
  folded?: boolean;
}

/** Keys come from the upstream, and only plain ones may stand in a marker, which programs read too. */
export const isPlainKey = (key: string): boolean => /^[\w@$.+-]{1,40}$/.test(key);

export const noLosses = (): JsonLosses => ({ fields: false, lists: new Map(), shortened: 0, renamed: new Map() });

export const hasLosses = ({ fields, lists, shortened, renamed }: JsonLosses): boolean =>
  fields || lists.size + shortened + renamed.size > 0;

/** Adds a list to those that were cut at a path. */
export function addShortfall({ lists }: JsonLosses, path: string, { unit, kept, total }: Shortfall): void {
  const before = lists.get(path);
  lists.set(path, { unit, kept: kept + (before?.kept ?? 0), total: total + (before?.total ?? 0) });
}
