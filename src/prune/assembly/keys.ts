// The verdicts of keys, cached by machine, state and raw bytes. This file is AssemblyScript. Only a miss calls `step`,
// which decodes the key, so differently escaped keys compare by value.

declare function step(state: i32, start: i32, end: i32): i32;

// A slot holds the machine, the state with the key's length, the verdict, the slot whose key came next, and the quoted key.
const SLOT_BITS = 13;
const SLOT_BYTES = 64;
const SLOT_KEY_BYTES = 48;
const CACHE = 128;
export const CACHE_END = CACHE + (SLOT_BYTES << SLOT_BITS);

let evictions = 0;
/** The slot of the last key that was looked up. */
let lastSlot = CACHE;

/** Which of sixteen bytes differ, a bit each. */
function differences(a: i32, b: i32): u64 {
  return u64(i8x16.bitmask(i8x16.ne(v128.load(a), v128.load(b))));
}

/** Whether a slot has this key, of this machine and state. */
export function holds(slot: i32, machine: i32, state: i32, key: i32, length: i32): bool {
  if (load<i32>(slot) !== machine || load<i32>(slot, 4) !== ((state << 8) | length)) return false;
  let different = differences(slot + 16, key) | (differences(slot + 32, key + 16) << 16);
  if (length > 32) different |= differences(slot + 48, key + 32) << 32;
  return i32(ctz(different)) >= length;
}

/** Notes that a slot's key came after the last one, and gives its verdict. */
function follow(slot: i32): i32 {
  store<i32>(lastSlot, slot, 12);
  advanceTo(slot);
  return verdictIn(slot);
}

/** The verdict of the key at `key`, of which there is a `copy` that will not be overwritten. */
export function verdictOf(machine: i32, state: i32, key: i32, copy: i32, length: i32): i32 {
  if (length > SLOT_KEY_BYTES) return step(state, copy, copy + length);
  const tag = (u64((state << 8) | length) << 32) | u64(machine);
  const ends =
    length < 8 ? load<u64>(key) << u64(64 - 8 * length) : load<u64>(key) + rotl(load<u64>(key + length - 8), 29);
  const mixed = (ends ^ rotl(tag, 13)) * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15);
  const home = i32(mixed >> (64 - SLOT_BITS));
  let slot = 0;
  for (let probe = 0; probe < 4; probe++) {
    slot = CACHE + (home ^ probe) * SLOT_BYTES;
    if (inline.always(holds(slot, machine, state, key, length))) return follow(slot);
    if (load<u64>(slot) === 0) break;
    // Where all four are taken, each in turn gives way, so that two busy keys do not fight over one slot for ever.
    if (probe === 3) slot = CACHE + (home ^ (++evictions & 3)) * SLOT_BYTES;
  }
  const verdict = step(state, copy, copy + length);
  store<u64>(slot, tag);
  store<i32>(slot, verdict, 8);
  memory.copy(slot + 16, key, length);
  return follow(slot);
}

/** The slot of the key that came next when the last one was seen before. The objects of a list have their keys in one order. */
export function expectedSlot(): i32 {
  return load<i32>(lastSlot, 12);
}

export function keyLengthIn(slot: i32): i32 {
  return load<u8>(slot, 4);
}

export function verdictIn(slot: i32): i32 {
  return load<i32>(slot, 8);
}

/** Notes that the expected key has come. */
export function advanceTo(slot: i32): void {
  lastSlot = slot;
}
