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
 * Most members are plain: the key that came next last time, a value that is no container, and a comma. After a member,
 * `takePlainMembers` takes as many of those as follow, in a loop that has less to remember. It leaves all else, errors too.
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
import { advanceTo, CACHE_END, expectedSlot, holds, keyLengthIn, verdictIn, verdictOf } from './keys';
import {
  byteAt,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  isEmpty,
  isLink,
  literalEnd,
  NEWLINE,
  OPEN_OBJECT,
  QUOTE,
  spaceAt,
  stringEnd,
} from './tokens';

declare function isDefault(state: i32, start: i32, end: i32): bool;
declare function onValue(verdict: i32, keyStart: i32, start: i32, end: i32, depth: i32): void;
declare function onCut(start: i32, end: i32, verdict: i32): void;

const INVALID = -1;
const TOO_DEEP = -2;

const BY_LOOKS = IF_EMPTY | IF_NULL | IF_LINK;

const FRAME_BYTES = 24;

/**
 * Eight integers: where the marker goes, the count of cuts, the flags seen, and whether the result is hollow. Then, if
 * the layout is kept, the last member of the object that takes the marker: its key, its value, its end, and the brace.
 */
export const RESULT = 64;
const STACK = CACHE_END;
export const OUTPUT = STACK + FRAME_BYTES * MAX_DEPTH;
/** Far enough above the output that copying a key never overwrites the part of it that the cache compares. */
export const INPUT = OUTPUT + 128;

// What a scan has met so far: members kept and cut, and the flags of all verdicts.
let kept = 0;
let cuts = 0;
let seen = 0;
/** Where `takePlainMembers` has left the output. */
let written = 0;

/** Whether a verdict cuts this value by its looks. */
function looksCut(verdict: i32, value: i32, length: i32): bool {
  return (
    ((verdict & IF_EMPTY) !== 0 && isEmpty(value, length)) ||
    ((verdict & IF_NULL) !== 0 && isEmpty(value, length) && (byteAt(value) | 0x20) !== OPEN_OBJECT) ||
    ((verdict & IF_LINK) !== 0 && inline.always(isLink(value, length)))
  );
}

/** Copies input that has been read, with up to 31 bytes too many, and gives the new end of the output. */
function copyRun(from: i32, end: i32, to: i32): i32 {
  for (let at = 0; at < end - from; at += 32) {
    v128.store(to + at, v128.load(from + at));
    v128.store(to + at, v128.load(from + at, 16), 16);
  }
  return to + end - from;
}

/** From the comma at `i`, takes plain members, and gives the place of the last one's comma. Kept ones are copied in runs. */
function takePlainMembers(i: i32, o: i32, machine: i32, parent: i32, traceCuts: bool, layout: bool): i32 {
  const needsCall = WATCH | IF_DEFAULT | (traceCuts ? CUT | SEARCH | BY_LOOKS : 0);
  let uncopied = i;
  while (true) {
    let at = i + 1;
    if (layout && byteAt(at) <= 0x20) at += inline.always(spaceAt(at, 0, false));
    const slot = expectedSlot();
    let verdict = SETTLED;
    if (parent & SETTLED) {
      at = byteAt(at) === QUOTE ? inline.always(stringEnd(at)) : 0;
      if (!at) break;
    } else {
      verdict = verdictIn(slot);
      const length = keyLengthIn(slot);
      if (verdict & needsCall || !inline.always(holds(slot, machine, parent >> STATE_SHIFT, at, length))) break;
      at += length;
    }
    if (byteAt(at++) !== COLON) break;
    if (layout && byteAt(at) === 0x20) at++;
    const end = byteAt(at) === QUOTE ? inline.always(stringEnd(at)) : inline.always(literalEnd(at));
    if (!end || byteAt(end) !== COMMA) break;

    if (!(parent & SETTLED)) advanceTo(slot);
    seen |= verdict;
    if (verdict & (CUT | SEARCH) || (verdict & BY_LOOKS && inline.always(looksCut(verdict, at, end - at)))) {
      o = inline.always(copyRun(uncopied, i, o));
      uncopied = end;
      cuts++;
    } else kept++;
    i = end;
  }
  written = inline.always(copyRun(uncopied, i, o));
  return i;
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

  kept = 0;
  cuts = 0;
  seen = root;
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
      i = inline.always(stringEnd(i));
      if (!i) return INVALID;
      o = inline.always(copyRun(start, i, o));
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
      i = inline.always(literalEnd(i));
      if (!i) return INVALID;
      o = inline.always(copyRun(start, i, o));
    }

    while (true) {
      if (verdict & WATCH) {
        onValue(verdict, keyStart ? keyStart - INPUT : -1, start - INPUT, i - INPUT, (frame - STACK) / FRAME_BYTES);
      }
      if (keyStart) {
        let cut = (verdict & CUT) !== 0;
        if (verdict & (SEARCH | BY_LOOKS | IF_DEFAULT) && !cut) {
          cut =
            ((verdict & SEARCH) !== 0 && kept === keptBefore) ||
            inline.always(looksCut(verdict, valueOut, o - valueOut)) ||
            ((verdict & IF_DEFAULT) !== 0 && isDefault(verdict >> STATE_SHIFT, start - INPUT, i - INPUT));
        }
        if (cut) {
          o = memberOut;
          kept = keptBefore;
          cuts++;
          if (traceCuts) onCut(keyStart - INPUT, i - INPUT, verdict);
        } else kept++;
      }

      // Every member so far was cut, so the output stands after the brace and any whitespace that follows it.
      const bare = keyStart !== 0 && (byteAt(o - 1) === OPEN_OBJECT || (layout && byteAt(o - 1) <= 0x20));
      if (keyStart && !bare && byteAt(i) === COMMA && !(verdict & WATCH) && (layout || byteAt(i + 1) === QUOTE)) {
        i = inline.always(takePlainMembers(i, o, machine, parent, traceCuts, layout));
        o = written;
      }
      const end = i;
      memberOut = o;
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
