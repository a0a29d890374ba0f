import { addShortfall, type JsonLosses } from './losses.ts';
import { escapeKey, ROOT_PATH } from './paths.ts';
import { Plan } from './plan.ts';
import { contentEnd, type Listener, read } from './read.ts';
import { type Span, scan } from './scanner.ts';
import { shorten } from './shorten.ts';
import { Splicer } from './splices.ts';
import { spaceBefore } from './syntax.ts';
import { isArray, isString, keyOf } from './walk.ts';

type Rename = { kind: 'rename'; path: string; to: string };
type Cap = { kind: 'limit' | 'truncate'; path: string; to: number };
/** `taken` changes nothing. It finds the keys that have one of the new names already. */
type Edit = Rename | Cap | { kind: 'taken'; path: string };

interface Compiled {
  edits: Edit[];
  finder: Plan;
}

const compiled = new WeakMap<Plan, Compiled>();

function compile(plan: Plan): Compiled {
  const { rename = {}, limit = {}, truncate = {}, ignoreCase } = plan.spec;
  const edits: Edit[] = [
    ...Object.entries(rename).map(([path, to]): Edit => ({ kind: 'rename', path, to })),
    ...Object.values(rename).map((to): Edit => ({ kind: 'taken', path: `**.${escapeKey(to)}` })),
    ...Object.entries(limit).map(([path, to]): Edit => ({ kind: 'limit', path, to })),
    ...Object.entries(truncate).map(([path, to]): Edit => ({ kind: 'truncate', path, to })),
  ];
  // Everything is watched, because the renames in an object are settled when it ends.
  const made = { edits, finder: new Plan({ watch: [...edits.map(({ path }) => path), '**'], ignoreCase }) };
  compiled.set(plan, made);
  return made;
}

export const hasEdits = ({ spec }: Plan): boolean => Boolean(spec.rename ?? spec.limit ?? spec.truncate);

/**
 * For each byte at which a key, a string or an array starts, the index of its edit plus one. There may be millions of
 * edits, and this takes less room than a list of them would.
 */
function placeEdits(bytes: Buffer, { edits, finder }: Compiled): Uint16Array | Uint32Array {
  const places = new (edits.length < 2 ** 16 ? Uint16Array : Uint32Array)(bytes.length);
  /** For the open object at each depth, by new name: the first member that is to get it, or undefined if it is taken. */
  const claims: (Map<string, { index: number; keyStart: number } | undefined> | undefined)[] = [];
  const value = (span: Span): void => {
    const { verdict, keyStart, start, depth } = span;
    for (const claim of claims[depth + 1]?.values() ?? []) if (claim) places[claim.keyStart] = claim.index + 1;
    claims[depth + 1] = undefined;
    let renamed = false;
    for (const index of finder.watched(verdict)) {
      const edit = edits[index];
      if (!edit) continue;
      if (edit.kind === 'rename' || edit.kind === 'taken') {
        if (keyStart < 0) continue;
        const names = claims[depth] ?? new Map();
        claims[depth] = names;
        // A second key of the same name would hide the first from every parser.
        if (edit.kind === 'taken') names.set(keyOf(bytes, span), undefined);
        else if (!renamed && !names.has(edit.to)) names.set(edit.to, { index, keyStart });
        renamed ||= edit.kind === 'rename';
      } else if (suits(bytes, span, edit)) {
        const other = edits[(places[start] as number) - 1] as Cap | undefined;
        if (!other || edit.to < other.to) places[start] = index + 1;
      }
    }
  };
  scan(bytes, finder, { value });
  return places;
}

/** A list inside a list has the same path, and is left whole: it is a row, not more items. */
const suits = (bytes: Buffer, span: Span, { kind }: Cap): boolean =>
  kind === 'truncate' ? isString(bytes, span) : isArray(bytes, span) && (span.keyStart >= 0 || span.depth === 0);

/** Applies a plan's `rename`, `limit` and `truncate` to a valid document. */
export function applyEdits(bytes: Buffer, plan: Plan, losses: JsonLosses): Buffer {
  const found = compiled.get(plan) ?? compile(plan);
  const places = placeEdits(bytes, found);
  const splicer = new Splicer(bytes);
  /** Where the tail that is being dropped starts, or -1. Nothing in it is edited. */
  let tailStart = -1;
  const editAt = (start: number): Edit | undefined =>
    tailStart < 0 && places[start] ? found.edits[places[start] - 1] : undefined;
  const lines = plan.spec.limit?.[ROOT_PATH];
  const open: { limit?: Cap; total: number }[] = [
    { limit: lines ? { kind: 'limit', path: 'the input', to: lines } : undefined, total: 1 },
  ];
  const endList = (end: number): void => {
    const { limit, total = 0 } = open.pop() ?? {};
    if (!limit || total <= limit.to) return;
    splicer.replace(tailStart, end);
    addShortfall(losses, limit.path, { unit: open.length === 0 ? 'lines' : 'items', kept: limit.to, total });
    tailStart = -1;
  };
  const listener: Listener = {
    open: (start) => void open.push({ limit: editAt(start) as Cap | undefined, total: 1 }),
    close: (end) => endList(spaceBefore(bytes, end - 1)),
    key(start, end) {
      const edit = editAt(start) as Rename | undefined;
      if (!edit) return;
      splicer.replace(start, end, JSON.stringify(edit.to));
      losses.renamed.set(JSON.parse(bytes.toString('utf8', start, end)), edit.to);
    },
    scalar(start, end) {
      const edit = editAt(start) as Cap | undefined;
      if (edit) shorten(splicer, start, end, edit.to, losses);
    },
    between(at) {
      const list = open.at(-1);
      if (list && list.total++ === list.limit?.to) tailStart = at;
      return at;
    },
  };
  read(bytes, listener);
  endList(contentEnd(bytes));
  return splicer.finish();
}
