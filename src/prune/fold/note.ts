// The `note` in `_folded`, which tells a model how to read the document.
import { COLUMNS_KEY, JSON_KEY, ROWS_KEY, SAME_KEY } from './format.ts';

/** `rest` is a row's last object. */
export type Device = 'table' | 'rest' | 'defaults' | 'patterns' | 'same' | 'json';

const TABLE = `${ROWS_KEY} are objects keyed by ${COLUMNS_KEY}`;
const ABSENT = 'absent keys are in';
const POINTS = `${SAME_KEY} equals the value at that path`;
const HOLDS = `${JSON_KEY} is JSON in a string`;

/** Explains the devices that a document uses, and no others. */
export function noteOn(devices: ReadonlySet<Device>): string {
  const used = (device: Device, words: string): string[] => (devices.has(device) ? [words] : []);
  const fillers = [...used('defaults', 'defaults'), ...used('patterns', "patterns, where {x} is the object's x")];
  return [
    ...used('table', devices.has('rest') ? `${TABLE}, plus any last object` : TABLE),
    ...(fillers.length > 0 ? [`${ABSENT} ${fillers.join(' or ')}`] : []),
    ...used('same', POINTS),
    ...used('json', HOLDS),
  ].join('; ');
}

const FIRST_ABSENT = 'an absent key has its value in';
const FIRST_POINTS = `${SAME_KEY} points to an equal object`;
const FIRST_NOTE = new RegExp(
  `^(?=.)(${FIRST_ABSENT} (defaults)?( or )?(patterns, where \\{x\\} is the object's own x)?)?(; )?(${FIRST_POINTS})?$`,
);

/** True for a note of the first format. It had no tables and no `_json`, so such keys are the document's own. */
export const isFirstFormat = (note: string): boolean => FIRST_NOTE.test(note);

/** Every note of either format begins in one of these ways. They hold no character that is special in a RegExp. */
export const NOTE_OPENINGS = [TABLE, ABSENT, POINTS, HOLDS, FIRST_ABSENT, FIRST_POINTS];

export const isOurNote = (note: string): boolean => NOTE_OPENINGS.some((opening) => note.startsWith(opening));
