// Finds the document that a gateway has wrapped in one of its own, so that a rule can cut it where it lies.
import { type Member, membersAt } from './members.ts';
import { scan } from './scanner.ts';
import { OPEN_ARRAY, opens, unquoted } from './syntax.ts';
import { EMPTY_PLAN, isJson } from './validate.ts';

export interface Envelope {
  /** The wrapped document. */
  inner: Buffer;
  /** The whole without white space, with another document in that one's place. */
  wrap(inner: Buffer): Buffer;
}

const membersOf = membersAt('*');

/** A list of one item, as a result's blocks mostly are, stands for that item. */
function memberOf(bytes: Buffer, key: string): Member | undefined {
  const root = membersOf(bytes);
  if (bytes[0] !== OPEN_ARRAY) return root?.member(key);
  return root?.children.length === 1 ? root.children[0]?.member(key) : undefined;
}

/** The envelope around the value at these keys. A string on the way, or at its end, is read as the JSON that it holds. */
function envelopeAt(bytes: Buffer, [key, ...rest]: string[]): Envelope | undefined {
  if (!opens(bytes[0] as number)) return undefined;
  if (key === undefined) return { inner: bytes, wrap: (inner) => inner };
  const member = memberOf(bytes, key);
  if (!member) return undefined;
  const { start, end, isString } = member;
  const value = isString ? unquoted(member.bytes) : member.bytes;
  const below = value && (!isString || isJson(value)) ? envelopeAt(value, rest) : undefined;
  const written = (json: Buffer): Buffer => (isString ? Buffer.from(JSON.stringify(json.toString())) : json);
  return (
    below && {
      inner: below.inner,
      wrap: (inner) => Buffer.concat([bytes.subarray(0, start), written(below.wrap(inner)), bytes.subarray(end)]),
    }
  );
}

/** `paths` are keys joined by dots, or a dot for the whole. The first that leads to an object or a list is used. */
export function envelopeOf(bytes: Buffer, paths: string[]): Envelope | undefined {
  const scanned = scan(bytes, EMPTY_PLAN);
  if (typeof scanned === 'string' || scanned.marked) return undefined;
  const minified = Buffer.from(scanned.output);
  return paths.reduce<Envelope | undefined>(
    (found, path) => found ?? envelopeAt(minified, path.split('.').filter(Boolean)),
    undefined,
  );
}
