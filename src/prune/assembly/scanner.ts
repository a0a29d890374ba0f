/*
 * One validating pass over JSON bytes. This file is AssemblyScript, compiled to WebAssembly SIMD by bin/build.js.
 *
 * Everything is copied, less whitespace, as it is read: `i` reads and `o` writes. The output begins a little below the
 * input and never gains on it, so the two share their memory. A member is cut by winding `o` back to where the member
 * began, once its value has been validated, so keeping and cutting are one loop.
 *
 * The outer loop reads one key or the start of one value. The inner loop runs whenever a value has ended: it settles
 * that value's fate, and then either moves to the next entry or closes the container, which ends another value.
 * Open containers stand on a stack of frames.
 *
 * To keep the layout, whitespace is copied too. A member then begins where the value before it ends, so it takes its
 * comma and its indentation with it. The first member begins at its key, and takes what lies between it and the next.
 *
 * A key's verdict comes from a cache of (machine, state, raw key bytes). Only a miss calls `step`, which decodes the
 * key, so differently escaped keys compare by value. Zero bytes follow the input and end every loop.
 */
import {
  CUT,
  IF_DEFAULT,
  IF_EMPTY,
  IF_LINK,
  IF_NULL,
  MAX_DEPTH,
  SEARCH,
  SETTLED,
  STATE_SHIFT,
  WATCH,
} from '../verdict';

declare function step(state: i32, start: i32, end: i32): i32;
declare function isDefault(state: i32, start: i32, end: i32): bool;
declare function onValue(verdict: i32, keyStart: i32, start: i32, end: i32, depth: i32): void;
declare function onCut(start: i32, end: i32, verdict: i32): void;

const INVALID = -1;
const TOO_DEEP = -2;

const SLOT_BITS = 13;
const SLOT_BYTES = 64;
const SLOT_KEY_BYTES = 48;
const FRAME_BYTES = 24;

/**
 * Eight integers: where the marker goes, the count of cuts, the flags seen, and whether the result is hollow. Then, if
 * the layout is kept, the last member of the object that takes the marker: its key, its value, its end, and the brace.
 */
export const RESULT = 64;
const CACHE = 128;
const STACK = CACHE + (SLOT_BYTES << SLOT_BITS);
export const OUTPUT = STACK + FRAME_BYTES * MAX_DEPTH;
/** Far enough above the output that copying a key never overwrites the part of it that the cache compares. */
export const INPUT = OUTPUT + 128;

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const NEWLINE = 0x0a;

let evictions = 0;

function byteAt(at: i32): i32 {
  return load<u8>(at);
}

function isDigit(c: i32): bool {
  return u32(c - 0x30) <= 9;
}

function isHex(c: i32): bool {
  return isDigit(c) || u32((c | 0x20) - 0x61) <= 5;
}

function equalTo(bytes: v128, c: i32): v128 {
  return i8x16.eq(bytes, i8x16.splat(i8(c)));
}

/** How many of sixteen bytes are whitespace before the first that is not. */
function spaceIn(bytes: v128): i32 {
  const blank = v128.or(equalTo(bytes, 0x20), equalTo(bytes, 0x09));
  return ctz(~i8x16.bitmask(v128.or(blank, v128.or(equalTo(bytes, 0x0a), equalTo(bytes, 0x0d)))));
}

/** The length of the whitespace at `from`. With `copy`, it is also written to `to`. */
function spaceAt(from: i32, to: i32, copy: bool): i32 {
  let length = 0;
  while (true) {
    const bytes = v128.load(from + length);
    if (copy) v128.store(to + length, bytes);
    const run = inline.always(spaceIn(bytes));
    length += run;
    if (run < 16) return length;
  }
}

/** The length of the escape at a backslash, or 0 if it is not one. */
function escapeLength(at: i32): i32 {
  const c = byteAt(at + 1);
  if (c === 0x75) {
    return isHex(byteAt(at + 2)) && isHex(byteAt(at + 3)) && isHex(byteAt(at + 4)) && isHex(byteAt(at + 5)) ? 6 : 0;
  }
  const letter = c === 0x6e || c === 0x72 || c === 0x74 || c === 0x62 || c === 0x66;
  return letter || c === QUOTE || c === BACKSLASH || c === 0x2f ? 2 : 0;
}

/** Where the digits that start here end, or 0 if there are none. */
function digitsEnd(at: i32): i32 {
  if (!isDigit(byteAt(at))) return 0;
  do at++;
  while (isDigit(byteAt(at)));
  return at;
}

/** Where the number that starts here ends, or 0 if it is not one. */
function numberEnd(at: i32): i32 {
  if (byteAt(at) === 0x2d) at++;
  at = byteAt(at) === 0x30 ? at + 1 : digitsEnd(at);
  if (at && byteAt(at) === 0x2e) at = digitsEnd(at + 1);
  if (!at || (byteAt(at) | 0x20) !== 0x65) return at;
  const sign = byteAt(at + 1);
  return digitsEnd(sign === 0x2b || sign === 0x2d ? at + 2 : at + 1);
}

/** Which of sixteen bytes differ, a bit each. */
function differences(a: i32, b: i32): u64 {
  return u64(i8x16.bitmask(i8x16.ne(v128.load(a), v128.load(b))));
}

/** A slot holds the machine, the state with the key's length, the verdict, four spare bytes, and the quoted key. */
function verdictOf(machine: i32, state: i32, key: i32, copy: i32, length: i32): i32 {
  if (length > SLOT_KEY_BYTES) return step(state, copy, copy + length);
  const tag = (u64((state << 8) | length) << 32) | u64(machine);
  const ends =
    length < 8 ? load<u64>(key) << u64(64 - 8 * length) : load<u64>(key) + rotl(load<u64>(key + length - 8), 29);
  const mixed = (ends ^ rotl(tag, 13)) * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15);
  const home = i32(mixed >> (64 - SLOT_BITS));
  let slot = 0;
  for (let probe = 0; probe < 4; probe++) {
    slot = CACHE + (home ^ probe) * SLOT_BYTES;
    if (load<u64>(slot) === tag) {
      const different =
        differences(slot + 16, key) |
        (differences(slot + 32, key + 16) << 16) |
        (differences(slot + 48, key + 32) << 32);
      if (different << u64(64 - length) === 0) return load<i32>(slot, 8);
    } else if (load<u64>(slot) === 0) break;
    // Where all four are taken, each in turn gives way, so that two busy keys do not fight over one slot for ever.
    if (probe === 3) slot = CACHE + (home ^ (++evictions & 3)) * SLOT_BYTES;
  }
  const verdict = step(state, copy, copy + length);
  store<u64>(slot, tag);
  store<i32>(slot, verdict, 8);
  memory.copy(slot + 16, key, length);
  return verdict;
}

/** `null`, `""`, `[]` or `{}`. */
function isEmpty(value: i32, length: i32): bool {
  const c = byteAt(value);
  if ((c | 0x20) === OPEN_OBJECT) return spaceAt(value + 1, 0, false) === length - 2;
  return c === 0x6e || (length === 2 && c === QUOTE);
}

/** A string that starts `http:` or `https:`. */
function isLink(value: i32, length: i32): bool {
  if (length < 8 || byteAt(value) !== QUOTE || load<u32>(value, 1) !== 0x70747468) return false;
  return byteAt(value + 5) === COLON || load<u16>(value, 5) === 0x3a73;
}

function run(length: i32, machine: i32, root: i32, traceCuts: bool, layout: bool): i32 {
  const limit = INPUT + length;
  v128.store(limit, i8x16.splat(0));
  let i = (load<u32>(INPUT) & 0xffffff) === 0xbfbbef ? INPUT + 3 : INPUT;
  let o = OUTPUT;
  let frame = STACK;
  let space = 0;
  if (layout) {
    store<u32>(o, load<u32>(INPUT));
    o += i - INPUT;
  }

  // The value being read. `keyStart` is 0 unless it is a member of an object.
  let verdict = root;
  let parent = 0;
  let keyStart = 0;
  let start = 0;
  let memberOut = 0;
  let valueOut = 0;
  let keptBefore = 0;
  let wantKey = false;

  let kept = 0;
  let cuts = 0;
  let seen = root;
  let markerAt = -1;
  let items = 0;
  let several = false;

  while (true) {
    if (byteAt(i) <= 0x20) {
      space = inline.always(spaceAt(i, o, layout));
      i += space;
      if (layout) o += space;
    }
    let c = byteAt(i);
    start = i;
    valueOut = o;

    if (c === QUOTE) {
      store<u8>(o++, QUOTE);
      i++;
      while (true) {
        const bytes = v128.load(i);
        v128.store(o, bytes);
        // Flipping bit 1 turns the quote into 0x20 and keeps the control characters below it: one comparison for both.
        const low = i8x16.lt_u(v128.xor(bytes, i8x16.splat(2)), i8x16.splat(0x21));
        const stops = i8x16.bitmask(v128.or(low, equalTo(bytes, BACKSLASH)));
        if (!stops) {
          i += 16;
          o += 16;
          continue;
        }
        i += ctz(stops);
        o += ctz(stops);
        if (byteAt(i) === QUOTE) break;
        const escaped = byteAt(i) === BACKSLASH ? inline.always(escapeLength(i)) : 0;
        if (!escaped) return INVALID;
        store<u64>(o, load<u64>(i));
        i += escaped;
        o += escaped;
      }
      i++;
      o++;
      if (wantKey) {
        wantKey = false;
        keyStart = start;
        keptBefore = kept;
        verdict =
          parent & SETTLED
            ? SETTLED
            : inline.always(verdictOf(machine, parent >> STATE_SHIFT, start, valueOut, i - start));
        seen |= verdict;
        if (byteAt(i) !== COLON) {
          space = inline.always(spaceAt(i, o, layout));
          i += space;
          if (layout) o += space;
        }
        if (byteAt(i++) !== COLON) return INVALID;
        store<u8>(o++, COLON);
        continue;
      }
    } else if (wantKey) {
      return INVALID;
    } else if ((c | 0x20) === OPEN_OBJECT) {
      store<u8>(o++, c);
      if (byteAt(++i) <= 0x20) {
        space = inline.always(spaceAt(i, o, layout));
        i += space;
        if (layout) o += space;
      }
      if (byteAt(i) !== c + 2) {
        if (frame === OUTPUT) return TOO_DEEP;
        store<i32>(frame, parent);
        store<i32>(frame, keyStart, 4);
        store<i32>(frame, start, 8);
        store<i32>(frame, memberOut, 12);
        store<i32>(frame, valueOut, 16);
        store<i32>(frame, keptBefore, 20);
        frame += FRAME_BYTES;
        parent = verdict;
        wantKey = c === OPEN_OBJECT;
        keyStart = 0;
        memberOut = o;
        continue;
      }
      if (c === OPEN_OBJECT && markerAt < 0 && !keyStart && frame <= STACK + FRAME_BYTES) {
        markerAt = o - OUTPUT;
        store<i32>(RESULT, -1, 16);
      }
      store<u8>(o++, c + 2);
      i++;
    } else {
      const word = load<u32>(i);
      if (word === 0x6c6c756e || word === 0x65757274) i += 4;
      else if (word === 0x736c6166 && byteAt(i + 4) === 0x65) i += 5;
      else i = inline.always(numberEnd(i));
      if (!i) return INVALID;
      if (i - start <= 16) v128.store(o, v128.load(start));
      else memory.copy(o, start, i - start);
      o += i - start;
    }

    while (true) {
      if (verdict & WATCH) {
        onValue(verdict, keyStart ? keyStart - INPUT : -1, start - INPUT, i - INPUT, (frame - STACK) / FRAME_BYTES);
      }
      if (keyStart) {
        let cut = (verdict & CUT) !== 0;
        if (verdict & (SEARCH | IF_EMPTY | IF_NULL | IF_LINK | IF_DEFAULT) && !cut) {
          cut =
            ((verdict & SEARCH) !== 0 && kept === keptBefore) ||
            ((verdict & IF_EMPTY) !== 0 && isEmpty(valueOut, o - valueOut)) ||
            ((verdict & IF_NULL) !== 0 &&
              isEmpty(valueOut, o - valueOut) &&
              (byteAt(valueOut) | 0x20) !== OPEN_OBJECT) ||
            ((verdict & IF_LINK) !== 0 && isLink(valueOut, o - valueOut)) ||
            ((verdict & IF_DEFAULT) !== 0 && isDefault(verdict >> STATE_SHIFT, start - INPUT, i - INPUT));
        }
        if (cut) {
          o = memberOut;
          kept = keptBefore;
          cuts++;
          if (traceCuts) onCut(keyStart - INPUT, i - INPUT, verdict);
        } else kept++;
      }

      const end = i;
      memberOut = o;
      // Every member so far was cut, so the output stands after the brace and any whitespace that follows it.
      const bare = keyStart !== 0 && (byteAt(o - 1) === OPEN_OBJECT || (layout && byteAt(o - 1) <= 0x20));
      if (byteAt(i) <= 0x20) {
        space = inline.always(spaceAt(i, o, layout));
        i += space;
        if (layout) o += space;
      }
      c = byteAt(i);
      if (frame === STACK) {
        if (i === limit) {
          if (!layout && several && byteAt(limit - 1) === NEWLINE) store<u8>(o++, NEWLINE);
          store<i32>(RESULT, markerAt);
          store<i32>(RESULT, cuts, 4);
          store<i32>(RESULT, seen, 8);
          store<i32>(RESULT, items, 12);
          return o - OUTPUT;
        }
        // Values in a row need space between them, except where one container meets another.
        if (i === end && ((byteAt(i - 1) | 0x20) !== CLOSE_OBJECT || (c | 0x20) !== OPEN_OBJECT)) return INVALID;
        if (i > end && !layout) store<u8>(o++, NEWLINE);
        several = true;
        break;
      }
      i++;
      if (c === COMMA) {
        wantKey = keyStart !== 0;
        store<u8>(o, COMMA);
        o = bare ? memberOut : o + 1;
        if (layout && bare) i += spaceAt(i, 0, false);
        break;
      }
      if (c !== (keyStart ? CLOSE_OBJECT : CLOSE_ARRAY)) return INVALID;
      if (layout && markerAt < 0) {
        store<i32>(RESULT, keyStart - INPUT, 16);
        store<i32>(RESULT, start - INPUT, 20);
        store<i32>(RESULT, end - INPUT, 24);
        store<i32>(RESULT, i - 1 - INPUT, 28);
      }

      frame -= FRAME_BYTES;
      verdict = parent;
      parent = load<i32>(frame);
      keyStart = load<i32>(frame, 4);
      start = load<i32>(frame, 8);
      memberOut = load<i32>(frame, 12);
      valueOut = load<i32>(frame, 16);
      keptBefore = load<i32>(frame, 20);
      if (layout && bare) o = valueOut + 1;
      if (c === CLOSE_OBJECT && !keyStart) {
        if (markerAt < 0 && frame <= STACK + FRAME_BYTES) markerAt = o - OUTPUT;
        // Bit 0: an item lost all its members. Bit 1: an item did not.
        if (frame > STACK && !(verdict & (CUT | SEARCH | SETTLED))) items |= o - valueOut === 1 ? 1 : 2;
      }
      store<u8>(o++, c);
    }
  }
}

// Each is compiled with its own copy of the loop, so that neither tests `layout` as it runs.

export function scan(length: i32, machine: i32, root: i32, traceCuts: bool): i32 {
  return inline.always(run(length, machine, root, traceCuts, false));
}

export function scanKeepingLayout(length: i32, machine: i32, root: i32, traceCuts: bool): i32 {
  return inline.always(run(length, machine, root, traceCuts, true));
}
