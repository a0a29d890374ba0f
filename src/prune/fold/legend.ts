import { FOLDED_KEY, MAX_LEGEND_BYTES, PLACEHOLDER } from './format.ts';
import { EVERY, stepsOf } from './jq-path.ts';
import { type Source, sourceOf } from './output.ts';
import type { Tape } from './tape.ts';
import { quoted, UnfoldError } from './unfold-error.ts';

/** A default or a pattern. */
export interface Filling {
  /** Its member in `_folded`. */
  member: number;
  /** What it writes, from the comma before its key on: bytes as they are, and the names of fields. */
  parts: (Source | string)[];
}

/** The paths of `_folded` that begin alike, as a tree. */
export interface PathNode {
  every?: PathNode;
  keys: Map<string, PathNode>;
  defaults: Filling[];
  patterns: Filling[];
}

const emptyNode = (): PathNode => ({ keys: new Map(), defaults: [], patterns: [] });

function membersOf(tape: Tape, value: number, what: string): number[] {
  if (!tape.isObject(value)) throw new UnfoldError(`${what} must be an object`);
  return tape.children(value);
}

function nodeAt(root: PathNode, path: string): PathNode {
  const steps = stepsOf(path);
  if (!steps || steps.some((step) => typeof step === 'number')) {
    throw new UnfoldError(`${quoted(path)} in ${FOLDED_KEY} is not a path made of .key, ."key" and []`);
  }
  let node = root;
  for (const step of steps) {
    const next = (step === EVERY ? node.every : node.keys.get(step as string)) ?? emptyNode();
    if (step === EVERY) node.every = next;
    else node.keys.set(step as string, next);
    node = next;
  }
  return node;
}

function fillingOf(tape: Tape, member: number, pattern: boolean): Filling {
  const name = tape.name(member);
  if (pattern && !tape.isString(member)) throw new UnfoldError(`the pattern for ${quoted(name)} must be a string`);
  const texts = pattern ? tape.text(member).split(PLACEHOLDER) : [tape.text(member)];
  texts[0] = `,${JSON.stringify(name)}:${texts[0]}`;
  return { member, parts: texts.map((text, index) => (index % 2 === 0 ? sourceOf(text) : text)) };
}

/** Reads the value of `_folded`. */
export function readLegend(tape: Tape, legend: number): PathNode {
  if (tape.size(legend) > MAX_LEGEND_BYTES) {
    throw new UnfoldError(`${FOLDED_KEY} is larger than ${MAX_LEGEND_BYTES / 2 ** 20} MiB`);
  }
  const root = emptyNode();
  for (const table of membersOf(tape, legend, FOLDED_KEY)) {
    const kind = tape.name(table);
    if (kind === 'note') continue;
    // An unknown device would leave out data that we cannot restore.
    if (kind !== 'defaults' && kind !== 'patterns')
      throw new UnfoldError(`${FOLDED_KEY} has the unknown key ${quoted(kind)}`);
    for (const place of membersOf(tape, table, `${FOLDED_KEY}.${kind}`)) {
      const node = nodeAt(root, tape.name(place));
      for (const member of membersOf(tape, place, `${quoted(tape.name(place))} in ${FOLDED_KEY}.${kind}`)) {
        node[kind].push(fillingOf(tape, member, kind === 'patterns'));
      }
    }
  }
  return root;
}
