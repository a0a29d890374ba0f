// The budget of a JSON document. It cannot know which field is the answer, so it never picks among short values.
import { largest } from '../../search/bisect.ts';
import { type JsonLosses, noLosses } from '../losses.ts';
import { findOmissible, LONG_TEXT, type Place } from './places.ts';
import { Survey } from './survey.ts';
import { type Allowance, trim } from './trim.ts';

/** A minified document without its marker, and what it has lost so far. */
export interface Draft {
  bytes: Buffer;
  losses: JsonLosses;
}

export interface Fitting {
  /** The draft's bytes are only lent. */
  fits(draft: Draft): boolean;
  /** About how many bytes fit. */
  room: number;
  /** `fits` folds what it is given. */
  folds: boolean;
}

/** Enough to show what kind of thing a string was. */
const SHORT_TEXT = 40;
const WHOLE: Allowance = { text: Infinity, items: Infinity, keys: Infinity };

/** One way of cutting: the least size that it goes down to, the most, and its allowance at each. */
type Step = [least: number, most: number, allowance: (size: number) => Allowance];

function trimmed({ losses: before }: Draft, survey: Survey, allowance: Allowance): Draft {
  const losses = noLosses();
  const bytes = trim(survey, allowance, losses);
  const lists = new Map(before.lists);
  for (const [path, shortfall] of losses.lists) {
    // A list that a limit has cut already is counted from its first length.
    const earlier = lists.get(path);
    lists.set(path, { ...shortfall, total: shortfall.total + (earlier ? earlier.total - earlier.kept : 0) });
  }
  const { renamed, fields, shortened } = before;
  // The original has other keys than the filter would name.
  const next = renamed.size > 0 ? undefined : losses.next;
  return {
    bytes,
    losses: {
      ...losses,
      lists,
      renamed,
      next,
      fields: fields || losses.fields,
      shortened: shortened + losses.shortened,
    },
  };
}

/** The steps, in order. Each is taken only if those before it are not enough. */
function* stepsFor(survey: Survey, { room, folds }: Fitting): Generator<Step> {
  const { length } = survey.bytes;
  // A document that is mostly one text keeps a third of the room for it, whatever else has to go.
  const text = 2 * survey.longestText > length && room < length ? Math.max(LONG_TEXT, Math.floor(room / 3)) : LONG_TEXT;
  yield [text, length, (size) => ({ ...WHOLE, text: size })];

  const short = trim(survey, { ...WHOLE, text: LONG_TEXT }, noLosses());
  const { root, nested, bodies, texts } = findOmissible(short, { folds, room });
  /** Of the values at these places `count` stay: those at the last place first, from the first item on. */
  const omitting = (places: Place[], count = 0): Allowance => {
    let left = count;
    const kept = places.toReversed().map((place): [Place, number] => {
      left -= place.bulky;
      return [place, left >= 0 ? Infinity : Math.max(0, left + place.bulky)];
    });
    return { ...WHOLE, text, omit: { root, kept: new Map(kept) } };
  };
  const all = [...nested, ...bodies];
  if (all.length > 0) yield [0, all.reduce((sum, { bulky }) => sum + bulky, 0), (size) => omitting(all, size)];

  const flat = omitting(nested);
  yield [1, length, (items) => ({ ...flat, items })];
  // Not even one item fits. A cursor that leaves no room for it costs more than it is worth.
  yield [1, length, (items) => ({ ...flat, items, text: LONG_TEXT, stub: SHORT_TEXT })];
  yield [SHORT_TEXT, LONG_TEXT, (size) => ({ ...flat, items: 1, text: size, stub: SHORT_TEXT })];
  const bare = { ...omitting([...all, ...texts]), text: SHORT_TEXT, stub: SHORT_TEXT };
  yield [1, length, (items) => ({ ...bare, items })];
  yield [1, length, (keys) => ({ ...bare, items: 1, keys })];
}

/** Cuts a draft until it fits, or as far as it can be cut. */
export function fitBudget(whole: Draft, fitting: Fitting): Draft {
  const survey = new Survey(whole.bytes);
  const fits = (allowance: Allowance): boolean => fitting.fits(trimmed(whole, survey, allowance));
  const greatest = ([least, most, allowance]: Step): Allowance =>
    allowance(largest(least, most, (size) => fits(allowance(size)), { thrifty: true }));
  let last = WHOLE;
  for (const step of stepsFor(survey, fitting)) {
    last = step[2](step[0]);
    if (!fits(last)) continue;
    const found = greatest(step);
    // What went in one piece may have left room, which the texts get back.
    const spare = found.omit && trimmed(whole, survey, found).losses.lists.size === whole.losses.lists.size;
    last = spare ? greatest([found.text, survey.longestText, (text) => ({ ...found, text })]) : found;
    break;
  }
  return trimmed(whole, survey, last);
}
