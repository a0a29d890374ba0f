// Finds our marker, or a device of folding, in one layer of a write.
import { COLUMNS_KEY, FOLDED_KEY, JSON_KEY, ROWS_KEY, SAME_KEY } from '../../prune/fold/format.ts';
import { EVERY, stepsOf } from '../../prune/fold/jq-path.ts';
import { isOurNote, NOTE_OPENINGS } from '../../prune/fold/note.ts';
import { GAP, MARKER_KEY, SENTINEL } from '../../prune/marker.ts';
import { type Container, containersIn, isContainer, type Layer } from './wrappings.ts';

/** `marker` is the marker's text, if that is what was found. It says where the original is. */
export interface Sign {
  marker?: string | undefined;
}

/** Every sign contains one of these. The last is for a writer who has escaped its letters. */
const TRACES = ['prune', FOLDED_KEY, SAME_KEY, ROWS_KEY, JSON_KEY, '\\u00'];

/** A script may write a document with either kind of quote, and may escape them. */
const QUOTE = String.raw`\\{0,8}["']`;
const SPACE = String.raw`(?:\s|\\[nrt]){0,200}`;
const key = (name: string): string => `["']${name}${QUOTE}: ?`;
const WORDS = String.raw`([^\n]{0,1000}?; (?:[\w-]{1,64} handle: |original: \S{1,300}/)[\w-]{16})(?![\w-])`;

/** The marker starts a line, or is a key beside another. Anywhere else it is only being mentioned. */
const MARKER_IN_TEXT = new RegExp(
  [
    String.raw`^[ \t-]{0,200}${MARKER_KEY}: ["']?${WORDS}`,
    String.raw`,${SPACE}\\{0,8}${key(MARKER_KEY)}${QUOTE}${WORDS}${QUOTE}${SPACE}[,}]`,
    String.raw`\{${SPACE}\\{0,8}${key(MARKER_KEY)}${QUOTE}${WORDS}${QUOTE},`,
  ].join('|'),
  'm',
);
/** The end or the middle of a cut string, a pointer, the start of `_folded`, a table or a `_json`. */
const DEVICE_IN_TEXT = new RegExp(
  [
    String.raw`${SENTINEL.replace(/[.[\]]/g, '\\$&')}(?:\.{3}|${QUOTE}${SPACE}[,}\]]|\s{0,8}$)`,
    String.raw`${key(SAME_KEY)}${QUOTE}\.[A-Za-z_[\\]`,
    String.raw`${key(FOLDED_KEY)}\{${SPACE}\\{0,8}${key('note')}${QUOTE}(?:${NOTE_OPENINGS.join('|')})`,
    String.raw`${key(COLUMNS_KEY)}\[[^\]]{1,4000}\],${SPACE}\\{0,8}${key(ROWS_KEY)}\[${SPACE}\[`,
    String.raw`\{${SPACE}\\{0,8}${key(JSON_KEY)}[[{]`,
  ].join('|'),
);

function isPointer(path: unknown): boolean {
  const steps = (typeof path === 'string' && stepsOf(path)) || [];
  return steps.length > 0 && !steps.includes(EVERY);
}

const hasEntries = (device: unknown): boolean =>
  isContainer(device) && Object.entries(device).some(([path, entry]) => isContainer(entry) && stepsOf(path));

const isLegend = (legend: unknown): boolean =>
  isContainer(legend) &&
  ((typeof legend.note === 'string' && isOurNote(legend.note)) || [legend.defaults, legend.patterns].some(hasEntries));

const isTable = (columns: unknown, rows: unknown): boolean =>
  Array.isArray(columns) && typeof columns[0] === 'string' && Array.isArray(rows) && Array.isArray(rows[0]);

const isShortened = (value: unknown): boolean =>
  typeof value === 'string' && (value.endsWith(SENTINEL) || value.includes(GAP));

/** True if it holds a string that was shortened, or what only folding writes. A user's own key holds something else. */
function hasDevice(value: Container): boolean {
  if (Object.values(value).some(isShortened)) return true;
  if (isContainer(value[JSON_KEY]) && Object.keys(value).length === 1) return true;
  return isPointer(value[SAME_KEY]) || isLegend(value[FOLDED_KEY]) || isTable(value[COLUMNS_KEY], value[ROWS_KEY]);
}

function signInJson(root: object): Sign | undefined {
  let device = false;
  for (const [value] of containersIn(root)) {
    if (typeof value[MARKER_KEY] === 'string') return { marker: value[MARKER_KEY] };
    device ||= hasDevice(value);
  }
  return device ? {} : undefined;
}

export function signIn({ text, value }: Layer): Sign | undefined {
  if (!TRACES.some((trace) => text.includes(trace))) return undefined;
  if (value) return signInJson(value);
  const marker = MARKER_IN_TEXT.exec(text)?.slice(1).find(Boolean);
  return marker || DEVICE_IN_TEXT.test(text) ? { marker } : undefined;
}
