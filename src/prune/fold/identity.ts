import { tokensOfKey } from './costs.ts';
import type { Tape } from './tape.ts';

/** Keys that identify an object, in lower case and without separators. Those that tell a reader most come first. */
const IDENTIFYING =
  'login username name id fullname displayname key slug number iid filename path uuid guid uid gid sid doi sha title';
const RANKS = new Map(IDENTIFYING.split(' ').map((name, rank) => [name, rank]));

/** Keys such as `accountId` identify an object that has nothing better. Elsewhere they mostly refer to other objects. */
const COMPOUND = /(?:[a-z](?:Id|ID|Name)|[_-](?:id|name))$/;

const LONGEST = 16;
const rankOf = (name: string): number | undefined =>
  name.length > LONGEST ? undefined : RANKS.get(name.toLowerCase().replace(/[_@$-]/g, ''));

/** True for `id`, `login`, `name` and their kin, however they are spelt. */
export const isIdentifying = (name: string): boolean => rankOf(name) !== undefined;

/** How well a key identifies its object, from 0 for the best to Infinity for not at all. */
const identityRank = (name: string): number => rankOf(name) ?? (COMPOUND.test(name) ? RANKS.size : Infinity);

/** The member that best identifies an object, if any does. It holds a number, or a string that is not empty. */
export function identifierOf(
  tape: Tape,
  object: number,
  rankOfMember = (member: number): number => identityRank(tape.name(member)),
): number | undefined {
  let best: number | undefined;
  let bestRank = Infinity;
  for (const member of tape.children(object)) {
    if (!(tape.isString(member) ? tape.size(member) > 2 : tape.isNumber(member))) continue;
    const rank = rankOfMember(member);
    if (rank < bestRank) [best, bestRank] = [member, rank];
  }
  return best;
}

/** Up to this `readingRank`, a key names its object or gives its state. */
export const SHOWN_FIRST = 1;
export const SHOWN_LAST = 4;

/** The order of a table's columns: names and titles, then states, then other scalars. Lists, then objects, come last. */
function readingRank(name: string): number {
  if (!/(?:name|title|state|status|phase)$/i.test(name)) return 3;
  return /^(?:state|status|phase)$/i.test(name) ? SHOWN_FIRST : 2;
}

/** What a key says of its object, and what it costs each time that it is written, with its colon. */
export interface KeyFacts {
  identifying: boolean;
  identityRank: number;
  readingRank: number;
  tokens: number;
}

export function factsOfKey(name: string): KeyFacts {
  const rank = identityRank(name);
  const identifying = rank < RANKS.size;
  return {
    identifying,
    identityRank: rank,
    readingRank: identifying ? 0 : readingRank(name),
    tokens: tokensOfKey(name),
  };
}
