/**
 * The one search for how much fits a budget, in JSON and in text: a large whole number up to `high` that passes, or else
 * `low`. Token counts are only nearly monotonic, so it may not be the largest.
 *
 * Where a try costs more the larger it is, a `thrifty` search tries small numbers first, and stops within 1/256.
 */
export function largest(
  low: number,
  high: number,
  passes: (value: number) => boolean,
  { thrifty = false } = {},
): number {
  let [good, bad] = [low, Math.floor(high) + 1];
  while (bad - good > 1 + (thrifty ? good / 256 : 0)) {
    const middle = Math.floor((good + bad) / 2);
    const value = thrifty ? Math.min(2 * good + 1, middle) : middle;
    if (passes(value)) good = value;
    else bad = value;
  }
  return good;
}
