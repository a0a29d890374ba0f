import { looksLikeData } from './data-map.ts';
import { isPlainKey } from './losses.ts';
import { type Machine, nextMachineId } from './machine.ts';
import type { Plan } from './plan.ts';
import { type ScanFailure, type Scanned, scan } from './scanner.ts';
import { CUT, SETTLED, STATE_SHIFT } from './verdict.ts';

/** So many paths are told apart. Cuts at further ones are made, but neither named nor counted. */
const MAX_PATHS = 4096;
const MAX_PATH_LENGTH = 400;
const END_OF_NULL = 0x6c;
const FLAGS = (1 << STATE_SHIFT) - 1;

/** What one scan cut at a path. */
interface Tally {
  /** Without the nulls, which a reader does not miss. */
  bytes: number;
  members: number;
  lastStart: number;
  lastEnd: number;
}

interface State extends Tally {
  planState: number;
  /** The path of a member that is cut here. A key that is not plain is in quotes. */
  name: string | undefined;
  /** How the names of the members inside it begin. The key of a map's entry is a star there. */
  prefix: string | undefined;
}

const NOTHING: Tally = { bytes: 0, members: 0, lastStart: 0, lastEnd: 0 };

/** What a scan cut. */
export interface Trace {
  /** The bytes that were cut at each path. */
  bytes: Map<string, number>;
  /** How many of the cut members folding could not have done away with. */
  unfoldable: number;
}

/** A plan whose states also know their path, so that one pass both cuts and says where. */
class TracingPlan implements Machine {
  readonly id = nextMachineId();
  readonly root: number;
  readonly states: State[];
  readonly #plan: Plan;
  readonly #numbers = new Map<string, number>();

  constructor(plan: Plan) {
    this.#plan = plan;
    this.root = plan.root & FLAGS;
    this.states = [{ planState: plan.root >> STATE_SHIFT, name: undefined, prefix: '', ...NOTHING }];
  }

  get full(): boolean {
    return this.states.length >= MAX_PATHS;
  }

  step(number: number, key: string): number {
    const from = this.states[number] as State;
    const verdict = this.#plan.step(from.planState, key);
    const planState = verdict >> STATE_SHIFT;
    const known = from.prefix !== undefined && from.prefix.length < MAX_PATH_LENGTH && !this.full;
    const name = known
      ? from.prefix + (isPlainKey(key) ? key : JSON.stringify(key.slice(0, MAX_PATH_LENGTH)))
      : undefined;
    const opened = known && (verdict & (CUT | SETTLED)) === 0;
    const prefix = opened ? `${from.prefix}${isPlainKey(key) && !looksLikeData(key) ? key : '*'}.` : undefined;
    const signature = `${planState} ${name ?? ''} ${prefix ?? ''}`;
    const next = this.#numbers.get(signature) ?? this.states.push({ planState, name, prefix, ...NOTHING }) - 1;
    this.#numbers.set(signature, next);
    return (next << STATE_SHIFT) | (verdict & FLAGS);
  }

  isDefault(number: number, bytes: Buffer, start: number, end: number): boolean {
    return this.#plan.isDefault((this.states[number] as State).planState, bytes, start, end);
  }
}

/** Tracing plans are kept for the next document, until they have this many states all together. */
const MAX_KEPT_STATES = 8 * MAX_PATHS;
let tracingPlans = new WeakMap<Plan, TracingPlan>();
let keptStates = 0;

/** Past this many, there is no doubt that a cut pays. */
export const CLEARLY_LARGE = 64;

/** Folding can say a blank or a link once for all items, and anything else only if it repeats. */
function isUnfoldable(bytes: Buffer, { members, lastStart, lastEnd }: Tally, start: number, end: number): boolean {
  if (members === 0) return true;
  if (bytes.compare(bytes, lastStart, lastEnd, start, end) === 0) return false;
  const member = bytes.toString('latin1', start, Math.min(end, start + 200));
  return !/:\s*(?:null|""|\[\]|\{\}|false|0)$|:\/\/|:\s*"\//.test(member);
}

/** As `scan`, and fills in the trace. */
export function scanTracing(bytes: Buffer, plan: Plan, trace: Trace): Scanned | ScanFailure {
  if (keptStates > MAX_KEPT_STATES) [tracingPlans, keptStates] = [new WeakMap(), 0];
  const kept = tracingPlans.get(plan);
  const machine = kept ?? new TracingPlan(plan);
  const { states } = machine;
  keptStates -= kept ? states.length : 0;
  for (const state of states) state.bytes = state.members = 0;
  trace.unfoldable = 0;
  const cut = (start: number, end: number, verdict: number): void => {
    const state = states[verdict >> STATE_SHIFT] as State;
    if (trace.unfoldable < CLEARLY_LARGE && isUnfoldable(bytes, state, start, end)) trace.unfoldable++;
    if (bytes[end - 1] !== END_OF_NULL) state.bytes += end - start;
    state.members++;
    state.lastStart = start;
    state.lastEnd = end;
  };
  const scanned = scan(bytes, machine, { cut });
  if (machine.full) {
    tracingPlans.delete(plan);
    // The names must not depend on which documents came before.
    if (kept) return scanTracing(bytes, plan, trace);
  } else {
    tracingPlans.set(plan, machine);
    keptStates += states.length;
  }
  for (const { name, members, bytes: count } of states) {
    if (name && members > 0) trace.bytes.set(name, (trace.bytes.get(name) ?? 0) + count);
  }
  return scanned;
}

/** No marker has room for more. */
const MAX_NAMES = 20;

/** How many paths were cut, not counting those inside others, and the costliest that a marker may name. */
export function costliestPaths({ bytes }: Trace): { names: string[]; count: number } {
  const isInner = (path: string): boolean => {
    for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      if (bytes.get(path.slice(0, dot))) return true;
    }
    return false;
  };
  const paths = [...bytes].filter(([path]) => !isInner(path));
  const names = paths
    .filter(([path, cost]) => cost > 0 && !path.endsWith('"'))
    .sort(([a, aCost], [b, bCost]) => bCost - aCost || (a < b ? -1 : 1))
    .slice(0, MAX_NAMES);
  return { names: names.map(([path]) => path), count: paths.length };
}
