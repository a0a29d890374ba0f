// What is typed into the finder may be the end of a path, as a rule or as jq writes it.

/** A key, or an index. */
export type Step = string | number;

export interface WantedPath {
  /** In lower case. */
  steps: Step[];
  /** It starts with an index, as `.[3]` does, which can then only be the root's. */
  rooted: boolean;
}

const STEP = /\[(\d*)\]|\[?"((?:[^"\\]|\\.)*)"\]?|([^.[\]]+)/g;

export function parseWanted(needle: string): WantedPath {
  const steps = [...needle.replace(/^\$(?=[.[])/, '').matchAll(STEP)].flatMap(([, index, quoted, key]): Step[] => {
    if (index !== undefined) return index === '' ? [] : [Number(index)];
    return [quoted?.replace(/\\(.)/g, '$1') ?? (key as string)];
  });
  return { steps, rooted: /^\$?\.?\[\d/.test(needle) };
}

/**
 * Whether the steps to a value end with the wanted ones. The last key may have only been begun, and a list whose index
 * is not given stands for all its items.
 */
export function endsAsWanted(trail: Step[], { steps, rooted }: WantedPath): boolean {
  let at = trail.length;
  for (const [fromEnd, step] of steps.toReversed().entries()) {
    while (fromEnd > 0 && typeof step === 'string' && typeof trail[at - 1] === 'number') at--;
    const given = trail[--at];
    const found = typeof given === 'string' ? given.toLowerCase() : given;
    const begun = fromEnd === 0 && typeof step === 'string' && typeof found === 'string' && found.startsWith(step);
    if (found !== step && !begun) return false;
  }
  return steps.length > 0 && (!rooted || at === 0);
}
