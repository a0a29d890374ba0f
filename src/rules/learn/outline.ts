// The fields of some sample responses, without their values, and without the keys that are data.
import { looksLikeData } from '../../prune/data-map.ts';

/** What the samples have at one path. */
export interface Outline {
  /** Stands for the values, if they are no objects: one of their type that tells nothing of them. */
  placeholder: unknown;
  list: boolean;
  /** By key. The entries of a map all stand under ENTRIES. */
  fields: Map<string, Outline>;
}

export const ENTRIES = '*';

/** Fields are told apart down to this depth, and an object with more keys than this is a map. */
const DEPTH = 4;
const KEYS = 150;

const USUAL_FIELDS = ['id', 'name', 'url', 'data', 'items', 'results'];
const USER_FILLED = /^(?:metadata|annotations)$/;

/** A value, and which sample has it. */
type Found = [value: unknown, sample: number];

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const typeOf = (value: unknown): string => (Array.isArray(value) ? 'list' : typeof value);

function itemsOf(found: Found[]): Found[] {
  const items = [...found];
  // The loop also visits what it adds.
  for (const [value, sample] of items) if (Array.isArray(value)) for (const item of value) items.push([item, sample]);
  return items.filter(([value]) => value !== null && !Array.isArray(value));
}

/** Whether a key comes again in another object of the same response. */
const recurs = (found: Found[]): boolean => new Set(found.map(([, sample]) => sample)).size < found.length;

/** A record may have a few keys of data among its fields. */
const isField = ([key, found]: [string, Found[]]): boolean => !looksLikeData(key) && (recurs(found) || !/\d/.test(key));

/**
 * Whether these keys are known to be fields: most recur, one is a usual field, or their values differ in type, as a map's do not.
 * Any others may be ids or names, which a pack must not hold.
 */
function areFields(members: Map<string, Found[]>, root: boolean): boolean {
  const most = (test: (member: [string, Found[]]) => boolean): boolean =>
    [...members].filter(test).length * 2 > members.size;
  if (members.size > KEYS || most(([key]) => /\d/.test(key) || looksLikeData(key))) return false;
  if (most(([, found]) => recurs(found)) || USUAL_FIELDS.some((key) => members.has(key))) return true;
  const values = [...members.values()].flat().filter(([value]) => value !== null);
  return new Set(values.map(([value]) => typeOf(value))).size > 1 || (root && members.size === 1);
}

function placeholderOf([value]: Found = [null, 0]): unknown {
  if (typeof value === 'string') return /^https?:\/\//.test(value) ? 'https://example.test/' : 'text';
  return typeof value === 'number' ? 1 : typeof value === 'boolean' ? true : value && {};
}

function outlineAt(found: Found[], depth: number): Outline {
  const items = itemsOf(found);
  const members = new Map<string, Found[]>();
  for (const [item, sample] of depth < DEPTH ? items : []) {
    for (const [key, value] of isObject(item) ? Object.entries(item) : []) {
      if (!members.get(key)?.push([value, sample])) members.set(key, [[value, sample]]);
    }
  }
  const fields: [string, Found[]][] =
    members.size === 0 || areFields(members, depth === 0)
      ? [...members].filter(isField)
      : [[ENTRIES, [...members.values()].flat()]];
  return {
    placeholder: placeholderOf(items[0]),
    list: found.some(([value]) => Array.isArray(value)),
    fields: new Map(fields.map(([key, values]) => [key, outlineAt(values, USER_FILLED.test(key) ? DEPTH : depth + 1)])),
  };
}

/** `samples` are minified JSON or JSON Lines. */
export function outlineOf(samples: Buffer[]): Outline {
  const lines = samples.map((bytes) => bytes.toString().trimEnd().split('\n'));
  return outlineAt(
    lines.flatMap((ofSample, sample) => ofSample.map((line): Found => [JSON.parse(line), sample])),
    0,
  );
}

/** A response with the outline's fields, one item in each list, and no value from the samples. */
export function skeletonOf({ placeholder, list, fields }: Outline): unknown {
  const members = [...fields].map(([key, inner]) => [key === ENTRIES ? 'key' : key, skeletonOf(inner)]);
  const value = members.length > 0 ? Object.fromEntries(members) : placeholder;
  return list ? [value ?? []].flat() : value;
}
