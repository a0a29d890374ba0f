// The meaning of a rule, written as plainly as possible over parsed JSON, for the scanner to be compared with.

import { isDeepStrictEqual } from 'node:util';

const isObject = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);

function expand(path, shapes) {
  const [, prefix, name] = /^(.*)<(\w+)>$/.exec(path) ?? [];
  return name ? shapes[name].flatMap((rest) => expand(prefix + rest, shapes)) : [path.split('.')];
}

const fits = (segment, key) => new RegExp(`^${segment.replaceAll('*', '.*')}$`, 's').test(key);

function matches([segment, ...rest], keys) {
  if (segment === undefined) return keys.length === 0;
  if (segment === '**') return matches(rest, keys) || (keys.length > 0 && matches([segment, ...rest], keys.slice(1)));
  return keys.length > 0 && fits(segment, keys[0]) && matches(rest, keys.slice(1));
}

const at = (paths, keys) => paths.some((path) => matches(path, keys));
const atOrAbove = (paths, keys) => at(paths, keys) || (keys.length > 0 && atOrAbove(paths, keys.slice(0, -1)));
/** Some path spells out the last of these keys, on its way to something deeper. */
const onTheWay = (paths, keys) =>
  paths.some((path) =>
    path.some(
      (segment, end) =>
        segment !== '**' && fits(segment, keys.at(-1)) && matches(path.slice(0, end), keys.slice(0, -1)),
    ),
  );

const isEmpty = (value) =>
  value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
const hasMember = (value) => (Array.isArray(value) ? value.some(hasMember) : isObject(value) && !isEmpty(value));

export function referencePrune(document, spec) {
  const list = (paths = []) => paths.flatMap((path) => expand(path, spec.shapes));
  const [keep, drop, dropEmpty, dropNull, dropLinks, dropAlways, except, spare] = [
    'keep',
    'drop',
    'dropEmpty',
    'dropNull',
    'dropLinks',
    'dropAlways',
    'except',
    'spare',
  ].map((name) => list(spec[name]));
  const defaults = Object.entries(spec.dropDefault ?? {}).map(([path, value]) => [path.split('.'), value]);
  const settings = defaults.map(([path]) => path);
  const guarded = (keys) => atOrAbove(except, keys) || atOrAbove(spare, keys);
  const narrowingAt = (keys) =>
    guarded(keys)
      ? []
      : Object.entries(spec.narrow ?? {}).flatMap(([path, fields]) =>
          matches(path.split('.'), keys) ? list(fields) : [],
        );

  /** Whether the member survives for its own sake. If not, it survives only as the way to one that does. */
  function wanted(keys) {
    if (atOrAbove(spare, keys)) return true;
    // A setting passes a keep list whole, unless the list names fields inside it.
    const inSetting = (paths, below) =>
      below.some(
        (_, last) =>
          at(settings, keys.slice(0, keys.length - below.length + last + 1)) &&
          !onTheWay(paths, below.slice(0, last + 1)),
      );
    const lets = (paths, below) => atOrAbove(paths, below) || onTheWay(paths, below) || inSetting(paths, below);
    if (spec.keep && !lets(keep, keys)) return false;
    const ancestors = keys.map((_, depth) => keys.slice(0, depth));
    if (ancestors.some((above) => narrowingAt(above).length > 0 && !lets(narrowingAt(above), keys.slice(above.length))))
      return false;
    return guarded(keys) || ![...ancestors.slice(1), keys].some((above) => at(drop, above));
  }

  function cutByValue(keys, value, original) {
    if (at(dropAlways, keys) && !atOrAbove(except, keys)) return true;
    if (guarded(keys)) return false;
    if (defaults.some(([path, usual]) => matches(path, keys) && isDeepStrictEqual(original, usual))) return true;
    if (at(dropEmpty, keys) && isEmpty(value)) return true;
    if (at(dropNull, keys) && (value === null || value === '')) return true;
    return at(dropLinks, keys) && typeof value === 'string' && /^https?:/.test(value);
  }

  function prune(value, keys) {
    if (Array.isArray(value)) return value.map((item) => prune(item, keys));
    if (!isObject(value)) return value;
    const members = Object.entries(value).map(([key, inner]) => [key, prune(inner, [...keys, key])]);
    return Object.fromEntries(
      members.filter(
        ([key, inner]) =>
          (wanted([...keys, key]) || hasMember(inner)) && !cutByValue([...keys, key], inner, value[key]),
      ),
    );
  }
  return prune(document, []);
}
