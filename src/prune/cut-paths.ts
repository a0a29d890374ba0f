import { looksLikeData } from './data-map.ts';
import { type Machine, nextMachineId } from './machine.ts';
import type { Plan } from './plan.ts';
import { type ScanFailure, type Scanned, scan } from './scanner.ts';
import { CUT, SETTLED, STATE_SHIFT } from './verdict.ts';

/** So many paths are told apart. Cuts at further ones are made, but not named. */
const MAX_PATHS = 4096;
const MAX_PATH_LENGTH = 100;
const FLAGS = (1 << STATE_SHIFT) - 1;

/** Keys come from the upstream, and only plain ones may stand in a marker, which programs read too. */
const isPlainKey = (key: string): boolean => /^[\w@$.+-]{1,40}$/.test(key);

/** A path as the marker names it, if it can. */
export const nameOf = (keys: string[]): string | undefined => (keys.every(isPlainKey) ? keys.join('.') : undefined);

interface State {
  planState: number;
  /** How the marker names a member that is cut here. */
  name: string | undefined;
  /** How the names of the members inside it begin. The key of a map's entry is a star there. */
  prefix: string | undefined;
  /** What the latest scan cut here. */
  cutBytes: number;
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
    this.states = [{ planState: plan.root >> STATE_SHIFT, name: undefined, prefix: '', cutBytes: 0 }];
  }

  get full(): boolean {
    return this.states.length >= MAX_PATHS;
  }

  step(number: number, key: string): number {
    const from = this.states[number] as State;
    const verdict = this.#plan.step(from.planState, key);
    const planState = verdict >> STATE_SHIFT;
    const known = from.prefix !== undefined && from.prefix.length < MAX_PATH_LENGTH && !this.full;
    const name = known && isPlainKey(key) ? from.prefix + key : undefined;
    const opened = known && (verdict & (CUT | SETTLED)) === 0;
    const prefix = opened ? `${from.prefix}${name && !looksLikeData(key) ? key : '*'}.` : undefined;
    const signature = `${planState} ${name ?? ''} ${prefix ?? ''}`;
    const next = this.#numbers.get(signature) ?? this.states.push({ planState, name, prefix, cutBytes: 0 }) - 1;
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

/** As `scan`, and adds to `cutBytes` the bytes that were cut at each path. */
export function scanTracing(bytes: Buffer, plan: Plan, cutBytes: Map<string, number>): Scanned | ScanFailure {
  if (keptStates > MAX_KEPT_STATES) [tracingPlans, keptStates] = [new WeakMap(), 0];
  const kept = tracingPlans.get(plan);
  const machine = kept ?? new TracingPlan(plan);
  const { states } = machine;
  keptStates -= kept ? states.length : 0;
  for (const state of states) state.cutBytes = 0;
  const cut = (start: number, end: number, verdict: number): void => {
    (states[verdict >> STATE_SHIFT] as State).cutBytes += end - start;
  };
  const scanned = scan(bytes, machine, { cut });
  if (machine.full) {
    tracingPlans.delete(plan);
    // The names must not depend on which documents came before.
    if (kept) return scanTracing(bytes, plan, cutBytes);
  } else {
    tracingPlans.set(plan, machine);
    keptStates += states.length;
  }
  for (const { name, cutBytes: count } of states) {
    if (name && count > 0) cutBytes.set(name, (cutBytes.get(name) ?? 0) + count);
  }
  return scanned;
}

/** At least what a name and its comma take, even if it is no word. Small letters are cheap, and all else splits them. */
function mostTokensOf(name: string): number {
  const others = name.replace(/[a-z]/g, '').length;
  return 0.55 * (name.length - others) + 1.2 * others + 1;
}

/** The first of some names that fit in so many tokens. A path inside one that is named already is passed over. */
export function namesWithin(names: string[], tokens: number): string[] {
  const named: string[] = [];
  let left = tokens;
  for (const name of names) {
    if (named.some((outer) => name === outer || name.startsWith(`${outer}.`))) continue;
    left -= mostTokensOf(name);
    if (left < 0) break;
    named.push(name);
  }
  return named;
}
