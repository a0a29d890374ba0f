const isObject = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);

const carrierOf = (document) => (Array.isArray(document) ? document.find(isObject) : document);

export const markerOf = (document) => carrierOf(document)?._pruned;

export function withoutMarker(document) {
  const copy = structuredClone(document);
  delete carrierOf(copy)?._pruned;
  return copy;
}

/** The same paths in the same order, every array at its full length, and every scalar unchanged. */
export function isSubset(part, whole) {
  if (Array.isArray(part)) {
    return Array.isArray(whole) && part.length === whole.length && part.every((item, at) => isSubset(item, whole[at]));
  }
  if (!isObject(part)) return Object.is(part, whole);
  if (!isObject(whole)) return false;
  const keys = Object.keys(part);
  const inOrder = Object.keys(whole).filter((key) => Object.hasOwn(part, key));
  return (
    keys.length === inOrder.length && keys.every((key, at) => key === inOrder[at] && isSubset(part[key], whole[key]))
  );
}
