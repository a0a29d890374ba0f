// Tells a folded document from one that has our keys of its own, and from what is left of a folded one.
import { MARKER_KEY } from '../marker.ts';
import { FOLDED_KEY, SAME_KEY } from './format.ts';
import { identifierOf } from './identity.ts';
import { stepsOf } from './jq-path.ts';
import { isFirstFormat, isOurNote } from './note.ts';
import type { Tape } from './tape.ts';
import { quoted, UnfoldError } from './unfold-error.ts';

/** The object that has `_folded`, and its members that are ours. */
export interface Head {
  host: number;
  legend: number;
  marker: number | undefined;
  firstFormat: boolean;
}

const stringAt = (tape: Tape, object: number, name: string): string | undefined => {
  const member = tape.isObject(object) ? tape.member(object, name) : undefined;
  return member !== undefined && tape.isString(member) ? tape.string(member) : undefined;
};

function headAt(tape: Tape, host: number): Head | undefined {
  const legend = tape.member(host, FOLDED_KEY);
  if (legend === undefined) return undefined;
  const marker = stringAt(tape, host, MARKER_KEY) === undefined ? undefined : tape.member(host, MARKER_KEY);
  const note = stringAt(tape, legend, 'note') ?? '';
  // A document with a `_folded` of its own never starts with these two, since its marker is the last key.
  const inPlace = marker === host + 1 && legend === host + 2;
  return inPlace || isOurNote(note) ? { host, legend, marker, firstFormat: isFirstFormat(note) } : undefined;
}

/** The path in an object that looks as our pointers do, if it cannot have been written for this document. */
function strayPathAt(tape: Tape, object: number): string | undefined {
  const path = stringAt(tape, object, SAME_KEY);
  const [first] = (path && stepsOf(path)) || [];
  if (first === undefined || tape.childCount(object) > (identifierOf(tape, object) === undefined ? 1 : 2))
    return undefined;
  // A root list loses `_folded` with its first item. Anything else was taken out of a larger document.
  const foreign = tape.isArray(0) || typeof first !== 'string' || tape.member(0, first) === undefined;
  return foreign && path?.includes('[') ? path : undefined;
}

/** Undefined if a document is not folded. Throws an UnfoldError if it was, but has been taken apart since. */
export function headOf(tape: Tape): Head | undefined {
  const { host } = tape;
  const head = host === undefined ? undefined : headAt(tape, host);
  if (head) return head;
  // We marked it and did not fold it, so its keys are its own.
  const marker = host === undefined ? undefined : stringAt(tape, host, MARKER_KEY);
  if (marker !== undefined && !marker.startsWith('folded')) return undefined;

  const items = new Set(tape.isArray(0) ? tape.children(0) : []);
  let stray: string | undefined;
  for (let object = 0; object < tape.length; object++) {
    if (!tape.isObject(object)) continue;
    const moved = headAt(tape, object);
    // Defaults and patterns hold for items in any order. A pointer counts them.
    if (moved && items.has(object) && tape.keyNamed(SAME_KEY) === undefined) return moved;
    if (moved) throw new UnfoldError(`${FOLDED_KEY} is no longer at its start, so its paths name other places`);
    stray ??= strayPathAt(tape, object);
  }
  if (stray)
    throw new UnfoldError(`it has the ${SAME_KEY} ${quoted(stray)} but no ${FOLDED_KEY}, so a part is missing`);
  return undefined;
}
