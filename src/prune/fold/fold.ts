import { type Folded, MARKER_KEY } from '../marker.ts';
import { Splicer } from '../splices.ts';
import { CLOSE_OBJECT, linesOf, NEWLINE } from '../syntax.ts';
import { MAX_DEPTH } from '../verdict.ts';
import { doubtOfPath, estimateTokens, pays } from './costs.ts';
import { chooseEntries, type Entry } from './entries.ts';
import { Folding, IN_COLUMN, OPENED } from './folding.ts';
import { DEVICE_KEYS, FOLDED_KEY, MAX_FOLD_DEPTH, MAX_FOLDED_BYTES, MAX_LEGEND_BYTES } from './format.ts';
import { openJsonStrings } from './json-strings.ts';
import { noteOn } from './note.ts';
import { visitPlaces } from './places.ts';
import { Tape } from './tape.ts';
import { Writer } from './writer.ts';

/** The entries of one place. */
interface Chosen {
  path: string;
  entries: Entry[];
}

/** Nothing shorter can pay for a marker and a note. */
const LEAST_BYTES = 128;
/** A longer document is not folded twice to learn whether it is smaller without `_json`. */
const COMPARED_BYTES = 2 ** 17;
/** What a marker may cost that names cut fields. In JSON Lines each line that is folded has its own. */
const LINE_MARKER_TOKENS = 120;

/**
 * Says once what a valid, minified document repeats. Returns undefined if that is not sound or does not pay.
 * `markerTokens` is what the marker costs, if the document would need none otherwise.
 */
export function fold(bytes: Buffer, markerTokens = 0): Folded | undefined {
  if (bytes.length > MAX_FOLDED_BYTES || bytes.length < LEAST_BYTES) return undefined;
  const given = new Tape(bytes);
  if (given.end(0) < bytes.length) {
    // A line with several documents, as in `{}{}`, has no one place for a marker.
    return bytes.includes(NEWLINE) ? foldLines(bytes, Math.max(markerTokens, LINE_MARKER_TOKENS)) : undefined;
  }
  if (given.host === undefined || usesOurKeys(given)) return undefined;
  // Escapes cost few tokens. Whether `_json` pays depends on what can be folded inside it.
  const opened = openJsonStrings(given);
  const other = opened && foldTape(opened, bytes, markerTokens);
  if (other && bytes.length > COMPARED_BYTES) return other;
  const plain = foldTape(given, bytes, markerTokens);
  return other && (!plain || estimateTokens(other.bytes) < estimateTokens(plain.bytes)) ? other : plain;
}

/** Each line is folded as a document of its own, so that lines can still be counted, and read one by one. */
function foldLines(bytes: Buffer, markerTokens: number): Folded | undefined {
  const splicer = new Splicer(bytes);
  const markersAt: number[] = [];
  for (const [line, start] of linesOf(bytes)) {
    // No shorter line could save what its marker costs.
    const folded = line.length + 1 > 4 * markerTokens && fold(line, markerTokens);
    if (!folded) continue;
    splicer.replace(start, start + line.length, folded.bytes);
    markersAt.push(splicer.length - folded.bytes.length + (folded.markersAt[0] as number));
  }
  return markersAt.length > 0 ? { bytes: splicer.finish(), markersAt } : undefined;
}

const usesOurKeys = (tape: Tape): boolean =>
  [MARKER_KEY, ...DEVICE_KEYS].some((key) => tape.keyNamed(key) !== undefined);

function hasKeyTwice(tape: Tape): boolean {
  const lastOwner = new Int32Array(tape.names.length).fill(-1);
  for (let object = 0; object < tape.length; object++) {
    if (!tape.isObject(object)) continue;
    for (let member = object + 1, end = tape.next(object); member < end; member = tape.next(member)) {
      if (lastOwner[tape.key(member)] === object) return true;
      lastOwner[tape.key(member)] = object;
    }
  }
  return false;
}

/** `before` is the document as it came. */
function foldTape(tape: Tape, before: Buffer, markerTokens: number): Folded | undefined {
  // Each table puts its values two levels deeper at most, and a default lies three deeper.
  if (tape.depth + 2 * MAX_FOLD_DEPTH + 3 > MAX_DEPTH || hasKeyTwice(tape)) return undefined;
  const folding = new Folding(tape, tape.host as number);
  const chosen: Chosen[] = [];
  visitPlaces(folding, (place) => {
    const entries = chooseEntries(folding, place);
    if (entries.length > 0) chosen.push({ path: place.path, entries });
  });
  const writer = new Writer(folding);
  const data = writer.write();
  const { places, doubt } = entriesInUse(folding, chosen);
  const devices = new Set([...writer.devices, ...places.keys()]);
  if (devices.size === 0) return undefined;

  const members = [
    `"note":"${noteOn(devices)}"`,
    ...[...places].map(([device, json]) => `"${device}":{${json}}`).sort(),
  ];
  const { markerAt } = writer;
  const legend = Buffer.from(`"${FOLDED_KEY}":{${members}}${data[markerAt] === CLOSE_OBJECT ? '' : ','}`);
  if (legend.length > MAX_LEGEND_BYTES) return undefined;
  const bytes = Buffer.concat([data.subarray(0, markerAt), legend, data.subarray(markerAt)]);
  return pays(before, bytes, markerTokens + doubt + writer.doubt) ? { bytes, markersAt: [markerAt] } : undefined;
}

/**
 * The members of `defaults` and of `patterns`, as JSON, and what their paths could cost beyond the estimate. An entry
 * is not in use if tables have given its key a column after all.
 */
function entriesInUse(folding: Folding, chosen: Chosen[]): { places: Map<Entry['device'], string[]>; doubt: number } {
  const places = new Map<Entry['device'], string[]>();
  let doubt = 0;
  for (const { path, entries } of chosen) {
    const used = entries.filter(({ members }) => members.some((member) => !folding.has(member, IN_COLUMN | OPENED)));
    for (const device of new Set(used.map((entry) => entry.device))) {
      const members = used.flatMap((entry) =>
        entry.device === device ? `${JSON.stringify(entry.name)}:${entry.json}` : [],
      );
      const json = `${JSON.stringify(path)}:{${members}}`;
      if (!places.get(device)?.push(json)) places.set(device, [json]);
      doubt += doubtOfPath(path);
    }
  }
  return { places, doubt };
}
