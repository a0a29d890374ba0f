// Where the marker stands in a document. Its words come from engine/marker.ts.
import type { LastMember, Scanned } from './scanner.ts';
import { COMMA, OPEN_OBJECT, spaceBefore } from './syntax.ts';

export const MARKER_KEY = '_pruned';

/** Ends a string that has lost its end. It is ASCII so that JSON writers leave it unescaped, and a write-back can be recognised. */
export const SENTINEL = '...[cut by prunewire]';

/** Stands for the middle of a string that has kept both ends. */
export const GAP = `${SENTINEL}...`;

const memberOf = (text: string): string => `"${MARKER_KEY}":${JSON.stringify(text)}`;

/** The bytes that a marker adds to a document. */
export const markerLength = (text: string): number => Buffer.byteLength(memberOf(text)) + 1;

/** Gives memory for a body of so many bytes. */
export type Allocator = (length: number) => Buffer;

function inserted(bytes: Buffer, at: number, text: string, allocate: Allocator): Buffer {
  const length = Buffer.byteLength(text);
  const body = allocate(bytes.length + length);
  bytes.copy(body, 0, 0, at);
  body.write(text, at);
  bytes.copy(body, at + length, at);
  return body;
}

/** The marker as a member that is laid out like an object's last one. `alone` if the object has no other left. */
function memberLike(input: Buffer, { key, value, end, brace }: LastMember, text: string, alone: boolean): string {
  const part = (from: number, to: number): string => input.toString('latin1', from, to);
  const colon = part(input.lastIndexOf(0x22, value - 1) + 1, value);
  const member = `"${MARKER_KEY}"${colon}${JSON.stringify(text)}`;
  const indent = spaceBefore(input, key);
  if (alone) {
    const closing = part(end, brace);
    // In `{"a": 1, "b": 2}` the space belongs to the comma, and the brace has none.
    return closing ? part(indent, key) + member + closing : member;
  }
  // A member that is left has a comma after it, so the last one had one before it, unless it was the only one.
  if (input[indent - 1] === COMMA) return part(spaceBefore(input, indent - 1), key) + member;
  return `,${part(indent, key) || colon.slice(colon.indexOf(':') + 1)}${member}`;
}

/** Copies a scan's output, with the marker as the last key of the object that takes it. */
export function withMarker(
  { input, output, markerAt, lastMember }: Scanned,
  text: string,
  allocate: Allocator = Buffer.allocUnsafe,
): Buffer {
  // Last, because Octokit's paginate takes the first unknown key for the items.
  const at = spaceBefore(output, markerAt);
  const alone = output[at - 1] === OPEN_OBJECT;
  const member = lastMember ? memberLike(input, lastMember, text, alone) : `${alone ? '' : ','}${memberOf(text)}`;
  return inserted(output, at, member, allocate);
}

/** A folded document that still lacks its marker. */
export interface Folded {
  bytes: Buffer;
  /** Where each `_folded` starts. The marker goes before it. JSON Lines has one for each line that was folded. */
  markersAt: number[];
}

/** Copies a folded document, with the marker as its first key, where a reader meets it before the data. */
export function withMarkerFirst({ bytes, markersAt }: Folded, text: string): Buffer {
  const member = Buffer.from(`${memberOf(text)},`);
  const parts = markersAt.flatMap((at, index) => [bytes.subarray(markersAt[index - 1] ?? 0, at), member]);
  return Buffer.concat([...parts, bytes.subarray(markersAt.at(-1))]);
}
